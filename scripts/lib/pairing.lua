-- Brings two players together for an activity, such as a trade: each must ask for the other.
-- Who is with whom, and what they share, are private values, so a rejection undoes them too.

local tell = require("tell")

local RANGE = 10

---@class Pairing
---@field activity string also the name of its command
local Pairing = {}
Pairing.__index = Pairing

---Call this while the scripts load, since it adds hooks.
---@param activity string
---@param deserted fun(leaver: Player) called when one of a pair leaves the zone
---@return Pairing
function Pairing.new(activity, deserted)
  local self = setmetatable({ activity = activity }, Pairing)
  on("leave", function(player)
    if self:partner(player) then deserted(player) end
  end)
  -- Forget any old partner: an id is valid for one visit to a zone, and after a crash no "leave" has run.
  on("join", function(player) self:forget(player) end)
  return self
end

---@param player Player
function Pairing:forget(player)
  for _, key in ipairs(player:keys(self.activity .. ":")) do
    player:set(key, nil)
  end
end

---@param player Player
---@return Player?
function Pairing:partner(player)
  return zone:entity(player:get(self.activity .. ":with")) --[[@as Player?]]
end

---@param player Player
---@return Player
function Pairing:must_have_partner(player)
  return self:partner(player)
      or reject("no_" .. self.activity, ("Start with /%s NAME."):format(self.activity))
end

---@param player Player
---@param entity Entity
---@return Player? partner once both have asked
function Pairing:ask(player, entity)
  if not entity.is_player or entity == player then reject("bad_target", "Choose another player.") end
  local other = entity --[[@as Player]]
  if player:distance(other) > RANGE then reject("too_far", "Walk up to " .. other.name .. " first.") end
  if self:partner(player) or self:partner(other) then
    reject("occupied", ("One of you is in a %s already."):format(self.activity))
  end

  local asked = self.activity .. ":asked"
  if other:get(asked) ~= player.uid then
    player:set(asked, other.uid)
    tell(player, "You ask %s for a %s.", other.name, self.activity)
    other:send("invitation", {
      activity = self.activity,
      from = player.id,
      text = ("%s asks for a %s. To agree: /%s %s"):format(player.name, self.activity, self.activity, player.name),
    })
    return nil
  end
  player:set(self.activity .. ":with", other.id)
  other:set(self.activity .. ":with", player.id)
  return other
end

---Returns the player who stores what the pair shares: the one with the lower id.
---@param player Player
---@return Player
function Pairing:keeper(player)
  local partner = self:must_have_partner(player)
  return partner.id < player.id and partner or player
end

---@param player Player either of the pair
---@return any shared a copy
function Pairing:load(player)
  return self:keeper(player):get(self.activity .. ":shared")
end

---@param player Player either of the pair
---@param shared table
function Pairing:save(player, shared)
  self:keeper(player):set(self.activity .. ":shared", shared)
end

---@param player Player either of the pair
function Pairing:part(player)
  self:forget(self:must_have_partner(player))
  self:forget(player)
end

return Pairing

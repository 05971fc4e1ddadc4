-- A player's life: arriving, recovering, dying and coming back.

local bag = require("bag")
local combat = require("combat")
local status = require("status")
local tell = require("tell")

local START_GOLD = 50
local MAX_HP = 40
local SECONDS_DEAD = 4

on("login", function(player)
  if not player:get("gold") then
    player:set("gold", START_GOLD)
    tell(player, "Brom sells swords, and Maren, in the north-west of the square, has work.")
    tell(player, "The forest is due east, at the end of the road. /help lists the commands.")
  end
  -- Public values last for one session, so wounds are kept in a private one in between.
  player:show("max_hp", MAX_HP)
  player:show("hp", player:get("hp", MAX_HP))
  player:show("glyph", "@")
end)

on("logout", function(player) player:set("hp", player:shown("hp")) end)

-- "sync" runs when a client has been sent its whole view afresh. It then needs its gold and mana again too.
on("sync", status.send)

---@param player Player
local function recover(player)
  if not combat.alive(player) then return end
  combat.heal(player, 1)
  if status.mana(player) < status.MAX_MANA then
    player:set("mana", math.min(status.mana(player) + 3, status.MAX_MANA))
    status.send(player)
  end
end

---@param player Player
local function lie_dead(player)
  player:show("glyph", "%")
  player:after(SECONDS_DEAD, function()
    combat.heal(player, MAX_HP)
    player:show("glyph", "@")
    player:travel("town", "square")
    tell(player, "You wake in the town square.")
  end)
end

-- A player's timers end when they leave a zone, so each zone starts its own.
on("join", function(player)
  player:every(2, recover)
  if not combat.alive(player) then lie_dead(player) end
end)

---@param player Player
---@param killer Entity
function combat.on_death.player(player, killer)
  local lost = math.floor(bag.count(player, "gold") / 10)
  bag.change(player, { gold = -lost })
  tell(player, "%s has killed you. You lose %d gold.", killer.name, lost)
  lie_dead(player)
end

on("walk", combat.must_be_alive)

-- Any area on a map with a `text` property tells it to those who walk in.
on("enter_area", function(player, area)
  if area.properties.text then tell(player, "%s", area.properties.text) end
end)

-- The crypt under the chapel. Its map has `ss_instance`, so each party gets its own copy, an instance.
-- NPCs and changed walls are only in memory. What must outlast a restart is in the instance's private values:
-- "opened", "slain", and a "loot:UID" for each reward that has yet to be picked up.

local bag = require("bag")
local combat = require("combat")
local commands = require("commands")
local items = require("items")
local tell = require("tell")

local KING_HP = 120
local BLOW, SLAM = 4, 6
local SLAM_RADIUS, KNOCK_BACK, SECONDS_STUNNED = 3, 4, 1.5

---Goes down into the party's crypt, or back to where the player came from.
---@param player Player
local function take_stairs(player)
  combat.must_be_able(player)
  if zone.instance then return player:travel_back() end
  if zone.name ~= "town" then reject("too_far", "The crypt lies under the town.") end
  player:travel("crypt", "entry", { instance = player:get("party") }) -- nil gives a private instance
end

event "crypt" { rate = 1, run = take_stairs }

commands.add { usage = "/crypt", help = "enter the crypt with your party, or leave it", event = "crypt" }

npc "stairs" {
  on_spawn = function(self) self:show("glyph", zone.instance and "<" or ">") end,
  on_interact = function(_, player) take_stairs(player) end,
}

npc "lever" {
  range = 2,
  on_spawn = function(self)
    self:show("glyph", "/")
    if zone:get("opened") then self.facing = 180 end
  end,
  on_interact = function(self, player)
    if zone:get("opened") then return tell(player, "It will move no further.") end
    zone:set("opened", true)
    zone:block("gate", false)
    self.facing = 180
    zone:emit("gate", { text = player.name .. " pulls the lever, and the gate in the north grinds open." })
  end,
}

---A chest is hidden from everyone but its owner.
---@param uid integer
local function place_chest(uid)
  local chest = zone:spawn("chest", "throne", { uid = uid })
  chest:hide()
  chest:reveal(uid)
end

npc "chest" {
  name = "Your chest",
  range = 2,
  on_spawn = function(self) self:show("glyph", "$") end,
  on_interact = function(self, player)
    local key = "loot:" .. self.properties.uid
    bag.change(player, zone:get(key))
    tell(player, "You find %s.", bag.describe(zone:get(key)))
    zone:set(key, nil) -- stored together with the goods, so they cannot be had twice
    self:despawn()
  end,
}

on("start", function()
  if zone.name ~= "crypt" then return end
  if not zone:get("opened") then zone:block("gate") end
  if not zone:get("slain") then zone:spawn("king", "throne") end
  for _, key in ipairs(zone:keys("loot:")) do
    place_chest(tonumber(key:match("%d+"), 10))
  end
end)

---Gives a second's warning, then throws back and stuns whoever is still near.
---@param king NPC
local function slam(king)
  king:emit("warning", { text = king.name .. " raises his sword. Stand back!" })
  wait(1)
  for _, player in ipairs(king:nearby(SLAM_RADIUS, "player", { hidden = true })) do
    if combat.alive(player) and king:can_see(player.x, player.y) then -- ask for the spot: an NPC sees no hidden player
      local away = math.atan2(player.y - king.y, player.x - king.x)
      player:push(player.x + KNOCK_BACK * math.cos(away), player.y + KNOCK_BACK * math.sin(away), 0.3)
      player:root(SECONDS_STUNNED)
      combat.hurt(king, "hurls back and stuns", player, SLAM)
    end
  end
end

---@param king NPC
---@return Entity? prey the nearest living player in sight
local function find_prey(king)
  for _, player in ipairs(king:nearby(10, "player")) do
    if combat.alive(player) and king:can_see(player) then return player end
  end
end

npc "king" {
  name = "The Bone King",
  speed = 3.5,
  on_spawn = function(self)
    self:show("glyph", "K")
    self:show("look", "skeleton")
    combat.give_life(self, KING_HP)
  end,
  behave = function(self)
    while true do
      local prey = find_prey(self)
      if not prey then
        wait(0.5)
      elseif self:follow(prey, { within = 1.5, timeout = 1 }) and combat.alive(prey) then
        if self:add("blows", 1) % 3 == 0 then slam(self) else combat.hurt(self, "strikes", prey, BLOW) end
        wait(1.5)
      else
        wait()
      end
    end
  end,
}

---Picks an item by the column `drop` of items.csv: one with a 3 there comes three times as often as one with a 1.
---@return string
local function pick_item()
  local tickets = {}
  for name, item in pairs(items) do
    for _ = 1, item.drop or 0 do table.insert(tickets, name) end
  end
  return tickets[math.random(#tickets)]
end

---@param king NPC
function combat.on_death.king(king)
  king:despawn()
  zone:set("slain", true)
  for _, player in ipairs(zone:players()) do
    zone:set("loot:" .. player.uid, { gold = 25, [pick_item()] = 1 })
    place_chest(player.uid)
  end
  zone:emit("victory", { text = "The Bone King crumbles. At the end of the red carpet is a chest for each of you." })
end

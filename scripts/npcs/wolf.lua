-- Wolves prowl, chase, bite, die, drop loot and return. A wolf's object on the map
-- may set `hp`, `bite` and `gold`, which is all that makes Greyfang what he is.

local combat = require("combat")
local heroes = require("heroes")
local quest = require("quest")

local SCENT = 6      -- how near a player must come to be noticed
local TERRITORY = 12 -- how far from home a wolf will chase
local SECONDS_DEAD = 20

---@param wolf NPC
local function come_to_life(wolf)
  combat.give_life(wolf, wolf.properties.hp or 28)
  wolf:set("attacker", nil)
  wolf:teleport(wolf.home)
  wolf:hide(false)
end

---@param wolf NPC
---@param player? Entity
---@return boolean
local function is_prey(wolf, player)
  return player ~= nil and combat.alive(player) and player:distance(wolf.home) <= TERRITORY
end

---@param wolf NPC
---@return Entity? prey whoever hurt it last, or else the nearest player in sight
local function find_prey(wolf)
  local attacker = zone:entity(wolf:get("attacker"))
  if is_prey(wolf, attacker) then return attacker end
  for _, player in ipairs(wolf:nearby(SCENT, "player")) do
    if is_prey(wolf, player) and wolf:can_see(player) then return player end
  end
end

---@param wolf NPC
---@param prey Entity
local function chase(wolf, prey)
  local caught = wolf:follow(prey, { within = 1.2, timeout = 1 })
  -- `follow` waited, and meanwhile either of them may have died or left.
  if caught and combat.alive(wolf) and combat.alive(prey) then
    combat.hurt(wolf, "bites", prey, wolf.properties.bite or 4)
    wait(1.2)
  end
end

---@param wolf NPC
local function prowl(wolf)
  if math.random(4) == 1 or wolf:distance(wolf.home) > SCENT then
    wolf:walk_to(wolf.home.x + math.random(-2, 2), wolf.home.y + math.random(-2, 2))
  end
  wait(0.5)
end

npc "wolf" {
  name = "Wolf",
  speed = 4.5, -- slower than a player, who can therefore run away

  on_spawn = function(self)
    self:show("glyph", self.properties.hp and "W" or "w")
    if self.properties.hp then self:show("look", "direwolf") end
    come_to_life(self)
  end,

  behave = function(self)
    while true do
      if combat.alive(self) then
        local prey = find_prey(self)
        if prey then chase(self, prey) else prowl(self) end
      else
        wait(1)
      end
    end
  end,
}

---@param wolf NPC
---@param killer Player
function combat.on_death.wolf(wolf, killer)
  zone:spawn("loot", wolf):set("goods", { pelt = 1, gold = wolf.properties.gold or math.random(2, 6) })
  -- Hiding keeps the NPC, with its home and properties, for its next life.
  wolf:stop()
  wolf:hide()
  wolf:after(SECONDS_DEAD, come_to_life)

  killer:send("kill", { text = wolf.name .. " dies, and leaves something behind." })
  heroes.score(killer, "wolves")
  quest.wolf_slain(killer)
end

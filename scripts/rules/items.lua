-- What a player does with their belongings.

local bag = require("bag")
local combat = require("combat")
local commands = require("commands")
local cooldown = require("cooldown")
local tell = require("tell")

local REACH = 2

event "inventory" {
  run = function(player) return { gold = bag.count(player, "gold"), items = bag.items(player) } end,
}

commands.add {
  usage = "/bag",
  help = "what you carry",
  run = function(player)
    tell(player, "You have %d gold and carry %s.", bag.count(player, "gold"), bag.describe(bag.items(player)))
  end,
}

---@param player Player
local function drink(player)
  combat.must_be_able(player)
  bag.change(player, { potion = -1 })
  combat.heal(player, player:shown("max_hp"))
  tell(player, "You feel much better.")
end

event "drink" { run = drink }

commands.add { usage = "/drink", help = "drink a potion", run = drink }

---@param player Player
---@param target? Entity by default the nearest foe
local function attack(player, target)
  combat.must_be_able(player)
  cooldown(player, "attack", 0.8)
  target = target or combat.nearest_foe(player, REACH) or reject("no_target", "No foe is within reach.")
  if not combat.is_foe(target) then reject("bad_target", target.name .. " is no foe of yours.") end
  if player:distance(target) > REACH or not player:can_see(target) then reject("too_far", "Get closer first.") end
  if bag.count(player, "sword") > 0 then
    combat.hurt(player, "slashes", target, 8)
  else
    combat.hurt(player, "punches", target, 4)
  end
end

event "attack" {
  args = { target = { "entity", optional = true } },
  rate = 10,
  run = function(player, args) attack(player, args.target) end,
}

commands.add { usage = "/attack", help = "hit the nearest foe", run = function(player) attack(player) end }

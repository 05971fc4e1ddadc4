-- Two spells. A cast takes its mana and starts its cooldown before it checks the target. That
-- is safe, because a rejection at any point gives everything back.

local bag = require("bag")
local combat = require("combat")
local commands = require("commands")
local cooldown = require("cooldown")
local status = require("status")

---@alias Aim Entity|{ x: number, y: number }

---@class Spell
---@field mana integer
---@field range number
---@field cooldown number seconds
---@field power integer
---@field aim fun(caster: Player, range: number): Aim where it goes if the caster does not say
---@field effect fun(caster: Player, target: Aim, power: integer)

local BLAST_RADIUS = 1.5

---@type table<string, Spell>
local spells = {
  fire = {
    mana = 6, range = 8, cooldown = 1.5, power = 12,
    aim = function(caster, range) return combat.nearest_foe(caster, range) or caster end,
    effect = function(caster, target, power)
      for _, other in ipairs(zone:nearby(target, BLAST_RADIUS)) do
        if combat.is_foe(other) and caster:can_see(other) then combat.hurt(caster, "burns", other, power) end
      end
    end,
  },
  heal = {
    mana = 10, range = 6, cooldown = 4, power = 16,
    aim = function(caster) return caster end,
    effect = function(caster, target, power)
      local patient = target --[[@as Entity]] -- a point has no is_player
      if not patient.is_player or not combat.alive(patient) then
        reject("bad_target", "Only a living player can be healed.")
      end
      combat.heal(patient, power)
      local text = patient == caster and caster.name .. " is healed." or caster.name .. " heals " .. patient.name .. "."
      patient:emit("healed", { by = caster.id, text = text })
    end,
  },
}

---@param player Player
---@param name string
---@param target? Aim
---@return { mana: integer }
local function cast(player, name, target)
  local spell = spells[name] or reject("unknown_spell", "You know fire and heal.")
  combat.must_be_able(player)
  cooldown(player, name, spell.cooldown)

  local mana = status.mana(player) - spell.mana
  if mana < 0 then reject("not_enough_mana", ("That takes %d mana."):format(spell.mana)) end
  player:set("mana", mana)
  status.send(player)

  target = target or spell.aim(player, spell.range)
  if player:distance(target) > spell.range then
    reject("too_far", ("That spell reaches %d paces."):format(spell.range))
  end
  local boost = bag.count(player, "amulet") > 0 and 1.5 or 1
  spell.effect(player, target, math.floor(spell.power * boost))
  return { mana = mana }
end

on("cast", cast)

on("sync", function(player) player:send("spells", { "fire", "heal" }) end)

commands.add {
  usage = "/cast SPELL [NAME]",
  help = "fire burns the nearest foe; heal mends you or a friend",
  run = function(player, rest)
    local spell, name = rest:match("^(%S*)%s*(.*)")
    cast(player, spell:lower(), name ~= "" and commands.nearby(player, name) or nil)
  end,
}

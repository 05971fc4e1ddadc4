-- Maren gives the quest. A dialogue reads from top to bottom, and each player has their own.

local bag = require("bag")
local commands = require("commands")
local quest = require("quest")
local tell = require("tell")

local RANGE = 4
local REWARD = { gold = 30, amulet = 1 }

---@param maren NPC
---@param player Player
local function offer(maren, player)
  local plea = ("Wolves have taken the forest road. Will you slay %d of them?"):format(quest.WOLVES)
  local answer = maren:ask(player, plea, { "I will", "What is in it for me?", "Not now" })
  if answer == "What is in it for me?" then
    answer = maren:ask(player, REWARD.gold .. " gold, and my mother's amulet.", { "I will", "Not now" })
  end
  if answer == "I will" then
    quest.update(player, { stage = "hunting", slain = 0 })
    local advice = bag.count(player, "sword") > 0 and "Keep your sword ready, " or "Buy a sword first, "
    maren:say(advice .. player.name .. ". And stay out of Greyfang's rocks.")
  end
end

---@param maren NPC
---@param player Player
local function converse(maren, player)
  local progress = quest.progress(player)
  if progress.stage == "unknown" then
    offer(maren, player)
  elseif progress.stage == "hunted" then
    -- Nothing waits between the check and the reward, so it cannot be had twice.
    bag.change(player, REWARD)
    tell(player, "Maren gives you %s.", bag.describe(REWARD))
    progress.stage = "rewarded"
    quest.update(player, progress)
    maren:say("The road is ours again. Thank you, " .. player.name .. ".")
  else
    quest.remind(player)
  end
end

---The players whom Maren has called over during this visit, by id.
---@type table<integer, boolean>
local hailed = {}

on("leave", function(player) hailed[player.id] = nil end)

npc "elder" {
  name = "Maren",
  range = RANGE,
  on_spawn = function(self) self:show("glyph", "M") end,
  on_approach = function(self, player)
    if hailed[player.id] or quest.progress(player).stage ~= "unknown" then return end
    hailed[player.id] = true
    self:say("A word, " .. player.name .. "? (/quest)")
  end,
  dialogue = converse,
}

event "quest" { run = quest.progress }

commands.add {
  usage = "/quest",
  help = "talk to Maren, or see how your quest stands",
  run = function(player)
    local maren = player:nearby(RANGE, "elder")[1] --[[@as NPC?]]
    if not maren then return quest.remind(player) end
    player:task(function() converse(maren, player) end)
  end,
}

-- Maren's quest. A player's progress is one private value, so it outlasts logouts and restarts.

local quest = { WOLVES = 3 }

---@alias Stage "unknown"|"hunting"|"hunted"|"rewarded"

---@class Progress
---@field stage Stage
---@field slain integer

---@type table<Stage, string>
local HINTS = {
  unknown = "Maren, in the north-west of the square, is looking for help.",
  hunting = "Wolves slain: %d of %d.",
  hunted = "That is enough wolves. Go back to Maren.",
  rewarded = "You have done all that Maren asked.",
}

---@param player Player
---@return Progress progress a copy: change it, then call quest.update
function quest.progress(player)
  return player:get("quest", { stage = "unknown", slain = 0 })
end

---@param player Player
function quest.remind(player)
  local progress = quest.progress(player)
  local text = HINTS[progress.stage]:format(progress.slain, quest.WOLVES)
  if progress.stage == "hunting" and zone.name ~= "forest" then
    text = text .. " The forest is at the end of the east road."
  end
  player:send("quest", { stage = progress.stage, slain = progress.slain, text = text })
end

---@param player Player
---@param progress Progress
function quest.update(player, progress)
  player:set("quest", progress)
  quest.remind(player)
end

---@param player Player
function quest.wolf_slain(player)
  local progress = quest.progress(player)
  if progress.stage ~= "hunting" then return end
  progress.slain = progress.slain + 1
  if progress.slain >= quest.WOLVES then progress.stage = "hunted" end
  quest.update(player, progress)
end

return quest

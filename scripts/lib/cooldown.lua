---Rejects the handler if the player did this too recently, and otherwise starts the cooldown. The time is a
---private value, so a later rejection in the handler undoes it, and logging out does not reset it.
---@param player Player
---@param what string
---@param seconds number
return function(player, what, seconds)
  local left = player:get("ready:" .. what, 0) - now()
  if left > 0 then
    reject("cooling_down", ("Wait %.1f s before the next %s."):format(math.max(left, 0.1), what))
  end
  player:set("ready:" .. what, now() + seconds)
end

-- The `status` notice carries gold and mana, which only their owner may know.

local status = { MAX_MANA = 30 }

---@param player Player
---@return integer
function status.mana(player)
  return player:get("mana", status.MAX_MANA)
end

---Call this after changing gold or mana. If the handler is rejected, nothing is sent.
---@param player Player
function status.send(player)
  player:send("status", { gold = player:get("gold", 0), mana = status.mana(player), max_mana = status.MAX_MANA })
end

return status

-- Sends a player a line to read. The notice has a `text`, which any client can show without knowing the game.

---@param player Player
---@param format string as for string.format; pass players' own words as arguments, never here
---@param ... string|number
return function(player, format, ...)
  player:send("info", { text = format:format(...) })
end

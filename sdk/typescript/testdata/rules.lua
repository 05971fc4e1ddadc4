-- The world of the hidden tab.
event "flood" { run = function(player)
  for n = 1, 100 do player:send("note", n) end
  return player:add("floods", 1)
end }

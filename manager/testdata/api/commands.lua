-- Lines of talk that stand for events.

local lines = {
  ["/tip"] = { event = "tip", args = { amount = 2 } },
  ["/tip less"] = { event = "tip", args = { amount = -2 } },
  ["/wave"] = { event = "wave" },
  ["/decree"] = { event = "decree" },
  ["/misnamed"] = { event = "wav" },
  ["/misspelt"] = { event = "tip", arg = {} },
  ["/misshapen"] = { event = "tip", args = 2 },
  ["/table"] = { "with no event" },
}

on("talk", function(player, text)
  if text == "/hasty" then
    player:set("hasty", true)
    return { event = "wave" }
  end
  return lines[text]
end)

event "tip" {
  args = { amount = { "integer", min = 1 } },
  waits = true,
  run = function(player, args)
    local jar = shared.hold("jar")
    local total = jar:add("gold", args.amount)
    if player:add("gold", -args.amount) < 0 then reject("not_enough_gold") end
    return total
  end,
}

event "wave" { rate = 1, run = function() return "waved" end }
event "decree" { role = "king", run = function() end }

-- The world that the scenarios play in.
event "echo" { run = function(_, args) return args end }
event "refuse" { run = function() reject("no", "Not now.") end }
event "time" { run = function() return now() end }
event "go" { run = function(player, args) player:travel(args.zone, args.x, args.y) end }
event "show" { run = function(player, args) player:show(args.key, args.value) end }
event "pace" { run = function(player, args) player.speed = args.speed end }
event "block" { run = function(_, args) zone:block(args.x, args.y, args.blocked) end }
event "root" { run = function(player, args) player:root(args.seconds) end }
event "push" { run = function(player, args) player:push(args.x, args.y, args.seconds) end }
event "wave" { run = function(player, args) player:emit("wave", args) end }
event "options" { run = function(player) return player:get("$options") end }
event "summarize" { run = function(player, args) player:set("$summary", args) end }
event "kick" { run = function(player)
  player:send("farewell")
  player:kick("Out.")
end }

-- A stored count. Its player learns it by the reply and by a notice, and others see it.
event "count" { run = function(player)
  local count = player:add("count", 1)
  player:send("note", count)
  player:show("count", count)
  return count
end }

-- Numbered notices, to the sender and to all players near.
event "notes" { run = function(player, args)
  for n = args.from, args.to do
    player:send("note", n)
    for _, other in ipairs(player:nearby(24, "player")) do other:send("note", n) end
  end
end }

npc "smith" {
  name = "Brom",
  dialogue = function(self, player)
    local choice = self:ask(player, "A blade?", { "Yes", "No", "On credit" })
    if choice == "On credit" then reject("no_credit") end
    player:send("chose", choice or "nothing")
  end,
}

on("start", function() zone:spawn("smith", 4.5, 2.5) end)

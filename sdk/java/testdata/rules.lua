-- The world that the Java SDK's checks play in.
event "echo" { run = function(_, args) return args end }
event "count" { run = function(player) return player:add("count", 1) end }
event "go" { run = function(player, args) player:travel(args.zone, args.x, args.y) end }
event "pace" { run = function(player, args) player.speed = args.speed end }
event "wave" { run = function(player) player:emit("wave", 3) end }
event "kick" { run = function(player)
  player:send("farewell")
  player:kick("Out.")
end }
event "notes" { run = function(player, args)
  for n = args.from, args.to do player:send("note", n) end
end }

npc "smith" {
  name = "Brom",
  dialogue = function(self, player)
    self:ask(player, "A blade?", { "Yes", "No" })
  end,
}

on("start", function() zone:spawn("smith", 4.5, 2.5) end)

local loaded = now()

on("login", function(player)
  if player:get("banned") then reject("go away") end
  player:add("logins", 1)
end)
on("walk", function(player) if player:shown("rooted") then reject("rooted") end end)
on("cast", function(_, spell, target) return { spell = spell, x = target and target.x } end)

event "echo" { run = function(_, args) return args end }
event "loaded" { run = function() return loaded end }
event "roll" { run = function() return math.random(1e9) end }
event "admin" { role = "gm", run = function() return zone:get("secret") end }
event "kick" { run = function(player) player:kick("rude") end }
event "boom" { run = function() log("about to fail") error("boom") end }
event "spin" { run = function() while true do end end }
event "nag" { run = function() every(0.05, function() error("again") end) end }
event "tell" {
  run = function(player, args)
    player:send("letter", args.n)
    player:emit("wave", { n = args.n })
  end,
}
event "score" {
  run = function(player) task(function() db.exec("INSERT INTO scores VALUES (?, ?)", player.name, 7) end) end,
}

npc "smith" {
  name = "Brom",
  dialogue = function(self, player) player:set("chose", self:ask(player, "Blade?", { "Yes", "No" }) or "nothing") end,
  on_talk = function(self, _, text) self:say(text .. "?") end,
}
npc "wolf" { on_spawn = function(self) self:show("hp", 5) end }
npc "runner" { behave = function(self) self:walk_to("far") end }

event "count" { run = function(player) return { count = player:add("count", 1) } end }

event "notify" {
  args = { count = "integer", padding = { "string", default = "" } },
  run = function(player, args)
    for _ = 1, args.count do
      player.state.n = (player.state.n or 0) + 1
      player:send("n", { n = player.state.n, padding = args.padding })
    end
  end,
}

event "shout" { args = { text = "string" }, run = function(player, args) player:emit("shout", args) end }
event "pace" { args = { speed = "number" }, run = function(player, args) player.speed = args.speed end }
event "teleport" { args = { x = "number", y = "number" }, run = function(player, args) player:teleport(args) end }
event "kick" { run = function(player) player:kick("go away") end }
event "freeze" { run = function() zone.state.frozen = true end }

event "herd" {
  args = { count = "integer", spread = { "integer", default = 25 }, rest = { "number", default = 0 } },
  run = function(_, args)
    zone.state.herd = args
    for _ = 1, args.count do zone:spawn("sheep", { x = 0, y = 0 }) end
  end,
}

npc "sheep" {
  behave = function(self)
    local herd = zone.state.herd
    while not zone.state.frozen do
      self:walk_to({ x = math.random(-herd.spread, herd.spread), y = math.random(-herd.spread, herd.spread) })
      wait(herd.rest)
    end
  end,
}

event "census" {
  run = function(player)
    local seen = json.array()
    for _, e in ipairs(player:nearby(100)) do
      if e ~= player and player:can_see(e) then seen[#seen + 1] = { id = e.id, position = { x = e.x, y = e.y } } end
    end
    return { seen = seen }
  end,
}

-- The world that `superserver bench` plays in. Never serve it to the public:
-- it lets any player teleport and spawn NPCs.

on("walk", function(player)
  if player:shown("rooted") then reject("rooted") end
end)

event "bench_place" {
  args = { x = "number", y = "number" },
  run = function(player, args) player:teleport(args) end,
}

event "bench_buy" {
  run = function(player)
    if player:add("gold", -1) < -1e12 then reject("not_enough_gold") end
    player:add("potions", 1)
    return { gold = player:get("gold") }
  end,
}

event "bench_deposit" {
  waits = true,
  run = function(player)
    local bank = shared.hold("bench_bank")
    if player:add("gold", -1) < -1e12 then reject("not_enough_gold") end
    return { bank = bank:add("gold", 1) }
  end,
}

-- Walks for about half of its time, and greets whoever comes near.
npc "villager" {
  behave = function(self)
    local home = self.home
    while true do
      wait(math.random() * 4)
      self:walk_to(home.x + math.random(-6, 6), home.y + math.random(-6, 6))
    end
  end,
  on_approach = function(self, player) self:say("Hello, " .. player.name .. ".") end,
}

npc "sleeper" {
  behave = function() wait(24 * 3600) end,
}

-- Fills a square round the players with NPCs, one to every 16 tiles.
event "bench_populate" {
  args = { kind = { "string", one_of = { "villager", "sleeper" } }, count = { "integer", min = 1, max = 50000 } },
  run = function(player, args)
    task(function()
      local side = math.ceil(math.sqrt(args.count))
      local have = zone:nearby(0, 0, 4000, args.kind)
      for i = #have, args.count - 1 do
        zone:spawn(args.kind, 150 + (i % side - side / 2) * 4, (math.floor(i / side) - side / 2) * 4)
        if i % 200 == 0 then wait() end
      end
      player:send("bench_populated")
    end)
  end,
}

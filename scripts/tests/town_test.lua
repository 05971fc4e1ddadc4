test("a new player starts in the square with 50 gold, and is greeted", function(t)
  local ana = t:join("ana")
  t:advance(0.2)
  t:equal({ ana.zone, ana.x, ana.y }, { "town", 20.5, 24.5 })
  t:equal(ana:notice("status"), { gold = 50, mana = 30, max_mana = 30 })
  t:equal(ana:notice("spells"), { "fire", "heal" })
  t:equal(ana:heard()[1].text, "Welcome, ana.")
end)

test("the starting gold is given once", function(t)
  local ana = t:join("ana")
  ana:event("buy", { item = "sword", count = 5 })
  ana:logout()
  t:equal(t:join("ana"):event("inventory").reply, { gold = 0, items = { sword = 5 } })
end)

test("Brom keeps moving, within 8 units of the spawn", function(t)
  local brom, visited = t:npc("Brom"), {}
  for _ = 1, 60 do
    t:advance(0.5)
    t:ok(math.sqrt((brom.x - 20.5) ^ 2 + (brom.y - 24.5) ^ 2) <= 8)
    visited[brom.x .. "," .. brom.y] = true
  end
  t:ok(visited["25.5,19.5"] and visited["22.5,18.5"] and visited["23.5,21.5"])
end)

test("the square and the east road are free and quiet", function(t)
  local ana = t:join("ana", { gold = 50 })
  for _, leg in ipairs { { -1, 0, 10 }, { 0, -1, 10 }, { 0, 1, 10 }, { 1, 0, 40 } } do
    ana:teleport("square")
    for _ = 1, leg[3] do
      t:advance(0.2)
      t:ok(ana:step(ana.x + leg[1], ana.y + leg[2]).ok)
    end
  end
  t:equal({ ana.zone, ana.x, ana:shown("hp") }, { "town", 60.5, 40 })
  t:equal(ana:notices("info"), {})
  t:ok(not ana:sees(t:npc("Brom")))
end)

test("the portals lead to the forest and back, past a sign", function(t)
  local ana = t:join("ana")
  ana:walk_to("to the forest")
  t:equal(ana.zone, "forest")
  t:contains(ana:notice("info").text, "Beware of wolves")
  ana:walk_to("to the town")
  t:equal(ana.zone, "town")
end)

test("the guard walks her whole route", function(t)
  local hild, stops = t:npc("guard"), {}
  for _ = 1, 60 do
    t:advance(1)
    stops[hild.x .. "," .. hild.y] = true
  end
  for _, stop in ipairs { "72.5,22.5", "45.5,11.5", "54.5,33.5", "45.5,26.5" } do
    t:ok(stops[stop], stop)
  end
end)

test("the guard answers what she hears", function(t)
  local ana = t:join("ana", {}, { at = "gatehouse" })
  ana:talk("Any WOLVES about?")
  t:contains(ana:heard()[2].text, "Follow the road east")
  ana:interact(t:npc("guard"))
  t:contains(ana:heard()[1].text, "Move along, ana")
end)

test("Maren sends only the unarmed to buy a sword", function(t)
  for name, advice in pairs { ana = "Buy a sword", ben = "Keep your sword" } do
    local hero = t:join(name, name == "ben" and { ["item:sword"] = 1 } or {}, { at = t:npc("elder") })
    hero:interact(t:npc("elder"))
    hero:heard()
    hero:answer("I will")
    t:contains(hero:heard()[1].text, advice)
  end
end)

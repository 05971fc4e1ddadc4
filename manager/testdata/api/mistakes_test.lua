local function slip(player, name) return player:event("slip", { name = name }) end

test("an NPC's method refuses a player", function(t)
  local ana = t:join("ana")
  t:equal(slip(ana, "despawn_player").reason, "script_error")
  t:contains(t:errors()[1], "with a colon")
  ana:logout()
end)

test("a misspelt kind is an error and not an empty list", function(t)
  slip(t:join("ana"), "kind")
  t:contains(t:errors()[1], 'did you mean "player"')
end)

test("hide takes nil as false", function(t) t:equal(slip(t:join("ana"), "hide").reply, { true, false }) end)

test("area hooks pair up when one handler both teleports and travels", function(t)
  local ana, bo = t:join("ana"), t:join("bo")
  slip(ana, "into_rug_and_away")
  t:equal(ana:notices("area"), {})
  bo:step(4.5, 2.5)
  slip(bo, "off_rug_and_away")
  t:equal(bo:notices("area"), { { name = "area", data = "in rug red" }, { name = "area", data = "out rug" } })
end)

test("a subscriber that publishes what it hears is stopped", function(t)
  slip(t:join("ana"), "echo")
  t:advance(0.2)
  t:equal(t:zone("loft"):get("echoes"), 9)
  t:contains(t:errors()[1], "passed this on 8 times")
end)

test("a crowd whose behave runs away is tried sparingly, and other tasks go on", function(t)
  slip(t:join("ana"), "spinners")
  t:advance(1)
  t:equal({ #t:errors(), t:zone("hall"):get("served") }, { 3, true })
  t:advance(4)
  t:equal(#t:errors(), 2)
end)

test("a crowd whose on_talk runs away costs a line one budget", function(t)
  local ana = t:join("ana")
  slip(ana, "parrots")
  t:ok(ana:talk("hello"))
  t:equal(#t:errors(), 1)
end)

test("functions that search spend the budget by how much they search", function(t)
  local ana = t:join("ana")
  t:ok(slip(ana, "fill"))
  for name, most in pairs { keys = 27, nearby = 135 } do
    slip(ana, name)
    t:contains(t:errors()[1], "ran too long")
    t:ok(slip(ana, "calls").reply <= most, name)
  end
end)

test("a player whom one NPC sends away does not approach the next", function(t)
  local ana = t:join("ana")
  slip(ana, "bouncers")
  t:advance(0.2)
  t:equal(ana:get("bounced"), 1)
end)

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
  t:equal(t:zone("loft"):get("echoes"), 11)
  t:contains(t:errors()[1], "passed this message on too often")
end)

test("subscribers that all publish what they hear are stopped as soon as the echo is large", function(t)
  slip(t:join("ana"), "roar")
  t:advance(0.2)
  t:equal(t:zone("loft"):get("roars"), 1 + 8 + 64 + 512 + 4096)
end)

test("a subscriber that runs away is tried sparingly", function(t)
  local ana = t:join("ana")
  slip(ana, "spin_subscribers")
  t:equal(#t:errors(), 6) -- three in each zone
  t:advance(2)
  slip(ana, "spin_subscribers")
  t:equal(#t:errors(), 2)
end)

test("a post's handler that runs away is tried sparingly, and no post is lost", function(t)
  slip(t:join("ana", { gold = 0 }), "spin_posts")
  t:advance(1)
  t:equal(#t:errors(), 3)
  t:advance(2)
  t:equal(#t:errors(), 1)
  local ana = t:join("ana", { mended = true })
  t:advance(1)
  t:equal(ana:get("gold"), 20)
end)

test("posts that were held up by another player's are delivered without a new login", function(t)
  local ana, bo = t:join("ana"), t:join("bo", { gold = 0, mended = true })
  slip(ana, "spin_posts")
  slip(bo, "spin_posts")
  t:advance(1)
  t:equal(bo:get("gold"), 0)
  t:advance(4)
  t:equal(bo:get("gold"), 20)
  t:errors()
end)

for _, way in ipairs({ "at once", "from a task" }) do
  test("a post's handler that posts again " .. way .. " is stopped", function(t)
    local ana = t:join("ana", { way = way })
    slip(ana, "chain_letter")
    t:advance(2)
    t:equal(ana:get("letters"), way == "at once" and 20 or 21)
    t:contains(t:errors()[1], "passed this message on too often")
  end)
end

test("a chain of posts between zones stays stopped after a login", function(t)
  local ana, bo = t:join("ana"), t:join("bo", {}, { zone = "loft" })
  ana:set("pen_pal", bo.uid)
  bo:set("pen_pal", ana.uid)
  slip(ana, "chain_letter")
  t:advance(1)
  t:equal({ ana:get("letters"), bo:get("letters"), #t:errors() }, { 10, 10, 1 })
  ana = t:join("ana")
  t:advance(1)
  t:equal({ ana:get("letters"), bo:get("letters"), #t:errors() }, { 10, 10, 1 })
end)

test("a chain of posts that branches is stopped as soon as it is large", function(t)
  local ana = t:join("ana", { copies = 32 })
  slip(ana, "chain_letter")
  t:advance(1)
  t:equal({ ana:get("letters"), ana:get("refused") }, { 1 + 32, 32 * 32 * 11 }) -- each goes on as a lone post
end)

test("a chain that waits a second at each turn goes on", function(t)
  local ana = t:join("ana", { way = "slowly" })
  slip(ana, "chain_letter")
  t:advance(30)
  t:ok(ana:get("letters") > 25)
end)

for _, way in ipairs({ "at once", "from a task" }) do
  test("a join that always travels " .. way .. " is stopped, and the player plays on", function(t)
    local ana = t:join("ana")
    ana:set("restless", way)
    ana:travel("loft")
    t:advance(3)
    local errors = t:errors()
    t:equal({ #errors, ana.zone }, { 1, "hall" })
    t:contains(errors[1], 'moved "ana" on 16 times in a row')
    t:ok(ana:talk("Here at last."))
  end)
end

test("a player may travel as often as they like", function(t)
  local ana = t:join("ana")
  for _ = 1, 20 do
    t:ok(slip(ana, "change_zone"))
  end
  for _ = 1, 10 do
    ana:travel("loft")
    ana:travel("hall")
  end
end)

test("an area that teleports in and out of itself is stopped", function(t)
  local ana = t:join("ana", { slippery = true })
  ana:teleport({ x = 4.5, y = 2.5 })
  t:advance(1)
  local errors = t:errors()
  t:equal(#errors, 1)
  t:contains(errors[1], "16 times in a row")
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

local function try(player, case, other) return player:event("try", { case = case, other = other }) end

test("a door stops steps, sight and rays until it opens", function(t)
  local ana = t:join("ana")
  t:equal(try(ana, "look").reply, { true, true, 15.5, false })
  try(ana, "close_by_place")
  t:equal(try(ana, "look").reply, { false, false, 9.999, true })
  t:equal(ana:step(11.5, 2.5).reason, "blocked")
  t:zone():block("door", false)
  t:ok(ana:step(11.5, 2.5).ok)
end)

test("a ray ends at a wall's face or the map's edge", function(t)
  t:equal(try(t:join("ana"), "rays").reply,
    { { 11, 5, true }, { 29.999, 5, true }, { 10.5, 5, true }, { 9.999, 6.999, true }, { 2, 3, false } })
end)

test("a wolf on its way goes round a door that closes", function(t)
  local ana, wolf = t:join("ana"), t:spawn("wolf", "start")
  try(ana, "send_to_yard", wolf)
  t:advance(0.3)
  t:zone():block("door")
  local lowest = 0
  for _ = 1, 120 do
    t:advance(0.05)
    t:ok(t:zone():is_free(wolf))
    lowest = math.max(lowest, wolf.y)
  end
  t:ok(lowest > 10, "it took the postern")
  t:equal({ wolf:get("arrived"), wolf.x }, { true, 15.5 })
end)

test("a wolf that is shut in gives up, and gets out through a breach", function(t)
  local ana, wolf = t:join("ana", {}, { at = "yard" }), t:spawn("wolf", "start")
  try(ana, "chase", wolf)
  t:zone():block("door")
  t:zone():block("postern")
  t:advance(3)
  t:equal(wolf:get("arrived"), false)
  t:ok(wolf.x < 10)
  t:zone():block({ 10, 6 }, false)
  try(ana, "chase", wolf)
  t:advance(4)
  t:equal(wolf:get("arrived"), true)
end)

test("whoever stands in a closing door moves aside, and a wolf walks on", function(t)
  local ana, wolf = t:join("ana", {}, { at = { 10.2, 2.5 } }), t:spawn("wolf", { 10.7, 3.5 })
  wolf:root(0.5)
  try(ana, "send_to_yard", wolf)
  t:equal(try(ana, "close_and_read").reply, { 9.5, 2.5, false })
  t:equal({ wolf.x, wolf.y }, { 11.5, 3.5 })
  t:ok(ana:step(9, 2.5).ok)
  t:advance(2)
  t:equal(wolf:get("arrived"), true)
end)

test("a login lands beside a new wall, and stays in a new gap", function(t)
  t:zone():block({ 10, 6 }, false)
  t:join("ana", {}, { at = { 10.5, 6.5 } }):logout()
  t:join("bo", {}, { at = { 10.2, 2.5 } }):logout()
  t:zone():block("door")
  t:equal({ t:join("ana").x, t:join("bo").x }, { 10.5, 9.5 })
end)

test("a thin area blocks the tiles that it crosses", function(t)
  local keep = t:zone()
  keep:block("rope")
  for x = 19, 23 do t:equal(keep:is_free({ x + 0.5, 6.5 }), x == 19 or x == 23) end
  t:ok(keep:is_free({ 21, 5.5 }))
end)

test("a map without walls can be given some", function(t)
  local ana = t:join("ana", {}, { zone = "moor" })
  t:zone("moor"):block({ 6, 5 })
  t:equal(ana:step(7.5, 5.5).reason, "blocked")
  t:ok(ana:walk_to({ 7.5, 5.5 }))
  t:ok(t:zone("keep"):is_free({ 6, 5 }))
end)

test("a rejection undoes walls, reveals, pushes and roots", function(t)
  local ana, wolf = t:join("ana"), t:spawn("wolf", { 6.5, 2.5 })
  wolf:hide()
  wolf:reveal(ana)
  t:equal(try(ana, "regret", wolf).reason, "no")
  t:advance(1)
  t:equal({ ana.x, ana.y, wolf.x, ana.rooted, wolf.rooted, ana:sees(wolf) }, { 5.5, 2.5, 6.5, false, false, true })
  t:equal({ t:zone():is_free(ana), t:zone():is_free({ 10, 5 }), ana:heard() }, { true, false, {} })
  t:ok(ana:step(6, 2.5).ok)
end)

test("mistakes name their cause", function(t)
  local messages = try(t:join("ana", {}, { zone = "moor" }), "mistakes").reply
  for i, part in ipairs({
    "to must be a player", "outside the zone", "draw it as several areas",
    "true or false", "too far out", 'did you mean "wolf"', "from 0 to 60", "must be a number", "not a player's uid",
  }) do
    t:contains(messages[i], part)
  end
end)

test("an instance's walls are its own, and end with it", function(t)
  local a, b = { name = "vault", instance = "a" }, { name = "vault", instance = "b" }
  local ana, bo = t:join("ana", {}, { zone = a }), t:join("bo", {}, { zone = b })
  t:zone(a):block({ 6, 5 })
  t:equal({ ana:step(7.5, 5.5).reason, bo:step(7.5, 5.5).ok }, { "blocked", true })
  try(ana, "go_back")
  t:advance(70)
  ana:travel(a)
  t:ok(t:zone(a):is_free({ 6, 5 }))
end)

test("an event that waits may not change walls, sight or force first", function(t)
  local ana = t:join("ana")
  for _, change in ipairs({ "block", "reveal", "push", "root", "whisper" }) do
    t:equal(ana:event("change_then_wait", { change = change }).reason, "script_error", change)
    t:contains(t:errors()[1], "wait")
  end
  t:equal({ t:zone():is_free("door"), ana.x, ana.rooted, ana:heard() }, { true, 5.5, false, {} })
end)

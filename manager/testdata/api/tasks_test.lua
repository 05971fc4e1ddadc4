test("timers fire on time, and an entity's end with it", function(t)
  local ana = t:join("ana")
  ana:event("try", { case = "timers" })
  t:advance(1.9)
  t:equal({ ana:get("after", 0), t:zone():get("every") }, { 0, 1 })
  t:advance(1.2)
  t:equal({ ana:get("after"), t:zone():get("every") }, { 1, 3 })
  ana:logout()
  t:advance(5)
  t:equal({ t:zone():get("every"), t:zone():get("cancelled") }, { 3 })
end)

test("a task is atomic from one wait to the next", function(t)
  local ana = t:join("ana")
  ana:event("try", { case = "stretches" })
  t:advance(2)
  t:equal({ ana:get("first"), ana:get("second", 0), #t:errors() }, { 1, 0, 1 })
end)

test("a task that multiplies is stopped with all its offspring", function(t)
  t:join("ana"):event("try", { case = "multiply" })
  t:advance(2)
  local splits = t:zone():get("splits")
  t:advance(2)
  t:equal(t:zone():get("splits"), splits)
  t:contains(tostring(t:errors()[1]), "does a task start itself")
end)

test("an NPC walks round walls, and says when it cannot", function(t)
  local ana = t:join("ana")
  ana:event("try", { case = "errands" })
  t:advance(10)
  t:equal(
    { ana:notice("cell"), ana:notice("beyond"), ana:notice("timeout"), ana:notice("caught") },
    { false, { true, 12.5, 2.5 }, false, { true, true } }
  )
end)

test("an NPC greets once for each approach, and hears those near", function(t)
  local ana, tess = t:join("ana", {}, { at = { x = 16, y = 5.5 } }), t:npc("Tess")
  t:equal(tess:shown("mood"), "calm")
  for _, x in ipairs { 15, 16, 12, 16 } do
    t:advance(1)
    ana:step(x, 5.5)
  end
  t:equal(#ana:heard(), 2)
  ana:talk("hi")
  t:equal(ana:heard()[2].text, "You said hi!")
  ana:teleport("start")
  ana:talk("hi")
  t:equal(#ana:heard(), 1)
end)

test("each player has their own dialogue, and only one with an NPC", function(t)
  local near, tess = { at = { x = 19, y = 5.5 } }, t:npc("Tess")
  local ana, bo, cy, di = t:join("ana", { gold = 2 }, near), t:join("bo", {}, near), t:join("cy", {}, near), t:join("di", {}, near)
  for _, player in ipairs { ana, ana, bo, cy, di } do
    t:ok(player:interact(tess).ok)
  end
  t:equal(ana:prompt().choices, { "Yes", "No" })
  t:ok(ana:answer("Yes").ok)
  t:equal(bo:answer("Yes").reason, "poor", "the verdict speaks for what follows the answer")
  cy:teleport("start")
  di:logout()
  t:advance(0.2)
  t:equal({ ana:get("gold"), bo:get("gold"), ana:prompt(), cy:prompt() }, { 1 })
  t:equal({ tess:get("ana"), tess:get("cy"), tess:get("di") }, { { "Yes", 1 }, { "gone" }, { "gone" } })
  t:equal(cy:interact(tess).reason, "too_far")
end)

test("a hundred reloads neither lose nor double a timer", function(t)
  local tess = t:npc("Tess")
  local function counts() return { t:zone():get("loaded", 0), t:zone():get("nested", 0), tess:get("beats", 0) } end
  for _ = 1, 100 do
    t:reload()
    t:advance(0.2)
  end
  local before = counts()
  t:advance(10)
  t:equal(counts(), { before[1] + 10, before[2] + 10, before[3] + 10 })
  t:equal(#t:npcs("clerk"), 1)
end)

test("arguments are checked, and a misfit is named", function(t)
  local ana = t:join("ana")
  local full = { name = "日本語", count = 9, ids = { 1, 2 }, mode = "b", ratio = 0.5, flag = false, extra = { a = 1 } }
  t:equal(ana:event("typed", full).reply, full)
  t:equal(ana:event("typed").reply, { name = "x", count = 1 })
  for detail, args in pairs {
    ["name must be at most 3 characters long"] = { name = "abcd" },
    ["name must be a string"] = { name = 1 },
    ["count must be an integer"] = { count = 1.5 },
    ["count must be at least 1"] = { count = -1 },
    ["ids[2] must be an integer"] = { ids = { 1, "2" } },
    ["ids must be at most 2 items long"] = { ids = { 1, 2, 3 } },
    ["ids must be a list"] = { ids = { a = 1 } },
    ["mode must be one of: a, b"] = { mode = "c" },
    ["ratio must be a number"] = { ratio = "1" },
    ["flag must be a boolean"] = { flag = 0 },
    ["extra must be a JSON object"] = { extra = { 1 } },
    ['"cuont" is not an argument of this event; did you mean "count"?'] = { cuont = 2 },
  } do
    local verdict = ana:event("typed", args)
    t:equal({ verdict.reason, verdict.detail }, { "bad_args", detail })
  end
  t:equal(ana:event("try").detail, "case is missing")
  t:contains(ana:event("try", { csae = "x" }).detail, 'case is missing, and "csae" is not an argument')
  t:equal(ana:event("nothing").reason, "unknown_event")
end)

test("an entity argument or target must be in view", function(t)
  local ana, bo = t:join("ana"), t:join("bo", {}, { at = { x = 30, y = 5 } })
  t:equal(ana:event("try", { case = "sight", other = bo }).reason, "bad_args")
  t:equal(ana:cast("fire", bo).reason, "no_target")
  bo:teleport("beyond")
  t:equal(ana:event("try", { case = "sight", other = bo }).reply, { false, 10, 1 }, "a wall is between them")
  t:equal(ana:cast("fire", bo).reply.x, 12.5)
  t:equal(ana:cast("fire", { x = 3, y = 4 }).reply.x, 3)
  t:equal(ana:cast("ice").reason, "unknown_spell")
end)

test("rates and roles are each player's own", function(t)
  local ana, gm = t:join("ana"), t:join("gm", {}, { role = "gm" })
  t:equal({ ana:event("rare").ok, ana:event("rare").ok, ana:event("rare").reason }, { true, true, "rate_limited" })
  t:ok(gm:event("rare").ok)
  t:advance(0.5)
  t:ok(ana:event("rare").ok)
  t:equal({ ana:event("smite").reason, gm:event("smite").ok }, { "forbidden", true })
end)

test("talk handlers replace and swallow, in order", function(t)
  local ana, bo = t:join("ana"), t:join("bo")
  t:ok(ana:talk("/quiet").ok)
  ana:talk("darn it")
  local heard = bo:heard()
  t:equal({ #heard, heard[1].text }, { 1, "**** it!" })
end)

test("a rejected step leaves the player in place", function(t)
  local ana = t:join("ana")
  ana:show("rooted", true)
  t:equal({ ana:step(3, 2.5).reason, ana.x }, { "rooted", 2.5 })
end)

test("a rejected login is a kick", function(t)
  t:equal(t:join("rogue").closed, "kicked")
  t:equal(t:join("ana").closed, nil)
end)

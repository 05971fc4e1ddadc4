local function data(notices)
  local all = {}
  for i, notice in ipairs(notices) do all[i] = notice.data end
  return all
end

test("an area is entered and left, also within one step", function(t)
  local ana = t:join("ana")
  ana:step(6, 2.5)
  ana:step(4.5, 2.5)
  ana:step(4.6, 2.5)
  ana:teleport("start")
  t:advance(0.1)
  t:equal(data(ana:notices("area")), { "in rug red", "out rug", "in rug red", "out rug" })
end)

test("a portal travels once, and the hooks pair up", function(t)
  local ana = t:join("ana")
  ana:step(1.5, 8.5)
  t:advance(1)
  t:equal({ ana.zone, ana.x, ana.y }, { "loft", 1, 1 })
  ana:step(1.2, 1)
  t:equal(ana.zone, "loft", "arriving on a portal does not use it")
  ana:logout()
  t:equal(
    t:join("ana"):get("hooks"),
    "login@hall join@hall sync@hall leave@hall join@loft sync@loft leave@loft logout@loft login@loft join@loft sync@loft "
  )
end)

test("all three kinds of data travel", function(t)
  local ana = t:join("ana", { gold = 3 })
  t:ok(ana:event("try", { case = "pack" }).ok)
  t:equal({ ana.zone, ana.x, ana:get("gold"), ana:shown("hat") }, { "loft", 4, 2, "red" })
  t:equal(ana:event("try", { case = "unpack" }).reply, { { 1, "two" }, true })
end)

test("a publication reaches every zone once", function(t)
  local ana, bo = t:join("ana"), t:join("bo", {}, { zone = "loft" })
  ana:event("try", { case = "shout" })
  t:advance(0.2)
  t:equal({ data(ana:notices("news")), data(bo:notices("news")) }, { { { n = 1 } }, { { n = 1 } } })
end)

test("posts arrive exactly once, at once or at the next login", function(t)
  local bo = t:join("bo", { gold = 0 }, { zone = "loft" })
  local ana = t:join("ana", { friend = bo.uid })
  ana:event("try", { case = "gift" })
  t:equal(bo:get("gold"), 5)
  bo:set("refuses", true)
  ana:event("try", { case = "gift" })
  t:equal(bo:get("gold"), 5)
  bo:set("refuses", nil)
  bo:logout()
  for _ = 1, 40 do
    ana:event("try", { case = "gift" })
  end
  t:join("bo"):logout()
  t:equal(t:join("bo"):get("gold"), 5 * 42)
end)

test("a task queries the game's tables, with bound parameters", function(t)
  local ana = t:join("ana")
  ana:event("try", { case = "sql" })
  t:advance(1)
  local result = ana:notice("rows")
  t:equal(result.rows, { { body = "'; DROP TABLE notes --", n = 2 ^ 53 }, { body = "b" } })
  t:equal({ result.added, result.ok }, { 2, false })
  t:contains(result.problem, "ss_")
  t:contains(ana:notice("misspelt"), 'did you mean "SELECT"')
end)

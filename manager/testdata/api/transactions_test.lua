for case, reason in pairs { reject = "no", fail = "script_error", bad_reply = "script_error" } do
  test(case .. " undoes every write and effect, on everyone", function(t)
    local ana, bo = t:join("ana", { gold = 5 }), t:join("bo", { gold = 7 })
    t:equal(ana:event("try", { case = case, other = bo }).reason, reason)
    t:advance(1)
    t:equal({ ana:get("gold"), bo:get("gold"), ana.zone, bo.x, bo.speed }, { 5, 7, "hall", 2.5, 6 })
    t:equal({ t:zone():get("touched"), t:zone():get("task"), bo:shown("cursed"), bo.closed }, {})
    t:equal({ #bo:heard(), #bo:notices(), #t:npcs("clerk"), t:npc("clerk").name }, { 0, 0, 1, "Tess" })
    t:ok(ana:sees(bo))
    t:equal(ana:event("try", { case = "state" }).reply, { scratch = "kept", timer = true })
    t:equal(#t:errors(), reason == "no" and 0 or 1)
  end)
end

test("values are copied in and out", function(t)
  local reply = t:join("ana"):event("try", { case = "copies" }).reply
  t:equal(json.encode(reply), '{"bag":{"swords":[1]},"keys":["bag","bar"],"none":[],"zed":false}')
end)

test("a slip is an error that says what to do", function(t)
  local ana, bo = t:join("ana", { gold = 1 }), t:join("bo")
  ana:event("try", { case = "keep", other = bo })
  bo:logout()
  for case, advice in pairs {
    wait = "give the event waits = true",
    dot = "call it with a colon",
    colon = "call it with a dot",
    store = "keep a player's uid",
    typo = 'did you mean "name"',
    assign = "in .state",
    late = "while the scripts load",
    nowhere = 'did you mean "beyond"',
    wall = "inside a wall",
    overflow = "2^53",
    use_kept = "has left the zone",
  } do
    t:equal(ana:event("try", { case = case }).reason, "script_error", case)
    local message = tostring(t:errors()[1])
    t:contains(message, advice)
    t:contains(message, "cases.lua:")
  end
end)

test("a library runs once, however it is named", function(t)
  t:equal(t:join("ana"):event("try", { case = "library" }).reply, { "counter", "counter", 1 })
end)

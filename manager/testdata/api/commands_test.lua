test("a line that stands for an event is not heard, and gets the event's verdict", function(t)
  local ana = t:join("ana", { gold = 3 })
  ana:heard()
  t:equal(ana:talk("/tip").reply, 2)
  t:equal(ana:talk("/tip").reason, "not_enough_gold")
  t:equal(ana:get("gold"), 1)
  t:equal(ana:talk("/wave").reply, "waved")
  t:equal(ana:heard(), {})
end)

test("such a line is held to the event's arguments, rate and role", function(t)
  local ana = t:join("ana")
  t:equal(ana:talk("/tip less").reason, "bad_args")
  t:equal(ana:talk("/decree").reason, "forbidden")
  t:ok(ana:event("wave"))
  t:equal(ana:talk("/wave").reason, "rate_limited")
end)

test("a talk handler's mistake about an event is named", function(t)
  local ana = t:join("ana")
  for line, cause in pairs {
    ["/misnamed"] = 'did you mean "wave"',
    ["/misspelt"] = 'did you mean "args"',
    ["/misshapen"] = "write it as",
    ["/hasty"] = "leave all changes to the event",
  } do
    t:equal(ana:talk(line).reason, "script_error")
    t:contains(t:errors()[1], cause)
  end
  t:equal(ana:get("hasty"), nil)
end)

test("a talk handler's table without an event leaves the line as it is", function(t)
  local ana = t:join("ana")
  ana:heard()
  ana:talk("/table")
  t:equal(ana:heard()[1].text, "/table")
end)

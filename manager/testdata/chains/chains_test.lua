local function send(t, how, topic, data, seconds)
  local ana = t:join("ana")
  t:ok(ana:event(how, { topic = topic, data = data }))
  t:advance(seconds or 0.3)
  return ana
end

test("a publication that one zone at a time passes on is not taken for an echo", function(t)
  send(t, "publish", "baton", 1)
  t:ok(t:zone("z8"):get("baton"))
end)

test("every zone may answer a poll, and its outcome be rewarded", function(t)
  t:equal(send(t, "publish", "poll"):get("receipts"), 20)
end)

test("an echo that changes its topic is stopped soon too", function(t)
  send(t, "publish", "ping")
  t:equal(t:zone("z1"):get("rallies"), 1 + 33 + 33 * 33 * 2)
end)

test("mail to a large guild may be answered", function(t) t:equal(send(t, "post", "guild", 600):get("receipts"), 600) end)

test("rewards for a published deed may be answered", function(t) t:equal(send(t, "post", "slain"):get("receipts"), 20) end)

for _, pause in ipairs({ "waits", "walk" }) do
  test("a second spent in " .. pause .. " begins a new chain", function(t)
    send(t, "publish", "round", pause, 16)
    t:ok(t:zone("z1"):get("rounds") > 11)
  end)
end

test("a query does not begin a new chain", function(t)
  send(t, "publish", "round", "query", 2)
  t:equal(t:zone("z1"):get("rounds"), 11)
  t:contains(t:errors()[1], "passed this message on too often")
end)

test("a handler's tasks count as copies", function(t) t:equal(send(t, "post", "fan", 1):get("may_branch"), false) end)

test("a tour that rests at each stop goes on", function(t)
  local ana = t:join("ana", { touring = true })
  t:advance(21)
  t:ok(ana:get("stops") > 17)
end)

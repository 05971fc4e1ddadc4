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

test("mail to a large guild may be answered", function(t) t:equal(send(t, "post", "guild", 600):get("receipts"), 600) end)

test("rewards for a published deed may be answered", function(t) t:equal(send(t, "post", "slain"):get("receipts"), 20) end)

for _, pause in ipairs({ "waits", "walk" }) do
  test("a second spent in " .. pause .. " begins a new chain", function(t)
    send(t, "publish", "round", pause, 30)
    t:ok(t:zone("z1"):get("rounds") > 21)
  end)
end

test("a query does not begin a new chain", function(t)
  send(t, "publish", "round", "query", 4)
  t:equal(t:zone("z1"):get("rounds"), 21)
  t:contains(t:errors()[1], "passed this message on too often")
end)

test("each winner of a large prize may be in the news", function(t)
  local ana = send(t, "publish", "payout", 600)
  t:equal({ ana:get("prizes"), t:zone("z33"):get("news") }, { 600, 600 })
end)

test("a zone may answer each of many publications", function(t)
  send(t, "publish", "stocktaking", 500)
  t:equal(t:zone("z1"):get("counted"), 500)
end)

test("a tour that rests at each stop goes on", function(t)
  local ana = t:join("ana", { touring = true })
  t:advance(21)
  t:ok(ana:get("stops") > 17)
end)

-- `superserver test` runs these. Each gets a fresh world and a clock of its own.

test("bread costs two gold", function(t)
  local ana = t:join("ana", { gold = 3 })
  t:equal(ana:event("buy", { item = "bread" }).reply, { gold = 1 })
  t:equal(ana:event("buy", { item = "bread" }).reason, "not_enough_gold")
  t:equal(ana:get("bread"), 1)
end)

test("the baker greets whoever comes near", function(t)
  local ana = t:join("ana")
  ana:walk_to(t:npc("baker"))
  t:contains(ana:heard(), { name = "Bea", text = "Fresh bread, ana!" })
end)

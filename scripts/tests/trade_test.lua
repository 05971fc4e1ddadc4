-- Ana offers her sword and Ben 20 gold, which makes version 3.
local function open_trade(t)
  local ana, ben = t:join("ana", { ["item:sword"] = 1 }), t:join("ben")
  ana:talk("/trade BEN")
  t:equal(ben:notice("invitation").from, ana.id)
  ben:event("trade", { with = ana })
  ana:talk("/offer sword")
  ben:event("trade_offer", { item = "gold", count = 20 })
  return ana, ben
end

local function bag(player) return player:event("inventory").reply end

test("a trade swaps both offers once both accept", function(t)
  local ana, ben = open_trade(t)
  t:equal(ana:notice("trade").text, "You give 1 sword; ben gives 20 gold. /offer, /accept 3 or /cancel")
  ana:talk("/accept 3")
  ana:talk("/accept 3")
  t:equal(bag(ana), { gold = 50, items = { sword = 1 } }, "accepting twice is not both accepting")
  ben:event("trade_accept", { version = 3 })
  t:equal(bag(ana), { gold = 70, items = {} })
  t:equal(bag(ben), { gold = 30, items = { sword = 1 } })
  t:equal(ben:talk("/accept 3").reason, "no_trade")
end)

test("a changed offer must be accepted anew", function(t)
  local ana, ben = open_trade(t)
  ana:talk("/accept 3")
  ben:talk("/offer gold 0")
  ben:talk("/accept 4")
  t:equal(ana:talk("/accept 3").reason, "offer_changed")
  t:equal(ana:talk("/accept").reason, "offer_changed")
  t:equal(bag(ana), { gold = 50, items = { sword = 1 } })
end)

test("what was offered and then spent cannot be traded too", function(t)
  local ana, ben = open_trade(t)
  ben:talk("/accept 3")
  ben:talk("/buy sword 4")
  t:equal(ana:talk("/accept 3").reason, "not_enough_gold")
  t:equal(bag(ana), { gold = 50, items = { sword = 1 } })
  t:equal(bag(ben), { gold = 10, items = { sword = 4 } })
end)

test("one can offer only what one has", function(t)
  local ana = open_trade(t)
  t:equal(ana:talk("/offer sword 2").reason, "not_enough_items")
  t:equal(ana:event("trade_offer", { item = "gold", count = -5 }).reason, "bad_args")
  t:equal(ana:talk("/offer moon").reason, "no_such_item")
end)

for how, depart in pairs {
  cancelling = function(player) player:talk("/cancel") end,
  ["logging out"] = function(player) player:logout() end,
  travelling = function(player) player:travel("forest") end,
} do
  test(how .. " ends a trade", function(t)
    local ana, ben = open_trade(t)
    ben:talk("/accept 3")
    depart(ben)
    t:advance(0.2)
    t:equal(ana:notice("trade").state, "cancelled")
    t:equal(ana:talk("/accept 3").reason, "no_trade")
    t:equal(bag(ana), { gold = 50, items = { sword = 1 } })
  end)
end

test("a trade takes two players who are free and near", function(t)
  local ana = open_trade(t)
  local cy, far = t:join("cy"), t:join("far", {}, { at = { x = 35, y = 24 } })
  t:equal(cy:event("trade", { with = ana }).reason, "occupied")
  t:equal(cy:event("trade", { with = far }).reason, "too_far")
  t:equal(cy:talk("/trade cy").reason, "bad_target")
  t:equal(cy:talk("/trade Brom").reason, "bad_target")
end)

test("a trade left over from a crash is forgotten", function(t)
  local ana = t:join("ana", { ["trade:with"] = t:npc("Brom").id })
  t:equal(ana:talk("/accept 1").reason, "no_trade")
end)

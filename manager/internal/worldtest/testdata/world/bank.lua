on("start", function()
  if zone.instance then
    zone:add("starts", 1)
    zone:spawn("ghost", "entry")
  end
end)
on("logout", function(player) player:set("left", true) end)

npc "ghost" {}
npc "banker" {
  dialogue = function(self, player)
    self:ask(player, "Withdraw?", { "Yes" })
    if shared.hold("bank"):add("gold", -1) < 0 then reject("empty") end
  end,
}

event "deposit" {
  waits = true,
  run = function(player, args)
    if args.after then wait(args.after) end
    local bank = shared.hold("bank")
    if player:add("gold", -args.amount) < 0 then reject("not_enough_gold") end
    return bank:add("gold", args.amount)
  end,
}
event "promise" { run = function(_, args) schedule("pay", now() + args.after, { amount = 5 }) end }

job "pay" {
  args = { amount = "integer", after = { "number", optional = true } },
  run = function(args)
    if args.after then wait(args.after) end
    local gold = shared.hold("bank"):add("gold", args.amount)
    if gold < 0 then reject("empty", "it would owe") end
    return gold
  end,
}
job "daily" { cron = "0 4 * * *", run = function() zone:add("days", 1) end }

job "call_out" { run = function(args) return http.request(args.service, args.options) end }

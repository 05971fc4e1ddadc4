-- Every .lua file outside lib/ is loaded into every zone, except the tests.
local prices = require("prices")

-- A hook: the server calls this at each login. What :set stores outlives a restart.
on("login", function(player)
  player:set("gold", player:get("gold", 10))
end)

-- An event: a player sends it, and gets back a verdict.
event "buy" {
  -- The server checks these before run is called.
  args = { item = "string", count = { "integer", min = 1, max = 99, default = 1 } },
  run = function(player, args)
    local price = prices[args.item] or reject("no_such_item")
    player:add(args.item, args.count)
    -- reject undoes all that this handler has done, so nobody gets bread for free.
    if player:add("gold", -price * args.count) < 0 then reject("not_enough_gold") end
    return { gold = player:get("gold") }
  end,
}

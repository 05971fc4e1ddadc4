-- For game masters. Make one with: superserver account role NAME gm

local bag = require("bag")
local commands = require("commands")
local items = require("items")
local tell = require("tell")

-- The server deletes the post in the same commit that stores the goods, so a gift arrives exactly once.
on("post", function(player, topic, goods)
  if topic == "gift" then
    bag.change(player, goods)
    tell(player, "A game master gives you %s.", bag.describe(goods))
  end
end)

event "grant" {
  role = "gm",
  args = {
    to = { "string", min = 1, max = 64 },
    item = "string",
    count = { "integer", min = 1, max = 999999, default = 1 },
  },
  waits = true,
  run = function(gm, args)
    if args.item ~= "gold" and not items[args.item] then reject("no_such_item", "There is no such item.") end
    local other, goods = commands.character(args.to), { [args.item] = args.count }
    post(other.uid, "gift", goods)
    log(gm.name, "granted", args.count, args.item, "to", other.name)
    tell(gm, "You grant %s %s.", other.name, bag.describe(goods))
  end,
}

commands.add {
  usage = "/grant NAME ITEM [COUNT]",
  help = "give gold or an item to anyone",
  role = "gm",
  run = function(_, rest)
    local to, goods = commands.name_and_rest(rest)
    local item, count = commands.item_and_count(goods)
    return { event = "grant", args = { to = to, item = item, count = count } }
  end,
}

-- For game masters. Make one with: superserver account role NAME gm

local bag = require("bag")
local commands = require("commands")
local heroes = require("heroes")
local items = require("items")
local tell = require("tell")

---@param gm Player
---@param name string
---@param item string
---@param count integer
local function grant(gm, name, item, count)
  if item ~= "gold" and not items[item] then reject("no_such_item", "There is no such item.") end
  task(function()
    local hero = heroes.find(name)
    if not hero then return tell(gm, "Nobody is called %s.", name) end
    post(hero.uid, "gift", { [item] = count })
    log(gm.name, "granted", count, item, "to", hero.name)
    tell(gm, "You grant %s %s.", hero.name, bag.describe { [item] = count })
  end)
end

-- The post is deleted by the commit that stores the goods, so a gift arrives exactly once.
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
  run = function(gm, args) grant(gm, args.to, args.item, args.count) end,
}

commands.add {
  usage = "/grant NAME ITEM [COUNT]",
  help = "give gold or an item to anyone",
  role = "gm",
  run = function(gm, rest)
    local name, goods = commands.name_and_rest(rest)
    grant(gm, name, commands.item_and_count(goods))
  end,
}

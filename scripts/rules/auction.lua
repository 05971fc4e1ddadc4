-- The auction house. A lot is one item on sale at a price, and is stored as a shared object. A buyer and the
-- job that ends the sale may both want it: the first to hold it empties it, and the other finds nothing.

local bag = require("bag")
local commands = require("commands")
local items = require("items")
local tell = require("tell")

local SECONDS_ON_SALE = 3600
local PAGE = 12

local ITEM = { "string", max = 64 }
local PRICE = { "integer", min = 1, max = 999999 }

---Returns the prefix of the names of an item's lots. The price comes next in a name,
---padded with zeros, so shared.list returns the cheapest lot first.
---@param item string
---@return string
local function lots_of(item)
  if not items[item] then reject("no_such_item", "There is no such item. See /bag, or /help auction.") end
  return "lot:" .. item .. ":"
end

---Ends a lot, and sends its seller what is theirs. A post reaches them exactly once, online or not.
---@param lot SharedObject
---@param goods Goods
---@param text string
local function close(lot, goods, text)
  post(lot:get("uid"), "auction", { goods = goods, text = text })
  for _, key in ipairs(lot:keys()) do lot:set(key, nil) end
end

on("post", function(player, topic, data)
  if topic ~= "auction" then return end
  bag.change(player, data.goods)
  player:send("auction", data)
end)

event "auction_sell" {
  args = { item = ITEM, price = PRICE },
  rate = 5,
  waits = true,
  run = function(player, args)
    local number, ends = player:get("lots_begun", 0) + 1, math.floor(now()) + SECONDS_ON_SALE
    local lot = shared.hold(("%s%06d:%d:%d"):format(lots_of(args.item), args.price, player.uid, number))
    player:set("lots_begun", number)
    bag.change(player, { [args.item] = -1 })
    for key, value in pairs { item = args.item, price = args.price, uid = player.uid, seller = player.name, ends = ends } do
      lot:set(key, value)
    end
    schedule("expire_lot", ends, { lot = lot.name })
    tell(player, "Your %s is on sale for %d gold.", args.item, args.price)
  end,
}

job "expire_lot" {
  args = { lot = "string" },
  run = function(args)
    local lot = shared.hold(args.lot)
    local item = lot:get("item")
    if item then close(lot, { [item] = 1 }, ("Nobody bought your %s, so you have it back."):format(item)) end
  end,
}

event "auction_buy" {
  args = { item = ITEM, price = PRICE },
  rate = 5,
  waits = true,
  run = function(player, args)
    local cheapest = shared.list(lots_of(args.item), { limit = 1 })[1]
    if not cheapest or cheapest.values.price > args.price then reject("no_lot", "None is on sale at that price.") end
    local lot = shared.hold(cheapest.name)
    local price = lot:get("price") or reject("too_late", "That one has just gone.")
    bag.change(player, { gold = -price, [args.item] = 1 })
    tell(player, "You buy %s's %s for %d gold.", lot:get("seller"), args.item, price)
    close(lot, { gold = price }, ("%s has bought your %s for %d gold."):format(player.name, args.item, price))
  end,
}

event "auction_list" {
  args = { item = { "string", max = 64, optional = true } },
  rate = 2,
  waits = true,
  run = function(player, args)
    local found = shared.list(args.item and lots_of(args.item) or "lot:", { limit = PAGE })
    local lots, text = {}, #found > 0 and "On sale:" or "Nothing is on sale. Try /auction sell ITEM PRICE."
    for i, object in ipairs(found) do
      local lot = object.values
      local minutes = math.max(math.ceil((lot.ends - now()) / 60), 0)
      lots[i] = { item = lot.item, price = lot.price, seller = lot.seller, ends = lot.ends }
      text = ("%s\n%s for %d gold, from %s, %d min left"):format(text, lot.item, lot.price, lot.seller, minutes)
    end
    if #found == PAGE and not args.item then text = text .. "\nThere may be more: /auction ITEM" end
    player:send("lots", { lots = lots, text = text })
  end,
}

commands.add { usage = "/auction [ITEM]", help = "what is on sale; see /help auction", event = "auction_list" }
commands.add { usage = "/auction sell ITEM PRICE", help = "offer one item for an hour", event = "auction_sell" }
commands.add { usage = "/auction buy ITEM PRICE", help = "buy the cheapest, at that price or less", event = "auction_buy" }

-- A trade between two players. Three things make it safe:
--   * Each change of an offer makes a new version, and a player accepts a version by its
--     number, so an offer that changes while the answer is on its way is not accepted.
--   * Nothing moves until both accept, so a departure has nothing to give back.
--   * The swap is one handler. If either has spent what they offered, all of it is undone.

local Pairing = require("pairing")
local bag = require("bag")
local commands = require("commands")
local items = require("items")
local tell = require("tell")

---@class Trade
---@field version integer
---@field offers table<string, Goods> by name
---@field accepted_by? string

---@type Pairing
local trades

---@param player Player
---@param state "done"|"cancelled"
---@param text string
local function close(player, state, text)
  for _, side in ipairs { player, trades:must_have_partner(player) } do
    side:send("trade", { state = state, text = text })
  end
  trades:part(player)
end

---@param player Player
local function cancel(player)
  close(player, "cancelled", player.name .. " has left the trade.")
end

trades = Pairing.new("trade", cancel)

---@param player Player
local function show(player)
  local partner = trades:must_have_partner(player)
  local trade = trades:load(player) --[[@as Trade]]
  local give, get = trade.offers[player.name], trade.offers[partner.name]
  player:send("trade", {
    state = "open",
    with = partner.id,
    version = trade.version,
    give = give,
    get = get,
    accepted_by = trade.accepted_by,
    text = ("You give %s; %s gives %s. %s"):format(bag.describe(give), partner.name, bag.describe(get),
      trade.accepted_by == player.name and "You have accepted."
      or ("/offer, /accept %d or /cancel"):format(trade.version)),
  })
end

---@param player Player
---@param trade Trade
local function update(player, trade)
  trades:save(player, trade)
  show(player)
  show(trades:must_have_partner(player))
end

---@param player Player
---@param other Entity
local function ask(player, other)
  local partner = trades:ask(player, other)
  if partner then update(player, { version = 1, offers = { [player.name] = {}, [partner.name] = {} } }) end
end

---@param player Player
---@param item string
---@param count integer 0 takes the item back
local function offer(player, item, count)
  local trade = trades:load(player) --[[@as Trade]]
  if item ~= "gold" and not items[item] then reject("no_such_item", "There is no such item.") end
  if bag.count(player, item) < count then
    reject(item == "gold" and "not_enough_gold" or "not_enough_items", "You do not have that much.")
  end
  trade.offers[player.name][item] = count > 0 and count or nil
  trade.version, trade.accepted_by = trade.version + 1, nil
  update(player, trade)
end

---@param player Player
---@param goods Goods
local function take(player, goods)
  for item, count in pairs(goods) do
    bag.change(player, { [item] = -count })
  end
end

---@param player Player
---@param version? number
local function accept(player, version)
  local partner = trades:must_have_partner(player)
  local trade = trades:load(player) --[[@as Trade]]
  if version ~= trade.version then
    reject("offer_changed", ("Look at the newest offer, then: /accept %d"):format(trade.version))
  end
  if trade.accepted_by ~= partner.name then
    trade.accepted_by = player.name
    tell(partner, "%s accepts.", player.name)
    return update(player, trade)
  end
  -- Take from both before giving to either, or one could pay with what they are about to get.
  take(player, trade.offers[player.name])
  take(partner, trade.offers[partner.name])
  bag.change(player, trade.offers[partner.name])
  bag.change(partner, trade.offers[player.name])
  close(player, "done", "The trade is done.")
end

on("sync", function(player)
  if trades:partner(player) then show(player) end
end)

event "trade" {
  args = { with = "entity" },
  rate = 5,
  run = function(player, args) ask(player, args.with) end,
}

event "trade_offer" {
  args = { item = "string", count = { "integer", min = 0, default = 1 } },
  run = function(player, args) offer(player, args.item, args.count) end,
}

event "trade_accept" {
  args = { version = "integer" },
  run = function(player, args) accept(player, args.version) end,
}

event "trade_cancel" { run = cancel }

commands.add {
  usage = "/trade NAME",
  help = "ask for a trade, or agree to one",
  run = function(player, name) ask(player, commands.nearby(player, name)) end,
}

commands.add {
  usage = "/offer ITEM [COUNT]",
  help = "in a trade: offer gold or an item; 0 takes it back",
  run = function(player, rest) offer(player, commands.item_and_count(rest, 0)) end,
}

commands.add {
  usage = "/accept NUMBER",
  help = "in a trade: accept the offers as last shown",
  run = function(player, rest) accept(player, tonumber(rest)) end,
}

commands.add { usage = "/cancel", help = "leave a trade", run = cancel }

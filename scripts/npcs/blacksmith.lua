-- Brom and his shop. An event, a command and a dialogue all lead to the same two functions.

local bag = require("bag")
local commands = require("commands")
local items = require("items")
local tell = require("tell")

local SHOP_RANGE = 15

---@param player Player
local function must_be_at_shop(player)
  if #player:nearby(SHOP_RANGE, "blacksmith") == 0 then
    reject("too_far", "Brom's shop is in the town square.")
  end
end

---@param player Player
---@param item string
---@param count integer
---@return { gold: integer }
local function buy(player, item, count)
  must_be_at_shop(player)
  local price = items[item] and items[item].price or reject("no_such_item", "Brom sells swords and potions.")
  bag.change(player, { gold = -price * count, [item] = count })
  tell(player, "You buy %s for %d gold.", bag.describe { [item] = count }, price * count)
  return { gold = bag.count(player, "gold") }
end

---@param player Player
---@param item string
---@param count integer
---@return { gold: integer }
local function sell(player, item, count)
  must_be_at_shop(player)
  local worth = items[item] and items[item].worth or reject("no_such_item", "Brom has no use for that.")
  bag.change(player, { gold = worth * count, [item] = -count })
  tell(player, "You sell %s for %d gold.", bag.describe { [item] = count }, worth * count)
  return { gold = bag.count(player, "gold") }
end

local order = { item = "string", count = { "integer", min = 1, max = 999999, default = 1 } }

event "buy" {
  args = order,
  run = function(player, args) return buy(player, args.item, args.count) end,
}

event "sell" {
  args = order,
  run = function(player, args) return sell(player, args.item, args.count) end,
}

commands.add {
  usage = "/buy ITEM [COUNT]",
  help = "buy a sword or a potion from Brom",
  run = function(player, rest) buy(player, commands.item_and_count(rest)) end,
}

commands.add {
  usage = "/sell ITEM [COUNT]",
  help = "sell something to Brom",
  run = function(player, rest) sell(player, commands.item_and_count(rest)) end,
}

local WARES = { "sword", "potion" }

---The players whom Brom has greeted, by id. He greets each once a visit, or a busy
---square would hear nothing else.
---@type table<integer, boolean>
local greeted = {}

on("leave", function(player) greeted[player.id] = nil end)

npc "blacksmith" {
  name = "Brom",
  speed = 2,
  range = 8,

  on_spawn = function(self) self:show("glyph", "B") end,

  behave = function(self)
    while true do
      for _, place in ipairs { "anvil", "woodpile", "counter" } do
        self:walk_to(place)
        wait(2)
      end
    end
  end,

  on_approach = function(self, player)
    if greeted[player.id] then return end
    greeted[player.id] = true
    self:say("Welcome, " .. player.name .. ".")
  end,

  dialogue = function(self, player)
    local choices = {}
    for i, item in ipairs(WARES) do
      choices[i] = ("A %s (%d gold): %s"):format(item, items[item].price, items[item].about)
    end
    table.insert(choices, "Sell my pelts")
    table.insert(choices, "Nothing today")

    -- `ask` waits, and gives nil if the player walks off. So look in the bag after it, not before.
    local choice, number = self:ask(player, "What will it be?", choices)
    local item = WARES[number]
    if item and bag.count(player, "gold") < items[item].price then
      self:say("Come back with more gold, " .. player.name .. ".")
    elseif item then
      buy(player, item, 1)
    elseif choice == "Sell my pelts" and bag.count(player, "pelt") == 0 then
      self:say("The wolves are still wearing them, " .. player.name .. ".")
    elseif choice == "Sell my pelts" then
      sell(player, "pelt", bag.count(player, "pelt"))
    end
  end,
}

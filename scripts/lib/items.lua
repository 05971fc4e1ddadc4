-- Everything that a player can carry, by name. To add an item, add a row to items.csv.
-- Brom sells what has a price and buys what has a worth.

---@class Item
---@field name string
---@field price? integer
---@field worth? integer
---@field drop? integer how often the Bone King leaves it, compared with the others
---@field about string

---@type table<string, Item>
local items = {}
for _, item in ipairs(require("items.csv")) do
  assert(not items[item.name], "items.csv has two rows for " .. item.name)
  items[item.name] = item
end
return items

-- Everything that a player can carry. Brom sells what has a price and buys what has a worth.

---@class Item
---@field price? integer
---@field worth? integer
---@field about string

---@type table<string, Item>
return {
  sword = { price = 10, worth = 4, about = "doubles the damage of /attack" },
  potion = { price = 5, worth = 2, about = "restores your health: /drink" },
  pelt = { worth = 3, about = "warm, and no longer attached to a wolf" },
  amulet = { worth = 30, about = "makes your spells half again as strong" },
}

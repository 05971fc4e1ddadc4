-- A player's gold and items. They are private values, so they are stored, and
-- a rejected handler puts them back.

local status = require("status")

local bag = {}

---@alias Goods table<string, integer> counts by item, with "gold" as one more item

local PREFIX = "item:"

---@param item string
---@return string
local function key(item)
  return item == "gold" and "gold" or PREFIX .. item
end

---@param player Player
---@param item string
---@return integer
function bag.count(player, item)
  return player:get(key(item), 0)
end

---@param player Player
---@return Goods items without gold
function bag.items(player)
  local items = {}
  for _, name in ipairs(player:keys(PREFIX)) do
    items[name:sub(#PREFIX + 1)] = player:get(name)
  end
  return items
end

---@param item string
---@param count integer
---@return string
local function noun(item, count)
  return (count == 1 or item == "gold") and item or item .. "s"
end

---Adds and takes goods, or rejects the whole handler if the player has too few.
---@param player Player
---@param changes Goods such as { gold = -10, sword = 1 }
function bag.change(player, changes)
  for item, change in pairs(changes) do
    local left = player:add(key(item), change)
    if left < 0 then
      local reason = item == "gold" and "not_enough_gold" or "not_enough_items"
      reject(reason, ("%s needs %d more %s."):format(player.name, -left, noun(item, -left)))
    elseif left == 0 and item ~= "gold" then
      player:set(key(item), nil)
    end
  end
  status.send(player)
end

---@param goods Goods
---@return string text such as "10 gold, 2 swords"
function bag.describe(goods)
  local parts = {}
  for item in pairs(goods) do
    parts[#parts + 1] = item
  end
  table.sort(parts)
  for i, item in ipairs(parts) do
    parts[i] = goods[item] .. " " .. noun(item, goods[item])
  end
  return #parts > 0 and table.concat(parts, ", ") or "nothing"
end

return bag

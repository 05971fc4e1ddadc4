-- The duel in words, for clients that do not draw cards.

local cardtext = {}

local ABILITIES = { "guard", "haste", "income", "volley", "damage", "heal", "draw", "ready" }

---@param card Card
---@param priced boolean
---@return string text such as "Raider 2/2 haste (2g)"
local function describe(card, priced)
  local words = { card.name }
  if card.health then table.insert(words, (card.attack or 0) .. "/" .. card.health) end
  for _, ability in ipairs(ABILITIES) do
    local value = card[ability]
    if value then table.insert(words, value == true and ability or ability .. " " .. value) end
  end
  if priced then table.insert(words, "(" .. card.cost .. "g)") end
  return table.concat(words, " ")
end

---@param cards Card[]
---@param priced boolean
---@return string
local function list(cards, priced)
  local parts = {}
  for number, card in ipairs(cards) do
    parts[number] = ("[%d] %s"):format(number, describe(card, priced))
  end
  return #parts > 0 and table.concat(parts, "  ") or "empty"
end

---@param view table from cardgame.view
---@return string[]
function cardtext.lines(view)
  local lines = {}
  for _, side in ipairs { view.opponent, view.you } do
    table.insert(lines, ("%s: %d health, %d gold, %d cards. Board: %s"):format(
      side.name, side.health, side.gold, side.hand_size, list(side.board, false)))
  end
  table.insert(lines, "Your hand: " .. list(view.you.hand, true))
  table.insert(lines, view.your_turn and "Your turn: /play, /strike or /end" or view.opponent.name .. " is to move.")
  return lines
end

return cardtext

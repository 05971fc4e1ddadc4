-- The rules of the card duel, on plain tables. They know nothing of players or notices,
-- so a test can lay out any position. rules/duel.lua puts them in the world.

local cards = require("cards")

local cardgame = {}

local LIFE, INCOME, FIRST_HAND, MAX_HAND, MAX_BOARD, FATIGUE = 15, 2, 3, 7, 5, 3

---@class Unit: Card
---@field ready? boolean whether it may still strike in this turn

---@class Side
---@field name string
---@field health integer
---@field gold integer
---@field deck Card[]
---@field hand Card[]
---@field board Unit[]

---@class Game
---@field sides Side[] the first side moves on odd turns
---@field turn integer
---@field deadline? number when the turn ends by itself

---@param game Game
---@return Side mover whose turn it is
---@return Side opponent
function cardgame.sides(game)
  return game.sides[2 - game.turn % 2], game.sides[1 + game.turn % 2]
end

---Draws cards. Drawing from an empty deck costs health, so every game ends. A full hand loses the card.
---@param side Side
---@param count integer
local function draw(side, count)
  for _ = 1, count do
    local card = table.remove(side.deck)
    if not card then
      side.health = side.health - FATIGUE
    elseif #side.hand < MAX_HAND then
      table.insert(side.hand, card)
    end
  end
end

---@param name string
---@return Side
local function new_side(name)
  -- json.array() keeps a list a list in JSON while it is empty.
  local side = { name = name, health = LIFE, gold = 0, deck = json.array(), hand = json.array(), board = json.array() }
  for _ = 1, 2 do
    for _, card in ipairs(cards) do
      table.insert(side.deck, math.random(#side.deck + 1), card)
    end
  end
  draw(side, FIRST_HAND)
  return side
end

---@param game Game
function cardgame.next_turn(game)
  game.turn = game.turn + 1
  local mover, opponent = cardgame.sides(game)
  mover.gold = mover.gold + INCOME
  for _, unit in ipairs(mover.board) do
    unit.ready = unit.type == "troop"
    mover.gold = mover.gold + (unit.income or 0)
    opponent.health = opponent.health - (unit.volley or 0)
  end
  if opponent.health > 0 then draw(mover, 1) end
end

---@param first string
---@param second string
---@return Game
function cardgame.new(first, second)
  local game = { turn = 0, sides = { new_side(first), new_side(second) } }
  game.sides[2].gold = 1 -- for going second
  cardgame.next_turn(game)
  return game
end

---@param opponent Side
---@param place? integer a unit's number on the opponent's board; without it, the target is the opponent
---@return Unit|Side
local function target_of(opponent, place)
  if not place then return opponent end
  return opponent.board[place] or reject("bad_target", "Your opponent has nothing in that place.")
end

---Removes the dead units from a side's board.
---@param side Side
local function bury(side)
  for place = #side.board, 1, -1 do
    if side.board[place].health <= 0 then table.remove(side.board, place) end
  end
end

---@param game Game
---@param number integer the card's number in the mover's hand
---@param place? integer a damaging spell's target
---@return string what happened
function cardgame.play(game, number, place)
  local mover, opponent = cardgame.sides(game)
  local card = mover.hand[number] or reject("no_such_card", "You hold no such card.")
  if card.cost > mover.gold then reject("not_enough_gold", ("%s costs %d."):format(card.name, card.cost)) end
  mover.gold = mover.gold - card.cost
  table.remove(mover.hand, number)

  if card.type ~= "spell" then
    if #mover.board == MAX_BOARD then reject("board_full", "You have no room for it.") end
    local unit = { ready = card.haste or false }
    for field, value in pairs(card) do
      unit[field] = value
    end
    table.insert(mover.board, unit)
  elseif card.damage then
    local target = target_of(opponent, place)
    target.health = target.health - card.damage
    bury(opponent)
    return ("%s casts %s at %s."):format(mover.name, card.name, target.name)
  else
    mover.health = math.min(mover.health + (card.heal or 0), LIFE)
    draw(mover, card.draw or 0)
  end
  return ("%s plays %s."):format(mover.name, card.name)
end

---@param game Game
---@param number integer the troop's number on the mover's board
---@param place? integer the target
---@return string what happened
function cardgame.strike(game, number, place)
  local mover, opponent = cardgame.sides(game)
  local troop = mover.board[number] or reject("no_such_card", "You have nothing in that place.")
  if not troop.ready then reject("not_ready", troop.name .. " cannot strike now.") end
  local target = target_of(opponent, place) --[[@as Unit]]
  for _, unit in ipairs(opponent.board) do
    if unit.guard and not target.guard then reject("guarded", unit.name .. " stands in the way.") end
  end
  troop.ready = false
  target.health = target.health - troop.attack
  troop.health = troop.health - (target.attack or 0)
  bury(mover)
  bury(opponent)
  return ("%s's %s strikes %s."):format(mover.name, troop.name, target.name)
end

---@param game Game
---@return string? name
function cardgame.loser(game)
  for _, side in ipairs(game.sides) do
    if side.health <= 0 then return side.name end
  end
end

---Returns what one player may know. Each field is copied by name, so a field that
---you add to the game stays secret until you list it here.
---@param game Game
---@param name string
---@return table
function cardgame.view(game, name)
  ---@type table<string, any>
  local view = { turn = game.turn, deadline = game.deadline, your_turn = cardgame.sides(game).name == name }
  for _, side in ipairs(game.sides) do
    view[side.name == name and "you" or "opponent"] = {
      name = side.name,
      health = side.health,
      gold = side.gold,
      board = side.board,
      deck_size = #side.deck,
      hand_size = #side.hand,
      hand = side.name == name and side.hand or nil,
    }
  end
  return view
end

return cardgame

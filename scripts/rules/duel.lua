-- The card duel between two players. The game is a private value: each move loads a copy and saves it, so
-- an illegal move changes nothing. Each player is sent only what they may know.

local Pairing = require("pairing")
local cardgame = require("cardgame")
local cardtext = require("cardtext")
local commands = require("commands")
local heroes = require("heroes")
local tell = require("tell")

local SECONDS_PER_TURN = 90

---@type Pairing
local duels

---@param loser Player
---@param why string
local function finish(loser, why)
  local winner = duels:must_have_partner(loser)
  for _, player in ipairs { winner, loser } do
    player:send("duel", { state = "over", winner = winner.name, text = why .. " " .. winner.name .. " wins the duel!" })
  end
  heroes.score(winner, "duels")
  duels:part(loser)
end

---@param player Player
local function concede(player)
  finish(player, player.name .. " gives up.")
end

duels = Pairing.new("duel", concede)

---@param player Player
---@param news string
---@param in_words boolean whether to describe the whole table too
local function show(player, news, in_words)
  local view = cardgame.view(duels:load(player), player.name)
  view.state, view.text = "playing", news
  player:send("duel", view)
  if in_words or view.your_turn then
    for _, line in ipairs(cardtext.lines(view)) do
      tell(player, "%s", line)
    end
  end
end

---@param player Player either of the two
---@param game Game
---@param news string
local function update(player, game, news)
  local partner, loser = duels:must_have_partner(player), cardgame.loser(game)
  if loser then return finish(loser == player.name and player or partner, news) end
  local opening = duels:load(player) == nil
  duels:save(player, game)
  show(player, news, opening)
  show(partner, news, opening)
end

---Saves a game whose turn has just begun, and ends that turn if its player does not.
---@param player Player either of the two
---@param game Game
---@param news string
local function begin_turn(player, game, news)
  game.deadline = now() + SECONDS_PER_TURN
  update(player, game, news)
  -- The timer checks that it still applies, which is simpler than keeping it to cancel.
  player:after(SECONDS_PER_TURN, function()
    local current = duels:partner(player) and duels:load(player)
    if current and current.turn == game.turn and current.deadline == game.deadline then
      cardgame.next_turn(current)
      begin_turn(player, current, "Time is up.")
    end
  end)
end

---@param player Player
---@param other Entity
local function ask(player, other)
  local challenger = duels:ask(player, other)
  if challenger then begin_turn(player, cardgame.new(challenger.name, player.name), "The duel begins.") end
end

---@param player Player
---@return Game
local function my_turn(player)
  local game = duels:load(player)
  if cardgame.sides(game).name ~= player.name then reject("not_your_turn", "Wait for your turn.") end
  return game
end

---@param player Player
local function end_turn(player)
  local game = my_turn(player)
  cardgame.next_turn(game)
  begin_turn(player, game, player.name .. " ends the turn.")
end

on("sync", function(player)
  if duels:partner(player) then show(player, "Your duel goes on.", true) end
end)

event "duel" {
  args = { with = "entity" },
  rate = 5,
  run = function(player, args) ask(player, args.with) end,
}

commands.add {
  usage = "/duel [NAME]",
  help = "ask for a card duel or agree to one; alone, show the table",
  run = function(player, name)
    if name == "" then return show(player, "The table:", true) end
    ask(player, commands.nearby(player, name))
  end,
}

---Declares the event and the command of a move that takes a card and perhaps a target.
---@param name "play"|"strike"
---@param help string
local function declare_move(name, help)
  ---@param player Player
  ---@param card integer
  ---@param target? integer
  local function move(player, card, target)
    local game = my_turn(player)
    update(player, game, cardgame[name](game, card, target))
  end

  event("duel_" .. name, {
    args = { card = "integer", target = { "integer", optional = true } },
    run = function(player, args) move(player, args.card, args.target) end,
  })
  commands.add {
    usage = "/" .. name .. " NUMBER [TARGET]",
    help = help,
    run = function(player, rest)
      local card, target = rest:match("^(%d)%s*(%d?)$")
      if not card then reject("bad_args", "Give a card's number and, if you like, a target's.") end
      move(player, tonumber(card, 10), tonumber(target, 10))
    end,
  }
end

declare_move("play", "in a duel: play a card from your hand")
declare_move("strike", "in a duel: attack a card, or without a target your opponent")

event "duel_end" { run = end_turn }
event "duel_concede" { run = concede }

commands.add { usage = "/end", help = "in a duel: end your turn", run = end_turn }
commands.add { usage = "/concede", help = "give up a duel", run = concede }

local card = {}
for _, each in ipairs(require("cards")) do
  card[each.name] = each
end

-- Ana moves first. Given hands, both players get those and 20 gold.
local function start(t, ana_hand, ben_hand)
  local ana, ben = t:join("ana"), t:join("ben")
  ana:talk("/duel ben")
  ben:event("duel", { with = ana })
  if ana_hand then
    local game = ana:get("duel:shared")
    for i, hand in ipairs { ana_hand, ben_hand } do
      game.sides[i].hand, game.sides[i].gold = hand, 20
    end
    ana:set("duel:shared", game)
  end
  return ana, ben
end

test("each player sees their own hand and only the size of the other", function(t)
  local ana, ben = start(t)
  local hers, his = ana:notice("duel"), ben:notice("duel")
  t:equal({ hers.your_turn, #hers.you.hand, his.your_turn, #his.you.hand }, { true, 4, false, 3 })
  t:equal(his.opponent, { name = "ana", health = 15, gold = 2, board = {}, deck_size = 16, hand_size = 4 })
  t:equal(his.you.deck, nil)
  t:equal(ben:notice("info").text, "ana is to move.", "whoever goes second is shown the table too")
end)

test("an illegal move changes nothing", function(t)
  local ana, ben = start(t, { card.Fireball, card.Knight, card.Ogre, card.Ogre, card.Ogre }, { card.Mine })
  local before = ana:get("duel:shared")
  t:equal(ben:talk("/play 1").reason, "not_your_turn")
  t:equal(ana:talk("/play 9").reason, "no_such_card")
  t:equal(ana:talk("/play 1 3").reason, "bad_target")
  t:equal(ana:get("duel:shared"), before)
  for _ = 1, 3 do
    ana:talk("/play 3")
  end
  t:equal(ana:talk("/play 2").reason, "not_enough_gold")
end)

test("a mine produces gold and a tower shoots", function(t)
  local ana, ben = start(t, { card.Mine, card.Tower }, { card.Mine })
  ana:talk("/play 1")
  ana:event("duel_play", { card = 1 })
  ana:talk("/end")
  ben:event("duel_end")
  local view = ana:notice("duel")
  t:equal({ view.you.gold, view.opponent.health }, { 20 - 5 + 2 + 1, 14 })
  t:equal(ana:talk("/strike 1").reason, "not_ready")
end)

test("troops wait a turn unless hasty, strike guards first, and are struck back", function(t)
  local ana, ben = start(t, { card.Shieldbearer, card.Mine }, { card.Knight, card.Raider, card.Fireball })
  ana:talk("/play 1")
  ana:talk("/play 1")
  ana:talk("/end")
  ben:talk("/play 1")
  ben:talk("/play 1")
  t:equal(ben:talk("/strike 1 1").reason, "not_ready")
  t:equal(ben:talk("/strike 2").reason, "guarded")
  t:ok(ben:talk("/strike 2 1").ok)
  t:equal(ben:talk("/strike 2 1").reason, "not_ready")
  ben:talk("/play 1 2")
  local view = ben:notice("duel")
  t:equal({ #view.opponent.board, view.opponent.board[1].health, view.you.board[2].health }, { 1, 2, 1 })
end)

test("Scout draws and Mend heals", function(t)
  local ana, ben = start(t, { card.Fireball, card.Fireball }, { card.Mend, card.Scout })
  ana:talk("/play 1")
  ana:talk("/play 1")
  ana:talk("/end")
  ben:talk("/play 1")
  ben:talk("/play 1")
  local you = ben:notice("duel").you
  t:equal({ you.health, you.hand_size }, { 11, 3 })
end)

test("the winner gains fame, and both are free again", function(t)
  local ana, ben = start(t, { card.Fireball, card.Fireball, card.Fireball, card.Fireball }, { card.Mine })
  for _ = 1, 4 do
    ana:talk("/play 1")
  end
  t:equal(ben:notice("duel").winner, "ana")
  t:equal(ben:talk("/end").reason, "no_duel")
  t:advance(0.2)
  t:equal(t:query("SELECT name, duels FROM heroes WHERE fame > 0"), { { name = "ana", duels = 1 } })
end)

test("leaving is conceding", function(t)
  local ana, ben = start(t)
  ana:logout()
  t:advance(0.2)
  t:equal(ben:notice("duel").winner, "ben")
end)

test("a turn ends by itself after 90 seconds, also across a reload", function(t)
  local ana, ben = start(t)
  t:advance(60)
  ana:talk("/end")
  t:reload()
  t:advance(60)
  t:ok(ben:notice("duel").your_turn)
  t:advance(31)
  t:equal(ana:notice("duel").turn, 3)
end)

test("a duel in which nobody plays still ends", function(t)
  local ana, ben = start(t)
  for _ = 1, 25 do
    ana:talk("/end")
    ben:talk("/end")
  end
  t:equal(ana:notice("duel").winner, "ben")
end)

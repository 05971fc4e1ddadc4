---@param t Test
---@return TestPlayer ana
---@return TestPlayer ben
local function party_in_crypt(t)
  local ana, ben = t:join("ana", { ["item:sword"] = 1 }), t:join("ben")
  t:ok(ana:talk("/party invite ben"))
  t:ok(ben:talk("/party join ana"))
  t:ok(ana:talk("/crypt"))
  t:ok(ben:talk("/crypt"))
  t:advance(0.2)
  return ana, ben
end

---@param t Test
---@param hero TestPlayer
local function pull_lever(t, hero)
  t:ok(hero:walk_to(t:npc("lever")))
  t:ok(hero:interact(t:npc("lever")))
end

---@param t Test
---@param hero TestPlayer
local function slay_king(t, hero)
  local king = t:npc("king")
  king:show("hp", 1)
  hero:teleport(king)
  t:ok(hero:talk("/attack"))
end

---Opens every chest that the hero sees.
---@param t Test
---@param hero TestPlayer
---@return integer count
local function open_chests(t, hero)
  local count = 0
  hero:teleport("throne")
  t:advance(0.2)
  for _, chest in ipairs(t:npcs("chest")) do
    if hero:interact(chest).ok then count = count + 1 end
  end
  return count
end

test("each party has its own crypt, and the stairs lead back", function(t)
  local ana, ben = party_in_crypt(t)
  local cy = t:join("cy")
  t:ok(cy:walk_to(t:npc("Crypt stairs")))
  local came_from = { "town", cy.x, cy.y }
  t:ok(cy:interact(t:npc("Crypt stairs")))
  t:advance(0.2)
  t:equal({ ana.zone, ben.zone, cy.zone }, { "crypt", "crypt", "crypt" })
  t:ok(ana.instance == ben.instance and ana.instance ~= cy.instance)
  t:equal(#t:npcs("king"), 2)
  t:ok(cy:interact(t:npc("stairs", { name = "crypt", instance = cy.instance })))
  t:advance(0.2)
  t:equal({ cy.zone, cy.x, cy.y }, came_from)
  t:equal(t:join("di", {}, { zone = "forest" }):talk("/crypt").reason, "too_far")
end)

test("the gate stops players, spells and the king until the lever is pulled", function(t)
  local ana, ben = party_in_crypt(t)
  ana:teleport { x = 13.5, y = 15.2 }
  t:npc("king"):teleport { x = 13.5, y = 12.5 }
  t:equal(ana:step(13.5, 14.5).reason, "blocked")
  ana:cast("fire", t:npc("king"))
  t:advance(3)
  t:equal({ ana:shown("hp"), t:npc("king"):shown("hp") }, { 40, 120 })
  pull_lever(t, ben)
  t:contains(ana:notice("gate").text, "ben pulls the lever")
  t:advance(2)
  t:ok(ana:shown("hp") < 40)
  t:ok(ana:step(13.5, 14.5))
end)

test("the king's slam throws back and stuns those who stay near", function(t)
  local ana, ben = party_in_crypt(t)
  ana:teleport { x = 13.5, y = 5.5 }
  ben:teleport { x = 13.5, y = 12.5 }
  while not ana:notice("warning") do t:advance(0.1) end
  t:advance(1.5)
  t:near(ana.y, 9.5)
  t:equal(ben.y, 12.5)
  t:equal(ana:talk("/attack").reason, "stunned")
  t:equal(ana:step(13.5, 10).ok, false)
  t:advance(1.1)
  t:ok(ana:step(13.5, 10))
end)

test("hiding is no shelter from the slam", function(t)
  local ana, ben = party_in_crypt(t)
  ana:teleport { x = 13.5, y = 5.5 }
  ben:hide()
  ben:teleport { x = 14.5, y = 4.5 }
  while not ana:notice("warning") do t:advance(0.1) end
  t:advance(1.5)
  t:equal({ ben:shown("hp"), ben.rooted }, { 34, true })
end)

test("each of the party finds a chest of their own, with an item from the table", function(t)
  local ana, ben = party_in_crypt(t)
  slay_king(t, ana)
  t:equal(open_chests(t, ben), 1)
  t:equal(open_chests(t, ben), 0)
  local bag = ben:event("inventory").reply
  t:equal(bag.gold, 75)
  t:ok(require("items")[next(bag.items)].drop)
  t:equal(open_chests(t, ana), 1)
end)

test("a crash revives no king, shuts no gate, and neither loses nor repeats a reward", function(t)
  local ana, ben = party_in_crypt(t)
  pull_lever(t, ana)
  slay_king(t, ana)
  t:equal(open_chests(t, ana), 1)
  t:restart()
  ana, ben = t:join("ana"), t:join("ben")
  t:equal({ ana.zone, #t:npcs("king") }, { "crypt", 0 })
  t:equal({ open_chests(t, ana), open_chests(t, ben) }, { 0, 1 })
  t:equal({ ana:get("gold"), ben:get("gold") }, { 75, 75 })
  t:ok(ana:walk_to("entry"))
end)

test("a run ends a minute after the last has left, and the next has a new king", function(t)
  local ana = t:join("ana")
  for _, visit in ipairs { { after = 0, kings = 1 }, { after = 50, kings = 0 }, { after = 62, kings = 1 } } do
    t:advance(visit.after)
    t:ok(ana:talk("/crypt"))
    t:advance(1)
    t:equal(#t:npcs("king"), visit.kings)
    if visit.kings > 0 then slay_king(t, ana) end
    t:ok(ana:talk("/crypt"))
  end
end)

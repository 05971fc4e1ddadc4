---@param t Test
---@return TestPlayer ana in the town
---@return TestPlayer ben in the forest
local function party_of_two(t)
  local ana, ben = t:join("ana"), t:join("Sir Бен", {}, { zone = "forest" })
  t:ok(ana:talk("/party invite sir бен"))
  t:contains(ben:notice("party_invitation").text, "/party join ana")
  t:ok(ben:talk("/party join ana"))
  return ana, ben
end

---@param player TestPlayer
---@return table<string, integer|"offline"> health by name, as the player was last shown it
local function health(player)
  local shown = {}
  for _, member in ipairs(player:notice("party").members) do
    shown[member.name] = member.hp or "offline"
  end
  return shown
end

test("a party sees each other's health across zones, and nothing is sent while it stays the same", function(t)
  local ana, ben = party_of_two(t)
  ben:show("hp", 7)
  t:advance(0.7)
  t:equal(health(ana), { ana = 40, ["Sir Бен"] = 7 })
  ben:travel("town", "square")
  ben:show("hp", 40)
  t:advance(0.7)
  t:equal(health(ana), { ana = 40, ["Sir Бен"] = 40 })
  ana:notices("party")
  t:advance(5)
  t:equal(ana:notices("party"), {})
end)

test("party chat reaches the members alone", function(t)
  local ana, ben = party_of_two(t)
  local cy = t:join("cy")
  t:ok(ana:talk('/p "100% wolves"'))
  t:equal(ben:notice("party_chat").text, '[party] ana: "100% wolves"')
  t:equal(cy:notice("party_chat"), nil)
  t:equal(cy:talk("/p hello").reason, "no_party")
end)

test("joining takes an invitation, once, and room", function(t)
  local ana, ben = party_of_two(t)
  t:equal(ben:talk("/party join ana").reason, "in_party")
  t:equal(ben:talk("/party invite ana").detail, "ana is in your party already.")
  t:ok(ben:talk("/party leave"))
  t:advance(1)
  t:equal(ben:talk("/party join ana").reason, "not_invited")
  for number = 2, 6 do
    local guest = t:join("guest" .. number)
    t:advance(0.5)
    t:ok(ana:talk("/party invite " .. guest.name))
    t:equal(guest:talk("/party join ana").reason, number == 6 and "party_full" or nil)
  end
end)

test("a party outlasts a logout and a crash, and shows who is offline", function(t)
  local ana, ben = party_of_two(t)
  ben:logout()
  t:advance(0.5)
  t:equal(health(ana), { ana = 40, ["Sir Бен"] = "offline" })
  t:ok(ana:talk("/party"))
  t:equal(ana:notice("info").text, "Your party:\nana: 40 hp\nSir Бен: offline")
  t:restart()
  ben = t:join("Sir Бен")
  t:advance(0.5)
  t:equal(health(ben), { ana = "offline", ["Sir Бен"] = 40 })
end)

test("whoever leaves hears no more, and the last leaves nothing behind", function(t)
  local ana, ben = party_of_two(t)
  local party = t:shared(ana:get("party"))
  t:ok(ana:talk("/party leave"))
  ben:show("hp", 7)
  t:advance(0.7)
  t:equal(health(ana), {})
  t:equal(health(ben), { ["Sir Бен"] = 7 })
  t:ok(ana:talk("/party invite Sir Бен"))
  t:equal(health(ana), { ana = 40 }, "a new party, and not the old one")
  t:ok(ben:talk("/party leave"))
  t:equal(party:get("members"), nil)
end)

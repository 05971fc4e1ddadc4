-- What mistakes_test.lua provokes.

local mistakes = {}

event "slip" {
  args = { name = "string" },
  run = function(player, args) return mistakes[args.name](player) end,
}

-- Runs away, and quickly: each string costs much of the budget.
local function spin()
  while true do
    local _ = ("x"):rep(1e6)
  end
end

npc "spinner" { behave = spin }
npc "parrot" { on_talk = spin }

npc "bouncer" {
  on_approach = function(_, player)
    player:add("bounced", 1)
    player:teleport("beyond")
  end,
}

local function crowd(kind, count)
  for _ = 1, count do
    zone:spawn(kind, "start")
  end
end

function mistakes.spinners()
  crowd("spinner", 200)
  after(0.2, function() zone:set("served", true) end)
end

function mistakes.bouncers() crowd("bouncer", 3) end
function mistakes.parrots() crowd("parrot", 20) end
function mistakes.despawn_player(player) zone:spawn("runner", "start").despawn(player) end
function mistakes.kind(player) player:nearby(5, "players") end
function mistakes.echo() publish("echo") end

function mistakes.hide(player)
  player:hide()
  local hidden = player.hidden
  player:hide(player:get("invisible"))
  return { hidden, player.hidden }
end

function mistakes.into_rug_and_away(player)
  player:teleport(4.5, 2.5)
  player:travel("loft")
end

function mistakes.off_rug_and_away(player)
  player:teleport("start")
  player:travel("loft")
end

function mistakes.fill()
  crowd("runner", 2000)
  zone.state.hoarder = zone:spawn("runner", "start")
  for i = 1, 10000 do
    zone.state.hoarder:set(i, 1)
  end
end

local function count_calls(fn)
  return function(player)
    zone.state.calls = 0
    while true do
      fn(player)
      zone.state.calls = zone.state.calls + 1
    end
  end
end

mistakes.keys = count_calls(function() zone.state.hoarder:keys() end)
mistakes.nearby = count_calls(function(player) player:nearby(5) end)
function mistakes.calls() return zone.state.calls end

subscribe("echo", function()
  zone:add("echoes", 1)
  if zone.name == "hall" then publish("echo") end
end)

function mistakes.roar() publish("roar") end
subscribe("roar", function()
  zone:add("roars", 1)
  for _ = 1, 4 do
    pcall(publish, "roar")
  end
end)

function mistakes.spin_subscribers()
  for _ = 1, 20 do
    publish("spin")
  end
end
subscribe("spin", spin)

function mistakes.spin_posts(player)
  for _ = 1, 20 do
    post(player.uid, "spin", 1)
  end
end
on("post", function(player, topic)
  if topic == "spin" and not player:get("mended") then spin() end
end)

-- Does something in the way that a test has chosen.
local function go(way, fn)
  if way == "from a task" then
    task(fn)
  elseif way == "slowly" then
    after(1, fn)
  else
    fn()
  end
end

function mistakes.chain_letter(player) post(player.uid, "chain", 0) end
on("post", function(player, topic)
  if topic ~= "chain" then return end
  player:add("letters", 1)
  go(player:get("way"), function() post(player:get("pen_pal", player.uid), "chain", 0) end)
end)

function mistakes.change_zone(player) player:travel(zone.name == "hall" and "loft" or "hall") end
on("join", function(player)
  local way = player:get("restless")
  if way then go(way, function() mistakes.change_zone(player) end) end
end)

on("enter_area", function(player)
  if player:get("slippery") then player:teleport("start") end
end)
on("leave_area", function(player)
  if player:get("slippery") then player:teleport(4.5, 2.5) end
end)

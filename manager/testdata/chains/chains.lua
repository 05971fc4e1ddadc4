-- What chains_test.lua provokes, in the zones z1 to z33. Players start in z1.

event "publish" { run = function(_, args) publish(args.topic, args.data) end }
event "post" { run = function(player, args) post(player.uid, args.topic, args.data) end }

local posts = {}
on("post", function(player, topic, data) posts[topic](player, data) end)

subscribe("baton", function(holder)
  if zone.name ~= "z" .. holder then return end
  zone:set("baton", true)
  if holder < 8 then publish("baton", holder + 1) end
end)

subscribe("poll", function() publish("vote") end)
subscribe("vote", function()
  if zone.name == "z1" and zone:add("votes", 1) == 33 then publish("reward") end
end)

for hears, says in pairs { ping = "pong", pong = "ping" } do
  subscribe(hears, function()
    if zone.name == "z1" then zone:add("rallies", 1) end
    pcall(publish, says)
  end)
end

function posts.slain() publish("reward") end
subscribe("reward", function()
  for _, player in ipairs(zone:players()) do
    posts.guild(player, 20)
  end
end)

function posts.guild(player, members)
  for _ = 1, members do
    post(player.uid, "gift")
  end
end
function posts.gift(player) post(player.uid, "receipt") end
function posts.receipt(player) player:add("receipts", 1) end

npc "runner" { speed = 1 }

local pauses = {}
function pauses.waits()
  for _ = 1, 4 do
    wait(0.25)
  end
end
function pauses.walk()
  local runner = zone:spawn("runner", 0.2, 0.5)
  runner:walk_to(1.4, 0.5)
  runner:despawn()
end
function pauses.query() db.query("SELECT 1") end

subscribe("round", function(pause)
  if zone.name ~= "z1" then return end
  zone:add("rounds", 1)
  task(function()
    pauses[pause]()
    publish("round", pause)
  end)
end)

-- Twice 32 tasks, of which the first posts; then a probe of how far the chain has come.
function posts.fan(player, round)
  if round == 3 then return player:set("may_branch", (pcall(posts.guild, player, 2))) end
  for i = 1, 32 do
    task(function()
      if i == 1 then post(player.uid, "fan", round + 1) end
    end)
  end
end

on("join", function(player)
  if not player:get("touring") then return end
  player:after(1, function() player:travel("z" .. player:add("stops", 1) % 33 + 1) end)
end)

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

subscribe("payout", function(prizes)
  for _, player in ipairs(zone:players()) do
    for _ = 1, prizes do
      post(player.uid, "prize")
    end
  end
end)
function posts.prize(player)
  player:add("prizes", 1)
  publish("news")
end
subscribe("news", function() zone:add("news", 1) end)

subscribe("stocktaking", function(items)
  for _ = 1, zone.name == "z1" and items or 0 do
    publish("item")
  end
end)
subscribe("item", function()
  if zone.name == "z2" then publish("counted") end
end)
subscribe("counted", function()
  if zone.name == "z1" then zone:add("counted", 1) end
end)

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

on("join", function(player)
  if not player:get("touring") then return end
  player:after(1, function() player:travel("z" .. player:add("stops", 1) % 33 + 1) end)
end)

-- What the tests beside this file provoke. `try` runs one of these by name.

---@type table<string, fun(player: any, other: any): any>
local cases = {}

event "try" {
  args = { case = "string", other = { "entity", optional = true } },
  run = function(player, args) return cases[args.case](player, args.other) end,
}

npc "wolf" { speed = 5 }
npc "loot" { on_interact = function() return "taken" end }

on("enter_area", function(player, area) player:send("entered", area.name) end)

function cases.send_to_yard(_, wolf)
  wolf:task(function() wolf:set("arrived", wolf:walk_to("yard")) end)
end

function cases.chase(player, wolf)
  wolf:task(function() wolf:set("arrived", wolf:follow(player)) end)
end

function cases.look(player)
  local last, stopped = zone:ray(player, "yard")
  return { player:can_see("yard"), zone:is_free(10.5, 3.5), last.x, stopped }
end

function cases.rays()
  local all = {}
  for i, ends in ipairs({ { 15, 5, 0, 5 }, { 25, 5, 99, 5 }, { 10.5, 5, 12, 5 }, { 8, 5, 12, 9 }, { 1, 1, 2, 3 } }) do
    local last, stopped = zone:ray(unpack(ends))
    all[i] = { last.x, last.y, stopped }
  end
  return all
end

function cases.close_by_place() zone:block((assert(zone:place("door")))) end

function cases.close_and_read(player)
  zone:block("door")
  return { player.x, player.y, zone:is_free("door") }
end

function cases.regret(player, other)
  zone:block(player)
  zone:block(10, 5, false)
  other:reveal(player, false)
  other:push("yard", 1)
  other:root(9)
  player:root(9)
  other:say("never", { to = player })
  reject("no")
end

function cases.whisper(player, other)
  other:say("bonjour", { to = player })
  other:emit("wink", 1, { to = player })
  other:say("hello")
end

function cases.farewell(player, other)
  other:say("farewell")
  other:reveal(player.uid, false)
  other:say("good riddance")
end

function cases.count(player)
  local hidden = { hidden = true }
  return {
    #player:nearby(), #zone:nearby(player) - 1, #player:nearby(hidden), #player:nearby(9, hidden),
    #player:nearby(9, "player", hidden), #zone:nearby(player.x, player.y, nil, "loot", hidden), #zone:npcs("loot"), #zone:npcs(),
  }
end

function cases.mistakes(player)
  local messages = {}
  for i, mistake in ipairs({
    function() player:emit("x", nil, { to = 5 }) end,
    function() zone:block(-1, 0) end,
    function() zone:block("every" .. "where") end,
    ---@diagnostic disable-next-line: param-type-mismatch
    function() zone:block(1, 1, "no") end,
    function() zone:ray(player, 1e9, 0) end,
    function() zone:npcs("wol" .. "v") end,
    function() player:push(1, 1, 61) end,
    function() player:root() end,
    function() player:reveal(0.5) end,
  }) do
    messages[i] = select(2, pcall(mistake))
  end
  return messages
end

function cases.slips(player)
  player:say("hi", { ["del" .. "ay"] = 1 })
  return #player:nearby(3, nil, { ["hid" .. "en"] = true })
end

function cases.join_scouts(player) player:join_group("scouts") end

function cases.leave_scouts(player) player:leave_group("scouts") end

function cases.go_back(player) player:travel_back() end

---@type table<string, fun(player: Player)>
local changes = {
  block = function() zone:block("door") end,
  reveal = function(player) player:reveal("scouts") end,
  push = function(player) player:push("yard") end,
  root = function(player) player:root(9) end,
  whisper = function(player) player:say("early", { to = player }) end,
}

event "change_then_wait" {
  args = { change = "string" },
  waits = true,
  run = function(player, args)
    changes[args.change](player)
    wait(0.1)
  end,
}

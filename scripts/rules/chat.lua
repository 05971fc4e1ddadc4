-- Commands, global chat by publish, and whispers by post.

local commands = require("commands")
local cooldown = require("cooldown")
local heroes = require("heroes")
local tell = require("tell")

on("talk", function(player, text)
  if text:sub(1, 1) == "/" then
    commands.run(player, text)
    return false -- nobody hears it
  end
end)

commands.add {
  usage = "/help",
  help = "this list",
  run = function(player)
    for _, line in ipairs(commands.help(player)) do
      tell(player, "%s", line)
    end
  end,
}

---@param player Player
---@param message string
local function shout(player, message)
  if message == "" then reject("bad_args", "Shout what?") end
  cooldown(player, "shout", 2)
  publish("shout", { from = player.name, message = message, text = player.name .. " shouts: " .. message })
end

-- Every zone runs this file, so every zone passes the shout on to its own players.
subscribe("shout", function(data) zone:emit("shout", data) end)

---@param player Player
---@param name string
---@param message string
local function whisper(player, name, message)
  if message == "" then reject("bad_args", "Whisper what?") end
  cooldown(player, "whisper", 0.5)
  task(function()
    local hero = heroes.find(name)
    if not hero then return tell(player, "Nobody is called %s.", name) end
    -- A post finds its character in any zone, or waits for their next login.
    post(hero.uid, "whisper", { from = player.name, message = message, text = player.name .. " whispers: " .. message })
    tell(player, "You whisper to %s: %s", hero.name, message)
  end)
end

on("post", function(player, topic, data)
  if topic == "whisper" then player:send("whisper", data) end
end)

local MESSAGE = { "string", max = 500 }

event "shout" {
  args = { message = MESSAGE },
  run = function(player, args) shout(player, args.message) end,
}

event "whisper" {
  args = { to = { "string", min = 1, max = 64 }, message = MESSAGE },
  run = function(player, args) whisper(player, args.to, args.message) end,
}

commands.add { usage = "/shout TEXT", help = "talk to the whole world", run = shout }

commands.add {
  usage = "/whisper NAME TEXT",
  help = "talk to one player, even one who is offline",
  run = function(player, rest) whisper(player, commands.name_and_rest(rest)) end,
}

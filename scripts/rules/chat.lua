-- Chat: commands, shouts that reach every zone (by `publish`), and whispers (by `post`).

local commands = require("commands")
local cooldown = require("cooldown")
local tell = require("tell")

on("talk", function(player, text)
  if text:sub(1, 1) == "/" then
    return commands.run(player, text) or false -- nobody hears a command
  end
end)

commands.add {
  usage = "/help [COMMAND]",
  help = "this list, or more about one of them",
  run = function(player, topic)
    local lines = commands.help(player, topic:lower():match("^/?(.*)"))
    if #lines == 0 then reject("unknown_command", "There is no such command. Try /help.") end
    for _, line in ipairs(lines) do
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
  rate = 5,
  waits = true,
  run = function(player, args)
    if args.message == "" then reject("bad_args", "Whisper what?") end
    local other = characters.find(args.to)
      or reject("no_such_player", ("Nobody is called %s. Put a name with spaces in quotes."):format(args.to))
    cooldown(player, "whisper", 0.5)
    -- A post finds its character in any zone, or waits for their next login.
    post(other.uid, "whisper", {
      from = player.name,
      message = args.message,
      text = player.name .. " whispers: " .. args.message,
    })
    tell(player, "You whisper to %s%s: %s", other.name, other.online and "" or ", who is offline", args.message)
  end,
}

commands.add { usage = "/shout TEXT", help = "talk to the whole world", run = shout }

commands.add {
  usage = "/whisper NAME TEXT",
  help = "talk to one player, even one who is offline",
  run = function(_, rest)
    local to, message = commands.name_and_rest(rest)
    return { event = "whisper", args = { to = to, message = message } }
  end,
}

-- Guilds, with a bank and chat. A guild is a shared object, and a group of the same name carries its notices.
-- Each event holds the guild before it changes anything, so the bank's gold and
-- the player's are stored together or not at all.

local bag = require("bag")
local commands = require("commands")
local tell = require("tell")

local FEE = 10
local MAX_MEMBERS = 100

local NAME = { "string", min = 1, max = 64 }
local TITLE = { "string", min = 2, max = 24 }
local AMOUNT = { "integer", min = 1 }

---@param player Player
---@return string name of the shared object
local function guild_of(player)
  return player:get("guild") or reject("no_guild", "You are in no guild. See /help guild.")
end

---@param title string in any letter case
---@return string name of the shared object
local function guild_called(title)
  local key = name_key(title)
  if title:find('[%c"]') or key == "" or #key > 100 then reject("bad_args", "Choose a plainer title.") end
  return "guild:" .. key
end

---@param guild SharedObject
---@param text string
local function announce(guild, text)
  notify(guild.name, "guild", { name = guild:get("title"), bank = guild:get("gold"), text = "[guild] " .. text })
end

---@param player Player
---@param guild SharedObject
local function enrol(player, guild)
  if player:get("guild") then reject("in_guild", "First leave your guild: /guild leave") end
  if #guild:keys("member:") >= MAX_MEMBERS then reject("guild_full", "That guild is full.") end
  guild:set("member:" .. player.uid, player.name)
  player:set("guild", guild.name)
  player:join_group(guild.name)
  announce(guild, ("%s joins %s."):format(player.name, guild:get("title")))
end

on("login", function(player)
  if player:get("guild") then player:join_group(player:get("guild")) end
end)

event "guild_found" {
  args = { title = TITLE },
  rate = 2,
  waits = true,
  run = function(player, args)
    local guild = shared.hold(guild_called(args.title))
    if guild:get("title") then reject("taken", "There is such a guild already.") end
    guild:set("title", args.title)
    guild:set("gold", 0)
    enrol(player, guild)
    bag.change(player, { gold = -FEE })
  end,
}

event "guild_invite" {
  args = { name = NAME },
  rate = 2,
  waits = true,
  run = function(player, args)
    local guest = commands.character(args.name)
    local guild = shared.hold(guild_of(player))
    if guild:get("member:" .. guest.uid) then reject("bad_target", guest.name .. " is a member already.") end
    guild:set("invited:" .. guest.uid, true)
    announce(guild, ("%s invites %s."):format(player.name, guest.name))
    local text = ("%s invites you to a guild. To agree: /guild join %s"):format(player.name, guild:get("title"))
    post(guest.uid, "guild_invitation", { from = player.name, title = guild:get("title"), text = text })
  end,
}

-- A post, unlike `notify`, also reaches a guest who is offline.
on("post", function(player, topic, data)
  if topic == "guild_invitation" then player:send(topic, data) end
end)

event "guild_join" {
  args = { title = TITLE },
  rate = 2,
  waits = true,
  run = function(player, args)
    local guild = shared.hold(guild_called(args.title))
    if not guild:get("invited:" .. player.uid) then reject("not_invited", "You have no invitation.") end
    guild:set("invited:" .. player.uid, nil)
    enrol(player, guild)
  end,
}

event "guild_leave" {
  waits = true,
  run = function(player)
    local guild = shared.hold(guild_of(player))
    guild:set("member:" .. player.uid, nil)
    player:set("guild", nil)
    player:leave_group(guild.name)
    tell(player, "You leave %s.", guild:get("title"))
    if #guild:keys("member:") > 0 then return announce(guild, player.name .. " leaves.") end
    tell(player, "You were the last, so you take the %d gold in its bank.", guild:get("gold"))
    bag.change(player, { gold = guild:get("gold") })
    for _, key in ipairs(guild:keys()) do guild:set(key, nil) end -- an object without values is gone
  end,
}

---@param player Player
---@param amount integer into the bank, or out of it if negative
---@return { bank: integer }
local function pay_in(player, amount)
  local guild = shared.hold(guild_of(player))
  bag.change(player, { gold = -amount })
  local bank = guild:add("gold", amount)
  if bank < 0 then reject("not_enough_gold", ("The bank has only %d gold."):format(bank - amount)) end
  local verb = amount > 0 and "deposits" or "withdraws"
  announce(guild, ("%s %s %d gold. The bank has %d."):format(player.name, verb, math.abs(amount), bank))
  return { bank = bank }
end

event "guild_deposit" {
  args = { amount = AMOUNT },
  waits = true,
  run = function(player, args) return pay_in(player, args.amount) end,
}

event "guild_withdraw" {
  args = { amount = AMOUNT },
  waits = true,
  run = function(player, args) return pay_in(player, -args.amount) end,
}

event "guild_show" {
  rate = 2,
  waits = true,
  run = function(player)
    local guild = shared.read(guild_of(player))
    if not guild then reject("no_guild", "Your guild has ended.") end
    local members = {}
    for key, name in pairs(guild) do
      if key:find("^member:") then table.insert(members, name) end
    end
    table.sort(members)
    local text = ("%s has %d gold in its bank. Members: %s."):format(guild.title, guild.gold, table.concat(members, ", "))
    player:send("guild", { name = guild.title, bank = guild.gold, members = members, text = text })
  end,
}

event "guild_say" {
  args = { text = { "string", min = 1, max = 500 } },
  rate = 3,
  run = function(player, args)
    local text = ("[guild] %s: %s"):format(player.name, args.text)
    notify(guild_of(player), "guild_chat", { from = player.name, message = args.text, text = text })
  end,
}

commands.add { usage = "/g TEXT", help = "talk to your guild", event = "guild_say" }
commands.add { usage = "/guild", help = "its bank and its members; see /help guild", event = "guild_show" }
commands.add { usage = "/guild found TITLE", help = "begin a guild, for " .. FEE .. " gold", event = "guild_found" }
commands.add { usage = "/guild invite NAME", help = "let someone join", event = "guild_invite" }
commands.add { usage = "/guild join TITLE", help = "accept an invitation", event = "guild_join" }
commands.add { usage = "/guild leave", help = "the last to leave takes the bank", event = "guild_leave" }
commands.add { usage = "/guild deposit AMOUNT", help = "put gold in the bank", event = "guild_deposit" }
commands.add { usage = "/guild withdraw AMOUNT", help = "take gold from the bank", event = "guild_withdraw" }

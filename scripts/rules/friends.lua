-- Friends, who see where each other are. Each character's list is a shared object, so that
-- both sides of a friendship change together, even while one of the two is offline.
-- Its keys are uids, and each value is "asked" or "friend".

local commands = require("commands")
local tell = require("tell")

local MAX_FRIENDS = 100

---Holds two characters' lists. It waits.
---@param player Player
---@param name string
---@return Character other
---@return SharedObject mine
---@return SharedObject theirs
local function hold_lists(player, name)
  local other = commands.character(name)
  if other.uid == player.uid then reject("bad_target", "Choose another player.") end
  return other, shared.hold("friends:" .. player.uid, "friends:" .. other.uid)
end

---Lists a character's friends. It waits.
---@param uid integer
---@return integer[] uids
local function friends_of(uid)
  local uids = {}
  for key, state in pairs(shared.read("friends:" .. uid) or {}) do
    if state == "friend" then table.insert(uids, tonumber(key)) end
  end
  return uids
end

local who = { name = { "string", min = 1, max = 64 } }

event "friend_add" {
  args = who,
  rate = 2,
  waits = true,
  run = function(player, args)
    local other, mine, theirs = hold_lists(player, args.name)
    local me, them = tostring(player.uid), tostring(other.uid)
    if mine:get(them) == "friend" then reject("bad_target", other.name .. " is your friend already.") end
    local text
    if theirs:get(me) then
      mine:set(them, "friend")
      theirs:set(me, "friend")
      tell(player, "You and %s are friends.", other.name)
      text = ("You and %s are friends."):format(player.name)
    else
      mine:set(them, "asked")
      tell(player, "You ask %s to be your friend.", other.name)
      text = ("%s asks to be your friend. To agree: /friends add %s"):format(player.name, player.name)
    end
    if #mine:keys() > MAX_FRIENDS then reject("too_many_friends", "Your list is full.") end
    player:set("has_friends", true)
    post(other.uid, "friend", { name = player.name, text = text })
  end,
}

on("post", function(player, topic, data)
  if topic == "friend" then player:send("friend", data) end
end)

event "friend_remove" {
  args = who,
  rate = 2,
  waits = true,
  run = function(player, args)
    local other, mine, theirs = hold_lists(player, args.name)
    mine:set(tostring(other.uid), nil)
    theirs:set(tostring(player.uid), nil)
    tell(player, "You and %s are not friends.", other.name)
  end,
}

event "friends" {
  rate = 2,
  waits = true,
  run = function(player)
    local found = characters.get(friends_of(player.uid))
    table.sort(found, function(a, b) return a.name < b.name end)
    local friends, text = {}, #found > 0 and "Your friends:" or "You have no friends yet. Try /friends add NAME."
    for i, friend in ipairs(found) do
      friends[i] = { name = friend.name, online = friend.online, zone = friend.online and friend.zone or nil }
      text = ("%s\n%s: %s"):format(text, friend.name, friend.online and "online, in " .. friend.zone or "offline")
    end
    player:send("friends", { friends = friends, text = text })
  end,
}

---@param player Player
local function tell_friends(player)
  if not player:get("has_friends") then return end -- saves most logins a database read
  task(function() -- the zone's task, since the player may be on their way out
    local uids = friends_of(player.uid)
    local character = characters.get(player.uid) -- nil if it has been deleted
    local online = character ~= nil and character.online
    local text = player.name .. (online and " is online." or " has gone offline.")
    for _, uid in ipairs(uids) do
      notify(uid, "friend", { name = player.name, online = online, text = text })
    end
  end)
end

on("login", tell_friends)
on("logout", tell_friends)

commands.add { usage = "/friends", help = "who is online, and where; see /help friends", event = "friends" }
commands.add { usage = "/friends add NAME", help = "ask to be friends, or agree", event = "friend_add" }
commands.add { usage = "/friends remove NAME", help = "end a friendship", event = "friend_remove" }

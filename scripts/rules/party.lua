-- Parties. A party is a shared object with a list of members, and a group of the same name
-- that carries its notices to every zone. Each member keeps that name in the private value "party".

local commands = require("commands")
local tell = require("tell")

local MAX_MEMBERS = 5

---@alias Member { uid: integer, name: string, hp: integer?, max_hp: integer? } hp and max_hp are nil while the member is offline

---@param player Player
---@return string
local function party_of(player)
  return player:get("party") or reject("no_party", "You are in no party. Begin one with /party invite NAME.")
end

---Stores the members, and shows them to each other.
---@param party SharedObject
---@param members Member[]
---@param text? string
local function update(party, members, text)
  party:set("members", members)
  notify(party.name, "party", { members = members, text = text })
end

---@param player Player
---@return Member
local function as_member(player)
  return { uid = player.uid, name = player.name, hp = player:shown("hp"), max_hp = player:shown("max_hp") }
end

---Starts a task that shows a member's health to the party, twice a second if it has
---changed. The task ends when the member leaves the party or the zone.
---@param player Player
local function share_health(player)
  local name, last_hp = player:get("party"), nil
  player:task(function()
    while player:get("party") == name do
      if player:shown("hp") ~= last_hp then
        local party = shared.hold(name)
        local members = party:get("members", {})
        for i, member in ipairs(members) do
          if member.uid == player.uid then members[i] = as_member(player) end
        end
        if player:get("party") == name then update(party, members) end
        last_hp = player:shown("hp")
      end
      wait(0.5)
    end
  end)
end

---@param player Player
---@param party SharedObject
local function enrol(player, party)
  local members = party:get("members", {})
  if #members >= MAX_MEMBERS then reject("party_full", "That party is full.") end
  table.insert(members, as_member(player))
  player:set("party", party.name)
  player:join_group(party.name)
  update(party, members, player.name .. " joins the party.")
  share_health(player)
end

local NAME = { "string", min = 1, max = 64 }

event "party_invite" {
  args = { name = NAME },
  rate = 2,
  waits = true,
  run = function(player, args)
    local guest = commands.character(args.name)
    if guest.uid == player.uid then reject("bad_target", "Choose another player.") end
    if not guest.online then reject("offline", guest.name .. " is offline.") end
    local number = player:get("parties_begun", 0) + 1
    local party = shared.hold(player:get("party") or ("party:%d:%d"):format(player.uid, number))
    if not player:get("party") then
      player:set("parties_begun", number)
      enrol(player, party)
    end
    for _, member in ipairs(party:get("members")) do
      if member.uid == guest.uid then reject("bad_target", guest.name .. " is in your party already.") end
    end
    party:set("invited:" .. guest.uid, true)
    tell(player, "You invite %s.", guest.name)
    local text = ("%s invites you to a party. To agree: /party join %s"):format(player.name, player.name)
    notify(guest.uid, "party_invitation", { from = player.name, text = text })
  end,
}

event "party_join" {
  args = { name = NAME },
  rate = 2,
  waits = true,
  run = function(player, args)
    if player:get("party") then reject("in_party", "First leave your party: /party leave") end
    local name = characters.read(commands.character(args.name).uid).party
    local party = name and shared.hold(name)
    if not party or not party:get("invited:" .. player.uid) then reject("not_invited", "You have no invitation.") end
    party:set("invited:" .. player.uid, nil)
    enrol(player, party)
  end,
}

event "party_leave" {
  waits = true,
  run = function(player)
    local party, others = shared.hold(party_of(player)), {}
    for _, member in ipairs(party:get("members")) do
      if member.uid ~= player.uid then table.insert(others, member) end
    end
    player:set("party", nil)
    player:leave_group(party.name)
    notify(player.uid, "party", { members = {}, text = "You leave the party." })
    update(party, others, player.name .. " leaves the party.")
    if #others > 0 then return end
    for _, key in ipairs(party:keys()) do party:set(key, nil) end -- an object without values is gone
  end,
}

event "party_show" {
  rate = 2,
  waits = true,
  run = function(player)
    local text = "Your party:"
    for _, member in ipairs(shared.read(party_of(player)).members) do
      text = ("%s\n%s: %s"):format(text, member.name, member.hp and member.hp .. " hp" or "offline")
    end
    tell(player, "%s", text)
  end,
}

event "party_say" {
  args = { text = { "string", min = 1, max = 500 } },
  rate = 3,
  run = function(player, args)
    local text = ("[party] %s: %s"):format(player.name, args.text)
    notify(party_of(player), "party_chat", { from = player.name, message = args.text, text = text })
  end,
}

---Shows the party again, with no health for those who are offline.
---@param player Player
local function call_roll(player)
  local name = player:get("party")
  if not name then return end
  task(function() -- the zone's task, since the player may be on their way out
    local uids, offline = {}, {}
    for i, member in ipairs((shared.read(name) or {}).members or {}) do uids[i] = member.uid end
    for _, character in ipairs(characters.get(uids)) do offline[character.uid] = not character.online end
    local party = shared.hold(name)
    local members = party:get("members", {})
    for _, member in ipairs(members) do
      if offline[member.uid] then member.hp, member.max_hp = nil, nil end
    end
    if #members > 0 then update(party, members) end
  end)
end

on("sync", call_roll)
on("logout", call_roll)

on("join", function(player)
  if not player:get("party") then return end
  player:join_group(player:get("party")) -- a group lasts for one session
  share_health(player)
end)

commands.add { usage = "/p TEXT", help = "talk to your party", event = "party_say" }
commands.add { usage = "/party", help = "who is in your party; see /help party", event = "party_show" }
commands.add { usage = "/party invite NAME", help = "invite someone, wherever they are", event = "party_invite" }
commands.add { usage = "/party join NAME", help = "accept their invitation", event = "party_join" }
commands.add { usage = "/party leave", help = "go your own way", event = "party_leave" }

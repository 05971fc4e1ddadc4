-- Chat commands. Each feature adds its commands next to its events, and rules/chat.lua runs them.

local items = require("items")

local commands = {}

---@class Command
---@field usage string such as "/party invite NAME": the command's one or two words, then a placeholder in capitals for each argument
---@field help string
---@field role? string who may use it; by default anyone
---@field run? fun(player: Player, rest: string): Forward? gets what follows the command's name
---@field event? string an event to run instead of `run`; the placeholder NAME becomes `args.name`, and so on

---A talk handler returns this to run an event instead of saying the line. A hook
---cannot wait, but the event can.
---@alias Forward { event: string, args: table? }

---The placeholders that stand for numbers.
local NUMBERS = { AMOUNT = true, PRICE = true }

---@type table<string, Command>
local by_name = {}

---@param command Command
function commands.add(command)
  local name = command.usage:match("^/([%l ]*%l)")
  assert(not by_name[name], "there are two commands named " .. name)
  by_name[name] = command
end

---@param player Player
---@param command Command
---@return boolean
local function may_use(player, command)
  return not command.role or command.role == player.role
end

---@param player Player
---@param start string
---@return string usages of the player's commands whose names begin with `start`, or ""
local function usages(player, start)
  local found = {}
  for name, command in pairs(by_name) do
    if may_use(player, command) and (name .. " "):sub(1, #start) == start then table.insert(found, command.usage) end
  end
  table.sort(found)
  return table.concat(found, " or ")
end

---Turns what a player typed into an item's name: "Swords" becomes "sword".
---@param word string
---@return string
local function item_named(word)
  local singular = word:lower():match("^(.*)s$")
  return items[singular] and singular or word:lower()
end

---Reads an event's arguments from what follows a command. Each placeholder of the usage takes one
---word or quoted name, and the last placeholder takes all that is left.
---@param usage string
---@param rest string
---@param refuse fun()
---@return table args
local function read_args(usage, rest, refuse)
  local args = {}
  for optional, word, more in usage:gmatch("(%[?)(%u+)%]?( ?)") do
    local value = word ~= "TEXT" and rest:match('^"([^"]+)"$') or rest
    if more ~= "" and rest ~= "" then value, rest = commands.name_and_rest(rest) else rest = "" end
    if value == "" then
      if optional == "" then refuse() end
    elseif NUMBERS[word] then
      local digits = value:match("^%d+$") or value:match("^(%d+) *gold$")
      args[word:lower()] = digits and #digits < 10 and tonumber(digits) or refuse()
    else
      args[word:lower()] = word == "ITEM" and item_named(value) or value
    end
  end
  if rest ~= "" then refuse() end
  return args
end

---@param player Player
---@param line string which begins with "/"
---@return Forward?
function commands.run(player, line)
  local name, rest = line:match("^.*%S"):match("^/(%S*)%s*(.*)")
  local second, after_second = rest:match("^(%S*)%s*(.*)")
  if by_name[(name .. " " .. second):lower()] then name, rest = name .. " " .. second, after_second end
  name = name:lower()
  local command = by_name[name]
  if not command then
    local near = name ~= "" and usages(player, name) or ""
    reject("unknown_command", "There is no such command. Try " .. (near ~= "" and near or "/help") .. ".")
  end
  if not may_use(player, command) then
    reject("forbidden", "That command needs the role " .. command.role .. ".")
  end
  if not command.event then return command.run(player, rest) end
  local function refuse() reject("bad_args", "Write it as " .. usages(player, name .. " ") .. ".") end
  return { event = command.event, args = read_args(command.usage, rest, refuse) }
end

---@param player Player
---@param topic string a command's first word, such as "party", or "" for all one-word commands
---@return string[] lines one for each such command that the player may use
function commands.help(player, topic)
  local lines = {}
  for name, command in pairs(by_name) do
    if may_use(player, command) and (topic == "" and not name:find(" ") or topic == name:match("%l+")) then
      lines[#lines + 1] = command.usage .. " - " .. command.help
    end
  end
  table.sort(lines)
  return lines
end

---Reads "sword", "sword 2" or "2 swords". An event's `args` are checked by the
---server, but a command's text is the script's to check.
---@param text string
---@param least? integer the smallest count allowed; 1 by default
---@return string item
---@return integer count
function commands.item_and_count(text, least)
  local item, digits = text:match("^(%a+)%s*(%d*)$")
  if not item then digits, item = text:match("^(%d+)%s*(%a+)$") end
  if not item or #digits > 6 then
    reject("bad_args", "Name an item and, if you like, a count: sword 2")
  end
  local count = digits == "" and 1 or tonumber(digits, 10)
  if count < (least or 1) then reject("bad_args", "The count must be 1 or more.") end
  return item_named(item), count
end

---Splits off a name, which is in quotes if it has spaces.
---@param text string
---@return string name
---@return string rest
function commands.name_and_rest(text)
  local name, rest = text:match('^"([^"]+)"%s*(.*)')
  if not name then name, rest = text:match("^(%S+)%s*(.*)") end
  if not name then reject("bad_args", "Say whom you mean.") end
  return name, rest
end

---Finds the nearest entity in view with a name. Letter case does not matter.
---@param player Player
---@param name string
---@return Entity
function commands.nearby(player, name)
  local wanted = name_key(name:match('^"(.*)"$') or name)
  if wanted == name_key(player.name) then return player end
  for _, other in ipairs(player:nearby()) do
    if name_key(other.name) == wanted then return other end
  end
  return reject("no_target", "You see nobody of that name.")
end

---Finds a character by name, online or not. It waits, so call it in a task or an event that waits.
---@param name string
---@return Character
function commands.character(name)
  return characters.find(name) or reject("no_such_player", ("Nobody is called %s."):format(name))
end

return commands

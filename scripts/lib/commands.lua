-- Chat commands. Each feature adds its own next to its events, and rules/chat.lua runs them.

local items = require("items")

local commands = {}

---@class Command
---@field usage string such as "/buy ITEM [COUNT]"; its first word is the command
---@field help string
---@field role? string who may use it; by default anyone
---@field run fun(player: Player, rest: string) gets what follows the first word

---@type table<string, Command>
local by_name = {}

---@param command Command
function commands.add(command)
  local name = command.usage:match("^/(%a+)")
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
---@param line string which begins with "/"
function commands.run(player, line)
  local name, rest = line:match("^/(%S*)%s*(.*)")
  local command = by_name[name:lower()] or reject("unknown_command", "There is no such command. Try /help.")
  if not may_use(player, command) then
    reject("forbidden", "That command needs the role " .. command.role .. ".")
  end
  command.run(player, rest:match("^.*%S") or "")
end

---@param player Player
---@return string[] lines one for each command that the player may use
function commands.help(player)
  local lines = {}
  for _, command in pairs(by_name) do
    if may_use(player, command) then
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
  local singular = item:lower():match("^(.*)s$")
  return items[singular] and singular or item:lower(), count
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

---Finds the nearest entity in view that has a name, in any letter case and any script.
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

return commands

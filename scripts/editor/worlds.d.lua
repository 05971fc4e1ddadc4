---@meta
-- What spans the zones, for lua-language-server: shared objects, jobs, groups and other players.

---A shared object that a task holds, until its next wait.
---@class SharedObject: Values
---@field name string The name by which it was held.

---@class (exact) ListOptions
---@field after? string The name to go on from, such as the last one of the page before.
---@field limit? integer How many to return; 100 by default, and 1,000 at most.
---@field descending? boolean Whether to go from the last name to the first.

---Named private values that every zone can reach, such as a guild's. Only a task can use them.
shared = {}

---Waits until this zone has all the objects, and returns them in that order. Hold first, and change last.
---@param name string
---@param ... string
---@return SharedObject object
---@return SharedObject ...
function shared.hold(name, ...) end

---Waits for a copy of an object's committed values; nil if it has none.
---@param name string
---@return table<string, any>?
function shared.read(name) end

---Waits for the objects whose names begin with a prefix, in byte order.
---@param prefix string
---@param options? ListOptions
---@return { name: string, values: table<string, any> }[]
function shared.list(prefix, options) end

---@class Character
---@field uid integer The character's number, for ever.
---@field name string What others see them called.
---@field account integer The number of their account.
---@field online boolean Whether they are playing, or travelling between zones.
---@field zone string? The map where they are, or would appear.
---@field instance string? The key of their instance, if they are in one.

---Any character, in whichever zone, online or not. Only a task can look them up.
characters = {}

---Waits for the character with a name, in any letter case; nil if there is none.
---@param name string
---@return Character?
function characters.find(name) end

---Waits for the character with a uid; nil if there is none.
---@param uid integer
---@return Character?
function characters.get(uid) end

---Waits for those characters of a list that exist, in the list's order.
---@param uids integer[]
---@return Character[]
function characters.get(uids) end

---Waits for a copy of a character's committed private values; nil if there is no such character.
---@param uid integer
---@return table<string, any>?
function characters.read(uid) end

---Sends a notice to a group's members or to one character, in any zone, if they are online.
---@param to string|integer A group's name, or a uid.
---@param name string
---@param data? any
function notify(to, name, data) end

---@class (exact) JobDeclaration
---@field args? table<string, ArgumentType|Argument> The arguments, as for an event.
---@field cron? string When it runs by itself: minute, hour, day, month and weekday, as in "0 4 * * *".
---@field time_zone? string The time zone of cron, such as "Europe/Berlin"; UTC by default.
---@field run fun(args: table<string, any>): any A task in the start zone, which waits first and changes last.

---Declares work that the whole world does once: `job "expire" { args = …, run = … }`.
---@param name string
---@return fun(declaration: JobDeclaration)
---@overload fun(name: string, declaration: JobDeclaration)
function job(name) end

---Stores a job with this handler's commit. It runs once its time has come, also after a restart.
---@param name string
---@param time number Unix seconds, such as now() + 3600.
---@param args? table
function schedule(name, time, args) end

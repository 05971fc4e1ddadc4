---@meta
-- What spans the zones, for lua-language-server: shared objects, jobs, groups and other players.

---A shared object that a task holds. It can be used until the task's next wait.
---@class SharedObject: Values
---@field name string The name by which it was held.

---@class (exact) ListOptions
---@field after? string List only the names after this one. For the next page, pass the last name of this page.
---@field limit? integer How many to return; 100 by default, and 1,000 at most.
---@field descending? boolean Whether to go from the last name to the first.

---Named private values that every zone can reach, such as a guild's. Only a task can use them.
shared = {}

---Waits until this zone has the objects to itself, and returns them in the order given. The hold ends at the
---task's next wait, so name all the objects in one call, before you change anything.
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
---@field uid integer The character's number, which never changes.
---@field name string The name that players see.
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
---@field args? table<string, ArgumentType|Argument> The arguments, as for an event, but none can be an entity.
---@field cron? string When it runs by itself: minute, hour, day, month and weekday, as in "0 4 * * *".
---@field time_zone? string The time zone of cron, such as "Europe/Berlin"; UTC by default.
---@field run fun(args: table<string, any>): any A task in the start zone. It may wait, but only before it changes anything.

---Declares work that the whole world does once: `job "expire" { args = …, run = … }`.
---@param name string
---@return fun(declaration: JobDeclaration)
---@overload fun(name: string, declaration: JobDeclaration)
function job(name) end

---Schedules a run of a job. It is stored together with this handler's other changes, so it outlasts a restart.
---@param name string
---@param time number Unix seconds, such as now() + 3600.
---@param args? table
function schedule(name, time, args) end

---@meta
-- SuperServer's Lua API, for lua-language-server. The server does not load *.d.lua files.

---@alias ArgumentType "boolean"|"entity"|"integer"|"list"|"number"|"string"|"table"

---@class (exact) Argument
---@field [1] ArgumentType The type.
---@field default? any The value when the player leaves it out.
---@field optional? boolean Whether it may be left out, and is then nil.
---@field min? number The least number, or the least length of a string or list.
---@field max? number The greatest number, or the greatest length of a string or list.
---@field one_of? string[] The only strings allowed.
---@field of? ArgumentType|Argument The type of a list's items.

---@class (exact) EventDeclaration
---@field args? table<string, ArgumentType|Argument> The arguments' names and types. An event that does not fit them is rejected as bad_args, and run is not called.
---@field rate? number How many a player may send each second; more are rejected as rate_limited.
---@field role? string|string[] The role, or roles, that may send it; others are rejected as forbidden.
---@field waits? boolean Makes run a task, which may wait, but only before it changes anything. The verdict comes when it ends.
---@field run fun(player: Player, args: table<string, any>): any The handler; what it returns is the verdict's reply.

---@class (exact) NPCDeclaration
---@field name? string The name that players see; the kind by default.
---@field speed? number Units a second; 3 by default.
---@field range? number How near a player must be for on_approach, and to interact; 5 by default.
---@field hearing? number How far on_talk hears; 8 by default.
---@field behave? fun(self: NPC) A task that runs for the NPC's life.
---@field dialogue? fun(self: NPC, player: Player) A task, one for each player who interacts.
---@field on_spawn? fun(self: NPC) Runs as it enters the zone.
---@field on_approach? fun(self: NPC, player: Player) Runs when a player comes into range.
---@field on_talk? fun(self: NPC, player: Player, text: string) Runs when it hears a player.
---@field on_interact? fun(self: NPC, player: Player): any Runs before dialogue; what it returns is the verdict's reply.

---Declares an event that players can send: `event "buy" { args = …, run = … }`.
---@param name string
---@return fun(declaration: EventDeclaration)
---@overload fun(name: string, declaration: EventDeclaration)
function event(name) end

---Declares a kind of NPC: `npc "blacksmith" { … }`.
---@param kind string
---@return fun(declaration: NPCDeclaration)
---@overload fun(kind: string, declaration: NPCDeclaration)
function npc(kind) end

---Handles a moment in a player's session. "login" and "logout" run once, and "join" and "leave" in each zone.
---"sync" runs whenever the client has been sent its whole view again: send private state there.
---@param hook "login"|"logout"|"join"|"leave"|"sync"
---@param handler fun(player: Player)
function on(hook, handler) end

---Handles each step before it is taken; reject puts the player back.
---@param hook "walk"
---@param handler fun(player: Player, x: number, y: number)
function on(hook, handler) end

---Handles a spell, aimed at an entity, a point or nothing; what it returns is the verdict's reply.
---@param hook "cast"
---@param handler fun(player: Player, spell: string, target: Player|NPC|Position|nil): any
function on(hook, handler) end

---Handles a line before anyone hears it. Return false to drop the line, a string to replace
---it, or `{ event = name, args = … }` to run that event instead.
---@param hook "talk"
---@param handler fun(player: Player, text: string): boolean|string|{ event: string, args: table? }|nil
function on(hook, handler) end

---Handles a player entering or leaving an area of the map.
---@param hook "enter_area"|"leave_area"
---@param handler fun(player: Player, area: Place)
function on(hook, handler) end

---Handles what `post` sent to a player, exactly once.
---@param hook "post"
---@param handler fun(player: Player, topic: string, data: any)
function on(hook, handler) end

---Runs once when the zone starts, and not on a reload.
---@param hook "start"
---@param handler fun()
function on(hook, handler) end

---Runs as an instance ends, once it is empty. It cannot start a task; schedule a job.
---@param hook "stop"
---@param handler fun()
function on(hook, handler) end

---Ends the handler and undoes all that it did, even inside pcall.
---@param reason? string A word for the client's code.
---@param detail? string|number A sentence for the player.
---@return any never
function reject(reason, detail) end

---Sends a message to the `subscribe` handlers of every zone. An overloaded zone may miss it.
---@param topic string
---@param data? any
function publish(topic, data) end

---Handles what any zone publishes under a topic.
---@param topic string
---@param handler fun(data: any)
function subscribe(topic, handler) end

---Stores a message for a character, online or not, whose on("post") gets it exactly once.
---@param uid integer
---@param topic string
---@param data? any
function post(uid, topic, data) end

---Starts a task at the next tick. Unlike a handler, a task may wait. This one
---belongs to the zone, so it goes on when a player leaves.
---@param work fun()
---@return Task
function task(work) end

---Starts a task after a delay. It belongs to the zone.
---@param seconds number
---@param work fun()
---@return Task
function after(seconds, work) end

---Runs a task again and again, every so many seconds. It belongs to the zone.
---@param seconds number
---@param work fun()
---@return Task
function every(seconds, work) end

---Pauses a task, until the next tick at least. A handler cannot wait.
---@param seconds? number
function wait(seconds) end

---Writes a line to the server's log. Tables are shown as JSON.
---@param ... any
function log(...) end

---Returns the time in Unix seconds, with a fraction.
---@return number
function now() end

---Returns the form in which the login compares names: "ÉVA" and "éva" give the same
---key. Use it to compare and index names, not to show them.
---@param name string
---@return string
function name_key(name) end

---Runs lib/NAME.lua, once in each zone, and returns its result. Without such a file,
---it returns the data in lib/NAME.json or lib/NAME.csv.
---@param name string
---@return any
function require(name) end

---@class (exact) Task
---@field active boolean Whether it has neither finished nor been cancelled.
local Task = {}

---Ends the task.
function Task:cancel() end

---SQL on the game's own tables, which migrations/ creates. Only a task can use it,
---and a rejection does not undo it.
db = {}

---Waits for a query's rows; each ? in the SQL takes one parameter.
---@param sql string
---@param ... string|number|boolean|nil
---@return table<string, any>[] rows
function db.query(sql, ...) end

---Waits for a statement that changes rows; each ? in the SQL takes one parameter.
---@param sql string
---@param ... string|number|boolean|nil
---@return integer affected
---@return integer last_id
function db.exec(sql, ...) end

---Converts between values and JSON text.
---@class JSON
---@field null userdata Stands for null in a list.
json = {}

---Returns a value as JSON.
---@param value any
---@return string
function json.encode(value) end

---Returns the value that some JSON describes.
---@param text string
---@return any
function json.decode(text) end

---Returns a list that is sent and stored as an array even when it is empty.
---@param list? table
---@return any[]
function json.array(list) end

---@meta
-- What *_test.lua files get, for lua-language-server.

---Declares a test, which gets a fresh world.
---@param name string
---@param body fun(t: Test)
function test(name, body) end

---@alias TestWhere string|TestEntity|Position|number[]

---A map's name or, for an instance, `{ name = "crypt", instance = "party:7" }` or `{ "crypt", "party:7" }`.
---@alias TestZoneName string|{ name: string, instance: string|number|nil }|string[]

---@class Verdict
---@field ok boolean Whether the event was accepted.
---@field reason string Why not, as a word; nil if it was.
---@field detail string Why not, as a sentence, if there is one.
---@field reply any What the handler returned.

---@class Test
local Test = {}

---Logs a player in, after storing some private values for them.
---@param name string
---@param values? table<string, any>
---@param options? { zone: TestZoneName?, at: TestWhere?, role: string? }
---@return TestPlayer
function Test:join(name, values, options) end

---Lets game time pass, at once.
---@param seconds number
function Test:advance(seconds) end

---Moves the clock on to a time in Unix seconds, without running the ticks between.
---@param time number
function Test:set_time(time) end

---Stops the world as a crash would, and starts it again. Every session ends.
function Test:restart() end

---Runs a job once, waits for it to end, and returns its verdict.
---@param name string
---@param args? table
---@return Verdict
function Test:job(name, args) end

---@class TestRequest
---@field method string Such as "POST".
---@field path string As the script gave it.
---@field query table<string, string> The URL's parameters.
---@field headers table<string, string> The script's own, by their names in lower case.
---@field body string What was sent.
---@field json any The decoded body, or nil if it is not JSON.

---Answers the scripts' requests to a service with your function. If that returns
---nothing, the answer is an empty 200.
---@param service string
---@param answer fun(request: TestRequest): { status?: integer, headers?: table<string, string>, body?: string, json?: any }?
function Test:http(service, answer) end

---Returns a shared object, whichever zone has it.
---@param name string
---@return TestSharedObject
function Test:shared(name) end

---Fails unless two values are equal, however deep.
---@param got any
---@param want any
---@param note? any
function Test:equal(got, want, note) end

---Fails if a value is nil, false or a rejected verdict; else returns it.
---@generic T
---@param value T?
---@param note? any
---@return T
function Test:ok(value, note) end

---Fails unless a number is within a tolerance of another, 0.01 by default.
---@param got any
---@param want number
---@param tolerance? number
---@param note? any
function Test:near(got, want, tolerance, note) end

---Fails unless a string holds some text, or a list holds an item; a table matches by the fields that it names.
---@param whole any
---@param part any
---@param note? any
function Test:contains(whole, part, note) end

---Returns the first NPC of a kind or name, and fails if there is none.
---@param kind_or_name string
---@param zone? TestZoneName
---@return TestEntity
function Test:npc(kind_or_name, zone) end

---Lists the NPCs, of one kind or all, in one zone or all.
---@param kind? string
---@param zone? TestZoneName
---@return TestEntity[]
function Test:npcs(kind, zone) end

---Adds an NPC; by default in the zone where players start.
---@param kind string
---@param at? TestWhere
---@param zone? TestZoneName
---@return TestEntity
function Test:spawn(kind, at, zone) end

---Returns a zone; by default the one where players start.
---@param name? TestZoneName
---@return TestZone
function Test:zone(name) end

---Runs SQL on the game's own tables, and returns the rows.
---@param sql string
---@param ... string|number|boolean|nil
---@return table<string, any>[]
function Test:query(sql, ...) end

---Reloads the scripts, as saving a file does.
function Test:reload() end

---Returns the scripts' errors since the last call. An error that the test never collects in this way fails it.
---@return string[]
function Test:errors() end

---@class TestValues
local TestValues = {}

---Returns a private value, or the default.
---@param key string|number
---@param default? any
---@return any
function TestValues:get(key, default) end

---Changes a private value.
---@param key string|number
---@param value any
function TestValues:set(key, value) end

---@class TestSharedObject: TestValues
---@field name string The object's name.

---@class TestZone: TestValues
---@field name string Its map's name.
---@field instance string? Its key, if it is an instance.
---@field valid boolean Whether it is running.
local TestZone = {}

---Tells whether a point is on the map and not in a wall.
---@param at TestWhere
---@return boolean
function TestZone:is_free(at) end

---Turns a tile, or every tile of a named area, into a wall; `block(at, false)` clears it.
---@param at TestWhere
---@param blocked? boolean
function TestZone:block(at, blocked) end

---@class TestEntity: TestValues
---@field id integer Its number in its zone.
---@field kind string "player", or the kind of NPC.
---@field name string The name that players see.
---@field x number Units from the left, now.
---@field y number Units from the top, now.
---@field zone string The name of its zone's map.
---@field instance string? The key of its instance, if it is in one.
---@field speed number Units a second.
---@field valid boolean Whether it is still in the world.
---@field hidden boolean Whether others cannot see it.
---@field rooted boolean Whether `root` is keeping it from walking.
local TestEntity = {}

---Returns a public value, or the default.
---@param key string|number
---@param default? any
---@return any
function TestEntity:shown(key, default) end

---Changes a public value.
---@param key string|number
---@param value any
function TestEntity:show(key, value) end

---Moves it at once, within its zone.
---@param to TestWhere
function TestEntity:teleport(to) end

---Hides the entity from everyone else. `hide(false)` shows it again.
---@param hidden? boolean
function TestEntity:hide(hidden) end

---Lets a player or a group see the entity while it is hidden. `reveal(to, false)` takes that back.
---@param to TestPlayer|string
---@param revealed? boolean
function TestEntity:reveal(to, revealed) end

---Starts it sliding to a point, over 0.25 seconds by default.
---@param to TestWhere
---@param seconds? number
function TestEntity:push(to, seconds) end

---Keeps the entity from walking for some seconds. `root(0)` frees it.
---@param seconds number
function TestEntity:root(seconds) end

---@class TestPlayer: TestEntity
---@field uid integer The character's number.
---@field closed string? Why the session ended, once it has: "logoff", "kicked", "replaced" or "restart".
---@field closed_text string? The reason that a script gave for a kick.
local TestPlayer = {}

---Sends one of the game's own events, and runs until its verdict. Entities in the arguments become their ids.
---@param name string
---@param args? table
---@return Verdict
function TestPlayer:event(name, args) end

---Says a line.
---@param text string
---@return Verdict
function TestPlayer:talk(text) end

---Casts a spell at an entity, a point or nothing.
---@param spell string
---@param target? TestWhere
---@return Verdict
function TestPlayer:cast(spell, target) end

---Interacts with an NPC, which starts its dialogue.
---@param npc TestEntity
---@return Verdict
function TestPlayer:interact(npc) end

---Answers the open prompt by a choice's text or number; 0 dismisses it.
---@param choice string|integer
---@return Verdict
function TestPlayer:answer(choice) end

---Sends a single step to a point, even one that is too far, to test what the server does with it.
---@param x number
---@param y number
---@return Verdict
function TestPlayer:step(x, y) end

---Walks round walls at the player's speed while time passes, and tells whether they arrived.
---@param to TestWhere
---@return boolean
function TestPlayer:walk_to(to) end

---Moves the player to a zone at once.
---@param zone TestZoneName
---@param place? TestWhere
function TestPlayer:travel(zone, place) end

---Ends the session.
function TestPlayer:logout() end

---Returns the open prompt, or nil if there is none.
---@return { text: string, choices: string[], name: string? }
function TestPlayer:prompt() end

---Lists the lines heard since the last call, the player's own too.
---@return { name: string, text: string, id: integer }[]
function TestPlayer:heard() end

---Lists the notices and emits with a name, or all of them, that came since the last such call.
---@param name? string
---@return { name: string, data: any, id: integer? }[]
function TestPlayer:notices(name) end

---Returns the data of the newest notice or emit of a name: true if it had none, nil if none came.
---@param name string
---@return any
function TestPlayer:notice(name) end

---Tells whether the player's client has been told that an entity is in view.
---@param entity TestEntity
---@return boolean
function TestPlayer:sees(entity) end

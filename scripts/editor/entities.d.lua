---@meta
-- Players, NPCs and the zone, for lua-language-server.

---A point. One unit is one tile of the map.
---@class Position
---@field x number Units from the left.
---@field y number Units from the top.
---@field z? number Height.

---@class Place: Position
---@field name string The object's name in the map.
---@field class string The object's class: spawn, npc, place, area or portal.
---@field properties table<string, any> The object's custom properties.

---A place's name, an entity or a position. You can also pass two numbers, x and y.
---@alias Where string|Entity|Position|number[]|number

---Private values, which no client is sent. A rejection undoes changes to them. The database stores
---those of players, zones and shared objects; an NPC's are only in memory.
---@class Values
local Values = {}

---Returns a copy of a private value, or the default.
---@param key string|number
---@param default? any
---@return any
function Values:get(key, default) end

---Changes a private value; nil removes it.
---@param key string|number
---@param value any
function Values:set(key, value) end

---Adds to a private number, which starts at 0, and returns the sum.
---@param key string|number
---@param amount number
---@return number
function Values:add(key, amount) end

---Lists the private keys that begin with a prefix, sorted.
---@param prefix? string
---@return string[]
function Values:keys(prefix) end

---@class Entity: Values
---@field id integer The number by which clients know it. A player gets a new one in each zone.
---@field kind string "player", or the kind of NPC.
---@field name string The name that players see. You can assign an NPC's name.
---@field is_player boolean Whether it is a player.
---@field valid boolean Whether it is still in the zone; check it after a wait.
---@field hidden boolean Whether others cannot see it.
---@field rooted boolean Whether `root` is keeping it from walking.
---@field x number Units from the left.
---@field y number Units from the top.
---@field z number Height.
---@field facing number Degrees, 0 along x and 90 along y; it can be assigned.
---@field speed number Units a second; it can be assigned.
---@field state table A scratch table in memory, which reject does not undo.
local Entity = {}

---Changes a public value, which is sent to every player who sees the entity; nil removes it.
---@param key string|number
---@param value any
function Entity:show(key, value) end

---Returns a copy of a public value, or the default.
---@param key string|number
---@param default? any
---@return any
function Entity:shown(key, default) end

---Says a line to every player who sees the entity or, with `to`, to one of them.
---@param text string|number
---@param options? { to: Player? }
function Entity:say(text, options) end

---Sends a message to every player who sees the entity now or, with `to`, to one of them. A client
---that is reconnecting misses it; use `player:send` for what must arrive.
---@param name string
---@param data? any
---@param options? { to: Player? }
function Entity:emit(name, data, options) end

---Hides the entity from everyone else. `hide(false)` shows it again.
---@param hidden? boolean
function Entity:hide(hidden) end

---Lets a player, a uid or a group see, hear and target the entity while it is
---hidden. `reveal(to, false)` takes that back.
---@param to Player|integer|string
---@param revealed? boolean
function Entity:reveal(to, revealed) end

---Slides the entity to a point, in 0.25 seconds by default, and stops it at a wall. It cannot walk meanwhile.
---@param to Where
---@param seconds? number
---@overload fun(self: Entity, x: number, y: number, seconds?: number)
function Entity:push(to, seconds) end

---Keeps the entity from walking for some seconds, starting at once. `root(0)` frees it.
---@param seconds number
function Entity:root(seconds) end

---Moves the entity at once, within the zone.
---@param to Where
---@param y? number
function Entity:teleport(to, y) end

---Returns how many units away something is, in a straight line.
---@param to Where
---@param y? number
---@return number
function Entity:distance(to, y) end

---Tells whether an entity or a point is in view, with no wall in between.
---@param other Where
---@param y? number
---@return boolean
function Entity:can_see(other, y) end

---Lists the other entities within a radius, nearest first, or only those of one kind.
---Hidden ones are left out unless you pass `{ hidden = true }`.
---@param radius? number
---@param kind? string
---@param options? { hidden: boolean? }
---@return any[]
---@overload fun(self: Entity, radius: number, options: { hidden: boolean? }): any[]
---@overload fun(self: Entity, options: { hidden: boolean? }): any[]
function Entity:nearby(radius, kind, options) end

---Starts a task that ends when the entity leaves the zone.
---@generic T
---@param self T
---@param work fun(self: T)
---@return Task
function Entity.task(self, work) end

---Starts a task after a delay, unless the entity leaves first.
---@generic T
---@param self T
---@param seconds number
---@param work fun(self: T)
---@return Task
function Entity.after(self, seconds, work) end

---Runs a task again and again until the entity leaves.
---@generic T
---@param self T
---@param seconds number
---@param work fun(self: T)
---@return Task
function Entity.every(self, seconds, work) end

---@class Player: Entity
---@field uid integer The character's number, which never changes.
---@field account integer The account's number, which all its characters share.
---@field role string The account's role, such as "player".
local Player = {}

---Sends a notice (a named message) to this player alone, once the handler's changes are stored.
---@param name string
---@param data? any
function Player:send(name, data) end

---Asks the player a question and waits for their choice, or nil if they give none. Only a task can call it.
---@param text string
---@param choices? string[]
---@return string? choice
---@return integer? number
function Player:ask(text, choices) end

---Ends the player's session.
---@param reason? string
function Player:kick(reason) end

---@class (exact) TravelOptions
---@field instance? string|number The key of the instance to enter. By default it is the key of the instance that the player is in, or else their own, "uid:N".

---Moves the player to a zone when the handler ends. Without a place, they arrive at a spawn.
---@param zone string
---@param place? Where
---@param options? TravelOptions
---@overload fun(self: Player, zone: string, x: number, y: number, options?: TravelOptions)
---@overload fun(self: Player, zone: string, options: TravelOptions)
function Player:travel(zone, place, options) end

---Moves the player out of an instance, to where they last stood in an ordinary zone.
function Player:travel_back() end

---Adds the player to a group that `notify` reaches, for the rest of the session.
---@param name string
function Player:join_group(name) end

---Takes the player out of a group.
---@param name string
function Player:leave_group(name) end

---@class NPC: Entity
---@field home Position Where it spawned.
---@field properties table<string, any> Its custom properties from the map, or from zone:spawn.
local NPC = {}

---Walks round walls to a point, and waits until the NPC arrives. Returns false if there
---is no way or the walk is cut short. Only a task can call it.
---@param to Where
---@param y? number
---@return boolean arrived
function NPC:walk_to(to, y) end

---Chases a target, and waits. Returns true once the NPC is `within` reach (1 unit by default), or false
---if it loses the target or the `timeout` passes. Only a task can call it.
---@param target Entity
---@param options? { within: number?, timeout: number? }
---@return boolean reached
function NPC:follow(target, options) end

---Ends the NPC's walk. The waiting `walk_to` or `follow` returns false.
function NPC:stop() end

---Asks a player a question and waits for their choice, or nil if they give none or
---walk away. Only a task can call it.
---@param player Player
---@param text string
---@param choices? string[]
---@return string? choice
---@return integer? number
function NPC:ask(player, text, choices) end

---Removes the NPC from the zone, and ends its tasks.
function NPC:despawn() end

---The zone that this script runs in. Every script runs in every zone.
---@class Zone: Values
---@field name string The name of its map's file, without .tmx or .tmj.
---@field instance string? Its key, if it is an instance.
---@field properties table<string, any> Its map's custom properties.
---@field state table A scratch table in memory, which reject does not undo.
zone = {}

---Ends this instance. Its players go back to where they last stood in an ordinary zone.
function zone:close() end

---Adds an NPC.
---@param kind string
---@param at Where
---@param properties? table
---@return NPC
---@overload fun(self: Zone, kind: string, x: number, y: number, properties?: table): NPC
function zone:spawn(kind, at, properties) end

---Returns the entity with an id, if it is here.
---@param id integer?
---@return Player|NPC|nil
function zone:entity(id) end

---Lists the players in the zone.
---@return Player[]
function zone:players() end

---Lists the entities within a radius of a point, nearest first, or only those of one kind.
---Hidden ones are left out unless you pass `{ hidden = true }`.
---@param at Where
---@param radius? number
---@param kind? string
---@param options? { hidden: boolean? }
---@return any[]
---@overload fun(self: Zone, at: Where, radius: number, options: { hidden: boolean? }): any[]
---@overload fun(self: Zone, at: Where, options: { hidden: boolean? }): any[]
---@overload fun(self: Zone, x: number, y: number, radius?: number, kind?: string, options?: { hidden: boolean? }): any[]
---@overload fun(self: Zone, x: number, y: number, radius: number, options: { hidden: boolean? }): any[]
function zone:nearby(at, radius, kind, options) end

---Lists the zone's NPCs, or only those of one kind. Hidden ones are included.
---@param kind? string
---@return NPC[]
function zone:npcs(kind) end

---Returns the map's object with a name, if there is one.
---@param name string
---@return Place?
function zone:place(name) end

---Lists the map's objects.
---@return Place[]
function zone:places() end

---Tells whether a point is on the map and not in a wall.
---@param at Where
---@param y? number
---@return boolean
function zone:is_free(at, y) end

---Turns a tile, or every tile of a named area, into a wall; `block(at, false)` clears it. Whoever
---stands there is moved to the nearest free tile. A restart undoes the change.
---@param at Where
---@param blocked? boolean
---@overload fun(self: Zone, x: number, y: number, blocked?: boolean)
function zone:block(at, blocked) end

---Returns the last free point on a line, and whether a wall or the map's edge stopped it.
---@param from Where
---@param to Where
---@return Position last
---@return boolean stopped
---@overload fun(self: Zone, from: Where, x: number, y: number): Position, boolean
---@overload fun(self: Zone, x: number, y: number, to: Where, to_y?: number): Position, boolean
function zone:ray(from, to) end

---Sends a notice to every player in the zone.
---@param name string
---@param data? any
function zone:emit(name, data) end

-- What the tests beside this file provoke. `try` runs one of these by name.

---@type table<string, fun(player: any, other: any): any>
local cases = {}

event "try" {
  args = { case = "string", other = { "entity", optional = true } },
  run = function(player, args) return cases[args.case](player, args.other) end,
}

local function change_everything(player, other)
  player:add("gold", 1)
  other:set("gold", nil)
  zone:set("touched", true)
  other:show("cursed", true)
  other.speed = 1
  other:teleport("beyond")
  other:hide()
  other:send("hex")
  other:kick("out")
  player:say("ha")
  player:emit("spark")
  player:travel("loft")
  zone:spawn("clerk", player)
  zone:nearby(20, 5, 3, "clerk")[1]:despawn()
  zone.state.timer:cancel()
  task(function() zone:set("task", true) end)
  publish("news", 1)
  post(other.uid, "gift", 1)
  zone.state.scratch = "kept"
end

function cases.reject(player, other)
  change_everything(player, other)
  pcall(reject, "no", "not today")
  zone.state.scratch = "went on"
end

function cases.fail(player, other)
  change_everything(player, other)
  error("oops")
end

function cases.bad_reply(player, other)
  change_everything(player, other)
  return { print }
end

function cases.state() return { scratch = zone.state.scratch, timer = zone.state.timer.active } end

function cases.copies(player)
  local bag = { swords = { 1 } }
  player:set("bag", bag)
  bag.swords[2] = 2
  player:get("bag").swords[3] = 3
  player:set("bar", json.array())
  player:set("zed", false)
  return { bag = player:get("bag"), keys = player:keys("ba"), none = player:keys("q"), zed = player:get("zed", 1) }
end

function cases.wait() wait(1) end
function cases.dot(player) player.get("gold") end
---@diagnostic disable-next-line: param-type-mismatch
function cases.colon() db:query("SELECT 1") end
function cases.store(player) player:set("friend", player) end
function cases.typo(player) return player.nmae end
function cases.assign(player) player.hp = 1 end
function cases.late() on("walk", function() end) end
function cases.nowhere(player) player:teleport("beyon") end
function cases.wall(player) player:teleport(10.5, 1) end
function cases.overflow(player) player:add("gold", 2 ^ 53) end
function cases.keep(_, other) zone.state.kept = other end
function cases.use_kept() zone.state.kept:set("gold", 1) end
function cases.library() return { require("counter").name, require("lib/Counter.lua").name, zone.state.required } end

function cases.pack(player)
  player.state.plain, player.state.fn = { 1, "two" }, print
  player:show("hat", "red")
  player:add("gold", -1)
  player:travel("loft", { x = 4, y = 1 })
end

function cases.unpack(player) return { player.state.plain, player.state.fn == nil } end
function cases.shout() publish("news", { n = 1 }) end
function cases.gift(player) post(player:get("friend"), "gift", 5) end
function cases.sight(player, other) return { player:can_see(other), player:distance(other), #player:nearby(11, "player") } end

function cases.timers(player)
  player:after(2, function(self) self:add("after", 1) end)
  player:every(1, function() zone:add("every", 1) end)
  after(1, function() zone:set("cancelled", true) end):cancel()
end

function cases.stretches(player)
  task(function()
    player:add("first", 1)
    wait(1)
    player:add("second", 1)
    error("oops")
  end)
end

function cases.multiply()
  local function split()
    task(split)
    task(split)
    zone:add("splits", 1)
  end
  split()
end

function cases.sql(player)
  task(function()
    local added = db.exec("INSERT INTO notes VALUES (?, ?), (?, ?)", "'; DROP TABLE notes --", 2 ^ 53, "b", nil)
    local ok, problem = pcall(db.query, "SELECT * FROM ss_accounts")
    player:send("misspelt", (select(2, pcall(db.query, "SELEC 1"))))
    player:send("rows", { added = added, rows = db.query("SELECT * FROM notes ORDER BY body"), ok = ok, problem = problem })
  end)
end

function cases.errands(player)
  zone:spawn("runner", "start"):task(function(self)
    player:send("cell", self:walk_to("cell"))
    player:send("beyond", { self:walk_to("beyond"), self.x, self.y })
    player:send("timeout", self:follow(player, { timeout = 0.5 }))
    player:send("caught", { self:follow(player, { within = 2 }), self:distance(player) <= 2 })
  end)
end

event "typed" {
  args = {
    name = { "string", max = 3, default = "x" },
    count = { "integer", min = 1, max = 9, default = 1 },
    ids = { "list", of = "integer", max = 2, optional = true },
    mode = { "string", one_of = { "a", "b" }, optional = true },
    ratio = { "number", optional = true },
    flag = { "boolean", optional = true },
    extra = { "table", optional = true },
  },
  run = function(_, args) return args end,
}
event "rare" { rate = 2, run = function() end }
event "smite" { role = "gm", run = function() end }

npc "runner" { speed = 10 }

npc "clerk" {
  on_spawn = function(self) self:show("mood", self.properties.mood) end,
  behave = function(self)
    self:every(1, function() self:add("beats", 1) end)
    wait(1000)
  end,
  on_approach = function(self, player) self:say("Hello, " .. player.name) end,
  on_talk = function(self, _, text) self:say("You said " .. text) end,
  dialogue = function(self, player)
    local choice, number = self:ask(player, "Tea?", { "Yes", "No" })
    if choice == "Yes" and player:add("gold", -1) < 0 then reject("poor") end
    self:set(player.name, { choice or "gone", number })
  end,
}

on("start", function() zone.state.timer = after(1e6, function() end) end)
every(1, function() zone:add("loaded", 1) end)
task(function()
  every(1, function() zone:add("nested", 1) end)
end)

for _, hook in ipairs { "login", "join", "sync", "leave", "logout" } do
  on(hook, function(player) player:set("hooks", player:get("hooks", "") .. hook .. "@" .. zone.name .. " ") end)
end
on("login", function(player)
  if player.name == "rogue" then reject("not_invited") end
end)
on("walk", function(player)
  if player:shown("rooted") then reject("rooted") end
end)
on("talk", function(_, text)
  if text == "/quiet" then return false end
  return (text:gsub("darn", "****"))
end)
on("talk", function(_, text) return text:find("^/") and text or text .. "!" end)
on("cast", function(_, spell, target)
  if spell ~= "fire" then reject("unknown_spell") end
  return { x = target and target.x }
end)
on("enter_area", function(player, area) player:send("area", "in " .. area.name .. " " .. area.properties.colour) end)
on("leave_area", function(player, area) player:send("area", "out " .. area.name) end)
on("post", function(player, _, amount)
  if player:get("refuses") then reject("later") end
  player:add("gold", amount)
end)
subscribe("news", function(data) zone:emit("news", data) end)

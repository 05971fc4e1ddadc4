package check

import (
	"strings"
	"testing"
)

func instancedZone() string {
	return strings.Replace(zoneWith(object("spawn", "entry", "")), "<layer", `<properties><property name="ss_instance" value="temporary"/></properties><layer`, 1)
}

func TestMisspeltModulesObjectsAndJobsAreFound(t *testing.T) {
	expect(t, folder{"a_test.lua": "test('x', function(t)\n t:set_tmie(1)\n shared.read('x') end)", "a.lua": `job "a" {
  corn = "0 4 * * *",
  args = { lot = "strng" },
  run = function()
    shard.read("x")
    shared.hodl("x")
    shared.get("x")
    characters.fnid("x")
    shared:read("x")
    shared.list("x", { limt = 1 })
    local _, b = shared.hold("a", "b")
    log(b.gold)
    b:ad("gold", 1)
    notfy("all", "x")
    notify("7", "x")
  end,
}
on("login", function(player) player:join_grop("a") end)
on("login", function(player) player:join_group("7") end)`},
		`a.lua:2: did you mean "cron"`, `a.lua:3: did you mean "string"`, `a.lua:5: did you mean "shared"`, `a.lua:6: did you mean "hold"`,
		`a.lua:7: the members are hold, list, read`, `a.lua:8: did you mean "find"`, `a.lua:9: with a dot`, `a.lua:10: did you mean "limit"`,
		`a.lua:12: a shared object has no member "gold"; keep your own values with :set`, `a.lua:13: did you mean "add"`,
		`a.lua:14: did you mean "notify"`, `a.lua:15: taken for a uid`, `a.lua:18: did you mean "join_group"`, `a.lua:19: taken for a uid`,
		`a_test.lua:2: did you mean "set_time"`, `a_test.lua:3: outside the zones`)
}

func TestMistakesInScheduleAreFound(t *testing.T) {
	expect(t, folder{"a.lua": `job "expire" { args = { lot = "string" }, run = print }
function f()
  schedule("expier", now())
  schedule("expire", 24 * 3600, { lot = "a" })
  schedule("expire", now(), { lto = "a" })
end`}, `a.lua:3: did you mean "expire"`, `a.lua:4: now() + 86400`, `a.lua:5: no argument "lto"`)
	expect(t, folder{"a.lua": "\njob 'a' { cron = '4 *', run = print }"}, "a.lua:2: five fields")
	expect(t, folder{"a.lua": "job '$a' { run = print }"}, "a.lua:1: the server's own")
	expect(t, folder{"a.lua": "job 'a' { args = { who = 'entity' }, run = print }"}, "a.lua:1: args.who cannot be an entity")
	expect(t, folder{"a.lua": "job 'a' { args = { all = { 'list', of = 'entity' } }, run = print }"}, "a.lua:1: args.all cannot be an entity")
	expect(t, folder{"a.lua": `job "expire" {`, "b.lua": `function f() schedule("expire", now()) end`}, "a.lua:1: ")
}

func TestAnEventThatWaitsMustSaySo(t *testing.T) {
	expect(t, folder{"a.lua": `event "a" { run = function() shared.read("x") end }
event "b" { waits = false, run = function() characters.find("x") end }
on("login", function() shared.hold("x") end)
event "c" { run = function() db.exec("") end }`},
		"a.lua:1: waits = true", "a.lua:2: waits = true", "a.lua:3: wrap it in task", "a.lua:4: cannot do; wrap it in task")
}

func TestWaitsAndChangesInTheWrongOrderAreFound(t *testing.T) {
	expect(t, folder{"a.lua": `event "a" { waits = true, run = function(player)
  if player:add("gold", -1) < 0 then reject("poor") end
  if player.x > 1 then shared.hold("bank"):add("gold", 1) end
end }
event "b" { waits = true, run = function() db.exec("") end }
job "c" { run = function() notify("all", "x")
  wait(1) end }
task(function()
  local a = shared.hold("a")
  local b = shared.hold("b")
  b:set("x", a:get("x"))
end)`},
		"a.lua:3: shared.hold waits after a change (add, on line 2)", "a.lua:5: schedule a job", "a.lua:7: (notify, on line 6)",
		"a.lua:11: a is no longer held after shared.hold, on line 10")
}

func TestMistakesWithInstancesAreFound(t *testing.T) {
	expect(t, folder{"a.lua": `on("stop", print)
on("login", function() zone:close() end)`}, `a.lua:1: warning: on("stop") runs only`, "a.lua:2: warning: only an instance")
	expect(t, folder{"zones/crypt.tmx": instancedZone(), "a.lua": `on("login", function(player)
  player:travel("town", "forge", { instance = "a" })
  player:travel("town", { instance = "a" })
  player:travel("crypt", 0.5, 0.5, { instnace = "a" })
end)
on("stop", function() after(1, print)
  shared.read("x") end)
on("start", function() if zone.instance then error("inside") end end)
on("start", function() error("everywhere") end)`},
		"a.lua:2: does not run as instances", "a.lua:3: does not run as instances", `a.lua:4: did you mean "instance"`,
		"a.lua:6: schedule a job", "a.lua:7: schedule a job", "a.lua:8: warning: inside (in a trial instance", "a.lua:9: everywhere")
	expect(t, folder{"zones/crypt.tmx": instancedZone(), "a.lua": `on("start", function() error("everywhere") end)`}, "a.lua:1: everywhere")
}

func TestCorrectWaitsJobsAndInstancesRaiseNoAlarm(t *testing.T) {
	waiting := func(body string) string {
		return `event "e" { waits = true, run = function(player, args) ` + body + ` end }`
	}
	for _, source := range []string{
		waiting(`player:ask("?") db.query("") local a, b = shared.hold("a", "b") a:add("x", b:get("x")) player:send("x", a.name)`),
		waiting(`if args.x then player:set("a", 1) return end wait(1)`),
		waiting(`if args.x then player:set("a", 1) elseif args.y then wait(1) end`),
		waiting(`if args.x and player:add("a", 1) then return end wait(1)`),
		waiting(`repeat if args.x then break end player:set("a", 1) return until true wait(1)`),
		waiting(`if args.x then goto later end player:set("a", 1) do return end ::later:: wait(1)`),
		waiting(`player:set("a", shared.read("x"))`),
		waiting(`player:set("a", 1) player:task(function() wait(1) db.exec("") end)`),
		waiting(`local function later() player:set("a", 1) end args.seen:add(1) wait(1) later()`),
		waiting(`local a = shared.hold("a") local n = a:get("n") a = shared.hold("a", n) a:set("n", 1)`),
		waiting(`local a = shared.hold("a") if args.x then wait(1) return end a:set("n", 1)`),
		waiting(`local a = shared.hold("a") wait(1) log(a.name)`),
		`local yes = true event "e" { waits = yes, run = function() shared.read("x") end }`,
		`task(function() zone:set("a", 1) wait(1) shared.hold("a"):set("b", 1) end)`,
		`for _, name in ipairs({ "a" }) do job(name, { run = function() db.exec("") end }) end function f() schedule("a", 1900000000, { any = 1 }) end`,
		`on("stop", function(nothing) log(nothing and nothing.x) notify(7, "x") end) on("login", function() zone:close() end)`,
		`function f(p, key) p:travel("crypt", { instance = key }) p:travel("crypt", { x = 0.5, y = 0.5 }) p:travel("crypt", { 0.5, 0.5 }) p:travel("town", "forge", {}) end`,
		`function shared.total() end task(function() shared.total() end)`,
	} {
		expect(t, folder{"zones/crypt.tmx": instancedZone(), "a.lua": source})
	}
}

func TestAWorldMayHaveItsOwnGlobalsOfTheNewerNames(t *testing.T) {
	const uses = `event "e" { run = function(player)
  local a = shared.hold("a") shared.list("x", { any = 1 }) log(a.gold, shared.reed, characters.ana) characters:find()
  schedule("lunch", 12) notify("7")
end }
job "smith" { wage = 3, args = { a = "b" } }`
	expect(t, folder{"b.lua": uses, "a.lua": `shared, characters = {}, {} function job() return print end schedule, notify = print, print`})
	expect(t, folder{"b.lua": uses, "a.lua": `_G.shared, _G.characters, _G.job, _G.schedule, _G.notify = {}, {}, function() return print end, print, print`})
	expect(t, folder{"a.lua": "local shared, characters, job, schedule, notify = {}, {}, function() return print end, print, print\n" + uses})
}

package check

import "testing"

func TestALibraryThatNothingRequiresOnlyWarns(t *testing.T) {
	expect(t, folder{"a.lua": "", "lib/pkg/scratch.lua": "local broken(a, b)", "lib/spec.lua": "\ndescribe('x')", "lib/old.csv": `"`, "lib/x.json": "{"},
		"lib/pkg/scratch.lua:1: warning", `lib/spec.lua:2: warning: nothing defines "describe"`)
}

func TestWhatALibraryLacksIsAnErrorOnlyIfItIsReached(t *testing.T) {
	const fsm = "local M = {}\nfunction M.dump() return io.open('x') end\nfunction M.home() return os.getenv('HOME') end\n" +
		"function M.list() return require('lfs') end\nreturn M"
	expect(t, folder{"a.lua": `require("fsm")`, "lib/fsm.lua": fsm},
		`lib/fsm.lua:2: warning: nothing defines "io"`, `lib/fsm.lua:3: warning: os has no member "getenv"`, "lib/fsm.lua:4: warning: require")
	expect(t, folder{"a.lua": `require("fsm").dump()`, "lib/fsm.lua": fsm}, "lib/fsm.lua:2: 'io'", "lib/fsm.lua:3: warning", "lib/fsm.lua:4: warning")
	expect(t, folder{"a.lua": "function f() return io end"}, `a.lua:1: "io"`)
	expect(t, folder{"a.lua": `require("b")`, "lib/b.lua": "return function(player) return plyer end"}, `lib/b.lua:1: did you mean "player"`)
}

func TestABrokenLibraryThatIsRequiredIsOneErrorInItsOwnFile(t *testing.T) {
	for path, source := range map[string]string{"lib/b.lua": "\nif", "lib/b.csv": "a,b\n1,2,3", "lib/b.json": "[\n,]"} {
		for _, world := range []folder{
			{"a.lua": `function f() return require("b") end`},
			{"a.lua": `require("b" .. "")`},
			{"a.lua": `require("c")`, "lib/c.lua": `require("b")`},
			{"a_test.lua": `require("b")`},
		} {
			world[path] = source
			expect(t, world, path+":2: ")
		}
	}
}

func TestDataFilesAndStandardLibrariesAreKnownNames(t *testing.T) {
	expect(t, folder{"lib/items.csv": "a,b", "lib/x.csv": "a,b", "lib/x.json": "1", "a.lua": `require("items") require("bit") require("x.json")
function f() require("itmes") end
function g() require("x") return utf8.lenght, bit.band, os.date end`},
		`a.lua:2: did you mean "items"`, `a.lua:3: utf8 has no member`, `lib/x.csv:1: add the ending`)
	expect(t, folder{"a.lua": "bit = { test = print } function f() return bit.anything, os and os.getenv end function utf8.mine() end utf8.mine()"})
}

func TestSlipsAreWarningsThatNameWhatWasMeant(t *testing.T) {
	expect(t, folder{"a.lua": `npc "n" { on_talk = function(self, who)
  self:hide(who)
  self:say("hi", who)
  post(who.uid, "x", 1, { delay = 60 })
  self:teleport("forge", 2)
  zone:spawn("n", 0, 0, {}, "Rex")
  who:after(1, print, who)
  self:say("caf\u{e9}")
  zone:emit("x", 1, {})
  json.encode({}, { indent = true })
end }
function f(thing, player) thing:hide(player) end
on("start", function() zone:set(unpack({ "a", 1, 2 })) end)
on("start", function() now(1) end)`, "a_test.lua": `test("\q", function(t)
  t:join("ana"):talk("hi", "bo") end)`},
		"a.lua:2: warning: hide(hidden) takes true or false", "a.lua:3: warning: say(text", "a.lua:4: warning: post(uid, topic, data) ignores argument 4",
		"a.lua:5: warning: teleport(to) ignores argument 2", "a.lua:6: warning: spawn(kind, at, properties) ignores argument 5",
		"a.lua:7: warning: after(", "a.lua:8: warning: Lua 5.1 has no escape", "a.lua:9: warning: emit(name, data) ignores", "a.lua:10: warning: json.encode",
		"a.lua:12: warning: hide(", "a.lua:13: warning: set(key, value) ignores argument 3", "a.lua:14: warning: now()",
		"a_test.lua:1: warning: Lua 5.1 has no escape", "a_test.lua:2: warning: talk(text)")
}

func TestRightCallsAreNoSlips(t *testing.T) {
	for _, source := range []string{
		`function f(e, x, y, on) e:teleport(x, y) e:teleport(1, -y) e:hide(on) e:hide(false) e:hide() zone:nearby(x, y, 3, "player") zone:nearby(e, 3) end`,
		`function f(e, ...) e:say("hi", nil) e:say("hi", ...) log(1, 2, 3) db.query("", 1, 2) e:travel("town", 1, 2) event("e", {}) end`,
		`local fx = {} function fx:say(a, b) end fx:say(1, 2) local function post() end post(1, 2, 3, 4)`,
		`function now(a) return a end now(1) function name_key() end name_key(1, 2)`,
	} {
		expect(t, folder{"a.lua": source})
	}
}

func TestALibraryThatUsesGDoesNotHideUnknownGlobals(t *testing.T) {
	const library = `_G["ma" .. "de"] = 1 return function() return io end`
	expect(t, folder{"lib/b.lua": library, "a.lua": "require('b')\nfunction f(player) return made, plyer end", "a_test.lua": "function g() return x end"},
		`a.lua:2: warning: nothing defines "plyer"; did you mean "player"`, `lib/b.lua:1: warning: nothing defines "io"`)
}

func TestRequiringAPartOfLuaThatScriptsLackSaysSo(t *testing.T) {
	expect(t, folder{"a.lua": `require("debug")`}, "a.lua:1: scripts do not get Lua's debug library")
}

func TestAGlobalThatIsMissingAtTheStartIsExplained(t *testing.T) {
	expect(t, folder{"a.lua": `require("b")`, "lib/b.lua": "setfenv(1, {})"}, "lib/b.lua:1: scripts do not get that part of Lua")
	expect(t, folder{"a.lua": `job "j" { run = print }`, "b.lua": `function hire(p) job = p:get("job") end`}, "a.lua:1: rename yours")
}

func TestTheCallsForWorldsHaveSlipsToo(t *testing.T) {
	expect(t, folder{"a.lua": `job "j" { run = function() end } event "e" { waits = true, run = function(player)
  shared.read("a", "gold")
  characters.get(1, 2)
  schedule("j", now(), {}, { every = 60 })
  notify("g", "n", 1, 2)
  player:join_group("a", "b")
  player:travel("town", "forge", "party")
  player:travel("town", "forge", { fade = 1 })
  player:travel("town", { x = 0.5, y = 0.5, instance = "a" })
end }`},
		"a.lua:2: warning: shared.read(name) ignores", "a.lua:3: warning: characters.get(uid) ignores", "a.lua:4: warning: schedule(name, time, args) ignores",
		"a.lua:5: warning: notify(to, name, data) ignores", "a.lua:6: warning: join_group(name) ignores", "a.lua:7: warning: travel(zone, place, options) takes",
		"a.lua:8: warning: travel ignores these options", "a.lua:9: warning: travel ignores an instance")
}

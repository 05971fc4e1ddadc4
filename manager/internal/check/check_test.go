package check

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/superserver/superserver/manager/internal/world"
)

type folder map[string]string

// zoneWith is a map with one object on each line from the second. Its second tile is a wall.
func zoneWith(objects ...string) string {
	return `<map orientation="orthogonal" width="2" height="1" tilewidth="10" tileheight="10">` +
		`<layer name="walls" width="2" height="1"><data encoding="csv">0,1</data></layer><objectgroup>` + "\n" +
		strings.Join(objects, "\n") + "\n</objectgroup></map>"
}

func object(class, name, inside string) string {
	return fmt.Sprintf(`<object type=%q name=%q x="5" y="5">%s<point/></object>`, class, name, inside)
}

func run(t *testing.T, files fstest.MapFS) ([]Finding, error) {
	w, err := world.Load(files)
	return Run(t.Context(), files, w, err, 0)
}

// expect checks a world, with the zone town unless it has its own. Each wanted
// finding is its position, then a part of its message.
func expect(t *testing.T, world folder, want ...string) {
	t.Helper()
	files := fstest.MapFS{"zones/town.tmx": {Data: []byte(zoneWith(object("place", "forge", "")))}}
	for path, text := range world {
		files[path] = &fstest.MapFile{Data: []byte(text)}
	}
	findings, err := run(t, files)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	same := len(findings) == len(want)
	for i, f := range findings {
		if f.Warning {
			f.Message = "warning: " + f.Message
		}
		if got = append(got, f.Error()); same {
			at, part, _ := strings.Cut(want[i], " ")
			same = strings.HasPrefix(got[i], at) && strings.Contains(got[i], part) && f.Warning == strings.HasPrefix(part, "warning")
		}
	}
	if !same {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestEverySyntaxErrorIsFound(t *testing.T) {
	expect(t, folder{"a.lua": "\nif", "lib/b.lua": "x = = 1", "c_test.lua": "\n\nbreak", "d.lua": `require("b")`},
		"a.lua:2: ", "c_test.lua:3: ", "lib/b.lua:1: ")
}

func TestFilesThatWouldBeSilentlyLeftOutAreFound(t *testing.T) {
	expect(t, folder{"lib/Prices.lua": "", "lib/prices.lua": "", "shop.lua.txt": "", "a.lua": `require("prices")`},
		"lib/prices.lua:1: means lib/Prices.lua already", "shop.lua.txt:1: warning: not read as a script")
}

func TestPipesAndBrokenLinksAreNamed(t *testing.T) {
	findings, err := run(t, fstest.MapFS{
		"a.lua": {Mode: fs.ModeNamedPipe}, "b.lua": {Mode: fs.ModeSymlink, Data: []byte("nowhere")}, "zones/c.tmx": {Mode: fs.ModeNamedPipe},
	})
	if err != nil || len(findings) != 3 {
		t.Fatal(findings, err)
	}
	for i, want := range []string{"a.lua:1: this is not an ordinary file", "b.lua:1: cannot read it", "zones/c.tmx:1: this is not an ordinary file"} {
		if got := findings[i].Error(); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMisspeltDeclarationsAreFoundOnTheirOwnLines(t *testing.T) {
	expect(t, folder{"a.lua": `event "buy" {
  arg = {},
  args = {
    item = "strng",
    count = { "integer", mni = 1 },
    ids = { "list", of = { "entiy" } },
  },
  run = print,
}
npc("smith", {
  on_aproach = print,
  colour = 1,
})
on("logn", print)`},
		`a.lua:2: did you mean "args"`, `a.lua:4: did you mean "string"`, `a.lua:5: did you mean "min"`, `a.lua:6: did you mean "entity"`,
		`a.lua:11: did you mean "on_approach"`, `a.lua:12: the fields are behave`, `a.lua:14: did you mean "login"`)
}

func TestUnknownKindsPlacesZonesAndLibrariesAreFound(t *testing.T) {
	expect(t, folder{"lib/prices.lua": "", "a.lua": `npc "wolf" { behave = function(self)
  self:walk_to("froge")
  zone:spawn("wolff", "forge")
  zone:spawn("wolf", "den")
  zone:place("nowhere")
  require("price")
end }
function go(p) p:teleport("attic") end
function leave(p) p:travel("townn") end
function visit(p) p:travel("town", "cellar") end`},
		`a.lua:2: did you mean "forge"`, `a.lua:3: did you mean "wolf"`, `a.lua:4: "den"`, `a.lua:5: warning: no zone has a place`,
		`a.lua:6: did you mean "prices"`, `a.lua:8: "attic"`, `a.lua:9: did you mean "town"`, `a.lua:10: "cellar"`)
}

func TestMapsAreCheckedEvenWhenAScriptIsBroken(t *testing.T) {
	expect(t, folder{"a.lua": "if", "b.lua": `npc "wolf" {}`, "zones/wood.tmx": zoneWith(
		object("npc", "wolff", ""),
		object("portal", "gate", `<properties><property name="zone" value="townn"/></properties>`),
		object("spwan", "", ""),
		`<object type="spawn" x="15" y="5"><point/></object>`,
	)}, "a.lua:1: ", `zones/wood.tmx:2: did you mean "wolf"`, `zones/wood.tmx:3: did you mean "town"`,
		"zones/wood.tmx:4: warning", "zones/wood.tmx:5: warning: this spawn is in a wall")
}

func TestAnNPCInAWallIsReportedOnce(t *testing.T) {
	expect(t, folder{"a.lua": `npc "wolf" {}`, "zones/wood.tmx": zoneWith(`<object type="npc" name="wolf" x="15" y="5"><point/></object>`)},
		`zones/wood.tmx:2: warning: npc "wolf" is in a wall`)
	solid := strings.Replace(zoneWith(object("npc", "wolf", "")), "0,1", "1,1", 1)
	expect(t, folder{"a.lua": `npc "wolf" {}`, "zones/wood.tmx": solid}, "zones/wood.tmx:2: inside a wall")
}

func TestUnknownGlobalsAndMembersAreFound(t *testing.T) {
	expect(t, folder{"a_test.lua": "test('x', function(t)\n t:eqaul(zone, 1) end)", "a.lua": `on("login", function(player)
  plyer:say("hi")
  player:sya("hi")
  player.gold = 1
  log(zone.nmae, os.tiem())
  if palyer then return end
  task(function() db.qeury("") end)
end)
npc "smith" { on_talk = function(self, player)
  log(self.uid, player.uid)
end }
do local hidden end
log(hidden)`},
		`a.lua:2: did you mean "player"`, `a.lua:3: did you mean "say"`, `a.lua:4: :set`, `a.lua:5: did you mean "time"`, `a.lua:5: did you mean "name"`,
		`a.lua:6: warning: nothing defines "palyer"`, `a.lua:7: did you mean "query"`, `a.lua:10: an NPC has no member "uid"`,
		`a.lua:13: "hidden"`, `a_test.lua:2: outside the zones`, `a_test.lua:2: did you mean "equal"`)
}

func TestWaitingInAHandlerIsFound(t *testing.T) {
	expect(t, folder{"a.lua": `on("login", function(player) wait(1) end)
event "e" { run = function(player) if player then player:ask("?") end end }
npc "n" { on_approach = function(self) self:walk_to("forge") end }
subscribe("s", function() db.exec("") end)`}, "a.lua:1: wait waits", "a.lua:2: ask waits", "a.lua:3: walk_to waits", "a.lua:4: db.exec waits")
}

func TestTheTrialStartFindsEachErrorOnceForAllZones(t *testing.T) {
	wood := zoneWith(object("npc", "wolf", ""))
	expect(t, folder{"zones/wood.tmx": wood, "a.lua": "\nerror('a')", "b.lua": `npc "wolf" { speed = -1 }`}, "a.lua:2: a", "b.lua:1: speed")
	expect(t, folder{
		"zones/wood.tmx": wood, "migrations/1.sql": "CREATE TABLE a (b INT);\nNONSENSE;",
		"a.lua": "on('start', function()\n error('start') end)\nnpc 'wolf' { on_spawn = function() error('spawn') end }",
	}, "a.lua:2: start", "a.lua:3: spawn", "migrations/1.sql:2: NONSENSE")
	expect(t, folder{"migrations/1.sql": "\nROLLBACK;"}, "migrations/1.sql:2: ROLLBACK")
	expect(t, folder{"a.lua": "log(later.x)", "b.lua": "later = {}"}, "a.lua:1: later")
	expect(t, folder{"a.lua": `require("no" .. "pe")`}, "a.lua:1: lib/nope.lua")
}

func TestOneBrokenFileRaisesNoOtherAlarm(t *testing.T) {
	expect(t, folder{
		"zones/wood.tmx": zoneWith(object("npc", "wolf", "")), "a.lua": `Shared = {} npc "wolf" {`, "lib/b.lua": "return {",
		"c.lua": "log(Shared.x)", "d.lua": `require("b") function f() zone:spawn("wolf", "forge") end`,
	}, "a.lua:1: ", "lib/b.lua:1: ")
	expect(t, folder{"a.lua": "error('a') Shared = {}", "b.lua": "log(Shared.x)"}, "a.lua:1: a")
	expect(t, folder{"zones/wood.tmx": "<map", "a.lua": `function f(p) p:travel("wood", "glade") p:teleport("glade") end`}, "zones/wood.tmx:1: ")
}

func TestCorrectWorldsRaiseNoAlarm(t *testing.T) {
	for _, source := range []string{
		`for _, kind in ipairs({ "rat" }) do npc(kind) {} end on("start", function() zone:spawn("rat", "forge") end)`,
		`if DEBUG then log(DEBUG) end Count = (Count or 0) + 1 local u = unpack or table.unpack if type(jit) == "table" then log(jit) end`,
		`_G["ma" .. "de"] = 1 log(made)`,
		`local function f(n) return f(n) end repeat local done = true until done for i = 1, 2 do log(i) end for k, v in pairs({}) do log(k, v) end`,
		`local fx = {} function fx:teleport(name) return self, name end function fx.ask() end on("login", function() fx:teleport("spark") fx:ask() end)`,
		`on("login", function(player) player = { gold = 1 } log(player.gold) end)`,
		`on("login", function(player) for _, player in ipairs({}) do log(player.score) end local zone = {} log(zone.nmae) end)`,
		`on("login", function(player) local function later() wait(1) end task(later) player:task(function() player:ask("?") end) end)`,
		`npc "n" { dialogue = function(self, player) self:ask(player, "?") db.query("") wait() end }`,
		`local function on(a) end local event, wait = on, on on("anything") event("x", { odd = 1 })`,
		`function db.quer() end db.quer() log(pcall(require, "optional"))`,
		`on("login", function(player) player:travel("town", "") player.state.gold = 1 player.speed = 2 end)`,
	} {
		expect(t, folder{"a.lua": source})
	}
	expect(t, folder{
		"a.lua": "function f() return Later end", "lib/b.lua": "Later = 1 return function() test('x', print) end",
		"a_test.lua": `Mine = 1 test("x", function(t) log(Mine) t:join("ana"):walk_to("nowhere") end)`,
	})
}

func TestAnEmptyFolderGetsAWarning(t *testing.T) {
	if findings, err := run(t, fstest.MapFS{}); err != nil || len(findings) != 1 || !findings[0].Warning {
		t.Errorf("%v, %v", findings, err)
	}
}

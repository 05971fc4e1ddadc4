package manager_test

import (
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/superserver/superserver/manager"
)

// testWorld runs a world's own tests, and returns whether they passed, with the report.
func testWorld(t *testing.T, budget time.Duration, world map[string]string) (bool, string) {
	files := fstest.MapFS{}
	for path, text := range world {
		files[path] = &fstest.MapFile{Data: []byte(text)}
	}
	var report strings.Builder
	result, err := manager.Test(t.Context(), files, manager.TestConfig{Out: &report, ScriptBudget: budget, Timeout: 10 * time.Minute})
	return err == nil && result.Failed == 0 && result.Passed > 0, report.String()
}

const sendsGo = `test("go", function(t) t:ok(t:join("ana"):event("go")) end)`

func TestRequireFindsLuaThenDataThenStandardLibraries(t *testing.T) {
	ok, report := testWorld(t, 0, map[string]string{
		"lib/Loot/Wolf.CSV": "item;chance\npelt;0,5\nfang;", "lib/quests.json": "\ufeff" + `{"first": {"gold": 3}}`,
		"lib/both/init.lua": `return "lua"`, "lib/both.json": `"json"`, "lib/none.csv": "a,b", "lib/unused.json": "{", "lib/unused.lua": "if",
		"a_test.lua": `assert(require("quests").first.gold == 3) ` + sendsGo,
		"a.lua": `event "go" { run = function()
			local loot = require("loot.wolf")
			assert(#loot == 2 and loot[1].chance == 0.5 and loot[2].chance == nil and loot == require("loot/wolf.csv"))
			assert(require("both") == "lua" and require("both.json") == "json" and json.encode(require("none")) == "[]")
			assert(require("bit") == bit and require("utf8") == utf8)
			assert(select(2, pcall(require, "unused")):find("lib/unused.lua:1:"))
		end }`,
	})
	if !ok {
		t.Error(report)
	}
}

func TestAWorldKeepsItsOwnBitOSAndUTF8(t *testing.T) {
	ok, report := testWorld(t, 0, map[string]string{
		"lib/bit.lua": `return { band = function() return "mine" end }`, "lib/text.lua": `if not utf8 then utf8 = { len = string.len } end`,
		"a_test.lua": sendsGo,
		"a.lua": `bit = bit or require("bit") os = os or "linux" require("text")
			event "go" { run = function() assert(bit.band() == "mine" and os == "linux" and utf8.len("é") == 2) end }`,
	})
	if !ok {
		t.Error(report)
	}
}

func TestAWorldKeepsItsOwnGlobalOfAnyAddedName(t *testing.T) {
	for _, name := range []string{"bit", "characters", "job", "notify", "os", "schedule", "shared", "utf8"} {
		for _, form := range []string{"X = X or {}", "if not X then X = {} end", "_G.X = _G.X or {}"} {
			source := strings.ReplaceAll(form+` X.n = 1 event "go" { run = function() assert(json.encode(X) == '{"n":1}') end }`, "X", name)
			if ok, report := testWorld(t, 0, map[string]string{"a_test.lua": sendsGo, "a.lua": source}); !ok {
				t.Errorf("%s:\n%s", source, report)
			}
			if findings := must(manager.Check(t.Context(), fstest.MapFS{"a.lua": {Data: []byte(source)}})); len(findings) > 0 {
				t.Errorf("%s: %v", source, findings)
			}
		}
	}
}

func TestTravelTakesEmptyOptionsAndWarnsOfIgnoredOnes(t *testing.T) {
	const open = `<map orientation="orthogonal" width="4" height="4" tilewidth="8" tileheight="8">`
	for call, want := range map[string]struct{ instance, warning string }{
		`"cave", { instance = nil }`:                 {`"uid:1"`, ""},
		`"cave", { 1, 1 }, { instance = "a" }`:       {`"a"`, ""},
		`"cave", { x = 1, y = 1, instance = "a" }`:   {`"uid:1"`, "ignores an instance"},
		`"town", { instance = nil }`:                 {"nil", ""},
		`"town", { x = 1, y = 1 }, {}`:               {"nil", ""},
		`"town", { x = 1, y = 1 }, { instnace = 1 }`: {"nil", "ignores these options"},
	} {
		ok, report := testWorld(t, 0, map[string]string{
			"zones/town.tmx": open + `</map>`,
			"zones/cave.tmx": open + `<properties><property name="ss_instance" value="temporary"/></properties></map>`,
			"a.lua":          `event "go" { run = function(p) p:travel(` + call + `) end }`,
			"a_test.lua":     `test("go", function(t) local ana = t:join("ana") t:ok(ana:event("go")) t:equal(ana.instance, ` + want.instance + `) end)`,
		})
		if !ok || !strings.Contains(report, want.warning) || want.warning == "" && strings.Contains(report, "ignores") {
			t.Errorf("%s:\n%s", call, report)
		}
	}
}

func TestOSFollowsTheZonesClock(t *testing.T) {
	ok, report := testWorld(t, 0, map[string]string{
		"a.lua": `event "go" { run = function() return { os.date("%F %R"), math.floor(os.clock()), os.time() } end }`,
		"a_test.lua": `test("go", function(t) local ana = t:join("ana") t:advance(90)
			t:equal(ana:event("go").reply, { "2026-01-01 00:01", 90, os.time() }) end)`,
	})
	if !ok {
		t.Error(report)
	}
}

func TestTheScriptBudgetReachesHandlersInTestsAndChecks(t *testing.T) {
	const costly = `function() for i = 1, 1.1e6 do end end`
	world := map[string]string{"a_test.lua": sendsGo, "a.lua": `event "go" { run = ` + costly + ` }`}
	if ok, report := testWorld(t, 0, world); ok || !strings.Contains(report, "--script-budget") {
		t.Error(report)
	}
	if ok, report := testWorld(t, time.Second, world); !ok {
		t.Error(report)
	}
	files := fstest.MapFS{
		"a.lua":       {Data: []byte(`npc "n" { on_spawn = ` + costly + ` }`)},
		"zones/a.tmx": {Data: []byte(`<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8"><objectgroup><object type="npc" name="n" x="4" y="4"><point/></object></objectgroup></map>`)},
	}
	findings, _, err := manager.Inspect(t.Context(), files, manager.CheckConfig{ScriptBudget: time.Second})
	if len(must(manager.Check(t.Context(), files))) != 1 || len(findings) != 0 || err != nil {
		t.Error("the check does not follow the budget")
	}
	if _, _, err := manager.Inspect(t.Context(), files, manager.CheckConfig{ScriptBudget: time.Minute}); err == nil {
		t.Error("a budget of a minute was taken")
	}
}

func TestASlipRunsAsBeforeAndIsReportedOnceInATestRun(t *testing.T) {
	ok, report := testWorld(t, 0, map[string]string{
		"a_test.lua": sendsGo + sendsGo,
		"a.lua": `event "go" { run = function(p) for _ = 1, 3 do p:hide(p) end assert(p.hidden)
			p:say("hi", p)
			post(p.uid, "x", 1, { delay = 60 })
			p:teleport(0, 0) p:hide(false) p:say("hi", nil) end }`,
	})
	for _, want := range []string{"entity:reveal(player)", "{ to = player }", "schedule(name, time, args)"} {
		if !ok || strings.Count(report, want) != 1 || strings.Count(report, "warning") != 3 {
			t.Errorf("want %q once in:\n%s", want, report)
		}
	}
}

func TestATestRunWarnsOfEscapesAndOfAColumnThatBecameText(t *testing.T) {
	ok, report := testWorld(t, 0, map[string]string{
		"a_test.lua": sendsGo, "lib/items.csv": "name,price\na,1\nb,n/a\nc,3", "a.lua": `require("items") event "go" { run = function() return "\xc3" end }`,
	})
	if !ok || !strings.Contains(report, `lib/items.csv:3: warning: "n/a"`) || !strings.Contains(report, "a.lua:1: warning: Lua 5.1 has no escape") {
		t.Error(report)
	}
}

package worldtest

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/superserver/superserver/manager/internal/world"
)

// worldWith is the world in testdata, without its tests and with some more files.
func worldWith(t *testing.T, extra map[string]string) fstest.MapFS {
	t.Helper()
	files, root := fstest.MapFS{}, os.DirFS("testdata/world")
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && path != "api_test.lua" {
			files[path] = &fstest.MapFile{}
			files[path].Data, err = fs.ReadFile(root, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for path, text := range extra {
		files[path] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

func run(t *testing.T, files fs.FS, cfg Config) (Result, string) {
	t.Helper()
	var out strings.Builder
	cfg.Out = &out
	result, err := Run(t.Context(), files, cfg)
	if err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
	return result, filepath.ToSlash(out.String())
}

func TestEveryMemberOfTheAPIWorks(t *testing.T) {
	if result, out := run(t, os.DirFS("testdata/world"), Config{}); result != (Result{Passed: 31}) {
		t.Errorf("%+v\n%s", result, out)
	}
	source, _ := os.ReadFile("testdata/world/api_test.lua")
	for kind, members := range API() {
		for _, name := range members {
			used := strings.Contains(string(source), ":"+name+"(") || strings.Contains(string(source), "."+name)
			if kind != "" && name != "contains" && !used {
				t.Errorf("api_test.lua does not use %s's %s", kind, name)
			}
		}
	}
}

func TestAFailureNamesItsCauseAndCostsOnlyItsTest(t *testing.T) {
	wants := map[string]string{
		`t:equal({a = {1, 2}}, {a = {1, 3}}, "bag")`: "bag: not equal\n        got:  {a = {1, 2}}\n        want: {a = {1, 3}}\n        at .a[2]: got 2, want 3",
		`t:equal({}, {x = false})`:                   "at .x: got nil, want false",
		`t:http("s", function(r) t:equal(r.method, "PUT") end) pcall(t.job, t, "call_out", { service = "s" })`: `got:  "GET"`,
		`t:http("s", function() return { staus = 200 } end) t:job("call_out", { service = "s" })`:              "cannot have staus = 200",
		`t:http("s", function() t:advance(1) end) t:job("call_out", { service = "s" })`:                        "cannot wait",
		`t:equal("1", 1)`: "got:  \"1\"\n        want: 1",
		`local a = {} a.a = a t:equal(a, {a = {}})`: "at .a.a: got {a = {a =",
		`pcall(t.ok, t, false)`:                     "not ok",
		`t:ok(t:join("ana"):event("admin"))`:        `reason = "forbidden"`,
		`t:near(1, 1.1)`:                            "want: 1.1, give or take 0.01",
		`t:near(0/0, 1)`:                            "not near",
		`t:contains("abc", "a.c")`:                  "not found",
		`t:contains({{a = 1, b = 2}}, {a = 2})`:     "want: {a = 2}",
		`t:contains(nil, 1)`:                        "in:   nil",
		`t:eqaul(1, 1)`:                             `did you mean "equal"?`,
		`t.equal(1, 1)`:                             "call it with a colon",
		`t:npc("smiht")`:                            `did you mean "smith"?`,
		`t:spawn("wolff")`:                          `did you mean "wolf"?`,
		`t:join("ana", {}, {zoen = "wood"})`:        `did you mean "zone"?`,
		`t:join("ana", {}, {at = {5.5, 1}})`:        "inside a wall",
		`t:join("ana"):interact(t:npc("wolf"))`:     `wolf is in the zone "wood", not in "town"`,
		`t:join("ana").x = 1`:                       "cannot assign x",
		`t:query("SELECT * FROM nope")`:             "no such table",
		`t:advance(1e300)`:                          "32 days",
		`test("inner", print)`:                      "inside another",
		`error("\27[2J")`:                           `\x1b[2J`,
		`while true do end`:                         "HERE script ran too long",
		`while true do pcall(t.advance, t, 0) end`:  "HERE the test took more than 20000 actions",
		`t:join("ana"):event("spin")`:               "game.lua:16: script ran too long",
		`t:join("ana"):event("nag") t:advance(1e5)`: `again (a script error in "every", zone town, 50 times)`,

		`t:join("ana"):event("bord") t:ok(false)`: "HERE [test] rejected as unknown_event",

		`t:set_time(3600)`:         "a time and not a delay",
		`t:set_time(now() * 1000)`: "give seconds",
		`t:shared("")`:             "cannot be empty",
		`t:shared("a"):set("", 1)`: "HERE set: a key or name cannot be empty",
		`t:shared("bank"):set("gold", "x") t:job("pay", { amount = 1 })`: `a script error in "job pay"`,
		`t:zone("crypt")`: "opens when a player travels there",
		`t:zone({ name = "town", instance = "a" })`:  "does not run as instances",
		`t:zone({ name = "crypt", instnace = "a" })`: `did you mean "instance"?`,

		`local a = t:join("ana") t:restart() a:talk("hi")`:                           "ana's session has ended (restart)",
		`local a = t:npc("smith") t:restart() a:set("x", 1)`:                         "ended or restarted since",
		`t:join("ana"):travel("crypt") t:join("bo"):travel("crypt") t:zone("crypt")`: `2 instances of "crypt" are running`,
		`t:join("ana", {}, { zone = { "crypt", "a" } }):interact(t:npc("smith"))`:    `not in "crypt" (instance "a")`,

		`local a = t:join("ana") a:logout() a:talk("hi")`:                  "ana's session has ended (logoff)",
		`local a = t:join("ana") a:interact(t:npc("Brom")) a:answer("Ok")`: `no choice "Ok", only ["Yes" "No"]`,
		`local a = {} a.a = a t:join("ana"):event("echo", a)`:              "HERE event: ",
	}
	source, bodies := "", slices.Sorted(maps.Keys(wants))
	for _, body := range bodies {
		source += "test('bad', function(t) " + body + " end)\n"
	}
	source += "test('good', function(t) t:contains('abc', 'b') t:contains({{a = 1, b = 2}}, {a = 1}) end)"
	result, out := run(t, worldWith(t, map[string]string{"a_test.lua": source}), Config{})
	if result != (Result{1, len(bodies)}) {
		t.Fatalf("%+v\n%s", result, out)
	}
	for i, report := range strings.Split(out, "FAIL ")[1:] {
		line := fmt.Sprintf("a_test.lua:%d:", i+1)
		if want := strings.ReplaceAll(wants[bodies[i]], "HERE", line); !strings.HasPrefix(report, line+" bad\n") || !strings.Contains(report, want) {
			t.Errorf("%s: want %q in:\n%s", bodies[i], want, report)
		}
	}
}

func TestAReportHasScriptErrorsTracebacksAndTheLog(t *testing.T) {
	_, out := run(t, worldWith(t, map[string]string{"a_test.lua": `local function expect(t, v)
  t:equal(v.reason, nil)
end
test("it works", function(t)
  expect(t, t:join("ana"):event("boom"))
end)`}), Config{Dir: "my/world"})
	const want = `FAIL my/world/a_test.lua:4: it works
    my/world/game.lua:15: boom (a script error in "boom", zone town)
        at my/world/game.lua:15: in function <game.lua:15>
    my/world/a_test.lua:2: not equal
        got:  "script_error"
        want: nil
        at my/world/a_test.lua:2: in function 'expect'
        at my/world/a_test.lua:5: in function <a_test.lua:4>
    log:
        my/world/game.lua:15: [town] about to fail

`
	if out != want {
		t.Errorf("got:\n%s\nwant:\n%s", out, want)
	}
}

func TestTheSameRunGivesTheSameReport(t *testing.T) {
	files := worldWith(t, map[string]string{"a_test.lua": `test("dice", function(t)
  local ana = t:join("ana")
  log(ana:event("roll"), math.random(1e9), now(), t:npcs())
end)`})
	_, first := run(t, files, Config{Verbose: true})
	if _, second := run(t, files, Config{Verbose: true}); first != second || !strings.Contains(first, "reply = ") {
		t.Errorf("first:\n%s\nsecond:\n%s", first, second)
	}
}

func TestAFilterPicksByNameOrFileAndABrokenFileFailsAlone(t *testing.T) {
	files := worldWith(t, map[string]string{
		"a_test.lua": `test("Red", print) test("blue", print)`, "b_test.lua": `test("green", print)`, "c_test.lua": "\ntest(",
	})
	for filter, passed := range map[string]int{"": 3, "RED": 1, "a_test": 2, "pink": 0} {
		if result, out := run(t, files, Config{Filter: filter}); result != (Result{passed, 1}) || !strings.Contains(out, "c_test.lua:2: ") {
			t.Errorf("%q: %+v\n%s", filter, result, out)
		}
	}
}

func TestAWorldThatDoesNotLoadRunsNoTest(t *testing.T) {
	for path, text := range map[string]string{
		"x.lua": "if", "y.lua": "error('no')", "z.lua": "on('start', function() error('no') end)", "migrations/2.sql": "NONSENSE;",
	} {
		var out strings.Builder
		_, err := Run(t.Context(), worldWith(t, map[string]string{path: text}), Config{Out: &out})
		if !errors.Is(err, ErrNotLoaded) || !strings.HasPrefix(filepath.ToSlash(out.String()), path+":1: ") || strings.Count(out.String(), "\n") != 1 {
			t.Errorf("%s: %v\n%s", path, err, &out)
		}
	}
}

func TestATestEndsAtItsTimeout(t *testing.T) {
	files := worldWith(t, map[string]string{"a_test.lua": `test("long", function(t) t:advance(30 * 86400) end)`})
	if result, out := run(t, files, Config{Timeout: 50 * time.Millisecond}); result.Failed != 1 || !strings.Contains(out, "raise --timeout") {
		t.Errorf("%+v\n%s", result, out)
	}
}

func TestAZoneThatLosesItsStateIsAnErrorAndNotACrash(t *testing.T) {
	w, _ := world.Load(fstest.MapFS{})
	s := &stage{suite: &suite{world: w}}
	if err := s.open(t.Context()); err != nil {
		t.Fatal(err)
	}
	defer s.close()
	if _, err := s.lease.LoadZone(t.Context(), "main"); err != nil { // so the zone's next commit is refused
		t.Fatal(err)
	}
	z := s.realm.Zone("main")
	err := guarded(func() error { return s.atomically(z, func() error { return z.Values.Set("a", "1") }) })
	if err == nil || !strings.Contains(err.Error(), "a zone stopped") {
		t.Errorf("got %v", err)
	}
}

func TestTestsRunInAWorldWithNoMap(t *testing.T) {
	result, out := run(t, fstest.MapFS{
		"shop.lua": {Data: []byte(`event "buy" { args = { item = "string" }, rate = 5, run = function(player)
  if player:add("gold", -10) < 0 then reject("not_enough_gold") end
  return { gold = player:get("gold") }
end }`)},
		"shop_test.lua": {Data: []byte(`test("a sword costs ten gold", function(t)
  local ana = t:join("ana", { gold = 15 })
  t:equal(ana:event("buy", { item = "sword" }).reply.gold, 5)
  t:equal(ana:event("buy", { item = "sword" }).reason, "not_enough_gold")
  t:ok(ana:walk_to({ x = -3, y = 4 }))
end)`)},
	}, Config{})
	if result != (Result{Passed: 1}) {
		t.Errorf("%+v\n%s", result, out)
	}
}

package manager_test

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/superserver/superserver/manager/internal/realm"
	"github.com/superserver/superserver/manager/internal/world"
)

var emptyMap = &fstest.MapFile{Data: []byte(`<map orientation="orthogonal" width="2" height="2" tilewidth="1" tileheight="1"/>`)}

// twoZones is a world of one script, in the zones a and b.
func twoZones(source string) *world.World {
	return must(world.Load(fstest.MapFS{
		"game.lua": {Data: []byte(source)}, "lib/bag.lua": {Data: []byte("return {}")}, "zones/a.tmx": emptyMap, "zones/b.tmx": emptyMap,
	}))
}

// spin runs away quickly: each string costs as much of the budget as 1.6 ms of steps.
const spin = `while true do local _ = ("x"):rep(1e6) log("turn") end`

func TestAFileThatRunsAwayWhileLoadingHardlyHoldsUpALiveZone(t *testing.T) {
	for condition, mostTurns := range map[string]int{
		"true":                                  0,
		`zone.name == "b"`:                      0,
		`zone:get("live") and zone.name == "b"`: 200, // which no rehearsal meets
	} {
		turns := 0
		m := manual(t, realm.Config{World: twoZones(`on("start", function() zone:set("live", true) end)`), Print: func(_, _, _ string) { turns++ }})
		err := m.Reload(t.Context(), twoZones("if "+condition+" then "+spin+" end"))
		if err == nil || !strings.Contains(err.Error(), "game.lua:1") || turns > mostTurns {
			t.Errorf("if %s: live zones ran %d turns, and the reload gave %v", condition, turns, err)
		}
	}
}

func TestAFileThatIsSlowToLoadReloads(t *testing.T) {
	m := manual(t, realm.Config{World: twoZones("")})
	if err := m.Reload(t.Context(), twoZones(`for _ = 1, 200 do local _ = ("x"):rep(1e6) end`)); err != nil {
		t.Error(err)
	}
}

func TestALeakIsMeasuredThenNamedThenEndsItsZone(t *testing.T) {
	const leak = `table.insert(%s, ("x"):rep(1e5))`
	for holder, source := range map[string]string{
		"the global seen":                `seen = {} every(1, function() ` + fmt.Sprintf(leak, "seen") + ` end)`,
		"the local seen in game.lua":     `local seen = {} every(1, function() ` + fmt.Sprintf(leak, "seen") + ` end)`,
		"zone.state":                     `every(1, function() ` + fmt.Sprintf(leak, "zone.state") + ` end)`,
		"the globals":                    `every(1, function() ` + fmt.Sprintf(leak, `require("bag")`) + ` end)`,
		"a task's variables in game.lua": `task(function() local t = {} while true do wait(1) ` + fmt.Sprintf(leak, "t") + ` end end)`,
		"the local gone in game.lua": `npc "rat" {} local gone = {} every(1, function()
			local rat = zone:spawn("rat", 1, 1) rat:set("a", ("x"):rep(5e4)) rat.state.b = ("x"):rep(5e4) gone[rat] = true rat:despawn() end)`,
		"the local timers in game.lua": `npc "rat" {} local timers = {} every(1, function()
			local rat = zone:spawn("rat", 1, 1) ` + fmt.Sprintf(leak, "rat.state") + ` table.insert(timers, rat:after(9, log)) rat:despawn() end)`,
		"entities' state": `npc "rat" { behave = function(self) while true do wait(1) ` + fmt.Sprintf(leak, "self.state") + ` end end }
			on("start", function() zone:spawn("rat", 1, 1) end)`,
	} {
		t.Run(holder, func(t *testing.T) {
			var log strings.Builder
			m := manual(t, realm.Config{World: twoZones(source), MaxScriptMemory: 8 << 20, Log: slog.New(slog.NewTextHandler(&log, nil))})
			m.Advance(31 * time.Second)
			if kept := m.Stats().Zones[0].ScriptBytes; kept < 2e6 || kept > 3.3e6 {
				t.Errorf("3 MB count as %d bytes", kept)
			}
			if warnings := strings.Count(log.String(), "zone=a"); warnings < 1 || warnings > 2 || !strings.Contains(log.String(), holder) {
				t.Errorf("the log is %q", &log)
			}
			defer func() {
				if lost := fmt.Sprint(recover()); !strings.Contains(lost, "more than 8 MiB") || !strings.Contains(lost, holder) {
					t.Errorf("the zone ended with %s", lost)
				}
			}()
			m.Advance(time.Minute + 10*time.Second)
		})
	}
}

func TestGarbageAndSharedValuesAreNoLeak(t *testing.T) {
	m := manual(t, realm.Config{MaxScriptMemory: 8 << 20, World: twoZones(`
		local text, copies = ("x"):rep(1e6), {}
		for i = 1, 100 do copies[i] = { text, copies } end
		every(1, function() zone.state.last = ("y"):rep(1e6) .. #copies end)`)})
	m.Advance(30 * time.Second)
	if kept := m.Stats().Zones[0].ScriptBytes; kept < 2e6 || kept > 2.3e6 {
		t.Errorf("2 MB count as %d bytes", kept)
	}
}

func TestAFileThatReadsAllThatIsStoredReloads(t *testing.T) {
	m := manual(t, realm.Config{World: twoZones(`on("start", function()
		if zone.name == "a" then for i = 1, 2500 do zone:set(i, ("x"):rep(2000)) end end end)`)})
	// Each value costs 2,000 steps, as decoding a table of that size might.
	if err := m.Reload(t.Context(), twoZones(`for _, key in ipairs(zone:keys()) do local _ = zone:get(key):rep(32) end`)); err != nil {
		t.Error(err)
	}
}

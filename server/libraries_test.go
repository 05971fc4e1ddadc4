package server_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/server"
)

func TestADataFileChangesAtAReloadAndOnlyThen(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, servertest.World(map[string]string{
		"lib/items.csv": "name,price\nsword,10", "a.lua": `event "price" { run = function() return require("items")[1].price end }`,
	})); err != nil {
		t.Fatal(err)
	}
	s := servertest.Start(t, server.Config{World: os.DirFS(dir)})
	ana := s.Join("ana")
	before := "10"
	for _, step := range []struct{ saved, problem, after string }{
		{"name;price\nsword;12,5", "", "12.5"},
		{"name,price\nsword,13,5", "lib/items.csv:2: ", "12.5"},
	} {
		if err := os.WriteFile(filepath.Join(dir, "lib", "items.csv"), []byte(step.saved), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := ana.Do("price", nil); got != before {
			t.Errorf("before the reload, the price is %s", got)
		}
		if err := s.Reload(t.Context()); (err == nil) != (step.problem == "") || err != nil && !strings.HasPrefix(err.Error(), step.problem) {
			t.Errorf("reloading %q: %v", step.saved, err)
		}
		if before = ana.Do("price", nil); before != step.after {
			t.Errorf("after reloading %q, the price is %s", step.saved, before)
		}
	}
}

func TestASlipIsLoggedOnceForAllZonesAndAgainAfterAReload(t *testing.T) {
	const empty = `<map orientation="orthogonal" width="4" height="4" tilewidth="8" tileheight="8"/>`
	s := servertest.Start(t, server.Config{World: servertest.World(map[string]string{
		"zones/a.tmx": empty, "zones/b.tmx": empty, "a.lua": "for i = 1, 3 do now(i) end\nlocal _ = '\\xc3'\nlog('loaded')",
	})})
	for loads := 1; loads <= 2; loads++ {
		servertest.Eventually(t, "both zones have loaded", func() bool { return strings.Count(s.Log(), "text=loaded") == 2*loads })
		if log := s.Log(); strings.Count(log, "a.lua:1: now() ignores") != loads || strings.Count(log, "a.lua:2: Lua 5.1 has no escape") != loads {
			t.Fatalf("after %d loads:\n%s", loads, log)
		}
		if err := s.Reload(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAServersScriptBudgetLetsACostlyHandlerFinish(t *testing.T) {
	s := servertest.Start(t, server.Config{ScriptBudget: time.Second, World: servertest.World(map[string]string{
		"a.lua": `event "count" { run = function() local n for i = 1, 1.1e6 do n = i end return n end }`,
	})})
	if got := s.Join("ana").Do("count", nil); got != "1100000" {
		t.Error(got)
	}
}

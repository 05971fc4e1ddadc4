package server_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/server"
)

func TestARunawayScriptCostsOneEventAndIsLoggedOnce(t *testing.T) {
	runaways := []string{
		`while true do end`,
		`return pcall(function() while true do end end)`,
		`local s = "x" while true do s = s .. s end`,
		`local t = {} for i = 1, 1e9 do t[i] = {} end`,
		`local function f() return 1 + f() end f()`,
		`return (("a"):rep(40)):find(("a?"):rep(40) .. ("a"):rep(40))`,
		`while true do task(function() end) end`,
		`while true do player:send("spam", ("x"):rep(1000)) end`,
		`for i = 1, 1e9 do player:set("key" .. i, i) end`,
		`while true do zone:spawn("rat", player) end`,
	}
	source := `npc "rat" {} event "gold" { run = function(player) return player:add("gold", 1) end }`
	for i, body := range runaways {
		source += fmt.Sprintf("\nevent 'bad%d' { run = function(player) player:add('gold', 100) %s end }", i, body)
	}
	s := servertest.Start(t, server.Config{World: servertest.World(map[string]string{"rules.lua": source})})
	ana := s.Join("ana")
	for i, body := range runaways {
		for range 2 {
			if v := ana.Verdict(ana.Send(fmt.Sprint("bad", i), nil)); v.Reason != events.ReasonScriptError {
				t.Errorf("%s: got %+v", body, v)
			}
		}
		if gold := ana.Do("gold", nil); gold != fmt.Sprint(i+1) {
			t.Errorf("%s: left %s gold", body, gold)
		}
		if n := strings.Count(s.Log(), fmt.Sprintf(`error="rules.lua:%d: `, i+2)); n != 1 {
			t.Errorf("%s: logged %d times", body, n)
		}
	}
	if n := strings.Count(s.Log(), "traceback="); n != len(runaways) {
		t.Errorf("%d tracebacks in the log", n)
	}
	if npcs, tasks := s.Metric(`superserver_npcs{zone="main"}`), s.Metric(`superserver_tasks{zone="main"}`); npcs+tasks != 0 {
		t.Errorf("%v NPCs and %v tasks were left behind", npcs, tasks)
	}
}

func TestAPlayerWhoKeepsSendingARunawayIsRefusedWithoutRunningIt(t *testing.T) {
	s := servertest.Start(t, server.Config{World: servertest.World(map[string]string{
		"rules.lua": `event "spin" { run = function() while true do end end } event "fine" { run = function() end }`,
	})})
	ana := s.Join("ana")
	servertest.Eventually(t, "the event is refused", func() bool {
		if v := ana.Verdict(ana.Send("spin", nil)); v.Reason != events.ReasonScriptError {
			t.Fatalf("got %+v", v)
		}
		return s.Metric(`superserver_drops_total{reason="event_runaway"}`) > 0
	})
	ana.Do("fine", nil)
}

func TestAReloadSwapsAllTheCodeOrNone(t *testing.T) {
	dir := t.TempDir()
	save := func(name, content string) {
		t.Helper()
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	version := func(word string) string {
		return strings.ReplaceAll(`
			on("start", function() zone:spawn("parrot", 1, 1) end)
			npc "parrot" { name = "Polly WORD", on_talk = function(self)
				self.state.n = (self.state.n or 0) + 1
				self:say("WORD " .. self.state.n .. " " .. self:add("n", 1))
			end }
			event "begin" { run = function(player) task(function()
				repeat wait() until zone.state.go
				player:send("finished", "WORD")
			end) end }
			event "go" { run = function() zone.state.go = true end }`, "WORD", word)
	}
	if err := os.Mkdir(filepath.Join(dir, "zones"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, zone := range []string{"a", "b"} {
		save("zones/"+zone+".tmx", `<map orientation="orthogonal" width="4" height="4" tilewidth="8" tileheight="8"/>`)
	}
	save("parrot.lua", version("old"))
	s := servertest.Start(t, server.Config{World: os.DirFS(dir)})
	ana := s.Join("ana")
	parrotSays := func(name, want string) {
		t.Helper()
		ana.Verdict(ana.Talk("hello"))
		if got := servertest.Await(ana, func(talk client.Talk) bool { return talk.Name != "ana" }); got.Text != want || got.Name != name {
			t.Errorf("got %+v, want %q from %s", got, want, name)
		}
	}
	ana.Do("begin", nil)
	parrotSays("Polly old", "old 1 1")

	save("parrot.lua", version("new"))
	for i, broken := range []string{"\nif then", "\nif zone.name == 'b' then error('only here') end", "\nzone:spawn('parrot', 1, 1)"} {
		save("z.lua", broken)
		if err := s.Reload(t.Context()); err == nil || !strings.HasPrefix(err.Error(), "z.lua:2: ") {
			t.Errorf("reloading %q: %v", broken, err)
		}
		parrotSays("Polly old", fmt.Sprintf("old %d %[1]d", i+2))
	}

	save("z.lua", "")
	if err := s.Reload(t.Context()); err != nil {
		t.Fatal(err)
	}
	parrotSays("Polly new", "new 5 5")
	ana.Do("go", nil)
	if n := servertest.Await[client.Notice](ana, nil); n.Data != `"old"` || ana.Stats().Sessions != 1 {
		t.Errorf("a task from before ended with %+v, in session %d", n, ana.Stats().Sessions)
	}
}

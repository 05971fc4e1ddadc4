package starter

import (
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/testing/testtool"
)

// diagnose returns lua-language-server's report on a folder, and whether it was clean.
func diagnose(t *testing.T, dir string) (report string, clean bool) {
	t.Helper()
	program := testtool.Need(t, "lua-language-server", "install it from https://luals.github.io/ and put it on PATH")
	out, err := exec.CommandContext(t.Context(), program,
		"--check", dir, "--checklevel=Warning", "--logpath", t.TempDir(), "--metapath", t.TempDir()).CombinedOutput()
	report = regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(string(out), "")
	return report, err == nil && strings.Contains(report, "no problems found")
}

func TestTheLanguageServerPassesTheStarterAndTheManualsExamples(t *testing.T) {
	dir := newWorld(t)
	saveExamples(t, dir, "tutorial.md")
	saveExamples(t, dir, "testing.md")
	if report, clean := diagnose(t, dir); !clean {
		t.Error(report)
	}
}

func TestTheLanguageServerPassesTheSampleWorld(t *testing.T) {
	if read(t, "../../../../scripts/.luarc.json") != read(t, "world/.luarc.json") {
		t.Error("the sample world's .luarc.json differs from the starter's")
	}
	if report, clean := diagnose(t, "../../../../scripts"); !clean {
		t.Error(report)
	}
}

func TestTheLanguageServerKnowsHandlersParametersWithoutAnnotations(t *testing.T) {
	mistakes := []string{
		`on("login", function(player) player:sya("hi") end)`,
		`on("enter_area", function(_, area) log(area.nmae) end)`,
		`on("walk", function(player, x) player:send(x) end)`,
		`task(function() local _, b = shared.hold("a", "b") b:ad("gold", 1) end)`,
		`task(function() log(assert(characters.find("ana")).onlien) end)`,
		`task(function() log(characters.get({ 1 })[1].guild) end)`,
		`job "j" { cron = 4, run = function() end }`,
		`on("login", function() schedule("j", "soon") end)`,
		`on("logn", function() end)`,
		`event "e" { run = function(player) player:despawn() end }`,
		`event "e" { args = { item = "strng" }, run = function() end }`,
		`npc "n" { behave = function(self) log(self.uid) end }`,
		`npc "n" { dialogue = function(_, player) player:walk_to("well") end }`,
		`npc "n" { on_spawn = function(self) self:after(1, function(me) me:kick() end) end }`,
		`test("t", function(t) t:join("ana"):tlak("hi") end)`,
		`log(zone.nmae)`,
		`log(os.getenv("HOME"))`,
		`wait(require("prices"))`,
	}
	dir := newWorld(t)
	save(t, dir, "bad.lua", strings.Join(mistakes, "\n")+"\n")
	report, clean := diagnose(t, dir)
	for i, mistake := range mistakes {
		if clean || !strings.Contains(report, fmt.Sprintf("bad.lua:%d:", i+1)) {
			t.Errorf("not reported: %s", mistake)
		}
	}
}

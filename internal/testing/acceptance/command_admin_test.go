//go:build unix

package acceptance_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/server"
)

func TestTheAdminCommandRunsAServerAndSaysWhatWentWrong(t *testing.T) {
	t.Parallel()
	world := proctest.World(t, map[string]string{"rules/game.lua": ""})
	s := servertest.Start(t, server.Config{World: os.DirFS(world)})
	env := []string{"SUPERSERVER_ADMIN=" + s.Addrs().Admin.String(), "SUPERSERVER_DATA=" + s.Config.Data}
	expect := func(status int, part string, args ...string) {
		t.Helper()
		got := proctest.Command{Args: append([]string{"admin"}, args...), Env: env}.Run(t)
		if all := got.Stdout + got.Stderr; got.Status != status || !strings.Contains(all, part) || strings.ContainsAny(all, "\x1b\u202e") {
			t.Errorf("%q: %#v; want %d with %q", args, got, status, part)
		}
	}
	ana := s.Join("Ana")
	expect(0, "ready", "status")
	expect(0, `"sessions":1`, "status", "--json")
	expect(0, "Ana\n", "players", "--sort", "loss")
	expect(0, "(1)", "announce", "Back", "soon")
	if n := servertest.Await[client.Notice](ana, nil); n.Data != `{"text":"Back soon"}` {
		t.Errorf("got %+v", n)
	}
	expect(2, "name or --uid", "kick")
	expect(1, "no player named", "kick", "\x1b[2Jbo")
	expect(0, "Kicked Ana", "kick", "ana", "--reason", "spam")
	if closed := servertest.Await[client.Closed](ana, nil); closed.Detail != "spam" {
		t.Errorf("got %+v", closed)
	}

	expect(1, "gateway", "drain")
	expect(1, "gateway", "resume")
	expect(0, "ready", "status")

	expect(0, "Reloaded", "reload")
	if err := os.WriteFile(filepath.Join(world, "rules", "game.lua"), []byte("\nerror('\\27[2J\u202e')"), 0o600); err != nil {
		t.Fatal(err)
	}
	expect(1, "rules/game.lua:2: ", "reload")

	expect(1, "--data DIR", "status", "--data", t.TempDir())
	expect(1, "refuses the token", "status", "--data", proctest.World(t, map[string]string{"admin.token": "that of another server"}))
	s.Stop()
	expect(1, "is the server running", "status")
}

func TestTheAdminCommandListsInstancesUpToTheirLimitAndFailingJobs(t *testing.T) {
	t.Parallel()
	const room = `<map orientation="orthogonal" width="8" height="8" tilewidth="1" tileheight="1">`
	s := proctest.Serve(t, "--max-instances", "1", "--world", proctest.World(t, map[string]string{
		"zones/hall.tmx":  room + `</map>`,
		"zones/vault.tmx": room + `<properties><property name="ss_instance" value="temporary"/></properties></map>`,
		"game.lua": `job "expire" { run = function() error("no such lot\27[2J") end }
			event "enter" { run = function(player)
				player:travel("vault", nil, { instance = "of " .. player.name })
				schedule("expire", now())
			end }`,
	}))
	ana, bo := servertest.Join(t, s.ClientConfig("Ana")), servertest.Join(t, s.ClientConfig("Bo"))
	ana.Do("enter", nil)
	id := servertest.Await(ana, func(w client.Welcome) bool { return w.Zone != "hall" }).Zone
	if v := bo.Verdict(bo.Send("enter", nil)); v.Reason != "busy" {
		t.Errorf("past the limit: %+v", v)
	}
	for pattern, args := range map[string][]string{
		id + ` +1 .* of Ana\n`:         {"instances"},
		`"key":"of Ana"`:               {"instances", id, "--json"},
		`NAME\n.* ` + id + ` .*Ana\n$`: {"players", id},
		`(?s)expire +1 +1 +game.lua:1: no such lot[^\x1b]*\nvault +1 .* 1\n`: {"status"},
	} {
		servertest.Eventually(t, "the command prints "+pattern, func() bool {
			got := proctest.Command{Args: append([]string{"admin", "--admin", s.Admin, "--data", s.Data}, args...)}.Run(t)
			return got.Status == 0 && regexp.MustCompile(pattern).MatchString(got.Stdout)
		})
	}
}

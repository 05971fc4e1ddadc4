//go:build unix

package acceptance_test

import (
	"os"
	"path/filepath"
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

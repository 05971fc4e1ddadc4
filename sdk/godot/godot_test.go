// Package godot holds a GDScript example, and the test that it plays.
package godot

import (
	"context"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testtool"
	"github.com/superserver/superserver/scripts"
	"github.com/superserver/superserver/server"
)

// shop runs the example. With --debug, Godot prints its own warnings about a script.
func shop(t *testing.T, s *servertest.Server, ca string) (string, error) {
	godot := testtool.Need(t, "godot3-server", "apt install godot3-server")
	ctx, cancel := context.WithTimeout(t.Context(), servertest.Patience)
	defer cancel()
	// Godot 3 checks a certificate's names, but not its addresses.
	url := strings.Replace(s.URL(), "https://127.0.0.1", "wss://localhost", 1) + "/v1/play"
	cmd := exec.CommandContext(ctx, godot, "--debug", "--path", ".", "-s", "shopper.gd", "--url="+url, "--ca="+ca)
	cmd.Env = append(os.Environ(), "HOME="+t.TempDir(), "LANG=en_US.UTF-8")
	output, err := cmd.CombinedOutput()
	// Debian's build says this at every start, whatever the script.
	return strings.Replace(string(output), "ERROR: make_dir_recursive", "", 1), err
}

func TestTheExampleWalksToBromAndBuysASword(t *testing.T) {
	// The first view is many times Godot's buffer.
	world := t.TempDir()
	crowd := `npc "statue" {}
on("start", function()
  if zone.name ~= "town" then return end
  for i = 1, 200 do zone:spawn("statue", zone:place("square")):show("plaque", string.rep("a", i == 1 and 16000 or 2000)) end
end)`
	if err := os.CopyFS(world, scripts.World()); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(world+"/crowd.lua", []byte(crowd), 0o600); err != nil {
		t.Fatal(err)
	}
	s := servertest.Start(t, server.Config{World: os.DirFS(world)})
	ana := s.Join("ana")
	if seen := len(ana.Newest().Entities); seen < 200 {
		t.Fatalf("only %d are in view", seen)
	}

	output, err := shop(t, s, s.CAFile())
	if err != nil || !regexp.MustCompile(`(?s)godot is in town.*bought a sword.* 40 gold left.*ended: logoff`).MatchString(output) ||
		regexp.MustCompile(`ERROR|WARNING|rejected`).MatchString(output) {
		t.Fatalf("%v:\n%s", err, output)
	}
	servertest.Await(ana, func(m client.Move) bool { return m.Name == "godot" && !m.Jump })
}

func TestTheExampleRefusesAServerOfAnotherCA(t *testing.T) {
	s, other := servertest.Start(t, server.Config{}), servertest.Start(t, server.Config{})
	if output, err := shop(t, s, other.CAFile()); err == nil || !strings.Contains(output, "cannot connect to wss://") {
		t.Fatalf("%v:\n%s", err, output)
	}
}

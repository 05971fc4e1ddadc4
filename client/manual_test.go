package client_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/server"
)

// blocks returns a page's code in one language.
func blocks(t *testing.T, page, language string) []string {
	t.Helper()
	manual, err := os.ReadFile(filepath.Join("../docs", page))
	if err != nil {
		t.Fatal(err)
	}
	found := strings.Split(strings.ReplaceAll(string(manual), "\r", ""), "```"+language+"\n")[1:]
	for i, rest := range found {
		found[i], _, _ = strings.Cut(rest, "```")
	}
	return found
}

func save(t *testing.T, path, text string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTheManualsEmbeddedServerPassesItsTest(t *testing.T) {
	t.Parallel()
	dir, code := t.TempDir(), blocks(t, "embedding.md", "go")
	save(t, filepath.Join(dir, "world/zones/village.tmj"),
		`{"orientation": "orthogonal", "width": 4, "height": 4, "tilewidth": 1, "tileheight": 1, "layers": []}`)
	save(t, filepath.Join(dir, "world/rules.lua"), `event "wave" { run = function() end }`)
	program, test := save(t, filepath.Join(dir, "main.go"), code[0]), save(t, filepath.Join(dir, "main_test.go"), code[1])
	out, err := exec.CommandContext(t.Context(), "go", "test", "-v", program, test).CombinedOutput()
	if err != nil || !strings.Contains(string(out), "--- PASS") {
		t.Errorf("%v: it printed\n%s", err, out)
	}
}

func TestTheManualsProgramWalksInTheSampleWorld(t *testing.T) {
	program := save(t, filepath.Join(t.TempDir(), "main.go"), blocks(t, "clients.md", "go")[0])
	s := servertest.Start(t, server.Config{})
	out, err := exec.CommandContext(t.Context(), "go", "run", program, "-server", s.URL(), "-ca", s.CAFile()).CombinedOutput()

	// The greeting comes by the feed, so on a busy machine the walk may end before it.
	want := blocks(t, "clients.md", "text")[0]
	if got := string(out); err != nil || got != want && got != strings.Replace(want, "Brom: Welcome, ana.\n", "", 1) {
		t.Errorf("%v: it printed\n%s\nand the manual says\n%s", err, got, want)
	}
}

package client_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/servertest"
	"github.com/superserver/superserver/server"
)

func TestTheManualsProgramWalksInTheSampleWorld(t *testing.T) {
	manual, err := os.ReadFile("../docs/clients.md")
	if err != nil {
		t.Fatal(err)
	}
	block := func(language string) string {
		_, rest, _ := strings.Cut(strings.ReplaceAll(string(manual), "\r", ""), "```"+language+"\n")
		text, _, _ := strings.Cut(rest, "```")
		return text
	}
	program := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(program, []byte(block("go")), 0o600); err != nil {
		t.Fatal(err)
	}
	s := servertest.Start(t, server.Config{})
	out, err := exec.CommandContext(t.Context(), "go", "run", program, "-server", s.URL(), "-ca", s.CAFile()).CombinedOutput()

	// The greeting comes by the feed, so on a busy machine the walk may end before it.
	want := block("text")
	if got := string(out); err != nil || got != want && got != strings.Replace(want, "Brom: Welcome, ana.\n", "", 1) {
		t.Errorf("%v: it printed\n%s\nand the manual says\n%s", err, got, want)
	}
}

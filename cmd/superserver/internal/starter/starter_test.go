package starter

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/testing/testtool"
)

func newWorld(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my games", "village")
	if err := Write(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func save(t *testing.T, dir, path, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, path), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestNothingIsOverwritten(t *testing.T) {
	for name, refused := range map[string]bool{"notes.txt": true, ".gitignore": true, ".git": false} {
		dir := t.TempDir()
		save(t, dir, name, "mine")
		err := Write(dir)
		entries, _ := os.ReadDir(dir)
		if (err != nil) != refused || (len(entries) == 1) != refused || read(t, dir, name) != "mine" {
			t.Errorf("beside %s: %v, and the folder has %v", name, err, entries)
		}
		if Write(filepath.Join(dir, name)) == nil {
			t.Errorf("a world was made in the file %s", name)
		}
	}
}

func TestTheDataFolderStaysOutOfGit(t *testing.T) {
	if ignored := read(t, newWorld(t), ".gitignore"); !strings.Contains(ignored, "\ndata/\n") {
		t.Errorf(".gitignore is %q", ignored)
	}
}

func TestTiledOpensTheMap(t *testing.T) {
	tiled, dir := testtool.Need(t, "tiled", "install Tiled: apt install tiled"), newWorld(t)
	cmd := exec.CommandContext(t.Context(), tiled, "--export-map", "json", "zones/village.tmx", "out.json")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "QT_QPA_PLATFORM=offscreen", "HOME="+t.TempDir())
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	if saved := read(t, dir, "out.json"); !strings.Contains(saved, `"oven"`) || !strings.Contains(saved, `"walls"`) {
		t.Errorf("Tiled saved:\n%s", saved)
	}
}

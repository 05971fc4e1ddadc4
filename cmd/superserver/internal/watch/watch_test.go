package watch

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
)

func TestSavesAreSeenHoweverAndWhereverTheyAreMade(t *testing.T) {
	dir := t.TempDir()
	w, err := New(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	saved := func(how string, errs ...error) {
		t.Helper()
		for _, err := range errs {
			if err != nil {
				t.Fatal(err)
			}
		}
		select {
		case <-w.Saves():
		case <-time.After(time.Minute):
			t.Fatalf("not seen: %s", how)
		}
	}
	in := func(name string) string { return filepath.Join(dir, name) }
	saved("in place", os.WriteFile(in("a.lua"), nil, 0o600))
	saved("by renaming", os.WriteFile(in("a.tmp"), nil, 0o600), os.Rename(in("a.tmp"), in("a.lua")))
	saved("in a new folder", os.Mkdir(in("npcs"), 0o700), os.WriteFile(in("npcs/a.lua"), nil, 0o600))
	saved("in it again", os.WriteFile(in("npcs/B.LUA"), nil, 0o600))
	saved("a removal", os.Remove(in("a.lua")))

	if err := os.Mkdir(in("data"), 0o700); err != nil || w.matters(fsnotify.Event{Name: in("data"), Op: fsnotify.Create}) {
		t.Errorf("the data folder's making counts as a save (%v)", err)
	}
	for _, name := range []string{"data/superserver.db-wal", ".a.lua.swp", "a.lua~", ".#a.lua"} {
		if w.matters(fsnotify.Event{Name: in(name), Op: fsnotify.Write}) {
			t.Errorf("%s counts as a save", name)
		}
	}
}

//go:build unix

package watch

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"
)

// write gives every file the same time, as some deploy tools do.
func write(path, text string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600), os.Chtimes(path, time.Time{}, time.Unix(1, 0)))
}

// watching watches "world", a link to the folder v1. Its function checks how many saves a step is.
func watching(t *testing.T, test func(expect func(saves int, how string, errs ...error))) {
	t.Chdir(t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		if err := errors.Join(write("v1/a.lua", ""), os.Symlink("v1", "world")); err != nil {
			t.Fatal(err)
		}
		w := New("world")
		defer w.Close()
		test(func(want int, how string, errs ...error) {
			if err := errors.Join(errs...); err != nil {
				t.Fatal(err)
			}
			for saves := 0; ; saves++ {
				select {
				case <-w.Saves():
				case <-time.After(3 * lookEvery):
					if saves != want {
						t.Errorf("%s: %d saves, want %d", how, saves, want)
					}
					return
				}
			}
		})
	})
}

func TestSavesAreSeenHoweverAndWhereverTheyAreMade(t *testing.T) {
	watching(t, func(expect func(int, string, ...error)) {
		expect(1, "in place", write("v1/a.lua", "1"))
		expect(1, "with the same size", os.WriteFile("v1/a.lua", []byte("2"), 0o600))
		expect(1, "by renaming", write("v1/a.tmp", "3"), os.Rename("v1/a.tmp", "v1/a.lua"))
		expect(1, "in a new folder", write("v1/npcs/a.lua", ""))
		expect(1, "in it again", write("v1/npcs/B.LUA", ""))
		expect(1, "a spreadsheet", write("v1/lib/items.CSV", ""))
		expect(1, "JSON, deep in lib", write("v1/lib/quests/a.json", ""))
		expect(0, "data that no script can require", write("v1/log.json", ""), write("v1/data/lib/export.csv", ""))
		for _, name := range []string{"game.tiled-project", ".tiled-project", "art/t.tsx", "art/t.tsj", "door.tx", "door.tj"} {
			expect(1, name, write("v1/"+name, ""))
		}
		expect(0, "Tiled's session", write("v1/game.tiled-session", ""))
		expect(1, "a removal", os.Remove("v1/a.lua"))
		expect(0, "the database and editors' scratch files", write("v1/data/superserver.db-wal", ""),
			write("v1/.a.lua.swp", ""), write("v1/a.lua~", ""), write("v1/.#a.lua", ""), write("v1/.git/a.lua", ""))
	})
}

func TestSavesAreSeenThroughLinks(t *testing.T) {
	watching(t, func(expect func(int, string, ...error)) {
		expect(1, "a link to a file", write("b.txt", ""), os.Symlink("../b.txt", "v1/b.lua"))
		expect(1, "that file", write("b.txt", "1"))
		expect(1, "that file gone", os.Remove("b.txt"))
		expect(1, "that file back", write("b.txt", "1"))
		expect(1, "a link to a folder", write("common/deep/c.lua", ""), os.Symlink("../common", "v1/lib"))
		expect(1, "deep in that folder", write("common/deep/c.lua", "1"))
		expect(1, "a loop", os.Symlink(".", "v1/loop"))
	})
}

func TestASwappedFolderIsSeenAndThenWatched(t *testing.T) {
	watching(t, func(expect func(int, string, ...error)) {
		expect(1, "the link flipped", write("v2/a.lua", ""), os.Symlink("v2", "next"), os.Rename("next", "world"))
		expect(1, "in the new folder", write("v2/a.lua", "1"))
		expect(0, "in the old folder", write("v1/a.lua", "1"))
		expect(1, "the folder moved away", os.Rename("v2", "old"))
		expect(1, "another moved in", write("v3/a.lua", ""), os.Rename("v3", "v2"))
		expect(1, "in that one", write("v2/a.lua", "1"))
	})
}

// Package starter writes the small world that `superserver new` makes. It has no state.
package starter

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/superserver/superserver/scripts/editor"
)

//go:embed all:world
var template embed.FS

// Write makes the world in a folder that is new or empty. Hidden files such as
// .git do not count, but none is ever overwritten.
func Write(dir string) error {
	if dir == "" {
		return errors.New("name a folder for the world")
	}
	world, _ := fs.Sub(template, "world") // the name is valid
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot make a world there: %w; name a new folder", err)
	}
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool {
		_, err := fs.Stat(world, strings.ToLower(e.Name()))
		return err == nil || !strings.HasPrefix(e.Name(), ".")
	}); i >= 0 {
		return fmt.Errorf("%s is not empty (it has %s), so nothing was written; name a new folder", dir, entries[i].Name())
	}
	if err := os.CopyFS(dir, world); err != nil {
		return err
	}
	return os.CopyFS(filepath.Join(dir, "editor"), editor.Definitions())
}

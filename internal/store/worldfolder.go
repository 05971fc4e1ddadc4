package store

import (
	"io/fs"
	"strings"
)

// MigrationsOf returns a world's migrations folder, in any letter case, or nil.
func MigrationsOf(world fs.FS) fs.FS {
	entries, _ := fs.ReadDir(world, ".") // a world that cannot be read has none
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), "migrations") && !entry.Type().IsRegular() {
			folder, _ := fs.Sub(world, entry.Name()) // the name is valid
			return folder
		}
	}
	return nil
}

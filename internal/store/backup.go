package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Backup writes a consistent copy of a SQLite database to a new file, while a
// server may go on using it. The file appears only when it is whole.
func (s *Store) Backup(ctx context.Context, path string) error {
	if s.mysql {
		return fmt.Errorf("%s is backed up with its own tool: run mysqldump or mariadb-dump, with the options in docs/storage.md", s)
	}
	if s.path == "" {
		return errors.New("a database in memory has no backup")
	}
	// Not the writer, so that commits go on meanwhile.
	source := s.filePool("", 1)
	defer source.Close()
	switch err := bounded(ctx, migrationTimeout, func(ctx context.Context) error { return writeCopy(ctx, source, path) }); {
	case errors.Is(err, fs.ErrExist):
		return fmt.Errorf("%s already exists: name a new file for the backup", path)
	case err != nil:
		return fmt.Errorf("cannot back up to %s: %w; choose a folder that exists, can be written and has room", path, err)
	}
	return nil
}

func writeCopy(ctx context.Context, source querier, path string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	if _, err := os.Lstat(path); err == nil {
		return fs.ErrExist
	}
	partial := path + ".partial-" + rand.Text()[:8]
	if err := createPrivate(partial); err != nil {
		return errors.Unwrap(err)
	}
	defer os.Remove(partial)

	if _, err := source.ExecContext(ctx, "VACUUM INTO ?", partial); err != nil {
		return err
	}
	if err := syncPath(partial, os.O_RDWR); err != nil {
		return err
	}
	// A link never replaces a file. Where there are none, the name is reserved.
	if err := os.Link(partial, path); err != nil {
		if err := createPrivate(path); err != nil {
			return err
		}
		if err := os.Rename(partial, path); err != nil {
			return err
		}
	}
	_ = syncPath(filepath.Dir(path), os.O_RDONLY) // not every system can
	return nil
}

func syncPath(path string, mode int) error {
	f, err := os.OpenFile(path, mode, 0)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

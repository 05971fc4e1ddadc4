package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"syscall"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrFilesGone means that SQLite's files were deleted or replaced while they
// were open. The Store then fails every call, as if the database were away.
var ErrFilesGone = errors.New("the database's files were changed under a running process")

// openFiles knows which files a SQLite database had when it was opened. SQLite goes on
// writing to a file that was deleted or moved, where no later start would find the data.
type openFiles struct {
	// name is the database's path as it was given, perhaps through links.
	name string

	mu   sync.Mutex
	seen map[string]fs.FileInfo // by path; nil while the files may change
	gone error                  // once set, it stays

	rescuing sync.Mutex
	rescued  error     // what Watch returns, once the rescue is done
	failed   time.Time // when a rescue last did
}

// pinFiles notes which files the database has. SQLite deletes its side files
// with the last connection, so the anchor stays connected from now on.
func (s *Store) pinFiles(ctx context.Context) error {
	var tables int
	if err := s.anchor.QueryRowContext(context.WithoutCancel(ctx), "SELECT COUNT(*) FROM sqlite_schema").Scan(&tables); err != nil {
		return err
	}
	seen := map[string]fs.FileInfo{}
	for _, path := range s.filePaths() {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		seen[path] = info
	}
	s.files.expect(seen)
	return nil
}

func (s *Store) filePaths() []string { return []string{s.files.name, s.path + "-wal", s.path + "-shm"} }

// expect sets what checkFiles compares with. With nil, the files may change.
func (f *openFiles) expect(seen map[string]fs.FileInfo) {
	if f == nil {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.seen = seen
}

// checkFiles fails with ErrFilesGone unless the next start would open the files that are open now.
func (s *Store) checkFiles() error {
	f := s.files
	if f == nil {
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.gone != nil || f.seen == nil {
		return f.gone
	}
	for _, path := range s.filePaths() {
		switch fate, err := f.compare(path); {
		case err != nil:
			return err
		case fate != inPlace:
			f.gone = fmt.Errorf("%w: %s was %s", ErrFilesGone, path, fate)
			return f.gone
		}
	}
	return nil
}

// fate is what has become of an open file.
type fate string

const (
	inPlace     fate = "left in place"
	deleted     fate = "deleted or moved"
	replaced    fate = "replaced"
	overwritten fate = "overwritten" // the same file, with other bytes
)

// compare looks at what is at path now. The caller holds mu.
func (f *openFiles) compare(path string) (fate, error) {
	then := f.seen[path]
	now, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		return deleted, nil
	case err != nil:
		return "", err
	case !os.SameFile(then, now):
		return replaced, nil
	case path == f.name && (now.Size() != then.Size() || !now.ModTime().Equal(then.ModTime())) && isOverwritten(path):
		return overwritten, nil
	}
	f.seen[path] = now
	return inPlace, nil
}

// is reports whether a file has met that fate.
func (f *openFiles) is(path string, want fate) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	got, _ := f.compare(path)
	return got == want
}

// isOverwritten tells a copy onto the database's file, as cp makes, from SQLite's own writing. The
// header of a database in use says that it has a write-ahead log, and that of a backup does not.
func isOverwritten(path string) bool {
	// Opening the file ourselves would drop SQLite's locks (see createPrivate). These options make SQLite
	// ignore the log, and put up with a file that is being written.
	db := sqlitePool(fileURI(path, "immutable=1&_pragma=writable_schema(1)"), 1)
	defer db.Close()
	var logged bool
	err := db.QueryRow("SELECT substr(data, 19, 1) = x'02' FROM sqlite_dbpage WHERE pgno = 1").Scan(&logged)
	return err == nil && !logged || errors.Is(err, sql.ErrNoRows) || isSQLite(err, sqlite3.SQLITE_NOTADB)
}

// filePool is a pool that makes no connection once the files are gone. A new one would
// open whatever has their names, and could write our log into a restored database.
func (s *Store) filePool(options string, size int) *sql.DB {
	connector, _ := sqlite.NewConnector(fileURI(s.path, s.busyTimeout()+options)) // fails only for malformed options
	return sized(sql.OpenDB(fileConnector{connector, s}), size)
}

type fileConnector struct {
	driver.Connector
	s *Store
}

func (c fileConnector) Connect(ctx context.Context) (driver.Conn, error) {
	if err := c.s.checkFiles(); err != nil {
		return nil, err
	}
	return c.Connector.Connect(ctx)
}

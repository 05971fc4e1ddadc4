package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	sqlite3 "modernc.org/sqlite/lib"

	"github.com/superserver/superserver/internal/pause"
)

// sqliteReaders is how many reads run at once, beside the one writer.
const sqliteReaders = 4

func (s *Store) openFile(ctx context.Context, path string, mustExist bool) error {
	name, err := filepath.Abs(path)
	if shut := checkNote(name); shut != nil {
		return shut
	}
	if _, err := os.Stat(path); mustExist && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no database at %s: name the server's data folder or database", path)
	}
	if err == nil {
		err = os.MkdirAll(filepath.Dir(name), 0o700)
	}
	if err == nil {
		err = createPrivate(name)
	}
	if err == nil || errors.Is(err, fs.ErrExist) {
		// Lock files lie beside the real file, by whatever name it is opened.
		path, err = filepath.EvalSymlinks(name)
	}
	if err != nil {
		return fmt.Errorf("cannot create the SQLite database: %w; choose a folder that this user can write", err)
	}
	s.path, s.description, s.files = path, "SQLite "+path, &openFiles{name: name}

	s.db = s.filePool("&_txlock=immediate&_pragma=synchronous(FULL)&_pragma=fullfsync(1)"+
		"&_pragma=foreign_keys(1)&_pragma=journal_size_limit(67108864)", 1)
	s.slow, s.renewals = s.db, s.db
	s.reads = s.filePool("&_pragma=query_only(1)", sqliteReaders)
	s.game = s.filePool("&_pragma=query_only(1)", gamePoolSize)
	s.anchor = s.filePool("", 1)

	var mode string
	err = bounded(ctx, s.timeout, func(ctx context.Context) error {
		for {
			// The switch does not wait for a process that is making it too.
			err := s.db.QueryRowContext(ctx, "PRAGMA journal_mode = WAL").Scan(&mode)
			if !isSQLite(err, sqlite3.SQLITE_BUSY) || !pause.For(ctx, pollInterval) {
				return err
			}
		}
	})
	if err == nil && mode == "wal" {
		err = s.pinFiles(ctx)
	}
	switch {
	case isSQLite(err, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
		return fmt.Errorf("%s is damaged or is not a SQLite database: restore a backup or name another file", path)
	case errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil:
		return fmt.Errorf("%s stays locked by another program, such as `superserver migrate --to`, or its disk hangs: wait for that to end", s)
	case err != nil:
		return fmt.Errorf("cannot open %s: %w; check that this user can write the file and its folder", s, err)
	case mode != "wal":
		return fmt.Errorf("%s cannot keep a write-ahead log there: move it to a local disk", s)
	}
	return nil
}

// busyTimeout makes a connection wait for another process's lock.
func (s *Store) busyTimeout() string {
	return fmt.Sprintf("_pragma=busy_timeout(%d)", s.timeout.Milliseconds())
}

func (s *Store) openMemory(ctx context.Context) error {
	uri := "file:/" + rand.Text() + "?vfs=memdb&_txlock=immediate&_pragma=foreign_keys(1)"
	s.description = "SQLite in memory"
	s.anchor = sqlitePool(uri, 1)
	s.db = sqlitePool(uri, 1)
	s.reads, s.game, s.slow, s.renewals = s.db, s.db, s.db, s.db
	return s.anchor.PingContext(ctx)
}

// createPrivate makes an empty file for this user alone; SQLite gives its side
// files the same mode. It never opens an existing file, because closing one
// would drop every POSIX lock that this process has on it.
func createPrivate(path string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return f.Close()
}

// fileURI names an existing file by its absolute path.
func fileURI(path, options string) string {
	path = filepath.ToSlash(path)
	if !strings.HasPrefix(path, "/") {
		path = "/" + path // a Windows drive
	}
	return (&url.URL{Scheme: "file", Path: path, RawQuery: "mode=rw&" + options}).String()
}

func sqlitePool(uri string, size int) *sql.DB {
	db, _ := sql.Open("sqlite", uri) // fails only for an unknown driver
	return sized(db, size)
}

func sized(db *sql.DB, size int) *sql.DB {
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	return db
}

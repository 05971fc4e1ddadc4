package store

import (
	"context"
	"database/sql"
	"fmt"

	sqlite3 "modernc.org/sqlite/lib"
)

// alone runs fn with a Store that is the only user of s's SQLite file, or fails
// with ErrHeld. Nothing may use s meanwhile.
//
// The lease cannot promise that, since gateways and operators' tools write without
// it. But every connection to a file with a write-ahead log keeps a shared lock on
// it, even when idle, and the system drops the locks of a process that dies.
func (s *Store) alone(ctx context.Context, fn func(*Store) error) (err error) {
	s.files.expect(nil) // the side files go with our last connection
	defer func() {
		if err == nil {
			err = s.pinFiles(ctx)
		}
	}()
	for _, pool := range []*sql.DB{s.db, s.reads, s.game, s.anchor} {
		pool.SetMaxIdleConns(0) // closes our own connections
		defer pool.SetMaxIdleConns(pool.Stats().MaxOpenConnections)
	}
	only := sqlitePool(fileURI(s.path, "_pragma=locking_mode(EXCLUSIVE)"), 1)
	defer only.Close()
	switch _, err := only.ExecContext(ctx, "BEGIN EXCLUSIVE; COMMIT"); {
	case isSQLite(err, sqlite3.SQLITE_BUSY):
		return fmt.Errorf("%w: stop the server, or every gateway and manager, and close any other program that has %s open", ErrHeld, s.path)
	case err != nil:
		return fmt.Errorf("cannot lock %s: %w", s, err)
	}
	locked := *s
	locked.db, locked.reads, locked.game, locked.slow, locked.renewals = only, only, only, only, only
	return fn(&locked)
}

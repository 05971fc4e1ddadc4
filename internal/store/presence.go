package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"

	sqlite3 "modernc.org/sqlite/lib"
)

// A presence is a lock that the system drops when its process dies: a named
// lock on a MySQL connection, or a lock on a file beside the SQLite database.
// It is named after one holder of the lease and only ever probed by others, so
// a frozen holder's lock is in nobody's way. It speeds a takeover up; safety
// rests on the lease's row and the epochs.
type presence struct {
	conn *sql.Conn
	// boot is serverBoot as of taking the lock.
	boot int64
	// file and its pool are set on SQLite, whose own locking is portable.
	file string
	pool *sql.DB
}

// serverBoot tells one MySQL server from another, and each run of it from the
// next: these bits hold its id and the second in which it started. Every 2^24
// calls they also rise by one, and the holder then takes its lock anew.
const serverBoot = "UUID_SHORT() >> 24"

func lockName(holder string) string { return "ss_lease." + holder }

func (s *Store) lockFile(holder string) string { return s.path + "-lease-" + url.QueryEscape(holder) }

// appear takes holder's presence lock.
func (s *Store) appear(ctx context.Context, holder string) (*presence, error) {
	p := &presence{}
	err := bounded(ctx, s.timeout, func(ctx context.Context) (err error) {
		switch {
		case s.mysql:
			p.conn, err = connect(ctx, s.slow, func(ctx context.Context, q querier) error {
				return p.lockName(ctx, q, holder)
			})
		case s.path != "":
			p.file = s.lockFile(holder)
			if err := createPrivate(p.file); err != nil {
				return err
			}
			p.pool = sqlitePool(fileURI(p.file, "_pragma=busy_timeout(5000)&_pragma=journal_mode(OFF)"), 1)
			p.conn, err = connect(ctx, p.pool, func(ctx context.Context, q querier) error {
				_, err := q.ExecContext(ctx, "BEGIN EXCLUSIVE")
				return err
			})
		}
		return err
	})
	if err != nil {
		p.leave()
		return nil, err
	}
	return p, nil
}

func (p *presence) lockName(ctx context.Context, q querier, holder string) error {
	if _, err := q.ExecContext(ctx, "SET wait_timeout = 3600"); err != nil {
		return err
	}
	var got sql.NullInt64
	if err := q.QueryRowContext(ctx, "SELECT GET_LOCK(?, 0)", lockName(holder)).Scan(&got); err != nil {
		return err
	}
	if got.Int64 != 1 {
		return errors.New("an earlier connection of this server still holds its lock")
	}
	return q.QueryRowContext(ctx, "SELECT "+serverBoot).Scan(&p.boot)
}

// intact reports whether holder's lock is still held where others look for it.
func (s *Store) intact(ctx context.Context, p *presence, holder string) bool {
	if p.file != "" {
		_, err := os.Stat(p.file)
		return !errors.Is(err, fs.ErrNotExist)
	}
	if p.conn == nil {
		return true
	}
	// Locks are not replicated, so after a switchover the new primary has none.
	// If the query fails, the lock is kept: dropping it would look like a crash.
	missing, boot := false, p.boot
	_ = s.renewals.QueryRowContext(ctx, "SELECT IS_USED_LOCK(?) IS NULL, "+serverBoot, lockName(holder)).Scan(&missing, &boot)
	return !missing && boot == p.boot && p.conn.PingContext(ctx) == nil
}

func (p *presence) leave() {
	if p.conn != nil {
		discard(p.conn)
		_ = p.conn.Close()
	}
	if p.pool != nil {
		_ = p.pool.Close()
		_ = os.Remove(p.file)
	}
}

// errReadOnly ends the wait for a lease, since its holder cannot renew on a read-only server.
var errReadOnly = errors.New("its server is read-only: wait for the switchover to end, or put the primary's address in the URL")

// plainlyGone reports whether the process that holds the lease has ended.
func (s *Store) plainlyGone(ctx context.Context, row leaseRow) (gone bool, err error) {
	if !s.mysql {
		return s.path != "" && fileUnlocked(ctx, s.lockFile(row.holder)), nil
	}
	var unlocked, writable bool
	var boot int64
	err = s.read(ctx, func(ctx context.Context, q querier) error {
		return q.QueryRowContext(ctx, "SELECT IS_USED_LOCK(?) IS NULL, "+serverBoot+", "+serverWritable, lockName(row.holder)).
			Scan(&unlocked, &boot, &writable)
	})
	if err == nil && !writable {
		err = errReadOnly
	}
	// A missing lock says nothing on a server where the holder never took it. So after
	// a restart of MySQL or a switchover, the holder gets a lease's length to come back.
	return err == nil && unlocked && boot == row.boot, err
}

func fileUnlocked(ctx context.Context, path string) bool {
	if _, err := os.Stat(path); err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	db := sqlitePool(fileURI(path, ""), 1)
	defer db.Close()
	var n int
	err := db.QueryRowContext(ctx, "SELECT COUNT(*) FROM sqlite_schema").Scan(&n)
	return err == nil || isSQLite(err, sqlite3.SQLITE_NOTADB)
}

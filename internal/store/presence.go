package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"time"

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

// serverBoot tells one run of a MySQL server from another: these bits hold its
// id and the second in which it started.
const serverBoot = "UUID_SHORT() >> 24"

func lockName(holder string) string { return "ss_lease." + holder }

func (s *Store) lockFile(holder string) string { return s.path + "-lease-" + url.QueryEscape(holder) }

// appear takes the lock for holder.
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

// intact reports whether the lock is still held.
func (p *presence) intact(ctx context.Context) bool {
	if p.file != "" {
		_, err := os.Stat(p.file)
		return !errors.Is(err, fs.ErrNotExist)
	}
	return p.conn == nil || p.conn.PingContext(ctx) == nil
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

// plainlyGone reports whether the process that holds the lease has ended.
func (s *Store) plainlyGone(ctx context.Context, row leaseRow) (gone bool, err error) {
	if !s.mysql {
		return s.path != "" && fileUnlocked(ctx, s.lockFile(row.holder)), nil
	}
	err = s.read(ctx, func(ctx context.Context, q querier) error {
		var boot, uptime int64
		err := q.QueryRowContext(ctx, "SELECT IS_USED_LOCK(?) IS NULL, "+serverBoot, lockName(row.holder)).Scan(&gone, &boot)
		if err != nil || !gone || boot == row.boot {
			return err
		}
		// A restart of MySQL drops the lock of a live holder too, which then
		// gets a lease's length to come back.
		var name string
		err = q.QueryRowContext(ctx, "SHOW GLOBAL STATUS LIKE 'Uptime'").Scan(&name, &uptime)
		gone = time.Duration(uptime)*time.Second > row.length+time.Second
		return err
	})
	return gone, err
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

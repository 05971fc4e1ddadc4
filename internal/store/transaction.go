package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"time"

	"github.com/go-sql-driver/mysql"
)

// querier is a connection, inside a transaction or not.
type querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// work is what runs on a connection. It must use the context that it is given.
type work func(ctx context.Context, q querier) error

// transact runs fn in one write transaction, bounded in time, and commits if
// fn returns nil. On MySQL each statement sees the latest commits, so a read
// that decides a write needs forUpdate.
func (s *Store) transact(ctx context.Context, fn work) error {
	return s.transactOn(ctx, s.db, s.timeout, fn)
}

// transactOn spells out BEGIN and COMMIT because the MySQL driver's own Commit
// ignores its context.
func (s *Store) transactOn(ctx context.Context, db *sql.DB, limit time.Duration, fn work) error {
	if err := s.checkFiles(); err != nil {
		return err
	}
	return bounded(ctx, limit, func(ctx context.Context) error {
		conn, err := connect(ctx, db, func(ctx context.Context, q querier) error {
			_, err := q.ExecContext(ctx, s.pick("BEGIN IMMEDIATE", "BEGIN"))
			return err
		})
		if err != nil {
			return err
		}
		clean := false
		defer func() {
			if !clean {
				discard(conn)
			}
			_ = conn.Close()
		}()
		if err := fn(ctx, conn); err != nil {
			_, undo := conn.ExecContext(ctx, "ROLLBACK")
			clean = undo == nil && !isReadOnly(err)
			return err
		}
		_, err = conn.ExecContext(ctx, "COMMIT")
		if clean = err == nil; !clean {
			return err
		}
		return s.checkFiles() // a commit to files that went meanwhile is not stored
	})
}

// read runs fn outside a transaction, bounded in time. It may run fn again, so
// fn must not write and must reset what it collects.
func (s *Store) read(ctx context.Context, fn work) error {
	if err := s.checkFiles(); err != nil {
		return err
	}
	return bounded(ctx, s.timeout, func(ctx context.Context) error {
		conn, err := connect(ctx, s.reads, fn)
		if err != nil {
			return err
		}
		_ = conn.Close()
		return nil
	})
}

// connect returns a connection on which first has succeeded. It passes over
// connections that died unnoticed in the pool, so first must be repeatable.
func connect(ctx context.Context, db *sql.DB, first work) (*sql.Conn, error) {
	for try := 0; ; try++ {
		conn, err := db.Conn(ctx)
		if errors.Is(err, driver.ErrBadConn) && try < poolSize {
			continue // database/sql gives up after three bad connections, and a switchover spoils them all
		}
		if err != nil {
			return nil, err
		}
		if err = first(ctx, conn); err == nil {
			return conn, nil
		}
		dead := errors.Is(err, mysql.ErrInvalidConn) || errors.Is(err, driver.ErrBadConn) || isIdledOut(err)
		if dead || ctx.Err() != nil {
			discard(conn)
		}
		_ = conn.Close()
		if !dead || try == poolSize {
			return nil, err
		}
	}
}

// discard closes a connection for good, and with it any transaction or lock.
func discard(conn *sql.Conn) {
	_ = conn.Raw(func(any) error { return driver.ErrBadConn })
}

// bounded gives fn at most limit, and names the cause when time runs out.
func bounded(ctx context.Context, limit time.Duration, fn func(context.Context) error) error {
	inner, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := fn(inner)
	switch {
	case err == nil || inner.Err() == nil || errors.Is(err, ErrRefused):
		return err
	case ctx.Err() != nil:
		return ctx.Err()
	default:
		return fmt.Errorf("the database did not finish within %s: %w", limit, context.DeadlineExceeded)
	}
}

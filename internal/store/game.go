package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Limits on a script's SQL. A result has to fit a zone's Lua state.
const (
	maxGameSQL   = 64 << 10
	maxGameArgs  = 10000
	maxGameRows  = 10000
	maxGameBytes = 8 << 20
	gameTimeout  = 5 * time.Second
	// sqliteWriteTimeout is shorter, because commits wait for the same writer.
	sqliteWriteTimeout = 2 * time.Second
	// killTimeout bounds the attempt to stop a statement that was given up.
	killTimeout = 500 * time.Millisecond
)

var errResultTooBig = fmt.Errorf("the result is past the limit of %d rows or %d MiB: narrow it with WHERE or LIMIT",
	maxGameRows, maxGameBytes>>20)

// Query runs one SELECT on the game's own tables. Each value that it returns is
// nil, an int64, a float64 or a string.
func (l *Lease) Query(ctx context.Context, text string, args []any) (columns []string, rows [][]any, err error) {
	st, args, err := parseGameSQL(text, args)
	if err != nil {
		return nil, nil, err
	}
	if !st.readsRows() {
		return nil, nil, errors.New("db.query only reads: use db.exec")
	}
	err = bounded(ctx, min(gameTimeout, l.s.timeout), func(ctx context.Context) error {
		var session sessionID
		conn, err := connect(ctx, l.s.game, func(ctx context.Context, q querier) (err error) {
			session, err = l.startGameCall(ctx, q)
			return err
		})
		if err != nil {
			return err
		}
		defer conn.Close()
		defer l.s.limitValues(conn)()
		killed := false
		defer func() {
			if killed {
				discard(conn) // it may not have noticed yet
			}
		}()
		querying, hangUp := context.WithCancel(ctx)
		defer hangUp()
		result, err := conn.QueryContext(querying, st.text, args...)
		if err == nil {
			defer result.Close()
			columns, rows, err = collect(result)
		}
		if killed = l.s.mysql && (ctx.Err() != nil || errors.Is(err, errResultTooBig)); killed {
			hangUp() // or closing the rows would read them to their end, if the kill fails
			l.s.kill(ctx, session)
		}
		return err
	})
	if isSQLite(err, sqlite3.SQLITE_TOOBIG) {
		err = errResultTooBig
	}
	if err != nil {
		return nil, nil, err
	}
	return columns, rows, nil
}

// Exec runs one statement that changes the game's own tables. It is never
// repeated, so after a broken connection it may or may not have happened.
// lastID is the id given to an inserted row, and otherwise 0.
func (l *Lease) Exec(ctx context.Context, text string, args []any) (affected, lastID int64, err error) {
	st, args, err := parseGameSQL(text, args)
	if err != nil {
		return 0, 0, err
	}
	if st.readsRows() {
		return 0, 0, errors.New("db.exec returns no rows: use db.query")
	}
	s := l.s
	pool, limit := s.game, min(gameTimeout, s.timeout)
	if !s.mysql {
		pool, limit = s.db, min(sqliteWriteTimeout, s.timeout)
	}
	// The transaction rolls back a statement that is given up.
	run := func(ctx context.Context, q querier) error {
		session, err := l.startGameCall(ctx, q)
		if err == nil && !s.mysql {
			// SQLite remembers the last id until the next insert; this makes it 0.
			_, err = q.ExecContext(ctx, "CREATE TEMP TABLE IF NOT EXISTS ss_zero (id INTEGER PRIMARY KEY); REPLACE INTO ss_zero VALUES (0)")
		}
		if err != nil {
			return err
		}
		defer s.limitValues(q.(*sql.Conn))()
		return bounded(ctx, limit, func(ctx context.Context) error {
			result, err := q.ExecContext(ctx, st.text, args...)
			if err != nil && ctx.Err() != nil {
				s.kill(ctx, session)
			}
			if err != nil || !st.writesRows() {
				return err
			}
			if affected, err = result.RowsAffected(); err == nil {
				lastID, err = result.LastInsertId()
			}
			return err
		})
	}
	err = bounded(ctx, s.timeout, func(ctx context.Context) error {
		if !s.mysql {
			select {
			case l.gameWrite <- struct{}{}:
				defer func() { <-l.gameWrite }()
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return s.transactOn(ctx, pool, s.timeout, run)
	})
	if err != nil {
		return 0, 0, err
	}
	return affected, lastID, nil
}

// sessionID names a MySQL session. Each run of each server numbers its own from 1.
type sessionID struct{ boot, number int64 }

// startGameCall checks the lease, and returns the MySQL session's id for kill.
func (l *Lease) startGameCall(ctx context.Context, q querier) (session sessionID, err error) {
	if err = l.check(ctx, q); err == nil && l.s.mysql {
		err = q.QueryRowContext(ctx, "SELECT "+serverBoot+", CONNECTION_ID()").Scan(&session.boot, &session.number)
	}
	return session, err
}

// kill ends one of this store's sessions: MySQL goes on with a statement whose
// client has hung up, and keeps its locks.
func (s *Store) kill(ctx context.Context, session sessionID) {
	if !s.mysql {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), killTimeout)
	defer cancel()
	_ = s.read(ctx, func(ctx context.Context, q querier) error {
		var boot int64
		err := q.QueryRowContext(ctx, "SELECT "+serverBoot).Scan(&boot)
		if err == nil && boot == session.boot { // after a switchover, the number is another session's
			_, err = q.ExecContext(ctx, "KILL "+strconv.FormatInt(session.number, 10))
		}
		return err
	})
}

// limitValues keeps SQLite from building a huge value in this process.
func (s *Store) limitValues(conn *sql.Conn) (undo func()) {
	if !s.mysql {
		if old, err := sqlite.Limit(conn, sqlite3.SQLITE_LIMIT_LENGTH, maxGameBytes); err == nil {
			return func() { _, _ = sqlite.Limit(conn, sqlite3.SQLITE_LIMIT_LENGTH, old) }
		}
	}
	return func() {}
}

func collect(result *sql.Rows) (columns []string, rows [][]any, err error) {
	types, err := result.ColumnTypes()
	if err != nil {
		return nil, nil, err
	}
	for _, t := range types {
		columns = append(columns, t.Name())
	}
	size := 0
	for result.Next() {
		row, err := scanRow(result, len(types))
		if err != nil {
			return nil, nil, err
		}
		for i, value := range row {
			row[i] = normalise(value, types[i].DatabaseTypeName())
			text, _ := row[i].(string)
			size += len(text) + 16
		}
		if len(rows) == maxGameRows || size > maxGameBytes {
			return nil, nil, errResultTooBig
		}
		rows = append(rows, row)
	}
	return columns, rows, result.Err()
}

func scanRow(rows *sql.Rows, width int) ([]any, error) {
	row, targets := make([]any, width), make([]any, width)
	for i := range row {
		targets[i] = &row[i]
	}
	return row, rows.Scan(targets...)
}

// normalise hides how each driver hands over a column of the given type.
func normalise(value any, column string) any {
	switch v := value.(type) {
	case []byte:
		// MySQL sends sums, averages and the largest integers as text.
		if column == "DECIMAL" || column == "UNSIGNED BIGINT" {
			if n, err := strconv.ParseInt(string(v), 10, 64); err == nil {
				return n
			}
			if f, err := strconv.ParseFloat(string(v), 64); err == nil {
				return f
			}
		}
		return string(v)
	case uint64:
		if v > math.MaxInt64 {
			return float64(v)
		}
		return int64(v)
	case float32:
		// By way of its shortest text, so that 0.1 stays 0.1.
		f, _ := strconv.ParseFloat(strconv.FormatFloat(float64(v), 'g', -1, 32), 64)
		return f
	case bool:
		if v {
			return int64(1)
		}
		return int64(0)
	case time.Time:
		if column == "DATE" {
			return v.Format(time.DateOnly)
		}
		return v.UTC().Format(time.DateTime + ".999999")
	}
	return value
}

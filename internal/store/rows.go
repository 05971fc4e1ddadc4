package store

import (
	"context"
	"database/sql"
	"time"
)

// eachRow runs a query and calls scan for each row.
func eachRow(ctx context.Context, q querier, query string, args []any, scan func(*sql.Rows) error) error {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// readRows returns what scan makes of each row of a query.
func readRows[T any](ctx context.Context, q querier, query string, args []any, scan func(*sql.Rows) (T, error)) (all []T, err error) {
	err = eachRow(ctx, q, query, args, func(rows *sql.Rows) error {
		one, err := scan(rows)
		all = append(all, one)
		return err
	})
	return all, err
}

// readPage is readRows outside a transaction.
func readPage[T any](ctx context.Context, s *Store, query string, args []any, scan func(*sql.Rows) (T, error)) (page []T, err error) {
	err = s.read(ctx, func(ctx context.Context, q querier) error {
		page, err = readRows(ctx, q, query, args, scan)
		return err
	})
	return page, err
}

func scanID(rows *sql.Rows) (id uint64, err error) {
	err = rows.Scan(&id)
	return id, err
}

// milliseconds scans a column of Unix milliseconds into a time, which NULL leaves alone.
type milliseconds struct{ into *time.Time }

func (m milliseconds) Scan(value any) error {
	var n sql.NullInt64
	err := n.Scan(value)
	if n.Valid {
		*m.into = time.UnixMilli(n.Int64).UTC()
	}
	return err
}

func readColumn(ctx context.Context, q querier, query string, args ...any) ([]string, error) {
	return readRows(ctx, q, query, args, func(rows *sql.Rows) (value string, err error) {
		err = rows.Scan(&value)
		return value, err
	})
}

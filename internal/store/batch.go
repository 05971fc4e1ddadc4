package store

import (
	"context"
	"database/sql"
	"runtime"
	"strings"
)

const (
	// maxStatement is the bytes of data in one statement; see minPacket.
	maxStatement = 1 << 20
	// Round trips cost most on MySQL, and parsing long statements on SQLite.
	maxArgsMySQL  = 16000
	maxArgsSQLite = 250
	// maxDeletes stays below SQLite's limit on the depth of an expression.
	maxDeletes = 200
)

// batch gathers rows into statements of the form head item,item,… tail.
// After a failure it does nothing, and flush returns the error.
type batch struct {
	q                           querier
	head, item, separator, tail string
	maxArgs                     int

	args        []any
	rows, bytes int
	affected    int64
	err         error
}

func (s *Store) newBatch(q querier, head, item, tail string) *batch {
	b := &batch{q: q, head: head, item: item, separator: ",", tail: tail, maxArgs: maxArgsSQLite}
	if s.mysql {
		b.maxArgs = maxArgsMySQL
	}
	return b
}

// newDeletes is a batch that deletes the rows which meet a condition, for each set of arguments.
func (s *Store) newDeletes(q querier, table, condition string) *batch {
	b := s.newBatch(q, "DELETE FROM "+table+" WHERE ", condition, "")
	b.separator, b.maxArgs = " OR ", maxDeletes*strings.Count(condition, "?")
	return b
}

func (b *batch) add(ctx context.Context, row ...any) {
	size := 0
	for _, arg := range row {
		switch arg := arg.(type) {
		case string:
			size += len(arg)
		case []byte:
			size += len(arg)
		}
		size += 24 // a number as text, or the quoting of a string
	}
	if b.bytes+size > maxStatement || len(b.args)+len(row) > b.maxArgs {
		b.err = b.flush(ctx)
	}
	if b.err == nil {
		b.args = append(b.args, row...)
		b.rows++
		b.bytes += size
	}
}

func (b *batch) flush(ctx context.Context) error {
	if b.err != nil || b.rows == 0 {
		return b.err
	}
	result, err := b.q.ExecContext(ctx, b.head+repeated(b.item, b.separator, b.rows)+b.tail, b.args...)
	b.args, b.rows, b.bytes = b.args[:0], 0, 0
	runtime.Gosched() // SQLite runs in this process, so on one core a large commit would hold up players' steps
	if err != nil {
		return err
	}
	n, err := result.RowsAffected()
	b.affected += n
	return err
}

// failStop runs no statement after a failed one, for batches that share a
// transaction: a deadlock ends it, and what followed would commit on its own.
type failStop struct {
	querier
	err error
}

func (f *failStop) ExecContext(ctx context.Context, query string, args ...any) (result sql.Result, err error) {
	if f.err == nil {
		result, f.err = f.querier.ExecContext(ctx, query, args...)
	}
	return result, f.err
}

// repeated joins n copies of item; n is at least 1.
func repeated(item, separator string, n int) string {
	return item + strings.Repeat(separator+item, n-1)
}

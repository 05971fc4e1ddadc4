package zone

import (
	"errors"
	"fmt"
)

// Query is a script's SQL for the game's own tables.
type Query struct {
	SQL  string
	Args []any
	Exec bool // it returns counts, not rows
}

// QueryResult wakes the task that made a Query.
type QueryResult struct {
	Query
	Columns          []string
	Rows             [][]any
	Affected, LastID int64
	Err              error
}

// Query makes the running task wait for SQL, which runs after all that the zone
// has written so far is committed. It runs even if the task has ended by then.
func (z *Zone) Query(q Query) error {
	if z.queries >= maxQueries {
		return fmt.Errorf("%d queries are waiting for the database already", maxQueries)
	}
	if t := z.scheduler.running; q.Exec && t != nil && t.Whole && !t.job {
		return errors.New("a waiting event cannot write with SQL, which its rejection could not undo; schedule a job for it")
	}
	size := len(q.SQL)
	for _, arg := range q.Args {
		if text, ok := arg.(string); ok {
			size += len(text)
		}
	}
	if err := z.makeRoom(size); err != nil {
		return err
	}
	return z.await(func(t *Task) {
		z.queries++
		z.afterCommit(&z.outbox.lane, max(z.ledger.newest(), z.txn.needs), size, func() {
			z.host.Query(q, func(result QueryResult) {
				z.queries--
				t.wakeWithRead(result)
			})
		})
	})
}

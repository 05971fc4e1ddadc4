package store

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
)

// SQLite has one writer, and each transaction waits for the disk. So the commits
// that arrive during one transaction share the next, each under a savepoint of its
// own. MySQL needs none of this: it runs transactions side by side and flushes
// them together, and sharing one would make zones wait for each other's row locks.

// A group ends at either limit, so that its first commit does not wait long for its last.
const maxGroupCommits, maxGroupBytes = 256, 256 << 10

// commitQueue holds the commits that wait for SQLite's writer. It has no goroutine:
// callers take turns, and each writes its own commit with those that wait behind it.
type commitQueue struct {
	turn chan struct{}

	mu      sync.Mutex
	waiting []*queuedCommit
}

type queuedCommit struct {
	*Commit
	size   int
	result chan error
}

func (l *Lease) commitInGroup(ctx context.Context, c *Commit, size int) error {
	q, own := &l.commits, &queuedCommit{c, size, make(chan error, 1)}
	q.add(own)
	return bounded(ctx, l.s.commitLimit(size), func(ctx context.Context) error {
		select {
		case err := <-own.result:
			return err
		case <-ctx.Done():
			q.withdraw(own)
			return ctx.Err()
		case q.turn <- struct{}{}:
			defer func() { <-q.turn }()
			if q.withdraw(own) { // if it no longer waits, the last group wrote it
				l.writeGroup(ctx, q.takeGroup(own))
			}
			return <-own.result
		}
	})
}

func (q *commitQueue) add(c *queuedCommit) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, c)
}

// withdraw reports whether the commit was still waiting.
func (q *commitQueue) withdraw(c *queuedCommit) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	i := slices.Index(q.waiting, c)
	if i >= 0 {
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
	return i >= 0
}

// takeGroup returns first, and the waiting commits that fit beside it. A large
// commit stays behind for its own turn, which has the time that it needs.
func (q *commitQueue) takeGroup(first *queuedCommit) []*queuedCommit {
	q.mu.Lock()
	defer q.mu.Unlock()
	group, size := []*queuedCommit{first}, first.size
	q.waiting = slices.DeleteFunc(q.waiting, func(c *queuedCommit) bool {
		fits := len(group) < maxGroupCommits && size+c.size <= maxGroupBytes
		if fits {
			group, size = append(group, c), size+c.size
		}
		return fits
	})
	return group
}

// writeGroup gives each commit its result. If the transaction itself fails, all get that error.
func (l *Lease) writeGroup(ctx context.Context, group []*queuedCommit) {
	results := make([]error, len(group))
	failure := l.s.transactOn(ctx, l.s.db, l.s.commitLimit(group[0].size), func(ctx context.Context, q querier) error {
		if len(group) == 1 {
			return l.apply(ctx, q, group[0].Commit)
		}
		for i, c := range group {
			if _, err := q.ExecContext(ctx, "SAVEPOINT one"); err != nil {
				return err
			}
			end := "RELEASE one"
			if results[i] = l.apply(ctx, q, c.Commit); isFinal(results[i]) {
				end = "ROLLBACK TO one; " + end
			} else if results[i] != nil {
				return results[i]
			}
			if _, err := q.ExecContext(ctx, end); err != nil {
				return err
			}
		}
		return nil
	})
	for i, c := range group {
		c.result <- cmp.Or(failure, results[i])
	}
}

// isFinal reports an error that is one commit's own, and not the database's.
func isFinal(err error) bool { return errors.Is(err, ErrRefused) || isBadData(err) }

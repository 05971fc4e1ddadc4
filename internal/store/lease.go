package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/superserver/superserver/internal/pause"
)

const (
	// renewalsPerLease also sets how soon a second server sees a live holder.
	renewalsPerLease = 8
	// releaseTimeout keeps a silent database from holding up a shutdown.
	releaseTimeout = 2 * time.Second
)

// Lease is the right to run a database's world. It is safe for concurrent use.
//
// No clocks are compared: the holder counts up in the lease's row, and a
// successor takes over after seeing the count stand still.
type Lease struct {
	s      *Store
	holder string
	// gameWrite lets one db.exec at a time queue for SQLite's only writer.
	gameWrite chan struct{}
	commits   commitQueue

	released context.Context
	release  context.CancelFunc
	once     sync.Once

	mu       sync.Mutex
	presence *presence // nil while the lock is lost
}

type leaseRow struct {
	holder, host        string
	pid, renewals, boot int64
	length              time.Duration
}

// Holder is the server that has the lease. Its ID is empty if none has.
type Holder struct {
	ID   string // random, and new each time the lease is taken
	Host string
	PID  int64
}

// Holder returns who took the lease last and has not given it up. It may be dead.
func (s *Store) Holder(ctx context.Context) (Holder, error) {
	row, err := s.readLease(ctx)
	return Holder{row.holder, row.host, row.pid}, err
}

// ID is what [Store.Holder] tells while this lease is held.
func (l *Lease) ID() string { return l.holder }

// Acquire takes the lease: at once if it is free or its holder's process is known to
// have ended, and after the lease's length if the holder is silent. It returns
// ErrHeld as soon as the holder renews. Start Keep straight after.
func (s *Store) Acquire(ctx context.Context) (*Lease, error) {
	l := &Lease{s: s, holder: rand.Text(), gameWrite: make(chan struct{}, 1), commits: commitQueue{turn: make(chan struct{}, 1)}}
	if err := l.acquire(ctx); err != nil {
		if !errors.Is(err, ErrHeld) {
			err = fmt.Errorf("cannot take the lease on %s: %w", s, err)
		}
		return nil, err
	}
	l.released, l.release = context.WithCancel(context.Background())
	return l, nil
}

func (l *Lease) acquire(ctx context.Context) error {
	var first leaseRow
	var silent time.Duration
	for last := time.Now(); ; {
		row, err := l.s.readLease(ctx)
		if err != nil {
			return err
		}
		free := row.holder == ""
		if !free {
			if free, err = l.s.plainlyGone(ctx, row); err != nil {
				return err
			}
		}
		switch {
		case free:
		case first.holder == "":
			first = row
		case row != first:
			return fmt.Errorf("%w: process %d on %q holds %s; stop it, or give this server another database",
				ErrHeld, row.pid, row.host, l.s)
		default:
			// While the database stalls, the holder cannot renew either.
			silent += min(time.Since(last), max(row.length/renewalsPerLease, 2*pollInterval))
		}
		last = time.Now()
		if free || silent >= row.length {
			if won, err := l.claim(ctx, row); won || err != nil {
				return err
			}
		}
		if !pause.For(ctx, pollInterval) {
			return ctx.Err()
		}
	}
}

func (s *Store) readLease(ctx context.Context) (row leaseRow, err error) {
	err = s.read(ctx, func(ctx context.Context, q querier) error {
		return q.QueryRowContext(ctx, "SELECT holder, host, pid, renewals, server_boot, length_ms FROM ss_lease WHERE id = 1").
			Scan(&row.holder, &row.host, &row.pid, &row.renewals, &row.boot, &row.length)
	})
	row.length *= time.Millisecond
	return row, err
}

// claim takes the lease if its row is still as seen.
func (l *Lease) claim(ctx context.Context, seen leaseRow) (won bool, err error) {
	s := l.s
	p, err := s.appear(ctx, l.holder)
	if err != nil {
		return false, err
	}
	host, _ := os.Hostname()
	won, err = s.updateLease(ctx, "holder = ?, host = ?, pid = ?, length_ms = ?, server_boot = ? WHERE holder = ? AND renewals = ?",
		l.holder, host, os.Getpid(), s.lease.Milliseconds(), p.boot, seen.holder, seen.renewals)
	if !won {
		p.leave()
		if err != nil && ctx.Err() == nil && !s.mysql && seen.holder != "" {
			err = fmt.Errorf("%w; if process %d is frozen in the middle of a write, end it", err, seen.pid)
		}
		return false, err
	}
	l.presence = p
	if seen.holder != "" {
		s.log.Info("took over the database from a server that ended or fell silent", "host", seen.host, "pid", seen.pid)
		if s.path != "" {
			_ = os.Remove(s.lockFile(seen.holder))
		}
	}
	return true, nil
}

// updateLease is one statement outside a transaction, so that a process cannot
// freeze while it has the row locked.
func (s *Store) updateLease(ctx context.Context, change string, args ...any) (matched bool, err error) {
	if err := s.checkFiles(); err != nil {
		return false, err
	}
	err = bounded(ctx, s.timeout, func(ctx context.Context) error {
		result, err := s.renewals.ExecContext(ctx, "UPDATE ss_lease SET "+change, args...)
		if err != nil {
			return err
		}
		n, err := result.RowsAffected()
		matched = n == 1
		return err
	})
	return matched, err
}

// Keep renews the lease until ctx ends or Release is called, and then returns
// nil. It waits out any absence of the database, and returns ErrLeaseLost only
// when another server has taken over. Let it run until the last commit is done.
func (l *Lease) Keep(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(l.released, cancel)()
	failing := false
	for pause.For(ctx, l.s.lease/renewalsPerLease) {
		err := l.renew(ctx)
		switch {
		case ctx.Err() != nil || l.released.Err() != nil:
			return nil
		case errors.Is(err, ErrLeaseLost):
			return err
		case err != nil && !failing:
			l.s.log.Warn("cannot renew the lease; still trying", "database", l.s.String(), "error", err)
		case err == nil && failing:
			l.s.log.Info("the database is back", "database", l.s.String())
		}
		failing = err != nil
	}
	return nil
}

// keepDuring renews the lease for as long as fn runs.
func (l *Lease) keepDuring(ctx context.Context, fn func() error) error {
	ctx, cancel := context.WithCancel(ctx)
	var wg sync.WaitGroup
	// A lost lease is reported by fn's own checks.
	wg.Go(func() { _ = l.Keep(ctx) })
	defer wg.Wait()
	defer cancel()
	return fn()
}

func (l *Lease) renew(ctx context.Context) error {
	held, err := l.s.updateLease(ctx, "renewals = renewals + 1 WHERE holder = ?", l.holder)
	if err != nil {
		return err
	}
	if !held {
		return ErrLeaseLost
	}
	if !l.mu.TryLock() {
		return nil // another Keep, or Release, is running
	}
	defer l.mu.Unlock()
	return bounded(ctx, l.s.timeout, func(ctx context.Context) (err error) {
		if l.released.Err() != nil || l.presence != nil && l.s.intact(ctx, l.presence, l.holder) {
			return nil
		}
		if l.presence != nil {
			l.presence.leave()
		}
		if l.presence, err = l.s.appear(ctx, l.holder); err == nil {
			_, err = l.s.updateLease(ctx, "server_boot = ? WHERE holder = ?", l.presence.boot, l.holder)
		}
		return err
	})
}

// Release gives the lease up, so that a successor need not wait.
func (l *Lease) Release() {
	l.once.Do(func() {
		l.release()
		ctx, cancel := context.WithTimeout(context.Background(), releaseTimeout)
		defer cancel()
		// If this fails, the dropped lock tells the successor the same.
		_, _ = l.s.updateLease(ctx, "holder = '' WHERE holder = ?", l.holder)
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.presence != nil {
			l.presence.leave()
			l.presence = nil
		}
	})
}

// check fails if the lease is lost. It takes no lock, so a transaction calls it after locking
// the row that it means to change. If the lease is still ours then, a successor's load of
// that row must come after the transaction.
func (l *Lease) check(ctx context.Context, q querier) error {
	var holder string
	if err := q.QueryRowContext(ctx, "SELECT holder FROM ss_lease WHERE id = 1").Scan(&holder); err != nil {
		return err
	}
	if holder != l.holder || l.released.Err() != nil {
		return ErrLeaseLost
	}
	return nil
}

package store

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/superserver/superserver/internal/testing/testdb"
)

// together queues commits while the turn is held, and returns their results.
func (f fixture) together(commits ...*Commit) []error {
	f.commits.turn <- struct{}{}
	results := make([]error, len(commits))
	var callers sync.WaitGroup
	for i, c := range commits {
		callers.Go(func() { results[i] = f.Commit(f.ctx, c) })
		f.until("the commit waits", func() bool {
			f.commits.mu.Lock()
			defer f.commits.mu.Unlock()
			return len(f.commits.waiting) == i+1
		})
	}
	<-f.commits.turn
	callers.Wait()
	return results
}

// logPages counts the pages that transactions have added to SQLite's log, and empties it.
func (f fixture) logPages() (pages int) {
	succeed(f.t, f.s.db.QueryRowContext(f.ctx, "PRAGMA wal_checkpoint(PASSIVE)").Scan(new(int), &pages, new(int)))
	f.raw("PRAGMA wal_checkpoint(TRUNCATE)")
	return pages
}

func TestCommitsThatWaitShareATransactionAndAreRefusedAlone(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testdb.SQLite(t))
	stale := f.character("ana")
	f.character("ana")
	var commits []*Commit
	for i := range 20 {
		c := nextCommit(f.zone(fmt.Sprint("zone", i)), Commit{Values: valuesOf("a", "1"), Posts: []Post{{To: uint64(i)}}})
		switch i % 4 { // both are found out after some of the commit is written
		case 0:
			c.Characters = []CharacterChange{setting(stale, "a", "1")}
		case 1:
			c.Delivered = []uint64{77}
		}
		commits = append(commits, c)
	}
	f.logPages()
	results := f.together(commits...)
	// Ten transactions would write each of these tables' pages ten times.
	if pages := f.logPages(); pages == 0 || pages >= 10 {
		t.Errorf("the commits wrote %d pages", pages)
	}
	for i, err := range results {
		z, posts := f.zone(commits[i].Zone), f.posts(uint64(i))
		if i%4 < 2 {
			wantIs(t, err, ErrRefused)
			wantEqual(t, []int{int(z.Commit), len(z.Values), len(posts)}, []int{0, 0, 0})
		} else {
			succeed(t, err)
			wantEqual(t, []int{int(z.Commit), len(z.Values), len(posts)}, []int{1, 1, 1})
		}
	}
}

func TestNoCommitIsAcceptedOrRefusedWhenItsGroupFails(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testdb.SQLite(t))
	commits := []*Commit{
		nextCommit(f.zone("a"), Commit{Values: valuesOf("a", "1")}),
		nextCommit(f.zone("b"), Commit{Values: valuesOf("a", strings.Repeat("x", 100_000))}),
		nextCommit(f.zone("c"), Commit{Values: valuesOf("a", "1")}),
	}
	f.raw("PRAGMA max_page_count = 1") // which means as many as it has: the disk is full
	for _, err := range f.together(commits...) {
		wantRetryable(t, err)
	}
	wantEqual(t, f.rawCount("SELECT COUNT(*) FROM ss_zone_values"), 0)
	f.raw("PRAGMA max_page_count = 1000000")
	wantEqual(t, f.together(commits...), make([]error, 3))
	wantEqual(t, f.rawCount("SELECT COUNT(*) FROM ss_zone_values"), 3)
}

func (f fixture) rawCount(query string) (n int) {
	succeed(f.t, f.s.reads.QueryRowContext(f.ctx, query).Scan(&n))
	return n
}

func TestACommitThatGivesUpLeavesTheQueue(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testdb.SQLite(t))
	a, b := f.zone("a"), f.zone("b")
	f.commits.turn <- struct{}{}
	ctx, cancel := context.WithCancel(f.ctx)
	cancel()
	wantIs(t, f.Commit(ctx, nextCommit(a, Commit{Values: valuesOf("a", "1")})), context.Canceled)
	<-f.commits.turn
	f.commit(&b, Commit{Values: valuesOf("a", "1")})
	wantEqual(t, f.zone("a").Values, valuesOf())
}

// BenchmarkManyZones has 500 zones commit one value each, over and over.
func BenchmarkManyZones(b *testing.B) {
	for name, url := range map[string]func(testing.TB) string{"sqlite": testdb.SQLite, "mariadb": testdb.MariaDB} {
		b.Run(name, func(b *testing.B) {
			f := newFixture(b, url(b))
			zones := make([]Zone, 500)
			for i := range zones {
				zones[i] = f.zone(fmt.Sprint("zone", i))
			}
			for b.Loop() {
				var all sync.WaitGroup
				for i := range zones {
					all.Go(func() { f.commit(&zones[i], Commit{Values: valuesOf("n", fmt.Sprint(zones[i].Commit))}) })
				}
				all.Wait()
			}
			b.ReportMetric(float64(b.N*len(zones))/b.Elapsed().Seconds(), "commits/s")
		})
	}
}

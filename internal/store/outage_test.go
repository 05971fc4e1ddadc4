package store

import (
	"context"
	"strconv"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/testing/testdb"
)

// throughProxy runs test on each server, by way of a proxy.
func throughProxy(t *testing.T, test func(t *testing.T, f fixture, proxy *testdb.Proxy, direct string)) {
	t.Parallel()
	testdb.EachServer(t, func(t *testing.T, url string) {
		t.Parallel()
		proxy := testdb.NewProxy(t, url)
		test(t, newFixture(t, proxy.URL()), proxy, url)
	})
}

func TestACommitInDoubtIsAppliedOnce(t *testing.T) {
	throughProxy(t, func(t *testing.T, f fixture, proxy *testdb.Proxy, _ string) {
		z := f.zone("town")
		for i, lose := range []func() <-chan struct{}{proxy.LoseCommitReply, proxy.LoseCommit} {
			c := nextCommit(z, Commit{Posts: []Post{{To: 1}}})
			lost := lose()
			wantRetryable(t, f.Commit(f.ctx, c))
			f.await(lost)
			wantEqual(t, len(f.posts(1)), 1) // the first happened, the second did not
			succeed(t, f.Commit(f.ctx, c))
			wantEqual(t, len(f.posts(1)), i+1)
			z.Commit++
		}
	})
}

func TestACommitThatArrivesLateIsNotAppliedTwice(t *testing.T) {
	throughProxy(t, func(t *testing.T, f fixture, proxy *testdb.Proxy, _ string) {
		c := nextCommit(f.zone("town"), Commit{Posts: []Post{{To: 1}}})
		stalled := proxy.StallAt("COMMIT")
		ctx, cancel := context.WithCancel(f.ctx)
		go func() { <-stalled; cancel() }()
		wantIs(t, f.Commit(ctx, c), context.Canceled)
		proxy.Resume()
		succeed(t, f.retry(c))
		wantEqual(t, len(f.posts(1)), 1)
	})
}

func TestAFrozenHoldersTransactionDoesNotBlockItsSuccessor(t *testing.T) {
	throughProxy(t, func(t *testing.T, old fixture, proxy *testdb.Proxy, direct string) {
		z, ana := old.zone("town"), old.character("ana")
		stalled := proxy.StallAt("COMMIT")
		result := make(chan error, 1)
		go func() {
			result <- old.retry(nextCommit(z, Commit{Characters: []CharacterChange{setting(ana, "by", "old")}}))
		}()
		old.await(stalled)

		successor := newFixture(t, direct)
		mine := successor.zone("town")
		successor.commit(&mine, Commit{Characters: []CharacterChange{setting(successor.character("ana"), "by", "new")}})
		proxy.Resume()
		wantIs(t, <-result, ErrLeaseLost)
		wantEqual(t, successor.character("ana").Values, valuesOf("by", "new"))
	})
}

func TestConnectionsThatDiedInThePoolBreakNothing(t *testing.T) {
	throughProxy(t, func(t *testing.T, f fixture, proxy *testdb.Proxy, _ string) {
		z := f.zone("town")
		for _, spoil := range []func(string){func(string) { proxy.Cut() }, func(first string) { proxy.Lose(first) }} {
			spoil("BEGIN")
			f.commit(&z, Commit{Posts: []Post{{To: 1}}})
			spoil("SELECT id")
			wantEqual(t, len(f.posts(1)), int(z.Commit))
			spoil("SELECT holder")
			wantEqual(t, f.rows("SELECT 1"), [][]any{{int64(1)}})
		}
	})
}

func TestAScriptsStatementIsNeverRepeated(t *testing.T) {
	throughProxy(t, func(t *testing.T, f fixture, proxy *testdb.Proxy, _ string) {
		f.raw("CREATE TABLE t (n INT)")
		proxy.LoseCommitReply()
		_, _, err := f.Exec(f.ctx, "INSERT INTO t VALUES (1)", nil)
		wantRetryable(t, err)
		wantEqual(t, f.rows("SELECT COUNT(*) FROM t"), [][]any{{int64(1)}})
	})
}

func TestTheStoreRidesOutItsServersTroubles(t *testing.T) {
	t.Parallel()
	for _, kind := range []testdb.Kind{testdb.KindMariaDB, testdb.KindMySQL} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			server := testdb.Start(t, kind)
			url := server.Database(t)
			f := hold(t, openStore(t, Config{URL: url, Lease: endlessLease}))
			f.s.lease = shortLease
			standby := openStore(t, Config{URL: url})
			z := f.zone("town")
			next := func() *Commit {
				defer func() { z.Commit++ }()
				return nextCommit(z, Commit{Posts: []Post{{To: 1, Data: strconv.Itoa(int(z.Commit))}}})
			}
			succeed(t, f.Commit(f.ctx, next()))

			t.Log("frozen")
			server.Freeze(t)
			c := next()
			f.s.timeout = 100 * time.Millisecond
			_, zoneErr := f.LoadZone(f.ctx, "other")
			_, postsErr := f.Posts(f.ctx, 1, 0, 0)
			_, _, queryErr := f.Query(f.ctx, "SELECT 1", nil)
			_, _, execErr := f.Exec(f.ctx, "DELETE FROM t", nil)
			_, openErr := Open(f.ctx, Config{URL: url, Timeout: f.s.timeout})
			for _, err := range []error{f.Commit(f.ctx, c), f.s.Ping(f.ctx), zoneErr, postsErr, queryErr, execErr, openErr} {
				wantIs(t, err, context.DeadlineExceeded)
				wantRetryable(t, err)
			}
			f.s.timeout = defaultTimeout
			server.Thaw(t)
			succeed(t, f.retry(c))

			t.Log("read-only")
			f.raw("SET GLOBAL " + map[testdb.Kind]string{testdb.KindMariaDB: "tx_read_only", testdb.KindMySQL: "super_read_only"}[kind] + " = 1")
			f.s.db.SetMaxIdleConns(0)
			c = next()
			err := f.Commit(f.ctx, c)
			wantRetryable(t, err)
			wantEqual(t, isReadOnly(err), true)

			t.Log("killed")
			server.Kill()
			wantRetryable(t, f.Commit(f.ctx, c))
			server.Restart(t)
			wantWaiting(t, standby) // the lock went with the database, not with its holder
			succeed(t, f.retry(c))
			wantEqual(t, f.posts(1), []Post{{1, 1, "", "0", 0}, {2, 1, "", "1", 0}, {3, 1, "", "2", 0}})
		})
	}
}

func TestKeepOutlastsAnOutageAndLocksAgain(t *testing.T) {
	throughProxy(t, func(t *testing.T, f fixture, proxy *testdb.Proxy, direct string) {
		observer := openStore(t, Config{URL: direct})
		gone := func() bool {
			row, err := observer.readLease(f.ctx)
			succeed(t, err)
			gone, err := observer.plainlyGone(f.ctx, row)
			succeed(t, err)
			return gone
		}
		kept := f.keep()
		proxy.Down()
		f.until("the lock is dropped", gone)
		select {
		case err := <-kept:
			t.Fatalf("Keep gave up: %v", err)
		case <-time.After(2 * shortLease):
		}
		proxy.Resume()
		f.until("the lock is back", func() bool { return !gone() })
		f.zone("town")
	})
}

func TestAFullDiskIsWorthRetrying(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	c := nextCommit(f.zone("town"), Commit{Values: valuesOf("big", string(make([]byte, MaxValue)))})
	f.raw("PRAGMA max_page_count = 50")
	err := f.Commit(f.ctx, c)
	wantRetryable(t, err)
	wantMessage(t, err, "full")
	f.raw("PRAGMA max_page_count = 5000")
	succeed(t, f.Commit(f.ctx, c))
}

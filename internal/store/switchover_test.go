package store

import (
	"context"
	"testing"

	"github.com/superserver/superserver/internal/testing/testdb"
)

func TestASwitchoverIsNotTakenForTheHoldersEnd(t *testing.T) {
	t.Parallel()
	pair := testdb.StartPair(t)
	f := hold(t, openStore(t, Config{URL: pair.URL(), Lease: endlessLease}))
	// As in real life, the replica has been up for longer than a lease lasts.
	f.raw("UPDATE ss_lease SET length_ms = 1")
	standby := openStore(t, Config{URL: pair.URL()})
	row, err := standby.readLease(f.ctx)
	succeed(t, err)
	f.until("the replica is no longer new", func() bool {
		return pair.Replica.Value(t, "SELECT variable_value > 2 FROM information_schema.global_status WHERE variable_name = 'UPTIME'") == "1"
	})

	pair.Demote(t)
	wantMessage(t, f.renew(f.ctx), "Error 1290", "read-only")
	_, err = standby.Acquire(f.ctx)
	wantIs(t, err, errReadOnly) // so the holder's silence does not count

	pair.Promote(t)
	var gone bool
	f.until("the standby is on the new primary", func() bool {
		gone, err = standby.plainlyGone(f.ctx, row)
		return err == nil
	})
	wantEqual(t, gone, false)

	f.until("the holder is on the new primary", func() bool { return f.renew(f.ctx) == nil })
	f.awaitCrash(standby)
}

func TestAnotherServersSessionOfTheSameNumberIsNotKilled(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testdb.MariaDB(t))
	var session sessionID
	conn, err := connect(f.ctx, f.s.slow, func(ctx context.Context, q querier) (err error) {
		session, err = f.startGameCall(ctx, q)
		return err
	})
	succeed(t, err)
	defer conn.Close()
	f.s.kill(f.ctx, sessionID{session.boot + 1, session.number})
	succeed(t, conn.PingContext(f.ctx))
	f.until("its own server's is", func() bool {
		f.s.kill(f.ctx, session)
		return conn.PingContext(f.ctx) != nil
	})
}

func TestACrashStillShowsAfterTheServersBootNumberHasRisen(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testdb.MariaDB(t))
	f.presence.boot--
	f.raw("UPDATE ss_lease SET server_boot = server_boot - 1")
	f.until("the lease is renewed", func() bool { return f.renew(f.ctx) == nil })
	f.awaitCrash(f.s)
}

// awaitCrash drops the holder's lock, and waits until a standby takes that for its end.
func (f fixture) awaitCrash(standby *Store) {
	f.t.Helper()
	f.presence.leave()
	f.until("the crash shows", func() bool {
		row, err := standby.readLease(f.ctx)
		succeed(f.t, err)
		gone, err := standby.plainlyGone(f.ctx, row)
		return gone && err == nil
	})
}

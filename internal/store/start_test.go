package store

import (
	"testing"

	"github.com/superserver/superserver/internal/testing/testdb"
)

func (f fixture) start() Start {
	f.t.Helper()
	start, err := f.StartWorld(f.ctx)
	succeed(f.t, err)
	return start
}

func TestAStartEndsAllClaimsAndShutsOutTheLastServer(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, url string) {
		old := newFixture(t, url)
		wantEqual(t, old.start(), Start{Number: 1, Jobs: map[string]JobCount{}})
		run := Instance{Zone: "crypt#1.1", Map: "crypt", Key: "k"}
		z := old.zone("town")
		old.claim(1, "bank")
		old.commit(&z, Commit{Objects: changing("bank", 1, "gold", "1"), Instances: []Instance{run}, Jobs: []Job{{Name: "a"}, {Name: "a"}, {Name: "A"}}})
		old.commit(&z, Commit{JobRuns: []JobRun{{Job{ID: 1}, &Job{Failures: 2, Error: "boom"}}}})

		f := newFixture(t, url) // nothing renews the old lease
		want := Start{Number: 2, Instances: []Instance{run}, Jobs: map[string]JobCount{"a": {2, 1, "boom"}, "A": {Stored: 1}}}
		wantEqual(t, f.start(), want)
		wantEqual(t, f.count("ss_claims"), 0)

		z = f.zone("town")
		f.claim(2, "bank")
		_, claim := old.Claim(f.ctx, []string{"bank"}, 3)
		_, start := old.StartWorld(f.ctx)
		_, _, cron := old.SetCronJobs(f.ctx, []Job{{Name: "c", Cron: "c"}})
		_, load := old.LoadInstance(f.ctx, run, false)
		for _, err := range []error{claim, start, cron, load, old.PurgeInstance(f.ctx, run.Zone)} {
			wantIs(t, err, ErrLeaseLost)
		}
		f.commit(&z, Commit{Objects: changing("bank", 2, "gold", "2")})
		want.Number++
		wantEqual(t, f.start(), want)
	})
}

// An instance that a late commit stored would be unknown to the new server, and its fare lost.
func TestAStartWaitsForTheLastServersCommit(t *testing.T) {
	t.Parallel()
	testdb.EachServer(t, func(t *testing.T, url string) {
		proxy := testdb.NewProxy(t, url)
		old, run := newFixture(t, proxy.URL()), Instance{Zone: "crypt#1.1", Map: "crypt", Key: "k"}
		c, committed := nextCommit(old.zone("town"), Commit{Instances: []Instance{run}}), make(chan error, 1)
		stalled := proxy.StallAt("COMMIT")
		go func() { committed <- old.Commit(old.ctx, c) }()
		old.await(stalled)

		f, started := newFixture(t, url), make(chan Start, 1)
		go func() {
			start, _ := f.StartWorld(f.ctx) // a failure shows as no instance
			started <- start
		}()
		f.until("the start waits, or ends", func() bool {
			return len(started) > 0 || f.count("information_schema.processlist WHERE db = DATABASE() AND info LIKE 'SELECT name FROM ss_zones%'") > 0
		})
		proxy.Resume()
		// MySQL ends a transaction that is stalled for long, as on a busy machine.
		wantEqual(t, len((<-started).Instances) == 1, <-committed == nil)
	})
}

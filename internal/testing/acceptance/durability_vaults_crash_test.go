//go:build unix

package acceptance_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
)

// siege runs the players of vaultWorld while their server and database fail.
type siege struct {
	*vaults
	moments *rand.Rand
	// server runs the world. It reaches a MySQL or MariaDB through proxy.
	server *proctest.Server
	proxy  *testdb.Proxy
}

func newSiege() *siege { return &siege{moments: rand.New(rand.NewPCG(9, 10))} }

// fastPlayers lifts the limit on events, so that only the failures hold players up.
const fastPlayers = "--event-rate=100000"

func (s *siege) loseCommits() {
	s.t.Helper()
	for _, lose := range []func() <-chan struct{}{s.proxy.LoseCommitReply, s.proxy.LoseCommit, s.proxy.LoseCommitReply} {
		lost := lose()
		servertest.Eventually(s.t, "a COMMIT is lost", func() bool { return isClosed(lost) })
	}
}

// kill ends the server, whose log must show no fault.
func (s *siege) kill() {
	s.t.Helper()
	s.server.Kill()
	expectNoFaults(s.t, s.server)
}

func (s *siege) restartServer() {
	s.t.Helper()
	s.kill()
	s.server.Start()
	s.rejoin()
}

// restartDatabase leaves the server running, and waits until it has locked the database
// again. Killed before that, it would make its successor wait for the lease to run out.
func (s *siege) restartDatabase(db *testdb.Server) {
	s.t.Helper()
	db.Restart(s.t)
	s.awaitNoRows("ss_lease WHERE server_boot <> UUID_SHORT() >> 24")
}

// withstand has the failures strike in turn, each at a random moment of a flow of deals.
func (s *siege) withstand(failures ...func()) {
	s.t.Helper()
	kills, began := killsWanted(s.t), time.Now()
	for i := range kills {
		stop := s.flow()
		s.awaitEveryone(1)
		if d := s.dealers[s.moments.IntN(3)]; i%2 == 0 { // a second login, on the way into or out of an instance
			d.player.Store(d.join(s.t, s.door))
		}
		if i%3 == 1 { // a reload, among open holds, jobs and instances
			succeeds(s.t, proctest.Command{Args: []string{"admin", "--admin", s.door.Admin, "--data", s.door.Data, "reload"}})
			s.awaitEveryone(1)
		}
		if s.proxy != nil {
			s.loseCommits()
		}
		if s.proxy == nil || i%3 > 0 { // otherwise the failure strikes while the last lost commit is in doubt
			time.Sleep(time.Duration(s.moments.IntN(60_000)) * time.Microsecond)
		}
		failures[i%len(failures)]()
		s.awaitEveryone(2)
		stop()
		s.audit()
		s.closeCrypts()
	}
	s.awaitNoRows("ss_jobs")
	s.awaitNoRows("ss_instances WHERE stage > 0")
	s.awaitNoRows("ss_zones WHERE name LIKE 'crypt%' AND name NOT IN (SELECT zone FROM ss_instances)")
	s.awaitNoRows("ss_zone_values WHERE zone NOT IN (SELECT name FROM ss_zones)")
	s.audit()
	s.kill()
	s.t.Logf("%d kills in %s: %+v; stored %v; rejected %v", kills, time.Since(began).Round(time.Second), s.told, s.stored, s.reasons)
	if s.told.rejected == 0 || s.told.unknownStored+s.told.unknownLost == 0 || s.stored["slay"] == 0 || s.stored["pledge"] == 0 {
		s.t.Fatal("the run met no rejection, reward or job, or no kill caught a deal open")
	}
}

func besiegeServe(t *testing.T, url string) *siege {
	s, serversURL := newSiege(), url
	if !strings.HasPrefix(url, "sqlite:") {
		s.proxy = testdb.NewProxy(t, url)
		serversURL = s.proxy.URL()
	}
	s.server = proctest.Serve(t, "--world", vaultWorld(t), "--database", serversURL, fastPlayers)
	s.vaults = openVaults(t, s.server, url)
	return s
}

// besiegeCluster has two managers, each behind a proxy, that take over from each other.
func besiegeCluster(t *testing.T) {
	db := testdb.Start(t, testdb.KindMariaDB)
	s, url, world := newSiege(), db.Database(t), vaultWorld(t)
	cluster, standbysProxy := proctest.NewCluster(t, url), testdb.NewProxy(t, url)
	s.proxy = testdb.NewProxy(t, url)
	s.server = cluster.Manager("--world", world, "--database", s.proxy.URL())
	gateway := cluster.Gateway(fastPlayers)
	standby := cluster.Manager("--world", world, "--database", standbysProxy.URL())
	standby.AwaitLog("standing by", 1)
	s.vaults = openVaults(t, gateway, url)

	takeover := func(fail, mend func()) func() {
		return func() {
			const joined = "joined the manager"
			joins := strings.Count(gateway.Stderr(), joined)
			fail()
			gateway.AwaitLog(joined, joins+1)
			mend()
			s.server, standby, s.proxy, standbysProxy = standby, s.server, standbysProxy, s.proxy
			s.rejoin()
		}
	}
	killManager := takeover(s.kill, func() {
		s.server.Start()
		s.server.AwaitLog("standing by", 1)
	})
	// A manager that is cut off lives on, and tries its commits again once it has been replaced.
	cutOffManager := takeover(func() { s.proxy.Down() }, func() {
		times := strings.Count(s.server.Stderr(), "standing by")
		s.proxy.Resume()
		s.server.AwaitLog("standing by", times+1)
	})
	s.withstand(killManager, killManager, killManager, cutOffManager, killManager,
		func() { s.restartDatabase(db) }, killManager, killManager, killManager, killManager)
}

// SUPERSERVER_TEST_KILLS sets the number of kills in each subtest.
func TestSharedGoldJobsAndInstancesSurviveKills(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]func(*testing.T){
		"sqlite": func(t *testing.T) {
			s := besiegeServe(t, testdb.SQLite(t))
			s.withstand(s.restartServer)
		},
		"mysql": func(t *testing.T) {
			s := besiegeServe(t, testdb.MySQL(t))
			s.withstand(s.restartServer)
		},
		"mariadb": func(t *testing.T) {
			db := testdb.Start(t, testdb.KindMariaDB)
			s := besiegeServe(t, db.Database(t))
			s.withstand(s.restartServer, s.restartServer, func() { s.restartDatabase(db) }, s.restartServer, s.restartServer)
		},
		"cluster": besiegeCluster,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

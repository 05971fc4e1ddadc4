//go:build unix

package acceptance_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
)

// The script polls, so its database connections stay in use. Idle ones would be
// closed, and their replacements would reach the new primary by themselves.
const gameSQLScript = `
every(0.2, function() pcall(db.query, "SELECT 1") end)
event "mark" { run = function(p)
  p:task(function()
    db.exec("CREATE TABLE marks AS SELECT 7 AS n")
    p:send("marked", db.query("SELECT n FROM marks"))
  end)
end }
`

// switchOver moves the database under a flow of trades, and checks that nothing stays behind.
func (b *bank) switchOver(pair *testdb.Pair, manager *proctest.Server, whileReadOnly func()) {
	t := b.t
	t.Helper()
	holder := pair.Primary.Value(t, "SELECT holder FROM world.ss_lease")
	stop := b.flow("trade", b.traders...)
	b.awaitPayments(30)
	pair.Demote(t)
	manager.AwaitLog("cannot renew the lease", 1)
	whileReadOnly()
	renewals := pair.Replica.Value(t, "SELECT renewals FROM world.ss_lease")
	pair.Promote(t)
	promoted := time.Now()

	b.awaitPayments(30)
	servertest.Eventually(t, "the lease and its lock are on the new primary", func() bool {
		return pair.Replica.Value(t, "SELECT renewals > "+renewals+" AND IS_USED_LOCK(CONCAT('ss_lease.', holder)) IS NOT NULL FROM world.ss_lease") == "1"
	})
	servertest.Eventually(t, "no connection is left on the old primary", func() bool {
		return pair.Primary.Value(t, "SELECT COUNT(*) FROM information_schema.processlist WHERE user = 'game'") == "0"
	})
	t.Logf("everything had moved after %s", time.Since(promoted).Round(100*time.Millisecond))

	newcomer := servertest.Join(t, b.ClientConfig("newcomer"))
	newcomer.Do("mark", nil)
	if got := servertest.Await[client.Notice](newcomer, nil).Data; got != `[{"n":7}]` {
		t.Errorf("a script read back %s", got)
	}
	noError(t, newcomer.Logoff(t.Context()))
	stop()
	b.tables = openTables(t, pair.Replica.URL("world"))
	b.auditLive()
	awaitReadiness(t, manager, http.StatusOK)
	if now := pair.Replica.Value(t, "SELECT holder FROM world.ss_lease"); now != holder {
		t.Error("the lease changed hands")
	}
	for _, tr := range b.traders {
		if tr.player.Load().Stats().Sessions != 1 {
			t.Errorf("character %d lost its session", tr.UID)
		}
	}
	mentions(t, manager.Stderr(), "Error 1290", "--read-only", "in case there is a new primary")
}

func TestAServerFollowsASwitchover(t *testing.T) {
	t.Parallel()
	pair := testdb.StartPair(t)
	s := proctest.Serve(t, "--world", bankWorld(t, gameSQLScript), "--database", pair.URL())
	b := bankOn(t, s, pair.Primary.URL("world"), 2)
	b.switchOver(pair, s, func() {})
	expectNoFaults(b.t, b.Server)
}

func TestAClusterFollowsASwitchoverAndKeepsItsManager(t *testing.T) {
	t.Parallel()
	pair := testdb.StartPair(t)
	s := &split{cluster: proctest.NewCluster(t, pair.URL()), world: bankWorld(t, gameSQLScript)}
	s.manager = s.cluster.Manager("--world", s.world)
	s.gateways = [2]*proctest.Server{s.cluster.Gateway(), s.cluster.Gateway()} // the second only ever reads
	s.bank = bankOn(t, s.gateways[0], pair.Primary.URL("world"), 2)
	standby := s.standby()

	s.switchOver(pair, s.manager, func() { standby.AwaitLog("its server is read-only", 1) })
	const active = "superserver_manager_active"
	if s.manager.Metric(active) != 1 || standby.Metric(active) != 0 || strings.Contains(standby.Stderr(), "running the world") {
		t.Fatal("the standby took over")
	}

	// The standby and the gateways now use the new primary, so a takeover still works.
	first := s.manager
	s.manager = standby
	s.survive(s.traders, first.Kill)
}

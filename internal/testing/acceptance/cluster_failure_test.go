//go:build unix

package acceptance_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
)

// stranded adds a player who knows only one gateway, and so cannot return while it is down.
func (s *split) stranded(at *proctest.Server) {
	s.t.Helper()
	enrol(s.t, at, "stranded").join(s.t, at)
	servertest.Eventually(s.t, "the stranded player is seen", func() bool {
		_, seen := s.player(1).World().Named("stranded")
		return seen
	})
}

func TestAKilledGatewaysPlayersGoOnAtAnotherAndTheRestNoticeNothing(t *testing.T) {
	s := openSplit(t, 4)
	s.stranded(s.gateways[0])
	s.survive([]*trader{s.traders[0], s.traders[2]}, s.gateways[0].Kill)
	s.neverTwoAvatars()
}

func TestAFrozenGatewaysPlayersGoOnAtAnotherAndItRejoinsWhenItWakes(t *testing.T) {
	s := openSplit(t, 4)
	s.survive([]*trader{s.traders[0], s.traders[2]}, s.gateways[0].Freeze)
	s.survive(nil, func() {
		s.gateways[0].Thaw()
		s.gateways[0].AwaitLog("joined the manager", 2)
	})
	s.neverTwoAvatars()
}

func (s *split) neverTwoAvatars() {
	s.t.Helper()
	for uid, values := range s.readAccounts(s.tables).values {
		if values["most_avatars"] > 1 {
			s.t.Errorf("character %d joined again before it had left", uid)
		}
	}
}

func TestAStandbyTakesOverFromAKilledManager(t *testing.T) {
	s := openSplit(t, 4)
	first := s.manager
	s.manager = s.standby()
	s.survive(s.traders, first.Kill)
}

func TestAStandbyTakesOverFromAStoppedManager(t *testing.T) {
	s := openSplit(t, 2)
	first := s.manager
	s.manager = s.standby()
	s.survive(s.traders, first.Stop)
	s.neverTwoAvatars()
}

func TestAStandbyTakesOverFromAFrozenManagerWhichThenStandsBy(t *testing.T) {
	s := openSplit(t, 4)
	first, second := s.manager, s.standby()
	s.manager = second
	s.survive(s.traders, first.Freeze)
	s.survive(nil, func() {
		first.Thaw()
		first.AwaitLog("standing by", 1)
	})
	if role := s.status(first).Role; role != "standby" {
		t.Fatalf("the woken manager is a %s", role)
	}
	s.manager = first
	s.survive(s.traders, second.Kill)
}

func TestAStandbyTakesOverFromAManagerThatIsCutOffFromTheDatabase(t *testing.T) {
	s, proxy := openSplitBehindProxy(t, 2)
	first := s.manager
	s.manager = s.standby()
	s.survive(s.traders, proxy.Down)
	proxy.Resume()
	first.AwaitLog("standing by", 1)
	s.auditLive()
}

func TestAnOutageOfTheDatabaseEndsNoSessionThoughAStandbyWaits(t *testing.T) {
	s, proxy := openSplitBehindProxy(t, 2)
	standby := s.standby("--database", proxy.URL())
	s.survive(nil, func() {
		proxy.Down()
		standby.AwaitLog("cannot watch the lease", 1)
		s.manager.AwaitLog("cannot renew the lease", 1)
		proxy.Resume()
		s.manager.AwaitLog(`"the database is back" database`, 1)
	})
}

func TestAStandbyThatLosesTheDatabaseWhileTakingOverTriesAgain(t *testing.T) {
	s := openSplit(t, 2)
	first, proxy := s.manager, testdb.NewProxy(t, s.database)
	s.manager = s.standby("--database", proxy.URL())
	proxy.LoseCommit()
	s.survive(s.traders, first.Kill)
	s.manager.AwaitLog("cannot take over the world", 1)
}

func TestAStandbyWithABrokenWorldSaysSoAtOnceAndLeavesTheLeaseToOthers(t *testing.T) {
	s := openSplit(t, 2)
	broken := s.standby("--world", bankWorld(t, `error("boom")`))
	broken.AwaitLog("could not take over with the world as it is: more.lua:1: boom", 1)
	s.survive(s.traders, func() {
		s.manager.Stop()
		if got := broken.Wait(); got.Status != 1 || !strings.Contains(got.Stderr, "superserver: more.lua:1: boom") {
			t.Errorf("got %+v", got)
		}
		s.manager.Start()
	})
}

func TestPlayersReturnWhenAKilledNATSDoes(t *testing.T) {
	s := openSplit(t, 4)
	s.survive(s.traders, func() {
		s.cluster.NATS.Kill()
		for _, p := range []*proctest.Server{s.gateways[0], s.gateways[1], s.manager} {
			awaitReadiness(t, p, http.StatusServiceUnavailable)
		}
		servertest.Eventually(t, "the manager has let everyone go", func() bool { return s.manager.Metric(`superserver_players{zone="east"}`) == 0 })
		s.cluster.NATS.Start()
	})
	s.neverTwoAvatars()
}

func TestAllRolesMayStartAtOnceOnAnEmptyDatabase(t *testing.T) {
	t.Parallel()
	cluster := proctest.NewCluster(t, testdb.MariaDB(t))
	var all []*proctest.Process
	for _, role := range []string{"gateway", "gateway", "manager", "manager"} {
		s := cluster.NewServer(role, "--admin", "127.0.0.1:0")
		if role == "gateway" {
			s.Flags = append(s.Flags, "--login", "127.0.0.1:0", "--events", "127.0.0.1:0", "--feed", "127.0.0.1:0")
		}
		all = append(all, proctest.Command{Args: append([]string{role, "--data", s.Data}, s.Flags...)}.Start(t))
	}
	all[0].AwaitLog("joined the manager", 1)
	all[1].AwaitLog("joined the manager", 1)
	managers := func() string { return all[2].Stderr() + all[3].Stderr() }
	servertest.Eventually(t, "a manager stands by", func() bool { return strings.Contains(managers(), "standing by") })
	if n := strings.Count(managers(), "running the world"); n != 1 {
		t.Errorf("%d managers run the world", n)
	}
	for _, p := range all {
		p.Stop()
	}
}

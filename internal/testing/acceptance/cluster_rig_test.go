//go:build unix

package acceptance_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
)

// split is a bank on a manager and two gateways, with traders on both.
type split struct {
	*bank
	cluster  *proctest.Cluster
	database string
	world    string
	manager  *proctest.Server
	gateways [2]*proctest.Server
}

func openSplit(t *testing.T, traders int) *split {
	t.Helper()
	t.Parallel()
	database := testdb.MariaDB(t)
	return splitOn(t, database, database, traders)
}

// openSplitBehindProxy has the manager, and nothing else, reach the database through a proxy.
func openSplitBehindProxy(t *testing.T, traders int) (*split, *testdb.Proxy) {
	t.Helper()
	t.Parallel()
	database := testdb.MariaDB(t)
	proxy := testdb.NewProxy(t, database)
	return splitOn(t, database, proxy.URL(), traders), proxy
}

func splitOn(t *testing.T, database, managersURL string, traders int) *split {
	t.Helper()
	s := &split{database: database, world: bankWorld(t, "")}
	s.cluster = proctest.NewCluster(t, s.database)
	s.manager = s.cluster.Manager("--world", s.world, "--database", managersURL)
	s.gateways = [2]*proctest.Server{s.cluster.Gateway(), s.cluster.Gateway()}
	s.bank = bankOn(t, s.gateways[0], s.database, 0)
	for i := range traders {
		tr := &trader{enrolled: enrol(t, s.gateways[0], fmt.Sprint("trader", i))}
		s.traders, s.opening[tr.UID] = append(s.traders, tr), openingGold
		tr.player.Store(s.joinAt(s.gateways[i%2], tr.enrolled))
		tr.player.Load().Do("balance", nil)
	}
	return s
}

func (s *split) standby(flags ...string) *proctest.Server {
	s.t.Helper()
	standby := s.cluster.Manager(append([]string{"--world", s.world}, flags...)...)
	standby.AwaitLog("standing by", 1)
	return standby
}

// joinAt gives a client both gateways' URLs, and has it start at one of them.
func (s *split) joinAt(first *proctest.Server, e enrolled) *servertest.Player {
	s.t.Helper()
	var free atomic.Bool
	cfg := first.TokenConfig(e.Token)
	cfg.Server = s.gateways[0].URL() + "," + s.gateways[1].URL()
	cfg.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		if !free.Load() && !slices.Contains([]string{first.Login, first.Events, first.Feed}, address) {
			return nil, errors.New("not this gateway yet")
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}
	p := servertest.Join(s.t, cfg)
	s.t.Cleanup(func() { dropClient(p.Client) })
	free.Store(true)
	return p
}

func (s *split) player(i int) *servertest.Player { return s.traders[i].player.Load() }

// survive keeps trades running through a failure that ends these traders'
// sessions. They must return by themselves, with no payment lost and no player seen twice.
func (s *split) survive(hit []*trader, failure func()) {
	s.t.Helper()
	stop := s.flow("trade", s.traders...)
	s.awaitPayments(30)
	sessions := map[*trader]uint64{}
	for _, tr := range s.traders {
		sessions[tr] = tr.player.Load().Stats().Sessions
	}
	began := time.Now()
	failure()
	for _, tr := range hit {
		servertest.Eventually(s.t, "a trader is back", func() bool {
			stats := tr.player.Load().Stats()
			return stats.Sessions > sessions[tr] && stats.InWorld
		})
	}
	back := time.Since(began)
	s.awaitPayments(30)
	stop()
	s.t.Logf("everyone was back after %s: %+v", back.Round(100*time.Millisecond), s.auditLive())
	s.awaitNoGhosts()
	for _, tr := range s.traders {
		if !slices.Contains(hit, tr) && tr.player.Load().Stats().Sessions != sessions[tr] {
			s.t.Errorf("character %d lost its session to a failure elsewhere", tr.UID)
		}
	}
}

// awaitNoGhosts waits until each trader sees the others once, and nobody else.
func (s *split) awaitNoGhosts() {
	s.t.Helper()
	for _, tr := range s.traders {
		servertest.Eventually(s.t, "a trader sees exactly the others", func() bool {
			world := tr.player.Load().World()
			for i := range s.traders {
				name := fmt.Sprint("trader", i)
				if _, seen := world.Named(name); seen == (name == world.Self.Name) {
					return false
				}
			}
			return len(world.Entities) == len(s.traders)-1
		})
	}
	servertest.Eventually(s.t, "the world has the traders alone", func() bool {
		status, players := s.status(s.manager), 0
		for _, zone := range status.Zones {
			players += zone.Players
		}
		return players == len(s.traders) && status.Sessions == len(s.traders)
	})
}

func (s *split) status(at *proctest.Server) admin.Status {
	s.t.Helper()
	operator, err := admin.NewClient(at.Admin, at.Data)
	noError(s.t, err)
	status, err := operator.Status(s.t.Context())
	noError(s.t, err)
	return status
}

// operate runs `superserver admin` against one process, and returns what it printed.
func (s *split) operate(at *proctest.Server, status int, args ...string) string {
	s.t.Helper()
	got := proctest.Command{Args: append([]string{"admin", "--admin", at.Admin, "--data", at.Data}, args...)}.Run(s.t)
	if got.Status != status {
		s.t.Fatalf("admin %s: %+v; want status %d", strings.Join(args, " "), got, status)
	}
	return got.Stdout + got.Stderr
}

func endsAs(t *testing.T, p *servertest.Player, reason, detail string) {
	t.Helper()
	if closed := servertest.Await[client.Closed](p, nil); closed.Reason != reason || !strings.Contains(closed.Detail, detail) || !closed.Final {
		t.Errorf("got %+v; want %s with %q", closed, reason, detail)
	}
}

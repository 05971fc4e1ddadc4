//go:build unix

package acceptance_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
)

// A limit of fewFiles has room for fewPlayers.
const fewFiles, fewPlayers = 160, 56

// serveWithFewFiles has a shell lower the limit, and then become the server.
func serveWithFewFiles(t *testing.T, flags ...string) *proctest.Server {
	s := proctest.NewServer(t, append(flags, "--world", bankWorld(t, ""))...)
	s.Through = []string{"sh", "-c", fmt.Sprintf(`ulimit -n %d && exec "$@"`, fewFiles), "sh"}
	s.Start()
	return s
}

func TestACrowdBeyondTheLimitOfFilesIsRefusedAsFull(t *testing.T) {
	t.Parallel()
	s := serveWithFewFiles(t)
	s.AwaitLog(fmt.Sprintf("raise LimitNOFILE or ulimit -n to 22954, or set --max-players %d", fewPlayers), 1)

	configs := make([]client.Config, fewFiles+20)
	for i := range configs {
		configs[i] = s.TokenConfig(enrol(t, s, fmt.Sprint("player", i)).Token)
	}
	ctx, giveUp := context.WithCancel(t.Context()) // those who are refused would ask again and again
	defer giveUp()
	var crowd sync.WaitGroup
	var admitted, full atomic.Int32
	for _, cfg := range configs {
		crowd.Go(func() {
			switch player, err := client.Connect(ctx, cfg); {
			case err == nil:
				admitted.Add(1)
				t.Cleanup(func() { dropClient(player) })
			case errors.Is(err, client.ErrFull):
				full.Add(1)
			case !errors.Is(err, context.Canceled):
				t.Error(err)
			}
		})
	}
	servertest.Eventually(t, "the crowd is in or refused", func() bool {
		const series = `superserver_logins_total{outcome="full"}`
		_, metrics := askAdmin(t, s, "/metrics", "", "")
		return t.Failed() || admitted.Load() >= fewPlayers && strings.Contains(metrics, series) && int(s.Metric(series)) >= len(configs)-fewPlayers
	})
	giveUp()
	if crowd.Wait(); admitted.Load() != fewPlayers || full.Load() == 0 {
		t.Errorf("%d were admitted, and %d refused as full", admitted.Load(), full.Load())
	}
	expectFilesLeft(t, s)
}

func TestConnectionsThatNeverLogInLeaveFilesForEveryoneElse(t *testing.T) {
	t.Parallel()
	s := serveWithFewFiles(t, "--database", testdb.MariaDB(t), "--max-players", "10")
	early := servertest.Join(t, s.TokenConfig(enrol(t, s, "early").Token))
	for range 2 * fewFiles {
		for _, port := range []string{s.Login, s.Feed} {
			idle, err := net.Dial("tcp", port)
			noError(t, err)
			defer idle.Close()
		}
	}
	early.Do("balance", nil)
	servertest.Join(t, s.TokenConfig(enrol(t, s, "late").Token)).Do("balance", nil)
	expectFilesLeft(t, s)
	if s.Metric("superserver_login_evictions_total") == 0 || s.Metric(`superserver_drops_total{reason="feed_evicted"}`) == 0 {
		t.Error("the idle connections were not evicted")
	}
	if strings.Contains(s.Stderr(), "has room for") {
		t.Error("a limit that is enough for --max-players was warned of")
	}
}

// expectFilesLeft has the server take a connection on its admin port, and open the world's files.
func expectFilesLeft(t *testing.T, s *proctest.Server) {
	t.Helper()
	got := proctest.Command{Args: []string{"admin", "--admin", s.Admin, "--data", s.Data, "reload"}}.Run(t)
	if got.Status != 0 || strings.Contains(s.Stderr(), "too many open files") {
		t.Errorf("files ran out; a reload gave %+v", got)
	}
}

//go:build unix

package acceptance_test

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/superserver/superserver/certs"
	"github.com/superserver/superserver/internal/protocol/login"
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

func TestPlayersBeyondTheLimitOfFilesAreRefusedAsFull(t *testing.T) {
	t.Parallel()
	s := serveWithFewFiles(t)
	s.AwaitLog(fmt.Sprintf("raise LimitNOFILE or ulimit -n to 22954, or set --max-players %d", fewPlayers), 1)

	for i := range fewPlayers {
		player := servertest.Join(t, s.TokenConfig(enrol(t, s, fmt.Sprint("player", i)).Token))
		defer dropClient(player.Client)
	}
	roots, err := certs.Pool(s.CAFile())
	noError(t, err)
	https := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}}
	answer, err := https.Post(s.URL()+login.LoginPath, "", strings.NewReader(`{"token": "`+enrol(t, s, "one more").Token+`"}`))
	noError(t, err)
	defer answer.Body.Close()
	var refusal login.Failure
	if err := json.NewDecoder(answer.Body).Decode(&refusal); refusal.Code != login.Full {
		t.Errorf("one player more got %+v, %v", refusal, err)
	}
	flood(t, s)
	expectFilesLeft(t, s)
}

// flood opens more connections to the players' ports than the server has files,
// and returns once the server has closed the first of them.
func flood(t *testing.T, s *proctest.Server) {
	t.Helper()
	for range fewFiles {
		for _, port := range []string{s.Login, s.Feed} {
			idle, err := net.Dial("tcp", port)
			noError(t, err)
			t.Cleanup(func() { _ = idle.Close() })
		}
	}
	servertest.Eventually(t, "both ports evict", func() bool {
		return s.Metric("superserver_login_evictions_total") > 0 && s.Metric(`superserver_drops_total{reason="feed_evicted"}`) > 0
	})
}

func TestConnectionsThatNeverLogInLeaveFilesForEveryoneElse(t *testing.T) {
	t.Parallel()
	s := serveWithFewFiles(t, "--database", testdb.MariaDB(t), "--max-players", "10")
	early := servertest.Join(t, s.TokenConfig(enrol(t, s, "early").Token))
	flood(t, s)
	early.Do("balance", nil)
	servertest.Join(t, s.TokenConfig(enrol(t, s, "late").Token)).Do("balance", nil)
	expectFilesLeft(t, s)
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

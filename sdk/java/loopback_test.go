package java_test

import (
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/bench/relay"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/server"
)

// loopback gives a check the real server on real sockets, and a Go player.
type loopback struct {
	t      *testing.T
	server *servertest.Server
	player *servertest.Player
	relay  *relay.Relay
	feeds  *cuttable
	// closeRelay may be called twice.
	closeRelay func()
	// unanswered counts the requests that the faulty login has open.
	unanswered atomic.Int32
}

func (l *loopback) answer(r request) any {
	switch r.Do {
	case "serve":
		return l.serve(r.Text)
	case "stop":
		l.server.Stop()
	case "start":
		l.server.Start()
	case "cut feeds":
		l.feeds.cut()
	case "cut off":
		l.closeRelay()
	case "kick":
		operator, err := admin.NewClient(l.server.Config.Admin, l.server.Config.Data)
		must(l.t, err)
		_, err = operator.Kick(l.t.Context(), admin.Kick{Name: r.Who, Reason: r.Text})
		must(l.t, err)
	case "log in by token":
		cfg := l.server.ClientConfig("")
		cfg.Password, cfg.Register, cfg.Token = "", false, r.Text
		other, err := client.Login(l.t.Context(), cfg)
		must(l.t, err)
		l.t.Cleanup(func() { _ = other.Close() })
	case "dropped":
		return l.relay.Dropped()
	case "unanswered":
		return l.unanswered.Load()
	case "ban":
		db, err := store.Open(l.t.Context(), store.Config{Dir: l.server.Config.Data})
		must(l.t, err)
		defer db.Close()
		must(l.t, db.BanAccount(l.t.Context(), r.Who, r.Text))
	case "join":
		l.player = l.server.Join(r.Who)
	case "walk":
		l.player.Walk(r.Numbers[0], r.Numbers[1])
	case "talk":
		return l.player.Verdict(l.player.Talk(r.Text)).Accepted
	case "hear":
		return servertest.Await(l.player, func(h client.Talk) bool { return h.Name == r.Who }).Text
	case "see stop":
		at := servertest.Await(l.player, func(h client.Move) bool { return h.Name == r.Who && h.Stop }).Position
		return client.Position{X: r.Numbers[0], Y: r.Numbers[1]}.Distance(at) == 0
	case "see leave":
		servertest.Await(l.player, func(h client.Leave) bool { return h.Name == r.Who })
	case "blocks":
		walls, blocked := l.player.World().Walls, []bool{}
		for n := r.Numbers; len(n) > 0; n = n[4:] {
			blocked = append(blocked, walls.Blocks(client.Position{X: n[0], Y: n[1]}, client.Position{X: n[2], Y: n[3]}))
		}
		return blocked
	default:
		l.t.Fatalf("no such request: %q", r.Do)
	}
	return nil
}

// serve starts the server in one of several conditions, and a stand-in for logins that go wrong.
func (l *loopback) serve(how string) map[string]string {
	cfg := server.Config{World: world(l.t), CloseRegistration: how == "closed"}
	switch how {
	case "small":
		cfg.MaxPlayers = 1
	case "no UDP":
		cfg.PublicEvents = l.listenUDP().LocalAddr().String()
	case "cuttable":
		l.feeds = &cuttable{Listener: l.listenTCP()}
		cfg.Listeners.Feed = l.feeds
	case "lossy":
		l.relay = relay.New(1, relay.Conditions{Delay: 20 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.15, Duplicate: 0.05})
		l.closeRelay = sync.OnceFunc(l.relay.Close)
		l.t.Cleanup(l.closeRelay)
		cfg.Listeners.Events, cfg.Listeners.Feed = l.listenUDP(), l.listenTCP()
		var err error
		cfg.PublicEvents, err = l.relay.UDP(cfg.Listeners.Events.LocalAddr().String())
		must(l.t, err)
		cfg.PublicFeed, err = l.relay.TCP(cfg.Listeners.Feed.Addr().String())
		must(l.t, err)
	}
	l.server = servertest.Start(l.t, cfg)

	faulty := httptest.NewUnstartedServer(http.HandlerFunc(l.misbehave))
	faulty.Config.ErrorLog = log.New(io.Discard, "", 0)
	faulty.StartTLS()
	l.t.Cleanup(faulty.Close)
	l.t.Cleanup(faulty.CloseClientConnections) // or Close would wait for a request that a failed check left open
	both := filepath.Join(l.t.TempDir(), "both.pem")
	itsCA := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: faulty.Certificate().Raw})
	must(l.t, os.WriteFile(both, append(itsCA, read(l.t, l.server.CAFile())...), 0o600))
	return map[string]string{
		"login": l.server.URL(), "admin": l.server.Addrs().Admin.String(), "ca": l.server.CAFile(),
		"faulty": faulty.URL, "both": both,
	}
}

// misbehave answers /STATUS/CODE/… as that refusal, /STATUS/page/… as a proxy, and /hang/… never.
// With /throttled in front, it refuses to register first.
func (l *loopback) misbehave(w http.ResponseWriter, r *http.Request) {
	path := strings.Split(r.URL.Path, "/")
	_, _ = io.Copy(io.Discard, r.Body)
	if path[1] == "throttled" && strings.HasSuffix(r.URL.Path, "/register") {
		path = []string{"", "429", "too_many_attempts"}
	} else if path[1] == "throttled" {
		path = path[1:]
	}
	status, err := strconv.Atoi(path[1])
	if err != nil {
		l.unanswered.Add(1)
		<-r.Context().Done()
		l.unanswered.Add(-1)
		return
	}
	w.Header().Set("Retry-After", "600")
	w.WriteHeader(status)
	body := `{"error": "` + path[2] + `", "message": "two\nlines"}`
	if path[2] == "page" {
		body = "<h1>Sorry</h1>"
	}
	_, _ = io.WriteString(w, body)
}

func (l *loopback) listenUDP() net.PacketConn {
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	must(l.t, err)
	l.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func (l *loopback) listenTCP() net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(l.t, err)
	return listener
}

// cuttable can close the connections that it has accepted.
type cuttable struct {
	net.Listener
	conns sync.Map
}

func (c *cuttable) Accept() (net.Conn, error) {
	conn, err := c.Listener.Accept()
	if err == nil {
		c.conns.Store(conn, nil)
	}
	return conn, err
}

func (c *cuttable) cut() {
	for conn := range c.conns.Range {
		_ = conn.(net.Conn).Close()
	}
}

package conformance_test

import (
	"context"
	"io/fs"
	"maps"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/accounts"
	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/bench/relay"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/server"
)

var (
	// outage lets nothing pass, and ends no connection.
	outage = relay.Fault{Up: true, Down: true}
	// spawn is where every player starts.
	spawn = at(2.5, 2.5)
)

// stage is one scenario's server. A driver's clients reach all its ports through the relay.
type stage struct {
	t        *testing.T
	sdk      *sdk
	server   *servertest.Server
	relay    *relay.Relay
	url      string // of the login, through the relay
	accounts *accounts.Service
	// The stage keeps these open, so that no other test takes a port while the server is stopped.
	login, feed *net.TCPListener
	events      *net.UDPConn
}

// An option changes a stage before it starts.
type option func(*server.Config, *relay.Conditions)

func lossy(_ *server.Config, link *relay.Conditions) {
	*link = relay.Conditions{Delay: 20 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.2, Duplicate: 0.05}
}

// usualTimeout is for a scenario that is about the 10 s of silence which end a session.
func usualTimeout(cfg *server.Config, _ *relay.Conditions) { cfg.SessionTimeout = 0 }

func newStage(t *testing.T, of *sdk, options ...option) *stage {
	heavyWork.Lock()
	defer heavyWork.Unlock()
	cfg := server.Config{
		World: testWorld(t), MaxPlayers: 100,
		SessionTimeout: servertest.Patience, // so that a busy machine ends no session
		TLSCert:        filepath.Join(scratch, "server.pem"), TLSKey: filepath.Join(scratch, "server-key.pem"),
	}
	var link relay.Conditions
	for _, change := range options {
		change(&cfg, &link)
	}
	s := &stage{t: t, sdk: of, relay: relay.New(1, link), login: listen(t), feed: listen(t)}
	t.Cleanup(s.relay.Close)
	var err error
	s.events, err = net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	t.Cleanup(func() { _ = s.events.Close() })
	cfg.PublicEvents, err = s.relay.UDP(s.events.LocalAddr().String())
	must(t, err)
	cfg.PublicFeed, err = s.relay.TCP(s.feed.Addr().String())
	must(t, err)
	login, err := s.relay.TCP(s.login.Addr().String())
	must(t, err)
	s.url, cfg.Listeners = "https://"+login, s.listeners()
	s.server = servertest.Start(t, cfg)

	db, err := store.Open(t.Context(), store.Config{Dir: s.server.Config.Data})
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	s.accounts = accounts.New(accounts.Config{Store: db})
	return s
}

func listen(t *testing.T) *net.TCPListener {
	l, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	t.Cleanup(func() { _ = l.Close() })
	return l
}

// listeners returns copies of the stage's sockets, for the server to use and close.
func (s *stage) listeners() server.Listeners {
	return server.Listeners{
		Login:  duplicate(s.t, s.login.File, net.FileListener),
		Feed:   duplicate(s.t, s.feed.File, net.FileListener),
		Events: duplicate(s.t, s.events.File, net.FilePacketConn),
	}
}

func duplicate[T any](t *testing.T, open func() (*os.File, error), adopt func(*os.File) (T, error)) T {
	file, err := open()
	must(t, err)
	defer file.Close()
	socket, err := adopt(file)
	must(t, err)
	return socket
}

// testWorld has two zones of 40 by 16 tiles. The walls of main have an edge, a
// seam and a diagonal, and its top left corner is a portal to the mine.
func testWorld(t *testing.T) fs.FS {
	zone := func(objects string, wall func(x, y int) bool) string {
		var tiles []string
		for i := range 40 * 16 {
			tiles = append(tiles, map[bool]string{true: "1", false: "0"}[wall(i%40, i/40)])
		}
		return `{"orientation": "orthogonal", "width": 40, "height": 16, "tilewidth": 1, "tileheight": 1, "layers": [
			{"type": "tilelayer", "name": "walls", "width": 40, "height": 16, "data": [` + strings.Join(tiles, ",") + `]},
			{"type": "objectgroup", "objects": [{"type": "spawn", "point": true, "x": 2.5, "y": 2.5}` + objects + `]}]}`
	}
	const portal = `, {"type": "portal", "x": 0, "y": 0, "width": 2, "height": 1, "properties": [{"name": "zone", "type": "string", "value": "mine"}]}`
	rules, err := os.ReadFile("testdata/rules.lua")
	must(t, err)
	return servertest.World(map[string]string{
		"rules.lua":      string(rules),
		"zones/main.tmj": zone(portal, func(x, y int) bool { return y == 6 && x < 10 || y > 8 && (x*x+y*3+x*y)%5 < 2 }),
		"zones/mine.tmj": zone("", func(x, _ int) bool { return x == 20 }),
	})
}

// stop stops the server as an operator does.
func (s *stage) stop() {
	s.relay.SetFault(relay.Fault{Refuse: true})
	s.server.Stop()
}

// start starts the server again, with the same data and addresses.
func (s *stage) start() {
	s.server.Config.Listeners, s.server.Config.Admin = s.listeners(), "127.0.0.1:0"
	s.server.Start()
	s.mend()
}

func (s *stage) mend() { s.relay.SetFault(relay.Fault{}) }

// token returns a new token of an account that it makes if need be. That spares the hashing of a password.
func (s *stage) token(name string) string {
	s.t.Helper()
	grant, err := s.accounts.ExternalToken(s.t.Context(), "test:"+name, name)
	must(s.t, err)
	return grant.Token
}

// config returns the fields of a login. Later settings replace earlier ones.
func (s *stage) config(settings ...fields) fields {
	command := fields{"servers": []string{s.url}, "delay_ms": 200, "timeout_ms": servertest.Patience.Milliseconds()}
	for _, more := range settings {
		maps.Copy(command, more)
	}
	return command
}

// begin has a new client "login" or "connect", and does not wait.
func (s *stage) begin(how, name string, settings ...fields) *player {
	p := newPlayer(s.t, s.sdk.driver, name)
	p.login = p.do(how, s.config(settings...))
	return p
}

// join brings a player into the world.
func (s *stage) join(name string, settings ...fields) *player {
	s.t.Helper()
	s.sdk.joining.Lock()
	defer s.sdk.joining.Unlock()
	p := s.begin("connect", name, append(settings, fields{"token": s.token(name)})...)
	p.login.ok()
	return p
}

// witness brings in a Go client that goes round the relay, and so plays on whatever is wrong with the link.
func (s *stage) witness(name string) *servertest.Player {
	s.t.Helper()
	cfg := s.server.Config
	direct := map[string]string{"udp " + cfg.PublicEvents: cfg.Events, "tcp " + cfg.PublicFeed: cfg.Feed, "tcp " + cfg.Login: cfg.Login}
	return servertest.Join(s.t, client.Config{
		Server: s.server.URL(), CAFile: caFile(), Token: s.token(name), PlayoutDelay: client.NoDelay,
		Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, direct[network+" "+address])
		},
	})
}

func (s *stage) kick(name, reason string) {
	s.t.Helper()
	operator, err := admin.NewClient(s.server.Config.Admin, s.server.Config.Data)
	must(s.t, err)
	_, err = operator.Kick(s.t.Context(), admin.Kick{Name: name, Reason: reason})
	must(s.t, err)
}

func (s *stage) ban(name, reason string) {
	s.t.Helper()
	must(s.t, s.accounts.Ban(s.t.Context(), name, reason))
}

// Package gateway holds the players' sessions. It takes their events from UDP
// and passes them up a link to the manager; it sends verdicts back by UDP, and
// what each player sees by the TCP feed. A session on a WebSocket has all
// three on its one connection. The gateway knows no zones, Lua or SQL.
// Programs run one through package server.
//
// Sessions are divided among shards, each of which is one goroutine that owns
// them. A Gateway's methods may be called from any goroutine, but not from the
// link's receive function.
package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/superserver/superserver/gateway/internal/counters"
	"github.com/superserver/superserver/gateway/internal/feed"
	"github.com/superserver/superserver/gateway/internal/shard"
	"github.com/superserver/superserver/gateway/internal/udp"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/rates"
)

const (
	defaultTimeout    = 10 * time.Second
	defaultPerAddress = 5_000     // several times what a campus or a carrier's NAT puts behind one
	maxEventRate      = 1_000_000 // above what a session's packets can carry
	maxWorkers        = 16        // each has a socket, and its buffers

	// A shard keeps this many ended sessions, and twice its share of MaxPlayers, to repeat their CLOSE.
	spareEnded = 1024
	// feedGrace is how long Run waits, at its end, for clients to read their last frames.
	feedGrace = 250 * time.Millisecond
)

// Config describes a gateway. Events, Feed and Link are needed.
type Config struct {
	// Events and Feed are Run's to close. It may close Events at its start, and
	// go on with a duplicate of the socket.
	Events net.PacketConn
	Feed   net.Listener
	Link   link.GatewayEnd

	// Timeout is the silence that ends a session. Zero means 10 seconds.
	Timeout time.Duration
	// MaxPlayers bounds the sessions. Zero means 20,000.
	MaxPlayers int
	// MaxPlayersPerAddress bounds those of one source; see [Gateway.Admit]. Zero means 5,000.
	MaxPlayersPerAddress int
	// MaxConnections bounds the feed's connections, attached or not, and the WebSockets,
	// for a process that is short of files. It should exceed MaxPlayers. Zero means no bound.
	MaxConnections int
	// EventRate is how many events, other than steps, a session may send each
	// second; ten seconds' worth may come at once. Zero means 100.
	EventRate int
	// Workers is how many goroutines share the sessions, at most 16. Zero means one for each core.
	Workers int
	// Log may be nil.
	Log *slog.Logger
}

// Gateway serves sessions.
type Gateway struct {
	cfg    Config
	shards shards
	places *places
	door   *feed.Door
	counts counters.Set // of the feed's door

	admitting sync.Mutex // orders logins and the stop; taken before a shard's lock
	closing   bool
}

// New returns a gateway that listens to the link. It reads no socket until Run.
func New(cfg Config) (*Gateway, error) {
	if cfg.Events == nil || cfg.Feed == nil || cfg.Link == nil {
		return nil, errors.New("gateway: Config needs Events, Feed and Link")
	}
	if cfg.Timeout < 0 || cfg.MaxPlayers < 0 || cfg.MaxPlayersPerAddress < 0 || cfg.MaxConnections < 0 || cfg.EventRate < 0 || cfg.Workers < 0 {
		return nil, errors.New("gateway: Timeout, MaxPlayers, MaxPlayersPerAddress, MaxConnections, EventRate and Workers cannot be negative; use 0 for the default")
	}
	cfg.Timeout = cmp.Or(cfg.Timeout, defaultTimeout)
	cfg.MaxPlayers = cmp.Or(cfg.MaxPlayers, rates.DefaultPlayers)
	cfg.MaxPlayersPerAddress = cmp.Or(cfg.MaxPlayersPerAddress, defaultPerAddress)
	cfg.EventRate = min(cmp.Or(cfg.EventRate, rates.DefaultEvents), maxEventRate)
	cfg.Workers = min(cmp.Or(cfg.Workers, runtime.GOMAXPROCS(0)), maxWorkers)
	cfg.Log = cmp.Or(cfg.Log, slog.New(slog.DiscardHandler))

	g := &Gateway{cfg: cfg, places: newPlaces(cfg.MaxPlayers, cfg.MaxPlayersPerAddress)}
	for i := range cfg.Workers {
		g.shards = append(g.shards, shard.New(shard.Config{
			Index: uint64(i), Count: uint64(cfg.Workers), Link: cfg.Link, Timeout: cfg.Timeout, EventRate: cfg.EventRate,
			MaxEnded: spareEnded + 2*min(cfg.MaxPlayers/cfg.Workers, 1<<20), Log: cfg.Log, Ending: g.places.leave,
		}))
	}
	g.door = feed.NewDoor(g.shards, cmp.Or(cfg.MaxConnections, math.MaxInt), &g.counts, cfg.Log)
	cfg.Link.Listen(g.shards.postBatch)
	return g, nil
}

// Run serves until ctx ends, when it returns nil, or until the link or a socket
// is lost. Either way it closes every session as a restart, which takes a second
// or so at most, and then the sockets. Call it once.
func (g *Gateway) Run(ctx context.Context) error {
	// The sockets outlive ctx, to carry the last verdicts and their acks.
	serving, stopServing := context.WithCancel(context.Background())
	defer stopServing()
	sockets, failed := errgroup.WithContext(serving)
	var events []udp.Socket // one for each shard, or one for all
	for i, conn := range udp.Spread(g.cfg.Events, len(g.shards)) {
		socket := udp.Open(conn, &intake{shards: g.shards, counts: &g.shards[i].Counts})
		sockets.Go(func() error { return explain("the events socket failed", socket.Serve(serving)) })
		events = append(events, socket)
	}
	sockets.Go(func() error { return explain("the feed's listener failed", g.door.Serve(serving, g.cfg.Feed)) })
	var workers sync.WaitGroup
	for i, s := range g.shards {
		workers.Go(func() { s.Run(events[i%len(events)]) })
	}

	select {
	case <-ctx.Done():
	case <-failed.Done():
	case <-g.cfg.Link.Done():
	}
	var broken error
	if ctx.Err() == nil {
		broken = explain("the link to the manager broke", g.cfg.Link.Err())
	}
	g.stop()
	workers.Wait()
	stopServing()
	err := sockets.Wait()
	for _, socket := range events {
		socket.Close()
	}
	g.door.Close(feedGrace)
	return cmp.Or(broken, err)
}

func (g *Gateway) stop() {
	g.admitting.Lock()
	defer g.admitting.Unlock()
	g.closing = true
	for _, s := range g.shards {
		s.Stop("the server is restarting")
	}
}

func explain(what string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("gateway: %s: %w", what, err)
}

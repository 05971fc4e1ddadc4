package gateway_test

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/gateway"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/internal/testing/testnet"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// uncounted is the source of a session that no address's limit concerns.
var uncounted netip.Prefix

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// rig is a running gateway with a scripted manager. Unless told otherwise, the
// manager accepts every event and answers at once.
type rig struct {
	testing.TB
	*gateway.Gateway
	manager      link.ManagerEnd
	network      *testnet.Network // nil on real sockets
	events, feed string
	stop         func() error // ends Run and returns its error
	stopped      chan struct{}

	mu      sync.Mutex
	inputs  []link.Input
	instead func(*link.Up)          // replaces the scripted manager
	during  func()                  // runs once, inside the next call of manage
	handles map[uint64]link.Session // by character
	ignored map[link.InputKind]bool
}

// simulated runs a test in fake time on a network in memory.
func simulated(t *testing.T, cfg gateway.Config, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		network := testnet.New(1)
		host := network.Host("10.0.0.1")
		cfg.Events, cfg.Feed = must(host.ListenPacket(":9731")), must(host.Listen(":9732"))
		r := start(t, cfg)
		r.network, r.events, r.feed = network, "10.0.0.1:9731", "10.0.0.1:9732"
		test(r)
	})
}

// loopback starts a gateway on real sockets.
func loopback(t testing.TB, cfg gateway.Config) *rig {
	if cfg.Events == nil {
		cfg.Events = must(net.ListenPacket("udp", "127.0.0.1:0"))
	}
	if cfg.Feed == nil {
		cfg.Feed = must(net.Listen("tcp", "127.0.0.1:0"))
	}
	if cfg.Timeout == 0 {
		cfg.Timeout = time.Hour // the machine may be busy
	}
	return start(t, cfg)
}

func onBothNetworks(t *testing.T, test func(*rig)) {
	t.Run("simulated", func(t *testing.T) { simulated(t, gateway.Config{}, test) })
	t.Run("loopback", func(t *testing.T) { test(loopback(t, gateway.Config{})) })
}

func start(t testing.TB, cfg gateway.Config) *rig {
	r := &rig{
		TB: t, events: cfg.Events.LocalAddr().String(), feed: cfg.Feed.Addr().String(), stopped: make(chan struct{}),
		handles: map[uint64]link.Session{}, ignored: map[link.InputKind]bool{},
	}
	if cfg.Workers == 0 {
		cfg.Workers = 3
	}
	cfg.Link, r.manager = link.Pair()
	r.manager.Listen(r.manage)
	r.Gateway = must(gateway.New(cfg))
	ctx, cancel := context.WithCancel(context.Background())
	var err error
	go func() {
		defer close(r.stopped)
		err = r.Run(ctx)
	}()
	r.stop = func() error {
		cancel()
		<-r.stopped
		return err
	}
	t.Cleanup(func() { _ = r.stop() })
	return r
}

func (r *rig) manage(up *link.Up) {
	r.mu.Lock()
	if r.instead != nil {
		defer r.mu.Unlock()
		r.instead(up)
		return
	}
	var down link.Down
	during := r.during
	r.during = nil
	for _, in := range up.Inputs {
		r.inputs = append(r.inputs, in)
		if in.Kind == link.Join {
			r.handles[in.Character] = in.Session
		}
		switch {
		case r.ignored[in.Kind]:
		case in.Kind == link.Join, in.Kind == link.Resync:
			addView(&down, in.Session, true, snapshot())
		case in.Kind == link.Leave:
			down.Closed = append(down.Closed, link.Closed{Session: in.Session})
		case in.Event.Ref != 0:
			down.AddVerdict(in.Session, in.Channel, &wire.Verdict{Ref: in.Event.Ref, Accepted: true})
		}
	}
	r.mu.Unlock()
	if during != nil {
		during()
	}
	r.manager.Send(&down)
}

// ignore makes the manager answer all inputs but those of these kinds.
func (r *rig) ignore(kinds ...link.InputKind) {
	r.mu.Lock()
	defer r.mu.Unlock()
	clear(r.ignored)
	for _, kind := range kinds {
		r.ignored[kind] = true
	}
}

// got returns the inputs of a kind that reached the manager.
func (r *rig) got(kind link.InputKind) []link.Input {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.inputs), func(in link.Input) bool { return in.Kind != kind })
}

func (r *rig) awaitInputs(kind link.InputKind, n int) []link.Input {
	r.Helper()
	r.await("inputs", func() bool { return len(r.got(kind)) >= n })
	return r.got(kind)
}

func (r *rig) awaitDrops(reason string, n uint64) {
	r.Helper()
	r.await("drops as "+reason, func() bool { return r.Stats().Drops[reason] >= n })
}

func (r *rig) await(what string, condition func() bool) {
	r.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatalf("still waiting for %s; stats: %+v", what, r.Stats())
		}
	}
}

func equal[T comparable](r *rig, what string, got, want T) {
	r.Helper()
	if got != want {
		r.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func addView(down *link.Down, session link.Session, isSnapshot bool, ranges ...[]byte) {
	view := link.View{Session: session, Snapshot: isSnapshot, First: uint32(len(down.Ranges))}
	for _, records := range ranges {
		down.Ranges = append(down.Ranges, link.Range{Start: uint32(len(down.Data)), End: uint32(len(down.Data) + len(records))})
		down.Data = append(down.Data, records...)
	}
	view.End = uint32(len(down.Ranges))
	down.Views = append(down.Views, view)
}

func tick(n int) []byte { return (&wire.Tick{Number: uint32(n)}).Append(nil) }

func talk(text string) []byte { return (&wire.Talk{ID: 1, Text: text}).Append(nil) }

func snapshot() []byte {
	return wire.SnapshotEnd{}.Append((&wire.Welcome{Zone: "town"}).Append(tick(1)))
}

func (c *client) handle() link.Session {
	c.rig.mu.Lock()
	defer c.rig.mu.Unlock()
	return c.rig.handles[c.character]
}

// show sends the client a view as the manager.
func (c *client) show(ranges ...[]byte) {
	var down link.Down
	addView(&down, c.handle(), false, ranges...)
	c.rig.manager.Send(&down)
}

// notify sends the client n notices in one batch as the manager.
func (c *client) notify(n int, data string) {
	c.rig.manager.Send(&link.Down{Notices: slices.Repeat([]link.Notice{{Session: c.handle(), Name: "note", Data: data}}, n)})
}

// accept sends the client a verdict as the manager.
func (c *client) accept(ref uint32, reply string) {
	var down link.Down
	down.AddVerdict(c.handle(), events.ChannelOrdered, &wire.Verdict{Ref: ref, Accepted: true, Reply: reply})
	c.rig.manager.Send(&down)
}

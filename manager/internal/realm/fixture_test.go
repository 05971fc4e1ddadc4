package realm

import (
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/world"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// threeZones is a world of one script, in the zones a, b and c. Players start in a.
func threeZones(source string) *world.World {
	empty := &fstest.MapFile{Data: []byte(`<map orientation="orthogonal" width="8" height="8" tilewidth="1" tileheight="1"/>`)}
	return must(world.Load(fstest.MapFS{"game.lua": {Data: []byte(source)}, "zones/a.tmx": empty, "zones/b.tmx": empty, "zones/c.tmx": empty}))
}

// fixture is a Manual realm on a database of its own, with the gateways' side of it.
type fixture struct {
	*Manual
	t       testing.TB
	db      *store.Store
	lease   *store.Lease
	clients []*client // by session, from 1
}

// client is what one session has sent and been told.
type client struct {
	f         *fixture
	id        link.Session
	character uint64
	gateway   *gateway
	refs      uint32
	verdicts  []wire.Verdict
	placement wire.Placement
	closed    *link.Closed
}

type gateway struct {
	f    *fixture
	port *Port
}

func newFixture(t testing.TB, cfg Config) *fixture {
	f := &fixture{t: t, db: must(store.OpenMemory(t.Context()))}
	t.Cleanup(func() { f.db.Close() })
	f.lease = must(f.db.Acquire(t.Context()))
	t.Cleanup(f.lease.Release)
	cfg.Store = f.lease
	if cfg.Failed == nil {
		cfg.Failed = func(_, what string, err error) { t.Errorf("in %s: %v", what, err) }
	}
	f.Manual = must(NewManual(t.Context(), cfg, time.Unix(1e9, 0)))
	t.Cleanup(f.Close)
	return f
}

func (f *fixture) connect() *gateway {
	g := &gateway{f: f}
	g.port = f.Connect(g)
	return g
}

func (g *gateway) join(name string) *client {
	f := g.f
	c := &client{f: f, id: link.Session(len(f.clients) + 1), character: must(f.db.EnsureCharacter(f.t.Context(), name)), gateway: g}
	f.clients = append(f.clients, c)
	c.input(link.Input{Kind: link.Join, Character: c.character})
	return c
}

// Send holds the realm to the link's contract: one verdict an event, and one Closed.
func (g *gateway) Send(d *link.Down) {
	t := g.f.t
	for _, r := range d.Replies {
		c := g.f.clients[r.Session-1]
		var v wire.Verdict
		switch {
		case c.gateway != g:
			t.Fatalf("session %d was answered through another gateway", c.id)
		case !r.Verdict:
			_ = c.placement.Parse(d.Bytes(r.Message)) // or else it is a pace
		case v.Parse(d.Bytes(r.Message)) != nil || slices.ContainsFunc(c.verdicts, func(old wire.Verdict) bool { return old.Ref == v.Ref }):
			t.Fatalf("session %d got a bad or a second verdict: %+v", c.id, v)
		case v.Accepted && c.closed != nil:
			t.Fatalf("session %d had an event accepted after it was closed", c.id)
		default:
			c.verdicts = append(c.verdicts, v)
		}
	}
	for _, closed := range d.Closed {
		c := g.f.clients[closed.Session-1]
		if c.closed != nil {
			t.Fatalf("session %d was closed twice", c.id)
		}
		c.closed = &closed
	}
}

func (c *client) input(in link.Input) {
	in.Session = c.id
	c.gateway.port.Receive(&link.Up{Inputs: []link.Input{in}})
}

func (c *client) send(name, args string) {
	c.refs++
	c.input(link.Input{Kind: link.Event, Channel: events.ChannelOrdered, Event: events.Event{
		Kind: events.KindGame, Ref: c.refs, Generation: c.placement.Generation, Name: name, Args: args,
	}})
}

// runMap starts one more zone on a map.
func (f *fixture) runMap(id, name string) {
	f.t.Helper()
	if err := f.StartZone(f.t.Context(), id, must(f.cfg.World.Atlas.Zone(name))); err != nil {
		f.t.Fatal(err)
	}
}

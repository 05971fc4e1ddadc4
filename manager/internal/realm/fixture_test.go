package realm

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"testing/fstest"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/world"
	"github.com/superserver/superserver/manager/internal/zone"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// worldOf is a world of one script, with an empty map of each name. Players start in the first.
// The map cave runs as temporary instances, and house as kept ones.
func worldOf(source string, maps ...string) *world.World {
	files := fstest.MapFS{"game.lua": {Data: []byte(source)}}
	for _, name := range maps {
		properties := ""
		if kind := map[string]string{"cave": "temporary", "house": "kept"}[name]; kind != "" {
			properties = `<properties><property name="ss_instance" value="` + kind + `"/></properties>`
		}
		files["zones/"+name+".tmx"] = &fstest.MapFile{Data: []byte(`<map orientation="orthogonal" width="8" height="8" tilewidth="1" tileheight="1">` + properties + `</map>`)}
	}
	return must(world.Load(files))
}

func threeZones(source string) *world.World { return worldOf(source, "a", "b", "c") }

func withInstances(source string) *world.World {
	return worldOf(source, "a", "b", "c", "cave", "house")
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
	toldIn    []string // the zone that it was in at each verdict
	notices   []string // each a name and its data
	placement wire.Placement
	closed    *link.Closed
}

type gateway struct {
	f    *fixture
	port *Port
}

func newFixture(t testing.TB, cfg Config) *fixture {
	return fixtureOn(t, must(store.OpenMemory(t.Context())), cfg)
}

func fixtureOn(t testing.TB, db *store.Store, cfg Config) *fixture {
	f := &fixture{t: t, db: db}
	t.Cleanup(func() { f.db.Close() })
	f.lease = must(f.db.Acquire(t.Context()))
	t.Cleanup(f.lease.Release)
	cfg.Store = f.lease
	if cfg.Failed == nil {
		cfg.Failed = func(_, what string, err error) { t.Errorf("in %s: %v", what, err) }
	}
	f.Manual = must(NewManual(t.Context(), cfg, time.Unix(1e9, 0)))
	t.Cleanup(func() { f.Close() })
	return f
}

// watchedFixture gathers the scripts' errors, which otherwise fail the test.
func watchedFixture(t testing.TB, w *world.World) (f *fixture, mistakes *[]string) {
	mistakes = new([]string)
	return newFixture(t, Config{World: w, Failed: func(_, _ string, err error) { *mistakes = append(*mistakes, err.Error()) }}), mistakes
}

// crash drops all work that is under way, and starts the world again after some time.
func (f *fixture) crash(downtime time.Duration) {
	f.Close()
	for _, c := range f.clients {
		c.closed = cmp.Or(c.closed, &link.Closed{Session: c.id, Reason: cryptoudp.ReasonRestart})
	}
	reopens := f.reopens
	f.Manual = must(NewManual(f.t.Context(), f.cfg, f.now.Add(downtime)))
	f.reopens = reopens
}

// workOnce gives a turn to one zone, or to one call to the database, whichever it draws.
func (f *fixture) workOnce(random *rand.Rand) {
	i := random.IntN(len(f.runners()) + len(f.pending))
	if i < len(f.runners()) {
		f.turn(f.runners()[i])
		return
	}
	i -= len(f.runners())
	call := f.pending[i]
	f.pending = slices.Delete(f.pending, i, i+1)
	call()
}

// step does the oldest piece of work, and reports whether there was any.
func (f *fixture) step() bool {
	if slices.ContainsFunc(f.runners(), f.turn) {
		return true
	}
	if len(f.pending) == 0 {
		return false
	}
	call := f.pending[0]
	f.pending = f.pending[1:]
	call()
	return true
}

// atEveryStep runs a test once for each moment of some work. The test starts the
// work and calls reach, which does the part of it that lies before that moment.
func atEveryStep(t *testing.T, test func(t *testing.T, reach func(*fixture))) {
	for steps, more := 0, true; more && !t.Failed(); steps++ {
		t.Run(fmt.Sprint("after step ", steps), func(t *testing.T) {
			test(t, func(f *fixture) {
				for range steps {
					more = f.step()
				}
			})
		})
		if !more && steps < 3 {
			t.Error("there was no work to interrupt")
		}
	}
}

// skip lets time pass with few ticks: one after the jump, and some seconds' worth after that.
func (f *fixture) skip(d time.Duration) {
	f.SetTime(f.now.Add(d))
	f.Advance(3 * time.Second)
}

func (f *fixture) number(zone, key string) int {
	n, _ := strconv.Atoi(f.Zone(zone).Values.Get(key))
	return n
}

// stored is a shared object's number, as committed.
func (f *fixture) stored(object, key string) int {
	n, _ := strconv.Atoi(must(f.lease.ReadObject(f.t.Context(), object))[key])
	return n
}

// enter has a player log in through a gateway of their own, and waits until they are in.
func (f *fixture) enter(name string) *client {
	c := f.connect().join(name)
	f.RunUntilIdle()
	return c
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
			c.verdicts, c.toldIn = append(c.verdicts, v), append(c.toldIn, c.placement.Zone)
		}
	}
	for _, n := range d.Notices {
		c := g.f.clients[n.Session-1]
		c.notices = append(c.notices, n.Name+" "+n.Data)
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

// outcome is the reply of the latest verdict, or its reason.
func (c *client) outcome() string {
	if len(c.verdicts) == 0 {
		return "no verdict"
	}
	v := c.verdicts[len(c.verdicts)-1]
	return v.Reply + v.Reason
}

// ask sends an event, and returns its outcome.
func (c *client) ask(name, args string) string {
	c.f.t.Helper()
	c.send(name, args)
	if c.f.Advance(zone.TickInterval); len(c.verdicts) != int(c.refs) {
		c.f.t.Fatalf("%s got no verdict", name)
	}
	return c.outcome()
}

// stored is the character's number, as committed.
func (c *client) stored(key string) int {
	n, _ := strconv.Atoi(must(c.f.lease.ReadCharacter(c.f.t.Context(), c.character))[key])
	return n
}

func expect[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

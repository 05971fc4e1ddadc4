package zone

import (
	"encoding/json"
	"maps"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/tiled"
)

type failer interface {
	Helper()
	Fatalf(string, ...any)
}

// fixture is a zone whose rules are Go functions, with its host and its gateway.
type fixture struct {
	*Zone
	t         failer
	handlers  map[string]func(*Player) error
	clients   map[link.Session]*client
	departed  []Departure
	published []string
	failures  []error
	dropped   []string
	answered  []Timing // each Arrived is its event's Ref
	mute      bool     // the gateway decodes nothing
}

// client is what one session has been sent.
type client struct {
	*Player
	f          *fixture
	generation uint32
	refs       uint32
	verdicts   []wire.Verdict
	placements []wire.Placement
	notices    []string
	heard      []string
	entities   map[events.EntityID]events.Entity
	left       []events.Entity // as they were last seen
	views      int
	bytes      int
}

func newFixture(t failer, l *layout.Layout) *fixture {
	f := &fixture{t: t, handlers: map[string]func(*Player) error{}, clients: map[link.Session]*client{}}
	start := time.Unix(1e9, 0)
	f.Zone = New(Config{
		Layout: l, Atlas: layout.Atlas{l}, Stored: store.Zone{Name: l.Name}, Host: testHost{f: f}, View: 24, Speed: 6, Origin: start,
	}, start)
	f.SetRules(testRules{f: f})
	return f
}

func (f *fixture) join(x, y float64) *client {
	id := uint64(len(f.clients) + 1)
	c := &client{f: f}
	f.clients[link.Session(id)] = c
	session := &Session{Gateway: testGateway{f}, ID: link.Session(id), Character: id}
	f.Enter(session, store.Character{ID: id, Name: "p", Location: store.Location{Zone: f.Layout.Name, X: x, Y: y}}, nil)
	c.Player = f.sessions[session]
	f.Flush()
	return c
}

func (f *fixture) pass(d time.Duration) {
	for end := f.now.Add(d); f.now.Before(end); {
		f.SetTime(f.now.Add(TickInterval))
		f.Tick()
	}
}

func (f *fixture) must(fn func() error) {
	f.t.Helper()
	f.Atomically("test", func() error {
		if err := fn(); err != nil {
			f.t.Fatalf("%v", err)
		}
		return nil
	})
}

func (f *fixture) commit() *store.Commit {
	c := f.NextCommit()
	if c != nil {
		f.Committed()
		f.Flush()
	}
	return c
}

func (c *client) send(e events.Event, silence time.Duration) {
	c.refs++
	e.Ref = c.refs
	if e.Generation == 0 {
		e.Generation = c.generation
	}
	in := link.Input{Event: e, Channel: events.ChannelOrdered, Silence: silence}
	if e.Kind == events.KindWalk {
		in.Channel = events.ChannelSteps
	}
	c.f.Event(c.session, &in, time.Duration(e.Ref))
	c.f.Flush()
}

// step returns the reason that a step was rejected for, or "".
func (c *client) step(x, y float64) string {
	c.send(events.Event{Kind: events.KindWalk, Position: events.Position{X: x, Y: y}.Rounded()}, 0)
	return c.last().Reason
}

func (c *client) do(name string) { c.send(events.Event{Kind: events.KindGame, Name: name}, 0) }

func (c *client) last() wire.Verdict { return c.verdicts[len(c.verdicts)-1] }

type testGateway struct{ *fixture }

func (g testGateway) Send(d *link.Down) {
	if g.mute {
		return
	}
	for _, r := range d.Replies {
		c := g.clients[r.Session]
		var verdict wire.Verdict
		var placement wire.Placement
		if verdict.Parse(d.Bytes(r.Message)) == nil {
			c.verdicts = append(c.verdicts, verdict)
		} else if placement.Parse(d.Bytes(r.Message)) == nil {
			c.placements, c.generation = append(c.placements, placement), placement.Generation
		}
	}
	for _, v := range d.Views {
		c := g.clients[v.Session]
		c.views++
		for _, r := range d.Ranges[v.First:v.End] {
			c.bytes += len(d.Bytes(r))
			for data := d.Bytes(r); len(data) > 0; {
				record, rest, err := wire.SplitRecord(data)
				c.check(err)
				c.apply(record)
				data = rest
			}
		}
	}
	for _, n := range d.Notices {
		g.clients[n.Session].notices = append(g.clients[n.Session].notices, n.Name)
	}
}

func (c *client) check(err error) {
	if err != nil {
		c.f.t.Fatalf("decoding: %v", err)
	}
}

func (c *client) known(id events.EntityID, want bool) events.Entity {
	e, ok := c.entities[id]
	if ok != want {
		c.f.t.Fatalf("entity %d is known: %v, but a record needs %v", id, ok, want)
	}
	return e
}

func (c *client) apply(record wire.Record) {
	switch record.Kind {
	case wire.RecordWelcome:
		var w wire.Welcome
		c.check(w.Parse(record))
		c.entities = map[events.EntityID]events.Entity{w.Self.ID: w.Self}
	case wire.RecordEnter:
		var e wire.Enter
		c.check(e.Parse(record))
		c.known(e.ID, false)
		c.entities[e.ID] = e.Entity
	case wire.RecordLeave:
		var l wire.Leave
		c.check(l.Parse(record))
		c.left = append(c.left, c.known(l.ID, true))
		delete(c.entities, l.ID)
	case wire.RecordMove, wire.RecordStop, wire.RecordJump:
		var m wire.Move
		c.check(m.Parse(record))
		e := c.known(m.ID, m.ID != c.ID)
		e.Position = m.Apply(e.Position)
		c.entities[m.ID] = e
	case wire.RecordChange:
		var change wire.Change
		c.check(change.Parse(record))
		e := c.known(change.ID, true)
		e.Speed, e.Properties = change.Speed, merged(e.Properties, change.Properties)
		c.entities[e.ID] = e
	case wire.RecordTalk:
		var talk wire.Talk
		c.check(talk.Parse(record))
		c.known(talk.ID, true)
		c.heard = append(c.heard, talk.Text)
	}
}

func merged(objects ...string) string {
	all := map[string]any{}
	for _, object := range objects {
		_ = json.Unmarshal([]byte(object), &all) // "" is none
	}
	maps.DeleteFunc(all, func(_ string, v any) bool { return v == nil })
	if len(all) == 0 {
		return ""
	}
	text, _ := json.Marshal(all)
	return string(text)
}

// testHost has what one zone needs. What lies between zones is tested in the realm.
type testHost struct {
	Host
	f *fixture
}

func (h testHost) Departed(d Departure)                            { h.f.departed = append(h.f.departed, d) }
func (h testHost) Publish(m Publication)                           { h.f.published = append(h.f.published, m.Topic) }
func (h testHost) FetchPosts(*Session, uint64, func([]store.Post)) {}
func (h testHost) Query(q Query, _ func(QueryResult))              { h.f.published = append(h.f.published, q.SQL) }
func (h testHost) GrowChain(uint32, bool)                          {}
func (h testHost) CheckChain(uint32) error                         { return nil }
func (h testHost) SetGroup(*Session, string, bool)                 {}
func (h testHost) Failed(_ string, err error)                      { h.f.failures = append(h.f.failures, err) }
func (h testHost) Dropped(what string)                             { h.f.dropped = append(h.f.dropped, what) }
func (h testHost) Answered(t []Timing) {
	if !h.f.mute {
		h.f.answered = append(h.f.answered, t...)
	}
}
func (h testHost) RunFor(_ Payer, turn func()) { turn() }
func (h testHost) Overrun() bool               { return false }

type testRules struct {
	Rules
	f *fixture
}

func (r testRules) run(name string, p *Player) error {
	if fn := r.f.handlers[name]; fn != nil {
		return fn(p)
	}
	return nil
}

func (r testRules) Hook(h Hook, p *Player) error                    { return r.run(string(h), p) }
func (r testRules) Walk(p *Player, _ events.Position) error         { return r.run("walk", p) }
func (r testRules) Talk(p *Player, text string) (string, error)     { return text, r.run("talk", p) }
func (r testRules) Event(p *Player, name, _ string) (string, error) { return "", r.run(name, p) }
func (r testRules) Area(*Player, *tiled.Object, bool) error         { return nil }
func (r testRules) TakesPosts() bool                                { return false }

// bodyFunc is a task's Body made of a Go function.
type bodyFunc func() (bool, error)

func (b bodyFunc) Resume(any) (bool, error) { return b() }
func (b bodyFunc) Reply() string            { return "" }

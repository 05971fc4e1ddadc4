package zone

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/plain"
)

// secrecy is two zones, and a model of who may know what that shares no code with them.
type secrecy struct {
	*rapid.T
	zones    [2]*fixture
	spread   int
	sessions link.Session
	online   map[uint64]*client // by uid

	facts map[fact]bool
	lines []map[uint64]bool // by the number that is a line's text: who may hear it
	// The ids that each client may have had in view at the last tick.
	known map[*client]map[events.EntityID]bool
	// The entities that were not hidden then, whose ids are no secret.
	public map[*Entity]bool
}

// fact is that something is hidden, is revealed to an audience, or is in a group.
// A player is known by uid, since the facts travel with them, and an NPC by its pointer.
type fact struct {
	of     any
	hidden bool
	to     Audience
	in     string
}

var secretGroups = []string{"red", "blue"}

func identity(e *Entity) any {
	if e.Player != nil {
		return e.Player.UID
	}
	return e
}

func (s *secrecy) mayKnow(p *Player, e *Entity) bool {
	for _, group := range secretGroups {
		if s.facts[fact{of: p.UID, in: group}] && s.facts[fact{of: identity(e), to: Audience{Group: group}}] {
			return true
		}
	}
	return e == &p.Entity || !s.facts[fact{of: identity(e), hidden: true}] || s.facts[fact{of: identity(e), to: Audience{UID: p.UID}}]
}

type secrecyRules struct{ testRules }

func (secrecyRules) Cast(*Player, *events.Event, *Entity) (string, error) { return "", nil }
func (secrecyRules) Pack(*Player) plain.Value                             { return plain.Value{} }
func (secrecyRules) Unpack(*Player, plain.Value)                          {}

// tap passes every record by a check before the fixture's client takes it.
type tap struct {
	testGateway
	check func(*client, wire.Record)
}

func (g *tap) Send(d *link.Down) {
	for _, v := range d.Views {
		for _, r := range d.Ranges[v.First:v.End] {
			for data := d.Bytes(r); len(data) > 0; {
				record, rest, err := wire.SplitRecord(data)
				g.clients[v.Session].check(err)
				g.check(g.clients[v.Session], record)
				data = rest
			}
		}
	}
	g.testGateway.Send(d)
}

// checkRecord fails on any record that tells of an entity which its player may not know.
func (s *secrecy) checkRecord(c *client, r wire.Record) {
	entity := func(id events.EntityID) *Entity {
		if i := slices.IndexFunc(c.f.frame.dirty, func(e *Entity) bool { return e.ID == id }); i >= 0 {
			return c.f.frame.dirty[i] // it may be gone
		}
		return c.f.entities[id]
	}
	mayKnow := func(id events.EntityID, orKnew bool) {
		if !s.mayKnow(c.Player, entity(id)) && (!orKnew || !s.known[c][id]) {
			s.Fatalf("player %d was sent the record %v about the hidden entity %d", c.UID, r, id)
		}
	}
	mayHear := func(text string) {
		var line int
		if _, err := fmt.Sscan(text, &line); err != nil || !s.lines[line][c.UID] {
			s.Fatalf("player %d heard the line %q", c.UID, text)
		}
	}
	var subject wire.Leave // each record about an entity begins with its id
	_ = subject.Parse(r)
	switch r.Kind {
	case wire.RecordTick, wire.RecordWelcome, wire.RecordSnapshotEnd:
	case wire.RecordEnter, wire.RecordMove, wire.RecordStop, wire.RecordJump, wire.RecordChange:
		mayKnow(subject.ID, false)
	case wire.RecordLeave:
		mayKnow(subject.ID, true)
	case wire.RecordTalk:
		var talk wire.Talk
		c.check(talk.Parse(r))
		mayHear(talk.Text)
	case wire.RecordEmit:
		var emit wire.Emit
		c.check(emit.Parse(r))
		mayHear(emit.Data)
	case wire.RecordCast:
		var cast wire.Cast
		c.check(cast.Parse(r))
		if mayHear(cast.Spell); cast.Target != 0 && cast.ID != c.ID && !s.public[entity(cast.Target)] {
			mayKnow(cast.Target, true)
		}
	default:
		s.Fatalf("a record of the kind %d is not checked", r.Kind)
	}
}

// line makes a new text, which only those may hear who may know its speaker now.
func (s *secrecy) line(speaker *Entity, to *Player) string {
	hearers := map[uint64]bool{}
	for uid := range uint64(characters + 1) {
		p := &Player{UID: uid} // one who is not here may yet come in this tick
		if c := s.online[uid]; c != nil {
			p = c.Player
		}
		hearers[uid] = s.mayKnow(p, speaker) && (to == nil || to == p)
	}
	s.lines = append(s.lines, hearers)
	return fmt.Sprint(len(s.lines) - 1)
}

const characters = 4

func (s *secrecy) somewhere() events.Position {
	coordinate := rapid.IntRange(-s.spread, s.spread)
	return events.Position{X: float64(coordinate.Draw(s.T, "x")), Y: float64(coordinate.Draw(s.T, "y"))}
}

func pick[T any](t *rapid.T, from ...T) T {
	return from[rapid.IntRange(0, len(from)-1).Draw(t, "pick")]
}

func (s *secrecy) anyClient() *client {
	return s.online[pick(s.T, slices.Sorted(maps.Keys(s.online))...)]
}

func (s *secrecy) anyEntity(f *fixture) *Entity {
	return f.entities[pick(s.T, slices.Sorted(maps.Keys(f.entities))...)]
}

func (s *secrecy) enter(f *fixture, uid uint64, carried *Carried) {
	s.sessions++
	c, at := &client{f: f}, s.somewhere()
	session := &Session{Gateway: &tap{testGateway{f}, s.checkRecord}, ID: s.sessions, Character: uid}
	f.clients[session.ID], s.online[uid] = c, c
	f.Enter(session, store.Character{ID: uid, Name: "p", Location: store.Location{Zone: f.ID, X: at.X, Y: at.Y}}, carried)
	c.Player = f.sessions[session]
	f.Flush()
}

// login replaces any session that the character has.
func (s *secrecy) login(uid uint64) {
	if c := s.online[uid]; c != nil {
		c.f.Leave(c.session)
		s.tick(c.f)
	}
	maps.DeleteFunc(s.facts, func(f fact, _ bool) bool { return f.of == uid })
	s.enter(pick(s.T, s.zones[0], s.zones[0], s.zones[1]), uid, nil)
}

func (s *secrecy) travel() {
	c := s.anyClient()
	to := s.zones[1-slices.Index(s.zones[:], c.f)]
	c.f.must(func() error { c.Acted(); return c.Travel(to.Layout, events.Position{}) })
	c.f.commit()
	s.tick(c.f)
	s.enter(to, c.UID, c.f.departed[len(c.f.departed)-1].Carried)
}

// change makes one change to a zone, and the same to the model.
func (s *secrecy) change(f *fixture) error {
	e, on := s.anyEntity(f), pick(s.T, true, true, false)
	if e.gone {
		return nil
	}
	switch pick(s.T, "spawn", "hide", "hide", "reveal", "reveal", "reveal", "group", "group", "teleport", "push", "show", "say", "emit", "rename", "despawn") {
	case "spawn":
		_, err := f.Spawn("loot", "Loot", s.somewhere(), 3)
		return err
	case "hide":
		s.facts[fact{of: identity(e), hidden: true}] = on
		return e.Hide(on)
	case "reveal":
		to := Audience{UID: rapid.Uint64Range(1, characters).Draw(s.T, "uid")}
		to = pick(s.T, to, Audience{Group: pick(s.T, secretGroups...)})
		s.facts[fact{of: identity(e), to: to}] = on
		return e.Reveal(to, on)
	case "group":
		p, group := pick(s.T, f.players...), pick(s.T, secretGroups...)
		s.facts[fact{of: p.UID, in: group}] = on
		return p.SetGroup(group, on)
	case "teleport":
		return e.Teleport(s.somewhere())
	case "push":
		return e.Push(s.somewhere(), 150*time.Millisecond)
	case "show":
		return e.Show("hp", pick(s.T, "", "1", "2"))
	case "say":
		to := pick(s.T, nil, s.anyEntity(f).Player)
		return e.SayTo(to, s.line(e, to))
	case "emit":
		to := pick(s.T, nil, s.anyEntity(f).Player)
		return e.EmitTo(to, "glint", s.line(e, to))
	case "rename":
		if e.Player == nil {
			return e.Rename(fmt.Sprint("Loot ", f.tick()))
		}
	case "despawn":
		if e.Player == nil {
			return e.Despawn()
		}
	}
	return nil
}

func (s *secrecy) script() {
	f, before := s.anyClient().f, maps.Clone(s.facts)
	f.Atomically("test", func() error {
		for range 4 {
			if err := s.change(f); err != nil {
				s.Fatal(err)
			}
		}
		if pick(s.T, false, false, false, true) {
			s.facts = before
			return errors.New("undone")
		}
		return nil
	})
	f.Flush()
}

func (s *secrecy) cast() {
	c := s.anyClient()
	target := s.anyEntity(c.f)
	c.send(events.Event{Kind: events.KindCast, Name: s.line(&c.Entity, nil), Target: target.ID}, 0)
	c.f.commit()
	if want := s.mayKnow(c.Player, target) && c.position.Distance(target.position) <= 24; c.last().Accepted != want {
		s.Fatalf("a cast by %d at %d got %+v", c.ID, target.ID, c.last())
	}
}

// tick compares each client's view with what it may see.
func (s *secrecy) tick(f *fixture) {
	f.pass(TickInterval)
	for _, p := range f.players {
		c, want := f.clients[p.session.ID], map[events.EntityID]events.Entity{}
		s.known[c] = map[events.EntityID]bool{}
		for id, e := range f.entities {
			if e != &p.Entity && s.mayKnow(p, e) && e.position.Distance(p.position) <= 24 {
				want[id], s.known[c][id] = e.describe(), true
			}
		}
		got := maps.Clone(c.entities)
		if delete(got, p.ID); !reflect.DeepEqual(got, want) {
			s.Fatalf("player %d has\n%+v\nwant\n%+v", p.UID, got, want)
		}
		for e := range p.secrets {
			if !s.known[c][e.ID] {
				s.Fatalf("the zone keeps the entity %d for player %d, who no longer sees it", e.ID, p.UID)
			}
		}
	}
	for _, e := range f.entities {
		s.public[e] = !s.facts[fact{of: identity(e), hidden: true}]
	}
}

func TestEachClientHasWhatItMaySeeAndNoByteOfWhatItMayNot(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := &secrecy{
			T: t, spread: pick(t, 6, 14, 30), online: map[uint64]*client{}, facts: map[fact]bool{},
			known: map[*client]map[events.EntityID]bool{}, public: map[*Entity]bool{},
		}
		for i := range s.zones {
			l := layout.Open()
			l.Name = fmt.Sprint("zone", i)
			s.zones[i] = newFixture(t, l)
			s.zones[i].SetRules(secrecyRules{testRules{f: s.zones[i]}})
		}
		for uid := range uint64(characters) {
			s.login(uid + 1)
		}
		for range 120 {
			switch pick(t, "script", "script", "script", "tick", "tick", "tick", "cast", "cast", "step", "resync", "login", "travel") {
			case "script":
				s.script()
			case "tick":
				s.tick(s.anyClient().f)
			case "cast":
				s.cast()
			case "step":
				c, d := s.anyClient(), s.somewhere()
				c.step(c.position.X+d.X/8, c.position.Y+d.Y/8)
			case "resync":
				c := s.anyClient()
				c.f.Resync(c.session)
			case "login":
				s.login(s.anyClient().UID)
			case "travel":
				s.travel()
			}
		}
	})
}

func TestACastAtAHiddenTargetShowsItOnlyToThoseWhoSeeIt(t *testing.T) {
	f := newFixture(t, layout.Open())
	f.SetRules(secrecyRules{testRules{f: f}})
	targets := map[*client]events.EntityID{}
	gateway := &tap{testGateway{f}, func(c *client, r wire.Record) {
		if cast := (wire.Cast{}); r.Kind == wire.RecordCast && cast.Parse(r) == nil {
			targets[c] = cast.Target
		}
	}}
	healer, scout, friend, stranger := f.join(0, 0), f.join(1, 0), f.join(2, 0), f.join(3, 0)
	healer.outlet.gateway = gateway // which all four share
	f.must(func() error {
		return errors.Join(scout.Hide(true), scout.Reveal(Audience{UID: healer.UID}, true), scout.Reveal(Audience{UID: friend.UID}, true))
	})
	f.pass(TickInterval)
	healer.send(events.Event{Kind: events.KindCast, Name: "heal", Target: scout.ID}, 0)
	f.pass(TickInterval)
	if want := map[*client]events.EntityID{healer: scout.ID, scout: scout.ID, friend: scout.ID, stranger: 0}; !maps.Equal(targets, want) {
		t.Errorf("got %v, want %v", targets, want)
	}
}

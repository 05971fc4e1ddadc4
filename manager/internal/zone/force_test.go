package zone

import (
	"errors"
	"testing"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/manager/internal/layout"
)

func TestARootHasNoGraceAndEarnsNoSteps(t *testing.T) {
	f := newFixture(t, layout.Open())
	c := f.join(0, 0)
	if reason := c.step(9, 0); reason != "" { // all that is saved up
		t.Fatal(reason)
	}
	f.must(func() error { return c.Root(2 * time.Second) })
	f.pass(time.Second)
	if reason, told := c.step(9.001, 0), c.placements[len(c.placements)-1]; reason != events.ReasonTooFast || told.Speed != 0 {
		t.Errorf("a step got %q, and %+v", reason, told)
	}
	if reason := c.step(9, 0); reason != "" {
		t.Errorf("turning on the spot got %q", reason)
	}
	f.pass(time.Second + 2*TickInterval)
	if far, near := c.step(12, 0), c.step(9.6, 0); far != events.ReasonTooFast || near != "" {
		t.Errorf("just after the root, a leap got %q and a step %q", far, near)
	}
}

func TestASnapshotDuringARootGivesTheSpeed0(t *testing.T) {
	f := newFixture(t, layout.Open())
	c, other := f.join(0, 0), f.join(1, 0)
	f.must(func() error { return c.Root(time.Second) })
	f.pass(TickInterval)
	if own, seen := c.entities[c.ID].Speed, other.entities[c.ID].Speed; own != 0 || seen != 6 {
		t.Errorf("the player is told %v, and others %v", own, seen)
	}
}

func TestOthersSeeAPushAsEvenMovesAndThenAStop(t *testing.T) {
	f := newFixture(t, layout.Open())
	pushed, viewer := f.join(0, 0), f.join(0, 1)
	f.pass(TickInterval)
	var moves []wire.Move
	viewer.outlet.gateway = &tap{testGateway{f}, func(c *client, r wire.Record) {
		if move := (wire.Move{}); c == viewer && r.Kind != wire.RecordTick && move.Parse(r) == nil {
			moves = append(moves, move)
		}
	}}
	inFlight := pushed.generation
	f.must(func() error { return pushed.Push(events.Position{X: 4}, 4*TickInterval) })
	pushed.send(events.Event{Kind: events.KindWalk, Generation: inFlight, Position: events.Position{Y: 0.5}}, 0)
	f.pass(time.Second)
	if len(moves) != 4 || pushed.last().Reason != events.ReasonStale {
		t.Fatalf("the viewer got %+v, and the step in flight %+v", moves, pushed.last())
	}
	for i, move := range moves {
		if move != (wire.Move{ID: pushed.ID, DX: 1, Stop: i == 3}) {
			t.Errorf("move %d is %+v", i, move)
		}
	}
	for _, p := range pushed.placements[1:] {
		if p.Cause != wire.CausePush || p.Speed != 0 {
			t.Errorf("the player got %+v", p)
		}
	}
}

func TestAnEmptyZoneStaysAwakeForAPushAndSleepsThroughARoot(t *testing.T) {
	f := newFixture(t, layout.Open())
	asleep := func() bool { return f.IdleUntil(f.now.Add(time.Hour)).After(f.now) }
	var rat *Entity
	f.must(func() (err error) {
		rat, err = f.Spawn("rat", "Rat", events.Position{}, 1)
		return err
	})
	f.block(true, Tile{9, 9})
	if f.pass(TickInterval); !asleep() {
		t.Fatal("a door keeps the zone awake")
	}

	f.must(func() error { return errors.Join(rat.Push(events.Position{X: 4}, time.Second), rat.Root(time.Minute)) })
	ticks := 0
	for ; !asleep() && ticks < 100; ticks++ {
		f.pass(TickInterval)
	}
	if ticks != 20 || rat.position.X != 4 || !rat.Rooted() {
		t.Fatalf("after %d ticks the rat is at %v, and rooted: %v", ticks, rat.position, rat.Rooted())
	}

	f.SetTime(f.now.Add(time.Minute)) // with no tick between
	if rat.Rooted() {
		t.Error("the root outlasts its time")
	}
	f.must(func() error {
		_, err := f.Start(TaskConfig{Owner: rat, Body: func() Body {
			return bodyFunc(func() (bool, error) { return false, rat.WalkTo(events.Position{X: 8}) })
		}})
		return err
	})
	if f.pass(time.Second); rat.position.X < 4.8 {
		t.Errorf("the rat has walked only to %v", rat.position)
	}
}

package zone

import (
	"testing"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/protocol/walls"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/tiled"
)

// walkFor steps along x ten times a second, and returns how long it went uncorrected.
func walkFor(c *client, speed float64, limit time.Duration) time.Duration {
	const period = 100 * time.Millisecond
	for elapsed := period; elapsed <= limit; elapsed += period {
		c.f.pass(period)
		if c.step(c.position.X+speed/10, 0) != "" {
			return elapsed - period
		}
	}
	return limit
}

func TestAWalkerAtFullSpeedPassesAndOneTooFastIsCaught(t *testing.T) {
	c := newFixture(t, layout.Open()).join(0, 0)
	if got := walkFor(c, 6, time.Minute); got != time.Minute {
		t.Errorf("an honest walker was corrected after %v", got)
	}
	c.f.pass(time.Hour / 60) // standing still earns no more than the bank
	if got := walkFor(c, 6*1.3, time.Minute); got > 10*time.Second || c.last().Reason != events.ReasonTooFast {
		t.Errorf("a cheat walked for %v, then got %+v", got, c.last())
	}
}

func TestStepsInFlightCauseNoSecondCorrection(t *testing.T) {
	c := newFixture(t, layout.Open()).join(0, 0)
	old := c.generation
	if reason := c.step(50, 0); reason != events.ReasonTooFast {
		t.Fatalf("a leap got %q", reason)
	}
	c.send(events.Event{Kind: events.KindWalk, Generation: old, Position: events.Position{X: 50.5}}, 0)
	want := wire.Placement{Generation: old + 1, Cause: wire.CauseCorrection, Zone: "main", Speed: 6}
	if c.last().Reason != events.ReasonStale || len(c.placements) != 2 || c.placements[1] != want {
		t.Errorf("got %+v and %+v", c.last(), c.placements)
	}
	if reason := c.step(0.5, 0); reason != "" {
		t.Errorf("the next step got %q", reason)
	}
}

func TestTheBacklogOfAnOutagePassesButIdlingEarnsNone(t *testing.T) {
	for silence, wantX := range map[time.Duration]float64{5 * time.Second: 30, 0: 9} {
		c := newFixture(t, layout.Open()).join(0, 0)
		c.f.pass(5 * time.Second)
		for i := 1; i <= 60; i++ {
			c.send(events.Event{Kind: events.KindWalk, Generation: 1, Position: events.Position{X: float64(i) / 2}}, silence)
		}
		if c.position.X != wantX {
			t.Errorf("after a silence of %v the burst reached %v, want %v", silence, c.position.X, wantX)
		}
	}
}

func TestASlowedWalkerHasTimeToHearOfIt(t *testing.T) {
	f := newFixture(t, layout.Open())
	c := f.join(0, 0)
	walkFor(c, 6, time.Second)
	f.must(func() error { return c.SetSpeed(1) })
	if walkFor(c, 6, time.Second) != time.Second || walkFor(c, 1, 5*time.Second) != 5*time.Second {
		t.Errorf("corrected: %+v", c.last())
	}
	if got := walkFor(c, 6, time.Second); got >= 500*time.Millisecond {
		t.Errorf("the old speed still passed for %v", got)
	}
}

func TestStepsStopAtWallsAndBounds(t *testing.T) {
	grid := walls.New(0, 0, 8, 8)
	grid.Set(2, 1)
	grid.Set(1, 2)
	for _, step := range []struct {
		x, y float64
		want string
	}{
		{3.5, 1.5, events.ReasonBlocked}, // over a wall
		{2.5, 2.5, events.ReasonBlocked}, // between two, diagonally
		{2.5, 1.5, events.ReasonBlocked},
		{-0.001, 1.5, events.ReasonOutOfBounds},
		{0, 0, ""},
	} {
		c := newFixture(t, layout.FromMap("room", "room.tmx", &tiled.Map{Width: 8, Height: 8, Walls: grid})).join(1.5, 1.5)
		if got := c.step(step.x, step.y); got != step.want {
			t.Errorf("a step to %v, %v got %q, want %q", step.x, step.y, got, step.want)
		}
	}
}

func TestATeleportInAWalkHandlerWinsOverTheStep(t *testing.T) {
	f := newFixture(t, layout.Open())
	c := f.join(0, 0)
	f.handlers["walk"] = func(p *Player) error { return p.Teleport(events.Position{X: 100}) }
	if reason := c.step(1, 0); reason != "" || c.position.X != 100 {
		t.Errorf("got %q at %v", reason, c.position)
	}
}

package conformance_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// neverRejected checks every verdict so far.
func (p *player) neverRejected() {
	p.t.Helper()
	for _, v := range p.all("verdict") {
		if !v.Accepted {
			p.t.Errorf("%s got %v", p.name, v)
		}
	}
}

func TestAStepIsDrawnBeforeItIsConfirmedUnlessItIsHeld(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana, ben, goal := s.join("ana"), s.join("ben", fields{"hold_steps": true}), at(3, 2.5)
		s.relay.SetFault(outage)
		steps := []*call{ben.step(goal.X, goal.Y, true), ana.step(goal.X, goal.Y, true)}
		drawn := func(now state) bool { return now.World.Self.Position == goal }
		now := ana.until("the step is drawn", drawn)
		equal(t, "ana's next start, and the server's word", []position{now.Position, now.Newest.Self.Position}, []position{goal, spawn})
		time.Sleep(500 * time.Millisecond) // beyond the delay
		now = ben.state()
		equal(t, "ben's next start, and where he is drawn", []position{now.Position, now.World.Self.Position}, []position{goal, spawn})

		s.mend()
		for _, step := range steps {
			if v := step.accepted(); v.Event != "walk" || v.Position != goal {
				t.Errorf("the verdict is %v", v)
			}
		}
		equal(t, "the server's word", ben.until("the step is drawn", drawn).Newest.Self.Position, goal)
	})
}

func TestARejectedStepIsUndoneWithThoseThatFollowIt(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana, good := s.join("ana"), at(2.5, 3)
		s.relay.SetFault(outage)
		steps := []*call{ana.step(good.X, good.Y, false), ana.step(2.5, 7.5, false), ana.step(2.5, 8, true)}
		equal(t, "the prediction", ana.state().Position, at(2.5, 8))
		s.mend()
		equal(t, "the reasons", each(steps, func(c *call) string { return c.verdict().Reason }), []string{"", "blocked", "stale"})
		equal(t, "the correction", ana.next("placed"), happening{Type: "placed", Position: good, Correction: true})
		equal(t, "the next start", ana.until("it is undone", func(now state) bool { return now.World.Self.Position == good }).Position, good)
		equal(t, "the next step", ana.step(2.5, 5.5, true).accepted().Position, at(2.5, 5.5))
		equal(t, "corrections", len(ana.all("placed")), 1)
	})
}

func TestAWalkSlidesAlongWallsAndSaysWhyItEndsShort(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana := s.join("ana")
		ana.walkTo(4.5, 7.5).fails("stopped", "wall")
		if end := ana.state().Position; math.Abs(end.X-4.5) > 0.03 || end.Y < 5.8 || end.Y > 6 {
			t.Errorf("the walk ended at %+v, and not at the wall", end)
		}
		ana.walkTo(14.5, 7.5).ok()
		now := ana.state()
		if now.Walking || now.OpenEvents != 0 || now.Newest.Self.Position.ground() != at(14.5, 7.5) {
			t.Errorf("after the walk: %+v", now)
		}
		ana.play("pace", fields{"speed": 30})
		ana.walkTo(45, 7.5).fails("stopped", "edge")
		ana.play("pace", fields{"speed": 0})
		ana.until("the speed is 0", func(now state) bool { return now.World.Self.Speed == 0 })
		ana.walkTo(1, 1).fails("stopped", "speed")
		ana.neverRejected()
	})
}

func TestWallsBlockWhatTheyBlockOnTheServer(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		// The Go client tests a step with the server's own code.
		ana, walls, luck := s.join("ana"), s.witness("gus").World().Walls, rand.New(rand.NewPCG(1, 0))
		var steps [][4]float64
		for len(steps) < 10_000 {
			// On coarse grids, many steps touch corners and run along edges.
			grid := []float64{1, 2, 1000}[luck.IntN(3)]
			pick := func(from, to float64) float64 { return math.Floor((from+luck.Float64()*(to-from))*grid) / grid }
			if x, y := pick(3, 37), pick(5, 14); !walls.At(int(x), int(y)) {
				steps = append(steps, [4]float64{x, y, pick(x-2, x+2.5), pick(y-2, y+2)})
			}
		}
		var got []bool
		ana.do("blocks", fields{"steps": steps}).into(&got)
		if len(got) != len(steps) || !slices.Contains(got, true) || !slices.Contains(got, false) {
			t.Fatalf("%d answers came, or they are all alike", len(got))
		}
		for i, step := range steps {
			if got[i] != blocks(walls, step) {
				t.Fatalf("the step %v is blocked: %v", step, got[i])
			}
		}
	})
}

func TestOthersSeeAHaltedPlayerStand(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana, ben := s.join("ana"), s.join("ben")
		ana.play("pace", fields{"speed": 0.5})
		ana.until("she is slow", func(now state) bool { return now.World.Self.Speed == 0.5 })
		ana.do("walk_toward", fields{"position": at(39, 2.5)}).ok()
		ben.next("move")
		equal(t, "walking", ana.state().Walking, true)
		ana.do("halt", nil).ok()
		ana.until("the walk is over", func(now state) bool { return !now.Walking })
		now := ana.state()
		if stop := ben.await("move", stops); stop.Position != now.Position || now.Position.X > 38 || now.OpenEvents != 0 {
			t.Errorf("ben sees %v, and ana has %+v", stop, now)
		}
	})
}

func TestAPortalOrATeleportEndsAWalk(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana, ben := s.join("ana"), s.join("ben")
		ana.sees("ben")
		s.relay.SetFault(outage) // so the steps beyond the portal are sent too, and only their verdicts tell
		walk := ana.walkTo(0.1, 0.1)
		ana.until("the last step is sent", func(now state) bool { return now.Position.ground() == at(0.1, 0.1) })
		s.mend()
		walk.fails("stopped", "")
		welcome := ana.await("welcome", func(h happening) bool { return h.Zone == "mine" })
		now := ana.state()
		if welcome.Map != "mine.tmj" || now.World.Zone != "mine" || now.Walking || now.Position.ground() != spawn || now.World.named("ben").ID != 0 {
			t.Errorf("after %v: %+v", welcome, now)
		}
		equal(t, "who left", ben.next("leave").Name, "ana")
		ana.walkTo(2.5, 7.5).ok() // through where the last zone has a wall
		ana.none("placed")

		ana.play("pace", fields{"speed": 0.2})
		walk = ana.walkTo(18, 7.5)
		ana.until("she walks", func(now state) bool { return now.Walking })
		ana.play("go", fields{"zone": "mine", "x": 30, "y": 3})
		walk.fails("stopped", "")
		if placed := ana.next("placed"); placed.Correction || placed.Position.ground() != at(30, 3) {
			t.Errorf("the teleport showed as %v", placed)
		}
		equal(t, "where she is drawn", ana.state().World.Self.Position.ground(), at(30, 3))
	})
}

// The server lets a walker bank 1.5 s, and cannot see every stall. So more steps than this, arriving at once, could be too fast.
func TestAWalkPausesAtTwelveUnconfirmedStepsAndThenArrives(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana := s.join("ana")
		s.relay.SetFault(outage)
		walk := ana.walkTo(15, 2.5)
		ana.until("twelve steps are open", func(now state) bool { return now.OpenEvents >= 12 })
		time.Sleep(500 * time.Millisecond) // time for five more
		if now := ana.state(); now.OpenEvents != 12 || !now.Walking {
			t.Errorf("%d steps are open, and walking is %v", now.OpenEvents, now.Walking)
		}
		s.mend()
		walk.ok()
		ana.neverRejected()
	})
}

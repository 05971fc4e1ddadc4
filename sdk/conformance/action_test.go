package conformance_test

import (
	"slices"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/servertest"
)

// doors reports whether the player's walls block a step into the map's wall at 2, 6, and one into the free tile at 2, 4.
func (p *player) doors() (shut []bool) {
	p.t.Helper()
	p.do("blocks", fields{"steps": [][4]float64{{2.5, 5.5, 2.5, 6.5}, {2.5, 3.5, 2.5, 4.5}}}).into(&shut)
	return shut
}

func TestAWalkFollowsWallsThatChange(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana := s.join("ana")
		equal(t, "the map's walls", ana.doors(), []bool{true, false})
		ana.play("block", fields{"x": 2, "y": 6, "blocked": false})
		ana.next("wall_change")
		ana.walkTo(2.5, 7.5).ok()
		ana.play("block", fields{"x": 2, "y": 4, "blocked": true})
		ana.next("wall_change")
		ana.walkTo(2.5, 2.5).fails("stopped", "wall")
		ana.neverRejected()

		ben := s.join("ben")
		equal(t, "ana's walls, and a newcomer's", [][]bool{ana.doors(), ben.doors()}, [][]bool{{false, true}, {false, true}})
		equal(t, "changes", []int{len(ana.all("wall_change")), len(ben.all("wall_change"))}, []int{2, 0})
	})
}

func TestWallsThatChangedDuringACutAreCaughtUp(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana, gus := s.join("ana"), s.witness("gus")
		s.relay.SetFault(outage)
		gus.Do("block", fields{"x": 2, "y": 6, "blocked": false})
		servertest.Await[client.WallChange](gus, nil)
		s.relay.Cut()
		s.mend()
		ana.next("wall_change")
		equal(t, "the walls", ana.doors(), []bool{false, false})
		equal(t, "welcomes", len(ana.all("welcome")), 1)
	})
}

func TestARootCostsAWalkerOneCorrectionAtMost(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana := s.join("ana")
		ana.play("pace", fields{"speed": 0.5})
		ana.until("she is slow", func(now state) bool { return now.World.Self.Speed == 0.5 })
		ana.do("walk_toward", fields{"position": at(39, 2.5)}).ok()
		ana.next("verdict")
		s.relay.SetFault(outage) // so that steps are in flight behind the root
		root := ana.send("root", fields{"seconds": 600})
		ana.until("steps are open", func(now state) bool { return now.OpenEvents >= 4 })
		s.mend()
		root.accepted()
		stood := ana.until("she stands", func(now state) bool { return now.World.Self.Speed == 0 && !now.Walking && now.OpenEvents == 0 })
		ana.walkTo(1, 1).fails("stopped", "speed")
		if placed := ana.all("placed"); len(placed) > 1 || ana.state().Position.ground() != stood.Position.ground() {
			t.Errorf("after %v she has %+v", placed, ana.state())
		}
		ana.play("root", fields{"seconds": 0})
		ana.until("she is free", func(now state) bool { return now.World.Self.Speed == 0.5 })
		ana.walkTo(stood.Position.X, 2.7).ok()
	})
}

func TestAPushSlidesAPlayerToAWallAndLetsThemWalkOn(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana, ben, end := s.join("ana"), s.join("ben"), at(2.5, 5.999)
		ben.sees("ana")
		ana.play("push", fields{"x": 2.5, "y": 9.5, "seconds": 1})
		ben.await("move", func(h happening) bool { return h.Stop && h.Position == end })
		ana.until("she is drawn at the wall, and free", func(now state) bool { return now.World.Self.Position == end && now.World.Self.Speed == 6 })
		if slices.ContainsFunc(append(ben.all("move"), ana.all("placed")...), func(h happening) bool { return h.Jump || h.Correction }) {
			t.Errorf("ben saw %v, and ana got %v", ben.all("move"), ana.all("placed"))
		}
		ana.walkTo(2.5, 5).ok()
		ana.neverRejected()
	})
}

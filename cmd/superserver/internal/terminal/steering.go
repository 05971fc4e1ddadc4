package terminal

import (
	"cmp"
	"math"
	"time"

	"github.com/superserver/superserver/client"
)

// tile is a square of the map, or a direction.
type tile struct{ x, y int }

func tileAt(p client.Position) tile { return tile{int(math.Floor(p.X)), int(math.Floor(p.Y))} }

func (t tile) plus(d tile) tile { return tile{t.x + d.x, t.y + d.y} }

func (t tile) centre() client.Position {
	return client.Position{X: float64(t.x) + 0.5, Y: float64(t.y) + 0.5}
}

// steering turns key presses into walks. A terminal reports no key release, so each press walks one tile, and
// a held key's repeats keep the goal just ahead.
type steering struct {
	zone            string
	direction, goal tile
	pressed         time.Time
	halted          tile // a key held through a portal, which is ignored in the new zone
}

// enter halts the key that is held.
func (s *steering) enter(zone string) {
	*s = steering{zone: zone, halted: cmp.Or(s.direction, s.halted), pressed: s.pressed}
}

// press returns the next goal, if the key gives one.
func (s *steering) press(now time.Time, d tile, w client.World, at client.Position, walking bool) (tile, bool) {
	if w.Zone != s.zone { // the key has overtaken the Welcome
		s.enter(w.Zone)
	}
	held := now.Sub(s.pressed) < repeatGap
	if s.pressed = now; held && d == s.halted {
		return tile{}, false
	}
	held = held && d == s.direction
	if !walking || d != s.direction {
		s.goal = tileAt(at)
	}
	s.direction, s.halted = d, tile{}

	free := func(t tile) bool { return w.Bounds.Contains(t.centre().X, t.centre().Y) && !w.Walls.At(t.x, t.y) }
	ahead := func() float64 {
		return (s.goal.centre().X-at.X)*float64(d.x) + (s.goal.centre().Y-at.Y)*float64(d.y)
	}
	from := s.goal
	for ahead() <= max(w.Self.Speed*lead.Seconds(), 0.5) && free(s.goal.plus(d)) && (held || s.goal == from) {
		s.goal = s.goal.plus(d)
	}
	if held && s.goal == tileAt(at) && !free(s.goal.plus(d)) { // step round a tree, or into a door beside
		for _, side := range []tile{s.goal.plus(tile{d.y, d.x}), s.goal.plus(tile{-d.y, -d.x})} {
			if free(side) && free(side.plus(d)) {
				s.goal = side
				break
			}
		}
	}
	return s.goal, s.goal != from
}

func (g *game) walk(d tile) {
	g.journal.showNewest()
	if goal, ok := g.steering.press(g.now, d, g.client.World(), g.client.Position(), g.client.Walking()); ok {
		g.sent(nil, g.client.WalkToward(goal.centre().X, goal.centre().Y))
		g.animate(afterglow)
	}
}

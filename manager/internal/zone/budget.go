package zone

import (
	"cmp"
	"math"
	"slices"
)

// budget keeps a player's views within the bytes that they may be sent. While it is overdrawn, their view is
// thinned: they hear at once only of steps within a radius, the reach, and of other steps at the next beat (see
// beat.go). The reach grows and shrinks with the bytes that are left for steps.
type budget struct {
	credit int // bytes
	thin   *thinning
}

type thinning struct {
	reach float64
	calm  int // ticks since a step was last held back
	// heard[n] is how many steps of trail n the player has heard of. It is 0 for an entity out of view.
	heard []uint8
	fresh bool // the last tick's view was not thinned

	allowed, spent int  // bytes for near steps, in this tick
	overspent      bool // some were held back though within reach
}

// perTick is the player's budget: the server's, or less if their link carries less.
func (p *Player) perTick() int {
	bytes := p.zone.feedBudget
	if carries := int(p.session.Carries.Load()); carries > 0 {
		bytes = min(bytes, carries)
	}
	return bytes / TickRate
}

func (v *viewer) beginThinning(snapshot bool) {
	t, trails := v.thin, v.frame.trails
	t.heard = append(t.heard, make([]uint8, max(len(trails)-len(t.heard), 0))...)
	if snapshot {
		clear(t.heard)
	} else if t.fresh {
		for i, trail := range trails {
			if e := trail.entity; e != nil && e != &v.player.Entity && within(v.player.shown.position, e.shown.position, v.zone.view) {
				t.heard[i] = trail.steps
			}
		}
	}
	t.calm, t.spent, t.overspent, t.fresh = t.calm+1, 0, false, false
}

// noteSeen records that an entity has entered the view, at its present position, or has left it.
func (v *viewer) noteSeen(e *Entity, seen bool) {
	if v.thin == nil || e.trail == nil {
		return
	}
	steps := e.trail.steps
	if !seen || e.dirty && v.frame.beats(e) {
		steps = 0
	} else if e.dirty && e.hasMove() {
		steps++
	}
	v.thin.heard[e.trail.number] = steps
}

// passBeats brings entities up to date from wherever the player last heard of them.
func (v *viewer) passBeats(beats []mover) {
	heard, self := v.thin.heard, &v.player.Entity
	for i := range beats {
		switch m := &beats[i]; {
		case m.entity == self:
		case m.trail < 0 || heard[m.trail] == 0:
			v.add(m.sinceBeat)
		default:
			v.add(v.frame.updateAfter(m.entity, heard[m.trail]))
			heard[m.trail] = 0
		}
	}
}

// most is the hard limit on a tick's bytes of near steps. It is met only until the
// reach has adapted, or when a crowd stands on one spot.
func (t *thinning) most() int {
	if t.reach <= minReach {
		return t.allowed
	}
	return maxOverspend * t.allowed
}

// passSteps passes on those steps that are within reach. The movers are sorted by row.
func (v *viewer) passSteps(movers []mover) {
	t, self, before := v.thin, &v.player.Entity, v.size
	x, y, reach, limit := self.position.X, self.position.Y, t.reach*t.reach, v.size+t.most()-t.spent
	row := func(m mover, row float64) int { return cmp.Compare(math.Floor(m.y), row) }
	first, _ := slices.BinarySearchFunc(movers, math.Floor(y-t.reach), row)
	end, _ := slices.BinarySearchFunc(movers, math.Floor(y+t.reach)+1, row)
	if end-first < len(movers) {
		t.calm = 0
	}
	for i := first; i < end; i++ {
		switch m := &movers[i]; {
		case m.entity == self:
		case (m.x-x)*(m.x-x)+(m.y-y)*(m.y-y) > reach:
			t.calm = 0
		case v.size > limit:
			t.calm, t.overspent = 0, true
		case t.heard[m.trail] == m.steps:
			v.add(m.update)
			t.heard[m.trail]++
		default:
			v.add(v.frame.updateAfter(m.entity, t.heard[m.trail]))
			t.heard[m.trail] = m.steps + 1
		}
	}
	t.spent += v.size - before
}

// pay takes a tick's view out of the budget, and decides how the next will be made.
func (v *viewer) pay(snapshot bool) {
	b, perTick, size := &v.player.budget, v.player.perTick(), v.size+frameBytes
	if snapshot {
		b.credit, size = perTick*creditTicks, 0
	}
	b.credit = max(min(b.credit+perTick-size, perTick*creditTicks), -perTick*creditTicks)
	switch t := b.thin; {
	case t == nil && b.credit >= 0:
		return
	case t == nil:
		b.thin = &thinning{reach: v.zone.view, allowed: perTick / 2, fresh: true}
	case t.calm >= beatTicks: // so each entity has had a beat since
		b.thin = nil
		return
	case !snapshot:
		t.allowed = max(perTick-(size-t.spent)+b.credit/(4*creditTicks), perTick/nearShare)
		t.adapt(2 * v.zone.view)
	}
	v.frame.thinned++
}

// adapt changes the reach so that near steps come to the bytes allowed. Their number grows
// with the square of the reach, but varies from tick to tick, so the reach goes only part
// of the way. After overspending, it shrinks fast.
func (t *thinning) adapt(widest float64) {
	growth := 1 + (min(math.Sqrt(float64(t.allowed)/float64(t.spent+1)), 1.5)-1)/reachTicks
	if t.overspent {
		growth = 0.6
	}
	t.reach = min(max(t.reach*growth, minReach), widest)
}

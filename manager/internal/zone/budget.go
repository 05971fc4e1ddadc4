package zone

import (
	"math"
	"slices"

	"github.com/superserver/superserver/events"
)

// budget keeps a player's views within the bytes that they may have. While it is
// overdrawn their view is thinned: steps beyond their reach wait for a beat, and
// the reach follows what the budget leaves.
type budget struct {
	credit int // bytes
	thin   *thinning
}

type thinning struct {
	reach float64
	calm  int // ticks since a step was last held back
	// heard has the entities that the player has heard of since their beats. The rest are where they were then.
	heard []heard

	allowed, spent int // bytes for near steps, in this tick
}

type heard struct {
	entity *Entity
	frame  uint64
	at     events.Position
}

// mark tells the viewer who is looking where an entity is in their list of heard.
type mark struct {
	look  uint64
	index int
}

// perTick is the player's budget: the server's, or less if their link carries less.
func (p *Player) perTick() int {
	bytes := p.zone.feedBudget
	if carries := int(p.session.Carries.Load()); carries > 0 {
		bytes = min(bytes, carries)
	}
	return bytes / TickRate
}

// beginThinning forgets what beats have made needless, and marks the rest.
func (v *viewer) beginThinning() {
	t := v.thin
	v.frame.looks++
	t.heard = slices.DeleteFunc(t.heard, func(h heard) bool { return h.entity.lag.moved == 0 || h.frame <= h.entity.lag.beat })
	for i, h := range t.heard {
		h.entity.lag.mark = mark{v.frame.looks, i}
	}
	t.calm, t.spent = t.calm+1, 0
}

// noteHeard records that the player now knows where an entity is.
func (v *viewer) noteHeard(e *Entity) {
	t, h := v.thin, heard{e, v.frame.number, e.position}
	if m := &e.lag.mark; m.look == v.frame.looks {
		t.heard[m.index] = h
	} else {
		*m, t.heard = mark{v.frame.looks, len(t.heard)}, append(t.heard, h)
	}
}

// catchUp adds the update from wherever the player last heard of an entity. Only
// one that went out of reach in mid-walk needs a record of its own.
func (v *viewer) catchUp(e *Entity) {
	f := v.frame
	if e.lag.mark.look != f.looks {
		v.add(f.sinceBeat(e))
	} else if h := &v.thin.heard[e.lag.mark.index]; h.frame >= e.lag.moved {
		v.add(f.update(e))
	} else {
		v.add(f.since(e, h.at))
	}
}

// step passes on a step between beats, or holds it back. The limit on bytes
// matters only until the reach has adapted, or when a crowd stands on one spot.
func (v *viewer) step(m *mover) {
	t, dx, dy := v.thin, m.x-v.player.position.X, m.y-v.player.position.Y
	if dx*dx+dy*dy > t.reach*t.reach || t.spent > 2*t.allowed {
		t.calm = 0
		return
	}
	before := v.size
	v.catchUp(m.entity)
	v.noteHeard(m.entity)
	t.spent += v.size - before
}

// pay takes a tick's view out of the budget, and decides how the next will be made.
func (v *viewer) pay(snapshot bool) {
	b, perTick, size := &v.player.budget, v.player.perTick(), v.size
	if snapshot {
		b.credit, size = perTick*creditTicks, 0
	}
	b.credit = max(min(b.credit+perTick-size, perTick*creditTicks), -perTick*creditTicks)
	switch t := b.thin; {
	case t == nil && b.credit >= 0:
		return
	case t == nil:
		v.startThinning()
		b.thin.allowed = perTick / 2
	case t.calm >= beatTicks: // so each entity has had a beat since
		b.thin = nil
		return
	case !snapshot:
		t.allowed = max(perTick-(size-t.spent)+b.credit/creditTicks, perTick/nearShare)
		// The steps within reach grow with its square.
		growth := math.Sqrt(float64(t.allowed) / float64(t.spent+1))
		t.reach = min(max(t.reach*min(max(growth, 0.5), maxReachGrowth), minReach), 2*v.zone.view)
	}
	v.frame.thinned++
}

func (v *viewer) startThinning() {
	v.thin = &thinning{reach: v.zone.view}
	v.player.budget.thin = v.thin
	v.frame.looks++
	for c := range v.zone.grid.in(v.here) {
		for _, e := range c.members {
			if e.dirty || e.lag.moved != 0 {
				v.noteHeard(e)
			}
		}
	}
}

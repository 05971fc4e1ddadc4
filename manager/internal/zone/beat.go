package zone

import (
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
)

// A viewer who is over their budget has a thinned view: they are not told of every step of distant entities.
// Beats keep such a view correct. An entity has a beat once in every beatTicks, and whenever it does
// anything but walk. At a beat, every viewer learns exactly where it is.

// trail is an entity's steps since its last beat. Moves are sent as differences, so a viewer who missed some
// steps needs the position that they last heard of. Trails begin only while some view is thinned.
type trail struct {
	entity  *Entity // nil while the trail is free
	number  int32   // its place in frame.trails, and in each thinned view
	steps   uint8   // before this frame
	stopped bool    // the last of them was a stop

	at     [beatTicks]events.Position // at[n] is its position after n steps
	onward [beatTicks]encoding        // onward[n] takes a viewer from at[n] to its present position
}

// mover is what thinned views need of an entity with news. A viewer goes through a crowd's
// movers without touching the entities.
type mover struct {
	x, y      float64
	entity    *Entity
	trail     int32 // or -1
	steps     uint8
	update    link.Range
	sinceBeat link.Range // only at a beat
}

func (f *frame) moverOf(e *Entity) mover {
	m := mover{x: e.position.X, y: e.position.Y, entity: e, trail: -1, update: f.update(e)}
	if t := e.trail; t != nil {
		m.trail, m.steps = t.number, t.steps
	}
	return m
}

func (f *frame) beatIsDue(e *Entity) bool { return uint64(e.ID)%beatTicks == f.number%beatTicks }

// beats tells whether this frame is a beat of a dirty entity.
func (f *frame) beats(e *Entity) bool {
	return f.beatIsDue(e) || !e.ordinary() || e.gone || e.news.changed || e.news.jumped
}

// touchTrails makes sure that an entity which has stopped still has its beat.
func (z *Zone) touchTrails() {
	f := &z.frame
	if len(f.freeTrails) == len(f.trails) && !f.anyThinned {
		f.trails, f.freeTrails = nil, nil
	}
	for _, t := range f.trails {
		if t.entity != nil && f.beatIsDue(t.entity) {
			z.touch(t.entity)
		}
	}
}

// beginTrail gives a trail to a dirty entity whose step may be held back.
func (f *frame) beginTrail(e *Entity) {
	if e.trail != nil || !e.hasMove() || f.beats(e) {
		return
	}
	if last := len(f.freeTrails) - 1; last >= 0 {
		e.trail, f.freeTrails = f.freeTrails[last], f.freeTrails[:last]
	} else {
		e.trail = &trail{number: int32(len(f.trails))}
		f.trails = append(f.trails, e.trail)
	}
	e.trail.entity, e.trail.steps, e.trail.at[0] = e, 0, e.shown.position
}

// extendTrail adds this frame's step to a dirty entity's trail or, at a beat, frees the trail.
func (f *frame) extendTrail(e *Entity) {
	if t := e.trail; f.beats(e) {
		t.entity, e.trail, f.freeTrails = nil, nil, append(f.freeTrails, t)
	} else if e.hasMove() {
		t.steps++
		t.at[t.steps], t.stopped = e.position, e.news.stopped
	}
}

// updateAfter returns the update for a viewer who has heard of only the first steps of an entity's trail.
func (f *frame) updateAfter(e *Entity, steps uint8) link.Range {
	t := e.trail
	if t == nil || steps == t.steps {
		return f.update(e)
	}
	if t.onward[steps].frame != f.number {
		stopped := e.news.stopped || t.stopped && !e.hasMove()
		t.onward[steps] = encoding{f.number, f.grownTo(e.appendChange(e.appendMoveFrom(f.data, t.at[steps], stopped)))}
	}
	return t.onward[steps].Range
}

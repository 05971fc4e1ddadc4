package zone

import (
	"slices"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
)

// An entity has a beat once in every beatTicks, and whenever it does anything but walk.
// At a beat every viewer learns exactly where it is. Between beats, a viewer who is over
// their budget hears of its steps only while it is near.

// lag is an entity's walking since its last beat. It is kept only while some view is thinned.
type lag struct {
	mark  mark   // first, with what a viewer reads
	moved uint64 // the last earlier frame in which it moved; 0 if it has not since the beat
	beat  uint64 // the frame of that beat

	from     events.Position // where it was then
	stopped  bool            // its last move was a stop
	listed   bool            // it is in frame.lagging
	combined encoding
}

func (f *frame) beatIsDue(e *Entity) bool { return uint64(e.ID)%beatTicks == f.number%beatTicks }

// beats tells whether this frame is a beat of a dirty entity.
func (f *frame) beats(e *Entity) bool {
	return f.beatIsDue(e) || !e.ordinary() || e.gone || e.news.changed || e.news.jumped
}

// touchLagging makes sure that an entity which has stopped still has its beat.
func (z *Zone) touchLagging() {
	f := &z.frame
	f.lagging = slices.DeleteFunc(f.lagging, func(e *Entity) bool {
		if e.lag.listed = !f.beatIsDue(e); !e.lag.listed && e.lag.moved != 0 {
			z.touch(e)
		}
		return !e.lag.listed
	})
}

// noteLag is called for each dirty entity as a frame ends.
func (f *frame) noteLag(e *Entity) {
	switch l := &e.lag; {
	case f.beats(e):
		l.moved, l.beat = 0, f.number
	case e.hasMove():
		if l.moved == 0 {
			l.from = e.shown.position
		}
		if !l.listed {
			f.lagging = append(f.lagging, e)
		}
		l.moved, l.stopped, l.listed = f.number, e.news.stopped, true
	}
}

// sinceBeat returns the update for those who last heard of an entity at its beat.
func (f *frame) sinceBeat(e *Entity) link.Range {
	if e.lag.moved == 0 {
		return f.update(e)
	}
	if e.lag.combined.frame != f.number {
		e.lag.combined = encoding{f.number, f.since(e, e.lag.from)}
	}
	return e.lag.combined.Range
}

// since encodes an update that combines all of an entity's moves from an earlier position.
func (f *frame) since(e *Entity, from events.Position) link.Range {
	stopped := e.news.stopped || e.lag.stopped && !e.hasMove()
	return f.grownTo(e.appendChange(e.appendMoveFrom(f.data, from, stopped)))
}

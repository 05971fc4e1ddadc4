package zone

import (
	"cmp"
	"slices"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// force is what keeps an entity from walking.
type force struct {
	held        bool // it is in Zone.held, and a player has been told a speed of 0
	rootedUntil time.Time
	slide       *slide
}

// slide is a push under way. A wall cuts it short, and does not slow it.
type slide struct {
	from, to events.Position
	began    time.Time
	takes    time.Duration

	end     events.Position // the last free point on the way
	edition uint64          // of the walls that end was found for
}

// Rooted reports whether a root keeps it from walking.
func (e *Entity) Rooted() bool { return e.force.rootedUntil.After(e.zone.now) }

// Root keeps it from walking for a time, unless it is rooted for longer already. A time of 0 frees it.
func (e *Entity) Root(d time.Duration) error {
	if err := e.change(0); err != nil {
		return err
	}
	z, old := e.zone, e.force.rootedUntil
	if until := z.now.Add(d); d == 0 || until.After(old) {
		e.force.rootedUntil = until
	}
	z.onUndo(func() { e.force.rootedUntil = old })
	z.onApply(func() {
		if e.Rooted() && e.hold() && e.Player != nil {
			z.pace(e.Player)
		}
	})
	return nil
}

// Push slides it to a position over a time, in place of any earlier push.
func (e *Entity) Push(to events.Position, takes time.Duration) error {
	if err := cmp.Or(e.change(0), CheckPoint(to)); err != nil {
		return err
	}
	z := e.zone
	z.onApply(func() {
		s := &slide{from: e.position, to: to.Rounded(), began: z.now, takes: takes}
		e.force.slide = s
		s.findEnd(e)
		if e.hold(); e.Player != nil && !e.gone {
			z.place(e.Player, wire.CausePush) // so that steps already sent are rejected as stale, and not as too fast
		}
	})
	return nil
}

// hold stops its walking, and reports whether that is new.
func (e *Entity) hold() bool {
	if e.force.held || e.gone {
		return false
	}
	z := e.zone
	e.setHeld(true)
	z.held = append(z.held, e)
	if e.Player != nil { // for an NPC, motion.advance does this
		e.news.stopped = true
		z.touch(e)
	}
	return true
}

// setHeld also keeps a player from saving up steps while they are held.
func (e *Entity) setHeld(held bool) {
	e.force.held = held
	if p := e.Player; p != nil {
		p.stride.fill(e.zone.now, 0)
		p.stride.held = held
	}
}

// walkingSpeed is the speed that a player's client is told.
func (p *Player) walkingSpeed() float64 {
	if p.force.held {
		return 0
	}
	return p.speed
}

// sliding reports whether a push is under way, which needs every tick. A root
// needs none: whichever tick comes next frees the entity.
func (z *Zone) sliding() bool {
	return slices.ContainsFunc(z.held, func(e *Entity) bool { return e.force.slide != nil })
}

// applyForces moves those who are pushed, and frees those whose time is over.
func (z *Zone) applyForces() {
	z.held = slices.DeleteFunc(z.held, func(e *Entity) bool {
		if e.gone {
			return true
		}
		if s := e.force.slide; s != nil {
			s.advance(e)
		}
		if e.force.slide != nil || e.Rooted() {
			return false
		}
		if e.setHeld(false); e.Player != nil {
			z.pace(e.Player)
		}
		return true
	})
}

func (s *slide) findEnd(e *Entity) {
	s.end, _ = e.zone.Ray(e.position, s.to)
	s.edition = e.zone.walls.edition
}

func (s *slide) advance(e *Entity) {
	z, from := e.zone, e.position
	if s.edition != z.walls.edition {
		s.findEnd(e)
	}
	to, over := s.end, true
	if passed := z.now.Sub(s.began); passed < s.takes {
		next := between(s.from, s.to, float64(passed)/float64(s.takes))
		if s.from.Distance(next) < s.from.Distance(s.end) || s.end.X == s.to.X && s.end.Y == s.to.Y {
			to, over = next, false
		}
	}
	if !z.Free(to) {
		to = from // rounding has put it on the corner that it grazes
	}
	to.Facing = from.Facing
	e.moveTo(to)
	if e.news.stopped = over; over {
		e.force.slide = nil
		e.resumeWalk()
	}
	if p := e.Player; p != nil && to != from {
		z.place(p, wire.CausePush)
		z.crossAreas(p, from)
	}
}

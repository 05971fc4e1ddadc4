package zone

import (
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// stride is a player's allowance of distance. It fills at their speed, and
// each step spends from it.
type stride struct {
	credit float64 // in units
	filled time.Time
	speed  float64
	held   bool // by a root or a push: nothing is earned or spent

	oldSpeed   float64 // before a slowing, which the client may not know of yet
	graceUntil time.Time
}

func newStride(now time.Time, speed float64) stride {
	return stride{credit: speed * stepBank.Seconds(), filled: now, speed: speed}
}

// rate is the speed that counts now.
func (s *stride) rate(now time.Time) float64 {
	if now.Before(s.graceUntil) {
		return max(s.speed, s.oldSpeed)
	}
	return s.speed
}

// fill adds the distance earned since the last call. silence is how long the player's
// connection was out, for which they may save up more than usual.
func (s *stride) fill(now time.Time, silence time.Duration) {
	rate := s.rate(now)
	earned := rate * speedTolerance * now.Sub(s.filled).Seconds()
	if s.held {
		earned = 0
	}
	s.credit = min(s.credit+earned, rate*(stepBank+min(silence, maxSilence)).Seconds())
	s.filled = now
}

func (s *stride) allows(now time.Time, distance float64) bool {
	if s.held {
		return distance == 0
	}
	return distance <= s.credit && distance <= s.rate(now)*stepBank.Seconds()
}

func (s *stride) setSpeed(now time.Time, speed float64) {
	s.fill(now, 0)
	if speed < s.speed {
		s.oldSpeed, s.graceUntil = s.rate(now), now.Add(slowingGrace)
	}
	// A player who was slow has banked little, and needs the new speed's margin at once.
	s.credit += max(speed-max(s.rate(now), s.speed), 0) * stepBank.Seconds()
	s.speed = speed
}

// pace tells a player their new speed.
func (z *Zone) pace(p *Player) {
	p.stride.setSpeed(z.now, p.speed)
	pace := wire.Pace{Generation: p.generation, Speed: p.walkingSpeed()}
	p.outlet.replies.AddMessage(p.session.ID, pace.Append(nil))
}

var (
	errStale       = &Rejection{Reason: events.ReasonStale}
	errOutOfBounds = &Rejection{Reason: events.ReasonOutOfBounds}
	errTooFast     = &Rejection{Reason: events.ReasonTooFast}
	errBlocked     = &Rejection{Reason: events.ReasonBlocked}
)

// walk takes a step, or puts the player back.
func (z *Zone) walk(p *Player, step *events.Event, silence time.Duration) *Rejection {
	if step.Generation != p.generation {
		return errStale
	}
	from, to := p.position, step.Position
	distance := from.Distance(to)
	p.stride.fill(z.now, silence)
	var rejection *Rejection
	switch {
	case !p.stride.allows(z.now, distance):
		rejection = errTooFast
	case !z.Layout.Bounds.Contains(to.X, to.Y):
		rejection = errOutOfBounds
	case z.walls.Blocks(from.X, from.Y, to.X, to.Y):
		rejection = errBlocked
	default:
		z.begin()
		rejection = z.end("walk", ifRoom, z.rules.Walk(p, to))
	}
	if rejection != nil {
		z.place(p, wire.CauseCorrection)
		return rejection
	}
	p.stride.credit -= distance
	p.Acted()
	if step.Generation == p.generation { // else the handler has teleported or pushed them
		p.moveTo(to)
		p.news.stopped = step.Stop || p.stride.held
		z.crossAreas(p, from)
	}
	return nil
}

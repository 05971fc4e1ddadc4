package jsonplay

import (
	"time"

	"golang.org/x/time/rate"

	"github.com/superserver/superserver/events"
)

// A little under what a gateway allows by default, so that piped input is
// slowed and not rejected as rate_limited.
const (
	eventsPerSecond, eventBurst = 95, 900
	stepsPerSecond, stepBurst   = 115, 1400
	bytesPerSecond, byteBurst   = 240 << 10, 3 << 20
)

type pace struct{ events, steps, bytes *rate.Limiter }

func newPace() pace {
	return pace{
		events: rate.NewLimiter(eventsPerSecond, eventBurst),
		steps:  rate.NewLimiter(stepsPerSecond, stepBurst),
		bytes:  rate.NewLimiter(bytesPerSecond, byteBurst),
	}
}

// turn returns when an event may leave.
func (p pace) turn(now time.Time, e *events.Event) time.Time {
	count := p.events
	if e.Kind == events.KindWalk {
		count = p.steps
	}
	return now.Add(max(count.ReserveN(now, 1).DelayFrom(now), p.bytes.ReserveN(now, len(e.Append(nil))).DelayFrom(now)))
}

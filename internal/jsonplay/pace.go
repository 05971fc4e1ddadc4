package jsonplay

import (
	"time"

	"golang.org/x/time/rate"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/protocol/rates"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// pace slows piped input to what a gateway allows by default, so that it is not rejected as rate_limited.
type pace struct{ events, steps, bytes *rate.Limiter }

func newPace() *pace {
	return &pace{
		events: under(rates.DefaultEvents, rates.DefaultEvents*rates.EventBurstSeconds),
		steps:  under(rates.Steps, rates.StepBurst),
		bytes:  under(rates.Bytes, rates.ByteBurst),
	}
}

// under leaves a margin for a network that bunches events.
func under(perSecond rate.Limit, burst int) *rate.Limiter {
	return rate.NewLimiter(perSecond*0.95, burst*9/10)
}

// turn returns when an event may leave.
func (p *pace) turn(now time.Time, e *events.Event) time.Time {
	if p == nil {
		return now
	}
	count := p.events
	if e.Kind == events.KindWalk {
		count = p.steps
	}
	return now.Add(max(count.ReserveN(now, 1).DelayFrom(now), p.bytes.ReserveN(now, len(wire.AppendEvent(nil, e))).DelayFrom(now)))
}

package client

import "time"

// delay is how late others are played. An adaptive one rises at once to cover a
// tick that comes late, and sinks back slowly. It looks at ticks and not at
// moves, so entities that the server sends less often do not raise it.
type delay struct {
	least, current time.Duration
	adaptive       bool

	observed time.Time     // when the last tick came
	late     time.Duration // and how late
}

func newDelay(least time.Duration, adaptive bool) delay {
	return delay{least: least, current: least, adaptive: adaptive && least > 0}
}

// observe learns from a tick that came so much later than it could have.
func (d *delay) observe(now time.Time, late time.Duration) {
	if !d.adaptive {
		return
	}
	d.current = max(d.current-now.Sub(d.observed)/delayDecay, d.least)
	// No delay would hide an outage. The ticks that waited behind its first are each less late.
	if need := late + delayMargin; late > d.late && need <= maxAdaptedDelay {
		d.current = max(d.current, need)
	}
	d.observed, d.late = now, late
}

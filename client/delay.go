package client

import "time"

// delay is the playout delay: how long other entities' actions are held back. An adaptive one rises at once
// to cover a tick that comes late, and sinks back slowly. It looks at ticks and not at moves, so entities
// that the server sends less often do not raise it.
type delay struct {
	least, current time.Duration
	adaptive       bool

	observed time.Time     // when the last tick came
	late     time.Duration // and how late
}

func newDelay(least time.Duration, adaptive bool) delay {
	return delay{least: least, current: least, adaptive: adaptive && least > 0}
}

// observe learns from a tick's lateness, which counts from the earliest that the tick could have arrived.
func (d *delay) observe(now time.Time, late time.Duration) {
	if !d.adaptive {
		return
	}
	d.current = max(d.current-now.Sub(d.observed)/delayDecay, d.least)
	// An outage is too long to hide, so it is ignored. So are the ticks that were queued behind it, which show
	// by each being less late than the one before.
	if need := late + delayMargin; late > d.late && need <= maxAdaptedDelay {
		d.current = max(d.current, need)
	}
	d.observed, d.late = now, late
}

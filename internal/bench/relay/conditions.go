package relay

import (
	"math/rand/v2"
	"time"
)

// resendWait is the least that a lost segment costs a stream, as in Linux.
const resendWait = 200 * time.Millisecond

// Conditions describe a link, the same in both directions. The zero value is
// a perfect one.
type Conditions struct {
	Delay     time.Duration // one way: half the round trip
	Jitter    time.Duration // each trip takes up to this much more or less, so datagrams get reordered
	Loss      float64       // the share of datagrams that are lost, and of a stream's writes that come a resend late
	Duplicate float64       // the share of datagrams that arrive twice
}

// Trip is how long one datagram takes.
func (c Conditions) Trip(luck *rand.Rand) time.Duration {
	if c.Jitter <= 0 {
		return c.Delay
	}
	return max(0, c.Delay-c.Jitter+time.Duration(luck.Int64N(int64(2*c.Jitter))))
}

// Copies says how often a datagram arrives: never, once or twice.
func (c Conditions) Copies(luck *rand.Rand) int {
	switch {
	case luck.Float64() < c.Loss:
		return 0
	case luck.Float64() < c.Duplicate:
		return 2
	}
	return 1
}

// StreamTrip is the trip of one write, with a resend if it is lost.
func (c Conditions) StreamTrip(luck *rand.Rand) time.Duration {
	if luck.Float64() < c.Loss {
		return c.Trip(luck) + max(resendWait, 2*c.Delay)
	}
	return c.Trip(luck)
}

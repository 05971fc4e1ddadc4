package client

import (
	"math"
	"testing"
	"time"
)

func TestTheClockFollowsTheSoonestTicksAndALastingChange(t *testing.T) {
	var c clock
	local, server := time.Unix(1000, 0), time.Unix(5000, 0)
	const first = math.MaxUint32 - 100 // so that the ticks wrap
	c.start(local.Add(400*time.Millisecond), first, server, 20)
	tick := uint32(0)
	for _, trip := range []time.Duration{60 * time.Millisecond, 150 * time.Millisecond, 20 * time.Millisecond} {
		var now time.Time
		for range 3 * clockWindow / tickLength {
			tick++
			now = local.Add(time.Duration(tick)*tickLength + trip + time.Duration(tick*7%40)*time.Millisecond)
			c.observe(now, first+tick)
		}
		c.rebase(first+tick, server.Add(time.Duration(tick)*tickLength))
		if off := c.server(now, trip).Sub(server) - now.Sub(local); off != 0 {
			t.Errorf("with a trip of %v the clock is off by %v", trip, off)
		}
	}
}

package feed

import "time"

// gauge estimates how many bytes a second a client's link carries, from the age of the bytes that wait for it.
// While those bytes are late, the estimate is the rate of delivery, less what would clear the queue
// in a second. Otherwise the estimate grows by a fifth each second.
type gauge struct {
	written int64
	read    reading // the latest

	waiting []reading // those whose bytes were not all delivered at the latest
	carries float64   // bytes a second; 0 while the link keeps up
	told    float64   // what the zone was last told
	stale   bool      // the bytes are so old that a snapshot would be quicker

	// A large write, such as a snapshot, gets the time that it needs.
	largeEnd     int64
	largeArrived time.Time
}

type reading struct {
	at                 time.Time
	written, delivered int64
}

func (g *gauge) wrote(n int) {
	if g.written += int64(n); n >= largeWrite {
		g.largeEnd = g.written
	}
}

// due spares a feed that has little to carry most of the readings, each of which is a system call.
func (g *gauge) due(now time.Time) bool {
	since := now.Sub(g.read.at)
	return since >= gaugeOften && (g.carries != 0 || g.written-g.read.written >= gaugeBytes || since >= gaugeSeldom && g.written > g.read.delivered)
}

// note takes a reading of the bytes that the client has yet to acknowledge. roundTrip is the link's least.
func (g *gauge) note(now time.Time, unacknowledged int64, roundTrip func() time.Duration) {
	before := g.read
	g.read = reading{now, g.written, g.written - unacknowledged}
	if len(g.waiting) > 0 {
		before = g.waiting[0]
	}
	rate, interval := float64(g.read.delivered-before.delivered)/now.Sub(before.at).Seconds(), min(now.Sub(before.at), gaugeOften)
	for len(g.waiting) > 0 && g.waiting[0].written <= g.read.delivered {
		g.waiting = g.waiting[1:]
	}
	var age, trip time.Duration
	if len(g.waiting) > 0 {
		age = now.Sub(g.waiting[0].at)
	}
	if n := len(g.waiting); unacknowledged > 0 && n < maxReadings && (n == 0 || g.waiting[n-1].written < g.written) {
		g.waiting = append(g.waiting, g.read)
	}
	if g.read.delivered < g.largeEnd {
		g.largeArrived = now
	}
	if age > lateAfter {
		trip = roundTrip()
	}
	late := age > lateAfter+trip
	g.stale = late && (g.stale || min(age, now.Sub(g.largeArrived)) > staleAfter)
	switch {
	case late:
		queued := max(float64(unacknowledged)-rate*trip.Seconds(), 0) // the rest is on its way
		g.carries = max(rate-queued, minCarried)
	case g.carries >= keepsUp:
		g.carries = 0
	case g.carries != 0:
		g.carries = max(g.carries*(1+interval.Seconds()/5), rate*0.9)
	}
}

// news returns what the link carries, if that has changed by more than a twentieth.
func (g *gauge) news() (carries uint32, changed bool) {
	if g.carries <= g.told*1.05 && g.carries >= g.told*0.95 {
		return 0, false
	}
	g.told = g.carries
	return uint32(min(g.carries, keepsUp)), true
}

package client

import "time"

// clock relates the server's ticks to local time. The network only ever adds
// delay, so the tick that arrived soonest is the best guide.
type clock struct {
	tick     uint32    // a Welcome's or a Clock's
	tickTime time.Time // the server's clock at that tick
	rate     uint32

	// The earliest local time at which that tick could have arrived, by the
	// samples of this window and of the last. Older ones are let go, since
	// routes change and clocks drift.
	best, lastBest time.Time
	windowEnd      time.Time
}

// start sets the clock from a Welcome record, which arrived at now.
func (c *clock) start(now time.Time, tick uint32, tickTime time.Time, rate uint32) {
	*c = clock{tick: tick, tickTime: tickTime, rate: max(rate, 1), best: now, lastBest: now, windowEnd: now.Add(clockWindow)}
}

func (c *clock) started() bool { return c.rate != 0 }

// interval is the length of a tick.
func (c *clock) interval() time.Duration { return time.Second / time.Duration(c.rate) }

func (c *clock) since(tick uint32) time.Duration {
	return time.Duration(int32(tick-c.tick)) * time.Second / time.Duration(c.rate)
}

// observe learns from a tick that arrived at now.
func (c *clock) observe(now time.Time, tick uint32) {
	sample := now.Add(-c.since(tick))
	if now.After(c.windowEnd) {
		c.lastBest, c.best, c.windowEnd = c.best, sample, now.Add(clockWindow)
	}
	c.best = earlier(c.best, sample)
}

// arrival is when a tick would arrive if nothing held it up.
func (c *clock) arrival(tick uint32) time.Time { return earlier(c.best, c.lastBest).Add(c.since(tick)) }

// server is the server's clock at now, given the one-way latency.
func (c *clock) server(now time.Time, trip time.Duration) time.Time {
	return c.tickTime.Add(now.Sub(c.arrival(c.tick)) + trip)
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// rebase takes a newer reading of the server's clock, and keeps the samples.
func (c *clock) rebase(tick uint32, tickTime time.Time) {
	passed := c.since(tick)
	c.tick, c.tickTime, c.best, c.lastBest = tick, tickTime, c.best.Add(passed), c.lastBest.Add(passed)
}

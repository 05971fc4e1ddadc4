package zone

import "time"

// IdleUntil is when the zone next needs a tick, unless something arrives first.
// It is never later than limit, and it is in the past if the zone needs every tick.
func (z *Zone) IdleUntil(limit time.Time) time.Time {
	if len(z.players)+len(z.motions)+len(z.txn.followUps)+len(z.frame.dirty)+len(z.verdicts)+z.outbox.held > 0 || z.Searching() || z.sliding() {
		return z.now
	}
	idle := limit.Sub(z.now)
	if queue := z.scheduler.queue; len(queue) > 0 {
		idle = min(idle, queue[0].due.Sub(z.now))
	}
	if j := &z.jobs; j.taken != nil && !j.fetching && j.next != never {
		idle = min(idle, time.UnixMilli(j.next).Sub(z.now))
	}
	return z.now.Add(idle)
}

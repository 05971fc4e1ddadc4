package cryptoudp

import "time"

// acker decides what to acknowledge, and when.
type acker struct {
	current ack
	arrived time.Duration // when packet current.highest arrived
	due     time.Duration
	owed    int    // packets with parts since the last ack left
	oldest  uint32 // the lowest of them
	backlog []ack  // earlier acks, saved because an unacked packet was about to drop out of their span
}

// record notes a packet that was stored whole.
func (a *acker) record(now time.Duration, n uint32, parts partSet, delay time.Duration) {
	if c := &a.current; n > c.highest {
		if a.owed > 0 && n-a.oldest > ackSpan && len(a.backlog) < maxAckBacklog {
			a.backlog = append(a.backlog, ack{c.highest, c.bits, heldTooLong})
			a.owed, a.due = 0, now
		}
		if c.highest != 0 {
			c.bits = (c.bits<<1 | 1) << (n - c.highest - 1)
		}
		c.highest, a.arrived = n, now
	} else {
		c.bits |= 1 << (c.highest - 1 - n)
	}
	if parts == 0 {
		return
	}
	if a.owed++; a.owed == 1 || n < a.oldest {
		a.oldest = n
	}
	if parts.has(partPing) || a.owed >= ackEvery {
		delay = 0
	}
	a.due = min(a.due, now+delay)
}

func (a *acker) at(now time.Duration) ack {
	current := a.current
	if current.highest != 0 {
		current.held = uint8(min((now-a.arrived)/time.Millisecond, heldTooLong))
	}
	return current
}

func (a *acker) paid() { a.owed, a.due = 0, never }

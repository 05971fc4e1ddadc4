package cryptoudp

import (
	"cmp"
	"time"
)

// congestion keeps a sender from flooding a slow link. A reliable channel may always have minFlight
// bytes in flight; a channel that has more than that queued has a backlog. The rest of a backlog waits
// while the bytes in flight on all channels reach twice what the link delivers in its shortest round trip.
//
// Delivery is counted in rounds, each as long as the smoothed round trip plus the other side's ack delay.
// Loss is ignored, so a lossy link is not mistaken for a full one. Only a channel with a backlog
// reads or writes this state.
type congestion struct {
	trip        time.Duration // the least smoothed round trip of this backlog; 0 until measured
	roundEnd    time.Duration
	acked       int32 // bytes, in this round
	ackedBefore int32 // in the round before
}

// backlogged reports whether the channel holds more than it may always have in flight.
func (o *outbox) backlogged() bool { return o.bytes.len()+o.parts.len()*messageHeader > minFlight }

// allowance returns how many more bytes a backlog may put in flight. The last datagram
// may exceed it, so that small messages do not leave one at a time.
func (p *Peer) allowance(out *outbox) int {
	p.turnRound()
	wait, all := p.firstWait(), 0
	for i := range p.channels {
		all += p.channels[i].out.flying(p.now, wait)
	}
	return max(minFlight-out.flying(p.now, wait), p.window()-all)
}

// window is twice the bytes that were acked in a round, scaled down to a round without queueing.
func (p *Peer) window() int {
	c, ackDelay := &p.congestion, p.role.other().ackDelay()
	shortest := min(cmp.Or(c.trip, never), p.rtt.smooth)
	return int(2 * int64(max(c.acked, c.ackedBefore)) * int64(shortest+ackDelay) / int64(p.rtt.smooth+ackDelay))
}

// flying returns the bytes in flight: those that have left, and are neither acked nor due again.
func (o *outbox) flying(now, firstWait time.Duration) (bytes int) {
	for i, q := range o.inFlight() {
		if !q.acked && q.resendAt(firstWait) > now {
			_, size := o.wire(0, i)
			bytes += size
		}
	}
	return bytes
}

// mayRide reports whether part i may be repeated early (see addRiders). On a full link, repeats would only
// lengthen the queue. So a backlog's parts never ride, and while any channel has a backlog or the round
// trip is very long, only a channel's newest part does.
func (p *Peer) mayRide(out *outbox, i int) bool {
	if i == out.sent-1 {
		return !out.backlogged()
	}
	for c := range p.channels {
		if other := &p.channels[c]; other.kind != UnreliableSequenced && other.out.backlogged() {
			return false
		}
	}
	return p.rtt.smooth < queuedTrip
}

// countAcked adds a newly acked part of a backlog to this round's bytes. Call it before outbox.ack.
func (p *Peer) countAcked(out *outbox, position uint32) {
	if i := position - out.partsBase; i < uint32(out.sent) && !out.parts.items()[i].acked {
		p.turnRound()
		_, size := out.wire(0, int(i))
		p.congestion.acked += int32(size)
		p.narrow.postpone(p.now)
	}
}

// turnRound starts the next round, if this one is over.
func (p *Peer) turnRound() {
	c := &p.congestion
	if p.now < c.roundEnd {
		return
	}
	if p.now-c.roundEnd > backlogMemory {
		*c = congestion{}
	}
	if p.rtt.measured && (c.trip == 0 || p.rtt.smooth < c.trip) {
		c.trip = p.rtt.smooth
	}
	c.acked, c.ackedBefore, c.roundEnd = 0, c.acked, p.now+p.rtt.smooth+p.role.other().ackDelay()
}

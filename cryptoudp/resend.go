package cryptoudp

import "time"

func (q *outPart) resendAt(firstWait time.Duration) time.Duration {
	switch {
	case q.acked:
		return never
	case q.rushed:
		return 0
	}
	return q.sentAt + firstWait<<q.doublings
}

// scheduleParts finds when a message next needs sending, so that Deadline need not.
func (p *Peer) scheduleParts() {
	p.partsAt = never
	wait := p.firstWait()
	for c := range p.channels {
		out := &p.channels[c].out
		if out.ready() {
			p.partsAt = 0
			return
		}
		for _, q := range out.inFlight() {
			p.partsAt = min(p.partsAt, q.resendAt(wait))
		}
	}
}

// noteProgress stamps *last. News after a long gap means that an outage is over, and the waits
// that doubled during it would only hold the backlog up.
func (p *Peer) noteProgress(last *time.Duration) {
	if p.now-*last >= stall {
		p.resetWaits(false)
	}
	*last = p.now
}

// resetWaits undoes all doublings. With rush, every unacked part is due at once.
func (p *Peer) resetWaits(rush bool) {
	for c := range p.channels {
		parts := p.channels[c].out.inFlight()
		for i := range parts {
			parts[i].doublings = 0
			parts[i].rushed = parts[i].rushed || rush
		}
	}
}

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
		// Parts that congestion holds back wait for an ack, or for a part in flight to time out.
		held := out.sent > 0 && out.backlogged() && p.allowance(out) <= 0
		if out.ready() && !held {
			p.partsAt = 0
			return
		}
		for _, q := range out.inFlight() {
			if at := q.resendAt(wait); !held || at > p.now {
				p.partsAt = min(p.partsAt, at)
			}
		}
	}
}

// noteProgress sets *last to now. Progress after a long gap means that an outage is over, so it
// resets the resend waits that doubled during the outage.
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

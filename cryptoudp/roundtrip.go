package cryptoudp

import "time"

// roundTrip smooths samples as RFC 6298 does.
type roundTrip struct {
	smooth, variance time.Duration
	measured         bool
	at               time.Duration // of the last sample
}

func (r *roundTrip) sample(now, d time.Duration) {
	d, r.at = min(max(d, 0), maxRoundTrip), now
	if !r.measured {
		*r = roundTrip{d, d / 2, true, now}
		return
	}
	r.variance += ((r.smooth - d).Abs() - r.variance) / 4
	r.smooth += (d - r.smooth) / 8
}

// firstWait is how long the ack of a packet may take.
func (p *Peer) firstWait() time.Duration {
	return min(p.rtt.smooth+max(4*p.rtt.variance, minMargin)+p.role.other().ackDelay(), maxRoundTrip)
}

func (r Role) other() Role { return Server - r }

func (r Role) ackDelay() time.Duration {
	if r == Server {
		return serverAckDelay
	}
	return clientAckDelay
}

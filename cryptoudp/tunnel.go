package cryptoudp

import "time"

// SetTunnel says whether there is a tunnel: a connection, proven to reach the other side, that
// carries whole datagrams. Call it again with true when a new connection replaces the old one.
// The Peer then decides which datagrams take it.
func (p *Peer) SetTunnel(now time.Time, attached bool) {
	p.advance(now)
	s := &p.paths
	before, _ := s.route()
	if before.Tunnel {
		before = Path{} // what the old connection held is lost
	}
	s.attached = attached
	if !attached && p.role == Client {
		s.onTunnel = false
	}
	p.watchAfresh() // losses during an outage are no sign of a narrow path
	p.rerouted(before)
}

// pulse tracks whether a client's packets are being answered on the path in use.
type pulse struct {
	pingNow  bool
	lastPart time.Duration
	waiting  uint32        // the oldest unanswered packet with a part, or 0
	since    time.Duration // when it left
}

func (u *pulse) sentPart(now time.Duration, number uint32) {
	u.pingNow, u.lastPart = false, now
	if u.waiting == 0 {
		u.waiting, u.since = number, now
	}
}

// noteAnswer ends the wait if the ack proves the path in use in both directions.
func (p *Peer) noteAnswer(a ack, from Path) {
	u := &p.pulse
	if u.waiting == 0 || from.Tunnel != p.paths.onTunnel || a.highest < u.waiting {
		return
	}
	// If only the server's packets were being lost, it needs a fresh ack to learn that the outage is over.
	u.waiting, u.pingNow = 0, p.now-u.since >= stall
}

// pingAt returns when a client next sends a PING. It pings faster while unanswered, so that a few
// losses are not mistaken for a blocked path or a dead server.
func (p *Peer) pingAt() time.Duration {
	u := &p.pulse
	switch {
	case p.role == Server:
		return never
	case u.pingNow:
		return 0
	}
	at := u.lastPart + min(keepAlive, p.timeout/4)
	if u.waiting != 0 {
		at = min(at, max(u.since+min(p.firstWait(), p.patience()/2), u.lastPart+retryInterval))
	}
	return at
}

// patience is how long a path may go unanswered before the client tries the other.
func (p *Peer) patience() time.Duration {
	return min(max(3*p.rtt.smooth, minPatience), maxPatience)
}

func (p *Peer) switchAt() time.Duration {
	switch {
	case p.role == Server || !p.paths.attached:
		return never
	case p.pulse.waiting == 0:
		return p.narrowAt()
	}
	return min(p.pulse.since+p.patience(), p.narrowAt())
}

// choosePath switches a client away from a path that is narrow or silent. A silent tunnel is left too.
func (p *Peer) choosePath() {
	if p.now < p.switchAt() {
		return
	}
	if p.now >= p.narrowAt() {
		p.narrow.beginStay(p.now)
	}
	s := &p.paths
	before, _ := s.route()
	s.onTunnel = !s.onTunnel
	s.probeOpen, s.streak, s.probeAt = false, 0, p.now+probeInterval/2
	s.token.renew()
	p.rerouted(before)
}

// noteProbeAnswer counts a RESPONSE to a client's probe. Only one that came by UDP proves UDP.
func (p *Peer) noteProbeAnswer(from Path) {
	s := &p.paths
	if from.Tunnel || !s.onTunnel || !s.probeOpen {
		return
	}
	s.probeOpen = false
	s.token.renew()
	if p.now < p.narrow.stayUntil {
		return
	}
	s.probeAt = p.now + probeFollowUp
	s.streak++
	s.onTunnel = s.streak < probesToReturn
}

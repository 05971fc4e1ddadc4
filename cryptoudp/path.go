package cryptoudp

import (
	"crypto/rand"
	"net/netip"
	"time"
)

// Path is a way to the other side: a pair of UDP addresses, or the tunnel.
type Path struct {
	Remote netip.AddrPort
	// Local is the address that a server was written to, and must answer from. It may be left zero.
	Local netip.Addr
	// Tunnel means the connection announced by [Peer.SetTunnel]. The addresses are then unused.
	Tunnel bool
}

type token [tokenSize]byte

func (t *token) renew() { _, _ = rand.Read(t[:]) } // crypto/rand.Read never fails

// paths is what a Peer knows of the ways to the other side. The client chooses between UDP and
// the tunnel (tunnel.go); the server follows, and proves each address before it uses it.
type paths struct {
	udp      Path // client: the server; server: the proven address, if any
	attached bool
	onTunnel bool

	echo    echo
	token   token         // of this side's open CHALLENGE
	probeAt time.Duration // when it is next sent

	// Server only.
	candidate      Path   // the address being challenged, if any
	credit         int    // bytes that it may yet be sent
	followed       uint32 // the highest packet that was not a probe
	clientOnTunnel bool   // whether that came by the tunnel

	// Client only.
	probeOpen bool // the last probe is unanswered
	streak    int  // probes answered in a row
}

// echo is a RESPONSE that is owed. It returns by the path that its CHALLENGE took.
type echo struct {
	to    Path
	token token
	due   bool
}

// route returns the path that messages take, if there is one yet.
func (s *paths) route() (Path, bool) {
	proven := s.udp.Remote.IsValid()
	if s.attached && (s.onTunnel || !proven) {
		return Path{Tunnel: true}, true
	}
	return s.udp, proven
}

// follow updates a server's choice of path, and the address to challenge, from a packet's origin.
func (p *Peer) follow(from Path, number uint32, parts partSet, size int) {
	if p.role != Server {
		return
	}
	s := &p.paths
	if number > s.followed && !parts.probe() {
		s.followed, s.clientOnTunnel = number, from.Tunnel
		if from.Tunnel || from == s.udp {
			s.onTunnel = from.Tunnel
		}
	}
	if from.Tunnel {
		return
	}
	if number == p.replay.highest && from != s.candidate {
		s.candidate, s.credit = Path{}, 0
		if from != s.udp {
			s.candidate, s.probeAt = from, p.now
			s.token.renew()
		}
	}
	if from == s.candidate {
		s.credit += amplification * size
		if parts.has(partChallenge) {
			s.credit -= probeSize // for the RESPONSE
		}
	}
}

func (p *Peer) noteResponse(from Path, t token) {
	s := &p.paths
	switch {
	case t != s.token:
	case p.role == Client:
		p.noteProbeAnswer(from)
	case s.candidate.Remote.IsValid():
		s.udp, s.onTunnel = s.candidate, s.clientOnTunnel
		s.candidate, s.credit = Path{}, 0
	}
}

// rerouted updates the state and the timers after the route may have changed. before is the old route.
func (p *Peer) rerouted(before Path) {
	route, ok := p.paths.route()
	if ok && p.stats.State == Connecting && p.stats.PacketsReceived > 0 {
		p.stats.State = Connected
	}
	if route != before {
		p.resetWaits(true)
		p.congestion = congestion{}
		p.pulse = pulse{pingNow: p.role == Client}
		p.watchAfresh()
	}
	p.scheduleParts()
}

// challengeAt returns when this side next sends a CHALLENGE.
func (p *Peer) challengeAt() time.Duration {
	s := &p.paths
	if p.role == Client && s.onTunnel || s.credit >= probeSize && s.candidate.Remote.IsValid() {
		return s.probeAt
	}
	return never
}

// pathsAt returns when the paths next need attention.
func (p *Peer) pathsAt() time.Duration {
	if p.paths.echo.due {
		return p.now
	}
	return min(p.challengeAt(), p.switchAt())
}

// sendProbes sends the CHALLENGE and RESPONSE that do not go by the path in use.
func (f *flush) sendProbes(write writer) {
	s := &f.paths
	if s.echo.due {
		if route, ok := s.route(); !ok || !f.samePath(route, s.echo.to) {
			s.echo.due = false
			f.sendProbe(s.echo.to, partResponse, &s.echo.token, write)
		}
	}
	if f.now < f.challengeAt() {
		return
	}
	if f.role == Server {
		s.credit -= probeSize
		s.probeAt = f.now + retryInterval
		f.sendProbe(s.candidate, partChallenge, &s.token, write)
		return
	}
	if s.probeOpen {
		s.streak = 0
	}
	s.probeOpen, s.probeAt = true, f.now+probeInterval
	f.sendProbe(s.udp, partChallenge, &s.token, write)
}

// samePath ignores addresses on a client, which only ever writes to the one that it was given.
func (p *Peer) samePath(a, b Path) bool {
	return a == b || p.role == Client && a.Tunnel == b.Tunnel
}

func (f *flush) sendProbe(to Path, typ partType, t *token, write writer) {
	if to.Tunnel && !f.paths.attached {
		return
	}
	if f.role == Client && !to.Tunnel {
		to = f.paths.udp
	}
	f.add(part{typ: typ, data: t[:]})
	f.remember(to, true)
	f.emit(to, f.acks.at(f.now), write)
}

package cryptoudp

import "time"

// Await lets a client detect a UDP path that drops only large datagrams. The Peer cannot do that
// alone, since it does not know the size of the other side's lost packets.
//
// Pass a nonzero id while the caller is waiting for answers to its messages, and 0 when it is not. Change
// the id once all the answers that were outstanding when it was first passed have come. If one id
// lasts 3 seconds on UDP while packets go missing, the Peer moves to the tunnel for a while.
func (p *Peer) Await(now time.Time, id uint64) {
	if p.advance(now); id != p.narrow.awaited {
		p.narrow.awaited = id
		p.watchAfresh()
	}
}

// narrow is a client's state for detecting a narrow UDP path: one that carries pings, but not large datagrams.
type narrow struct {
	awaited   uint64
	since     time.Duration // when awaited or the route last changed
	misses    int64         // the value of Peer.misses at that time
	stay      time.Duration // the length of the last stay on the tunnel
	stayUntil time.Duration // probes are small, so until then their answers prove nothing
}

// misses counts this side's resent parts and the other side's packets that have not arrived.
func (p *Peer) misses() int64 {
	return int64(p.stats.Resends) + int64(p.replay.highest) - int64(p.stats.PacketsReceived)
}

func (p *Peer) watchAfresh() { p.narrow.since, p.narrow.misses = p.now, p.misses() }

// narrowAt returns when UDP is taken to be too narrow. Without misses, the answer is only slow.
func (p *Peer) narrowAt() time.Duration {
	n := &p.narrow
	if n.awaited == 0 || p.paths.onTunnel || p.misses()-n.misses < narrowMisses {
		return never
	}
	return n.since + narrowWait
}

// postpone delays the decision when part of a backlog is acked: such a path is slow, not narrow.
func (n *narrow) postpone(now time.Duration) { n.since = max(n.since, now+stall-narrowWait) }

func (n *narrow) beginStay(now time.Duration) {
	n.stay = min(max(2*n.stay, firstStay), longestStay)
	n.stayUntil = now + n.stay
}

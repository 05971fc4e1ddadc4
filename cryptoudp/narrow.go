package cryptoudp

import "time"

// Await tells a client that answers are awaited, or with id 0 that none is. Keep an id until all
// that were awaited when it was first given have come. If one id stands for 3 seconds on UDP while
// packets go missing, the path may be dropping large datagrams, and play takes the tunnel for a while.
//
// Only the caller can tell: the other side's lost packets look the same, whatever their size.
func (p *Peer) Await(now time.Time, id uint64) {
	if p.advance(now); id != p.narrow.awaited {
		p.narrow.awaited = id
		p.watchAfresh()
	}
}

// narrow is a client's watch for a UDP path that carries pings, but not large datagrams.
type narrow struct {
	awaited   uint64
	since     time.Duration // when that, or the route, last changed
	misses    int64         // as they then stood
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

// postpone gives the path a while longer, since a backlog that moves shows it to be thin and not narrow.
func (n *narrow) postpone(now time.Duration) { n.since = max(n.since, now+stall-narrowWait) }

func (n *narrow) beginStay(now time.Duration) {
	n.stay = min(max(2*n.stay, firstStay), longestStay)
	n.stayUntil = now + n.stay
}

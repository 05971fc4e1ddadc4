package shard

import "github.com/superserver/superserver/internal/prefetch"

// prefetchSenders finds the sessions of some datagrams, and loads what receiving them needs.
func (s *Shard) prefetchSenders(batch []datagram) {
	for i := range batch {
		batch[i].from = s.byID[batch[i].session]
		prefetch.Value(batch[i].from)
	}
	for i := range batch {
		if from := batch[i].from; from != nil {
			prefetch.Value(from.udp)
		}
	}
	for i := range batch {
		if from := batch[i].from; from != nil && from.udp != nil {
			from.udp.Prefetch()
		}
	}
}

// prefetchViewers loads what writing to some sessions needs.
func prefetchViewers(batch []turnInRound) {
	for _, next := range batch {
		prefetch.Value(next.session)
	}
	for _, next := range batch {
		prefetch.Value(next.session.stream.Conn())
	}
	for _, next := range batch {
		if conn := next.session.stream.Conn(); conn != nil {
			conn.Prefetch()
		}
	}
}

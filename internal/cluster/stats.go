package cluster

import (
	"sync/atomic"
	"time"
)

// cause is why a link broke, as metrics name it.
type cause int

const (
	causeClosed cause = iota
	causeGap
	causeSilence
	causeGone
	causeBacklog
	causeNATS
	causeMalformed
	causes
)

var causeNames = [causes]string{"closed", "gap", "silence", "gone", "backlog", "nats", "malformed"}

type counters struct {
	links             atomic.Int64
	bytesIn, bytesOut atomic.Uint64
	breaks            [causes]atomic.Uint64
}

// Stats is a node's state, and its totals since Connect.
type Stats struct {
	Links             int               // that are up
	BytesIn, BytesOut uint64            // of links' messages, without NATS's own framing
	Breaks            map[string]uint64 // of links, by cause; every cause is present

	CertificateExpiry time.Time // of NATS's; zero without TLS
}

// Stats waits for nothing.
func (n *Node) Stats() Stats {
	t := &n.counters
	stats := Stats{Links: int(t.links.Load()), BytesIn: t.bytesIn.Load(), BytesOut: t.bytesOut.Load(), Breaks: map[string]uint64{}}
	for c, name := range causeNames {
		stats.Breaks[name] = t.breaks[c].Load()
	}
	if expiry := n.expiry.Load(); expiry != nil {
		stats.CertificateExpiry = *expiry
	}
	return stats
}

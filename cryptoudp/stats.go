package cryptoudp

import (
	"strconv"
	"time"
)

// State is the stage that a session has reached. It only moves forward.
type State uint8

const (
	// Connecting lasts until the other side has been heard and there is a path to it.
	// Messages may already be sent.
	Connecting State = iota
	// Connected is the state of play.
	Connected
	// Disconnecting still receives, and sends what was queued, but refuses new messages.
	Disconnecting
	// Disconnected is final.
	Disconnected
)

// String returns the state's name in lower case.
func (s State) String() string {
	if s > Disconnected {
		return "state_" + strconv.Itoa(int(s))
	}
	return [...]string{"connecting", "connected", "disconnecting", "disconnected"}[s]
}

// Stats is a snapshot of a session.
type Stats struct {
	State State
	// Reason and Text say why the session is ending or has ended. Text is valid UTF-8, but may
	// hold any characters that the other side chose.
	Reason       Reason
	Text         string
	ClosedByPeer bool // the other side's CLOSE ended it

	Path      Path      // where messages go; zero while a server has no path
	LastHeard time.Time // of the last genuine datagram; zero before the first

	RoundTrip         time.Duration // smoothed; 100 ms until measured
	RoundTripVariance time.Duration
	Loss              float64 // the share of recent packets that were not acked, from 0 to 1
	// RoundTripAt is when the round trip was last measured; zero before the first time. Only an ack
	// updates RoundTrip and Loss, so on a server with nothing to send, both grow stale.
	RoundTripAt time.Time
	// IncomingLoss is the share of the other side's recent packets that have not arrived, from 0 to 1.
	// Unlike Loss, it stays current while this side sends nothing.
	IncomingLoss float64

	PacketsSent     uint64
	PacketsReceived uint64 // genuine ones
	PacketsLost     uint64 // with parts, and not acked within twice the first resend wait
	Resends         uint64 // parts sent again, not counting small ones repeated early in other packets
	BytesSent       uint64
	BytesReceived   uint64
	Challenges      uint64 // received, without repeats; each tells a client that the server sees a new address

	Unacked   int // reliable messages that are queued or await their ack
	Abandoned int // those that were still unacked when the session ended
}

// State returns the stage that the session has reached.
func (p *Peer) State() State { return p.stats.State }

// Stats returns a snapshot of the session.
func (p *Peer) Stats() Stats {
	s := p.stats
	s.Path, _ = p.paths.route()
	if s.PacketsReceived > 0 {
		s.LastHeard = p.epoch.Add(p.lastHeard)
	}
	s.RoundTrip, s.RoundTripVariance, s.Unacked = p.rtt.smooth, p.rtt.variance, p.unacked
	s.IncomingLoss = p.replay.missing()
	if p.rtt.measured {
		s.RoundTripAt = p.epoch.Add(p.rtt.at)
	}
	return s
}

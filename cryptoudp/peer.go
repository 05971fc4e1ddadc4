package cryptoudp

import (
	"cmp"
	"time"
)

// Peer is one end of a session. It is not safe for concurrent use.
//
// Its owner passes it each datagram with Receive, and calls Flush once Deadline has come. Any
// other call may bring the deadline forward.
type Peer struct {
	session    Session
	role       Role
	timeout    time.Duration
	queueBytes int
	lingers    bool // stays to repeat its CLOSE
	paused     bool // refuses messages, because a Conn's reader is behind

	// Times are durations since epoch.
	epoch     time.Time
	now       time.Duration // the latest time that a caller gave
	lastHeard time.Duration
	lastAcked time.Duration // when an ack last named a newer packet
	partsAt   time.Duration // when a message next needs sending
	restUntil time.Duration // the pause after a full flush
	trimAt    time.Duration

	in, out    sealer
	nextPacket uint32
	replay     replayFilter
	acks       acker
	sent       history
	rtt        roundTrip
	channels   []channel
	nChannels  int // len(channels), kept because a closed Peer frees that slice
	unacked    int

	paths   paths
	pulse   pulse
	narrow  narrow
	closing closing
	stats   Stats // State, the ending and the counters; Stats fills in the rest
	packet  *[MaxDatagram]byte

	congestion congestion // unused without a backlog
}

type channel struct {
	kind Kind
	out  outbox
	in   inbox
}

// NewPeer starts one end of a session. Its timeout runs from now.
func NewPeer(cfg Config, now time.Time) (*Peer, error) {
	if err := cfg.check(); err != nil {
		return nil, err
	}
	kinds := cfg.Channels
	if kinds == nil {
		kinds = []Kind{ReliableOrdered, ReliableOrdered, ReliableUnordered, UnreliableSequenced}
	}
	p := &Peer{
		session:    cfg.Session,
		role:       cfg.Role,
		timeout:    min(cmp.Or(cfg.Timeout, defaultTimeout), never/4), // sums must not overflow
		queueBytes: min(cmp.Or(cfg.QueueBytes, defaultQueueBytes), 1<<30),
		lingers:    cfg.Role == Server,
		epoch:      now,
		partsAt:    never,
		nextPacket: 1,
		acks:       acker{due: never},
		rtt:        roundTrip{smooth: initialRTT, variance: initialRTT / 2},
		channels:   make([]channel, len(kinds)),
		nChannels:  len(kinds),
		pulse:      pulse{pingNow: cfg.Role == Client},
		packet:     new([MaxDatagram]byte),
	}
	for i, kind := range kinds {
		p.channels[i].kind = kind
	}
	if cfg.Role == Client {
		p.paths.udp = Path{Remote: cfg.Remote}
	}
	var err error
	if p.out, err = newSealer(cfg.Session, cfg.Key, cfg.Role); err != nil {
		return nil, err
	}
	if p.in, err = newSealer(cfg.Session, cfg.Key, cfg.Role.other()); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Peer) advance(now time.Time) { p.now = max(p.now, now.Sub(p.epoch)) }

// Send queues a copy of message for the next Flush. It returns [ErrChannel], [ErrTooLarge],
// [ErrQueueFull], or [ErrClosed] once the session is ending.
func (p *Peer) Send(channel uint8, message []byte) error {
	switch {
	case int(channel) >= p.nChannels:
		return ErrChannel
	case len(message) > MaxMessage:
		return ErrTooLarge
	case p.stats.State >= Disconnecting:
		return ErrClosed
	}
	c := &p.channels[channel]
	if !c.out.fits(len(message), p.queueBytes) {
		return ErrQueueFull
	}
	c.out.add(message)
	if c.kind != UnreliableSequenced {
		p.unacked++
	}
	if c.out.ready() {
		p.partsAt = 0
	}
	if c.out.nextID > lastID {
		p.drain(ReasonRestart, "message ids are used up")
	}
	return nil
}

// Unacked returns how many reliable messages are queued or await their ack.
func (p *Peer) Unacked() int { return p.unacked }

// Deadline returns when Flush next has work; a time that has passed means at once. For a
// disconnected Peer with nothing to send, it is the time from which [Peer.Finished] holds.
func (p *Peer) Deadline() time.Time { return p.epoch.Add(max(p.deadline(), p.restUntil)) }

func (p *Peer) deadline() time.Duration {
	if p.stats.State == Disconnected {
		if p.closing.announce || p.closing.answer {
			return p.now
		}
		return p.closing.until
	}
	at := min(p.endAt(), p.pathsAt())
	if _, ok := p.paths.route(); ok {
		at = min(at, p.partsAt, p.acks.due, p.pingAt())
	}
	return max(at, p.now)
}

func (p *Peer) trim() {
	p.trimAt = p.now + trimInterval
	p.sent.packets.trim()
	p.sent.parts.trim()
	for i := range p.channels {
		c := &p.channels[i]
		c.out.parts.trim()
		c.out.bytes.trim()
		c.in.trim()
	}
}

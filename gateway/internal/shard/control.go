package shard

import (
	"net/netip"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/gateway/internal/counters"
	"github.com/superserver/superserver/gateway/internal/feed"
)

// between runs a change between turns. What it tells the manager is sent before
// it returns, so a replaced session's Leave precedes its successor's Join.
func (s *Shard) between(change func()) {
	defer s.Wake()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.now = time.Now()
	change()
	s.sendUp()
}

// with runs a change on a session, and reports whether there is such a session.
func (s *Shard) with(id uint64, change func(*session)) (found bool) {
	s.between(func() {
		if session := s.byID[id]; session != nil {
			found = true
			change(session)
		}
	})
	return found
}

// Ticket is a session that is ready to be admitted.
type Ticket struct{ session *session }

// Login says whose a session is.
type Login struct{ Account, Character, Number uint64 }

// Prepare does the work of a new session that needs no lock.
func (s *Shard) Prepare(id uint64, login Login, key [16]byte) (Ticket, error) {
	now := time.Now()
	peer, err := cryptoudp.NewPeer(cryptoudp.Config{
		Session: cryptoudp.Session(id), Key: key, Role: cryptoudp.Server, Timeout: s.cfg.Timeout, QueueBytes: replyBytes,
	}, now)
	if err != nil {
		return Ticket{}, err
	}
	return Ticket{&session{
		shard: s, id: id, login: login, key: key, since: now, heard: now, stageBy: now.Add(enterTimeout),
		peer: peer, udp: peer, stream: feed.NewStream(&s.composer),
	}}, nil
}

// Admit starts a session whose id the shard does not have. It must not follow Stop.
func (s *Shard) Admit(t Ticket) {
	s.between(func() {
		s.open++
		s.byID[t.session.id] = t.session
		s.byHandle.add(t.session)
		s.timers.add(t.session, t.session.peer.Deadline())
		s.Counts.Add(counters.Admitted, 1)
	})
}

// End ends a session, and reports whether it was still playing.
func (s *Shard) End(id uint64, reason cryptoudp.Reason, text string) (ended bool) {
	s.with(id, func(session *session) {
		ended = session.stage == playing
		session.end(reason, text)
	})
	return ended
}

// OnKick sets what is called, under the shard's lock, when a session ends as kicked.
func (s *Shard) OnKick(id uint64, kicked func(text string)) {
	s.with(id, func(session *session) {
		session.kicked = kicked
		session.reportKick()
	})
}

// Stop ends every session as a restart, so that Run returns within stopClose.
// The manager has a moment to send its last words, and the shard to read them.
func (s *Shard) Stop(text string) {
	s.between(func() {
		s.stopBy = s.now.Add(stopClose)
		for session := range s.byHandle.all {
			session.stop(text, s.now.Add(stopLeave))
		}
	})
}

// Key returns a session's key. An ended session still has one, so that a client
// without UDP can learn why it ended, and does not log in again after a ban.
func (s *Shard) Key(id uint64) (key [16]byte, known bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if session := s.byID[id]; session != nil {
		return session.key, true
	}
	return key, false
}

// Attach gives a session a connection, unless it is gone or attaches too often.
func (s *Shard) Attach(c *feed.Conn, lastNotice uint32) (attached bool) {
	s.with(c.Session, func(session *session) { attached = session.attach(c, lastNotice) })
	return attached
}

// Drained resumes a feed that was slow.
func (s *Shard) Drained(c *feed.Conn) { s.with(c.Session, (*session).touch) }

// Lost forgets a connection. Its player stays in the world.
func (s *Shard) Lost(c *feed.Conn) {
	s.with(c.Session, func(session *session) {
		if session.stream.Conn() == c {
			session.stream.Drop()
			session.peer.SetTunnel(s.now, false)
			session.touch()
		}
	})
}

// Player describes a session that has not begun to end.
type Player struct {
	Character   uint64
	Since       time.Time
	InWorld     bool
	Attached    bool
	Address     netip.AddrPort
	RoundTrip   time.Duration
	RoundTripAt time.Time
	Loss        float64
	Tunnelled   bool
	WebSocket   bool
}

// Players calls visit, under the shard's lock, for each such session.
func (s *Shard) Players(visit func(Player)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for session := range s.byHandle.all {
		if session.stage != playing {
			continue
		}
		stats, conn := session.peer.Stats(), session.stream.Conn()
		p := Player{
			Character: session.login.Character, Since: session.since, InWorld: session.inWorld, Attached: conn != nil,
			Address: stats.Path.Remote, Tunnelled: stats.Path.Tunnel, WebSocket: session.web != nil,
		}
		p.measure(stats)
		if !p.Address.IsValid() && conn != nil {
			p.Address = conn.Remote()
		}
		visit(p)
	}
}

// lossMemory is how long the loss of what was last sent to a player still counts.
const lossMemory = 10 * time.Second

// measure leaves out the peer's first guess of the round trip, and a loss that is old news.
func (p *Player) measure(stats cryptoudp.Stats) {
	if p.RoundTripAt = stats.RoundTripAt; !p.RoundTripAt.IsZero() {
		p.RoundTrip = stats.RoundTrip
	}
	if stats.Unacked > 0 || time.Since(stats.RoundTripAt) < lossMemory {
		p.Loss = stats.Loss
	}
	if !p.Tunnelled { // or what is missing is the client's probes of UDP
		p.Loss = max(p.Loss, stats.IncomingLoss)
	}
}

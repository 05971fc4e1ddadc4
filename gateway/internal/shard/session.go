package shard

import (
	"container/list"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/gateway/internal/counters"
	"github.com/superserver/superserver/gateway/internal/feed"
	"github.com/superserver/superserver/gateway/internal/udp"
	"github.com/superserver/superserver/internal/link"
)

// peer is what carries a session's replies and knows when it is over: a
// cryptoudp.Peer, or a webpeer.Peer.
type peer interface {
	Send(channel uint8, message []byte) error
	SetTunnel(now time.Time, attached bool)
	Disconnect(now time.Time, reason cryptoudp.Reason, text string)
	DisconnectNow(now time.Time, reason cryptoudp.Reason, text string)
	Deadline() time.Time
	State() cryptoudp.State
	Stats() cryptoudp.Stats
	Finished(now time.Time) bool
}

// session is one login's state. It belongs to whoever holds its shard's lock.
// What each step and each view needs comes first, to share cache lines.
type session struct {
	shard  *Shard
	peer   peer
	udp    *cryptoudp.Peer // the peer, on the main way
	web    *webSession     // the peer, on a WebSocket
	handle link.Session
	slot   int32 // in the shard's timers

	touched    bool
	stage      stage
	joined     bool // a Join was sent
	inWorld    bool // and neither Leave nor Closed has followed
	tunnelled  bool // the last Flush of the peer used the tunnel
	openEvents int

	stream feed.Stream

	packets, steps, events, bytes, snapshots, attaches allowance

	since      time.Time
	heard      time.Time
	silence    time.Duration
	silenceEnd time.Time
	stageBy    time.Time // when the stage ends at the latest; zero if it need not

	id         uint64
	login      Login
	key        [16]byte
	reason     cryptoudp.Reason
	text       string
	kicked     func(text string) // nil once it has been called
	grave      *list.Element     // in the shard's ended
	lastNotice time.Time
}

// touch has the session serviced in this turn or, between turns, in the next.
func (s *session) touch() {
	if !s.touched {
		s.touched = true
		s.shard.touched = append(s.shard.touched, s)
	}
}

func (s *session) input(kind link.InputKind) {
	in := link.Input{Kind: kind, Session: s.handle, Character: s.login.Character}
	if kind == link.Join {
		in.Account, in.Login = s.login.Account, s.login.Number
	}
	s.shard.up.Inputs = append(s.shard.up.Inputs, in)
}

// service does all that is due, and sets the next deadline.
func (s *session) service() {
	now := s.shard.now
	s.expire()
	if s.tunnelled = false; s.web != nil {
		s.serviceWeb()
	} else if !s.udp.Deadline().After(now) {
		s.udp.Flush(now, s.send)
	}
	s.stream.Flush(now)
	if s.followPeer(); s.stage == forgotten {
		return
	}

	due := s.peer.Deadline()
	if at, ok := s.stream.HeartbeatAt(); ok && at.Before(due) {
		due = at
	}
	if !s.stageBy.IsZero() && s.stageBy.Before(due) {
		due = s.stageBy
	}
	if s.stage == playing && s.stream.NeedsSnapshot() && !s.askForSnapshot() {
		due = earlier(due, now.Add(snapshotRetry))
	}
	s.shard.timers.set(s, due)
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func (s *session) send(to cryptoudp.Path, datagram []byte) {
	counts := &s.shard.Counts
	counts.Add(counters.DatagramsOut, 1)
	counts.Add(counters.DatagramBytesOut, len(datagram))
	if !to.Tunnel {
		s.shard.writer.Write(datagram, udp.Route{Remote: to.Remote, Local: to.Local})
		return
	}
	s.tunnelled = true
	s.stream.Tunnel(datagram)
}

func (s *session) attach(c *feed.Conn, lastNotice uint32) bool {
	now := s.shard.now
	if s.web != nil {
		return false
	}
	if !s.attaches.take(s.shard.quotas.attaches, s.age(), 1) {
		s.shard.Counts.Add(counters.FeedAttachRate, 1)
		return false
	}
	s.shard.Counts.Add(counters.Attaches, 1)
	s.stream.Attach(now, c, lastNotice)
	s.peer.SetTunnel(now, true)
	s.touch()
	switch {
	case s.stage == closed:
		s.stageBy = now.Add(lateFeed)
	case s.stage == playing && !s.joined:
		s.join()
	case s.stage == playing:
		s.askForSnapshot()
	}
	return true
}

// join puts the player in the world.
func (s *session) join() {
	s.joined, s.inWorld = true, true
	s.input(link.Join)
	s.stream.AskedForSnapshot()
}

func (s *session) askForSnapshot() bool {
	if !s.snapshots.take(s.shard.quotas.snapshots, s.age(), 1) {
		return false
	}
	s.shard.Counts.Add(counters.Resyncs, 1)
	s.input(link.Resync)
	s.stream.AskedForSnapshot()
	return true
}

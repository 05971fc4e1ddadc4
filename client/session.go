package client

import (
	"bytes"
	"context"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// session is one login's peer, socket and feed. The client's lock guards it,
// and is never held while a connection is read or written.
type session struct {
	client *Client
	grant  grant
	kicked chan struct{} // makes run look at the peer again

	peer      *cryptoudp.Peer
	reached   map[string]netip.Addr // by host name: where TCP got through
	loggedOff bool                  // LOGOFF is sent
	refusedAt time.Time

	socket     net.Conn       // nil while it is redialled
	remote     netip.AddrPort // the last socket's
	freshPort  bool           // the server has yet to challenge the socket
	challenges uint64

	feed        net.Conn    // nil while it is away
	tunnel      chan []byte // datagrams for the feed, once it has attached
	heardByFeed bool        // the last datagram came that way
}

func newSession(c *Client, granted grant) (*session, error) {
	peer, err := cryptoudp.NewPeer(cryptoudp.Config{
		Session: granted.session, Key: granted.key, Role: cryptoudp.Client, Timeout: granted.timeout,
		Remote: nominalRemote(),
	}, time.Now())
	return &session{
		client: c, grant: granted, peer: peer, kicked: make(chan struct{}, 1),
		reached: map[string]netip.Addr{c.gate.host: addressOf(c.gate.reached).Addr()},
	}, err
}

func (s *session) kick() {
	select {
	case s.kicked <- struct{}{}:
	default:
	}
}

// run drives the session to its end, which an end of ctx brings at once.
func (s *session) run(ctx context.Context) Closed {
	// The connections stay open after ctx ends, until the last CLOSE is sent.
	connected, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	defer running.Wait()
	defer hangUp()
	running.Go(func() { s.keepSocket(connected) })
	running.Go(func() { s.keepFeed(connected) })

	timer := time.NewTimer(dialTimeout)
	defer timer.Stop()
	for {
		// The first kick comes with the socket, so the first ping is not lost.
		select {
		case <-s.kicked:
		case <-timer.C:
		case <-ctx.Done():
		}
		next, closed := s.turn(ctx.Err() != nil)
		if closed != nil {
			s.awaitFarewell(ctx)
			return *closed
		}
		timer.Reset(time.Until(next))
	}
}

// turn does what is due. It returns when to do so again, or how the session ended.
func (s *session) turn(abort bool) (next time.Time, closed *Closed) {
	c := s.client
	c.mu.Lock()
	now := time.Now()
	if abort {
		s.peer.DisconnectNow(now, cryptoudp.ReasonLogoff, "")
	}
	nextStep := c.stride(now)
	if c.leaving && !s.loggedOff && s.peer.Unacked() == 0 {
		logoff := events.Event{Kind: events.KindLogoff, Generation: c.mirror.avatar.generation}
		s.loggedOff = s.peer.Send(events.ChannelOrdered, wire.AppendEvent(nil, &logoff)) == nil
	}
	s.peer.Await(now, c.awaited())
	datagrams, socket := s.flush(now), s.socket
	next, closed = s.outcome(now)
	if !nextStep.IsZero() {
		next = earlier(next, nextStep)
	}
	c.mu.Unlock()

	s.write(socket, datagrams)
	return next, closed
}

// flush passes the feed its datagrams, and returns those for the socket.
func (s *session) flush(now time.Time) (datagrams [][]byte) {
	s.peer.Flush(now, func(to cryptoudp.Path, datagram []byte) {
		switch {
		case to.Tunnel && s.tunnel != nil && len(s.tunnel) < cap(s.tunnel):
			s.tunnel <- bytes.Clone(datagram)
		case !to.Tunnel && s.socket != nil:
			datagrams = append(datagrams, bytes.Clone(datagram))
		default:
			s.client.stats.DatagramsUnsent++
		}
	})
	return datagrams
}

func (s *session) outcome(now time.Time) (next time.Time, closed *Closed) {
	stats := s.peer.Stats()
	if stats.State == cryptoudp.Disconnected {
		return now, &Closed{Reason: stats.Reason.String(), Detail: stats.Text, Final: !stats.Reason.LoginAgain()}
	}
	next = s.peer.Deadline()
	switch verdictAt := s.refusedAt.Add(refusalGrace); {
	case s.refusedAt.IsZero():
	case stats.LastHeard.After(s.refusedAt.Add(refusalGrace / 4)):
		s.refusedAt = time.Time{} // anyone can forge a REFUSED, but not a datagram
	case now.Before(verdictAt):
		next = earlier(next, verdictAt)
	default:
		s.peer.DisconnectNow(now, cryptoudp.ReasonTimeout, "")
		return now, &Closed{Reason: reasonRefused, Detail: "the server no longer knows the session"}
	}
	return next, nil
}

// awaitFarewell lets the feed finish: it may hold a notice that explains a kick.
func (s *session) awaitFarewell(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, feedFarewell)
	defer cancel()
	c := s.client
	c.mu.Lock()
	defer c.mu.Unlock()
	for s.tunnel != nil && s.peer.Stats().ClosedByPeer && ctx.Err() == nil {
		_ = c.wait(ctx, nil) // the loop's condition sees it
	}
}

// receive gives the peer a datagram, and reports whether it was genuine.
func (s *session) receive(from cryptoudp.Path, datagram []byte) bool {
	c := s.client
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	err := s.peer.Receive(now, from, datagram, func(_ uint8, message []byte) {
		if c.onReply(now, message) != nil {
			s.peer.DisconnectNow(now, cryptoudp.ReasonProtocolError, "malformed reply")
		}
		c.notify()
	})
	if err != nil {
		c.stats.DatagramsRefused++
	} else {
		s.heardByFeed = from.Tunnel
	}
	if challenges := s.peer.Stats().Challenges; challenges != s.challenges {
		// The server sees a new address. If the socket is not new, the network is.
		if !s.freshPort {
			s.suspectFeed()
		}
		s.challenges, s.freshPort = challenges, false
	}
	s.kick()
	return err == nil
}

// peerStats are the peer's, with the socket's address.
func (s *session) peerStats() cryptoudp.Stats {
	stats := s.peer.Stats()
	if !stats.Path.Tunnel {
		stats.Path.Remote = s.remote
	}
	return stats
}

// addressOf is the zero address for what is no IP address.
func addressOf(a net.Addr) netip.AddrPort {
	if a == nil {
		return netip.AddrPort{}
	}
	address, _ := netip.ParseAddrPort(a.String())
	return address
}

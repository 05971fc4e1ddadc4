package cryptoudp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"
)

const (
	// With maxUnread bytes waiting, a Conn stops acking messages until Receive catches up.
	maxUnread = 1 << 20
	// readErrorPause keeps a socket that fails every read from using a whole core.
	readErrorPause = time.Millisecond
)

// Conn runs one [Peer] on a socket of its own, without a tunnel. It is safe for concurrent use.
type Conn struct {
	socket  net.PacketConn
	wake    chan struct{} // the deadline may have moved
	arrived chan struct{} // unread may hold a message
	ended   chan struct{}
	running sync.WaitGroup

	mu          sync.Mutex
	peer        *Peer
	unread      []delivery
	unreadBytes int
	dropped     map[error]uint64
}

type delivery struct {
	channel uint8
	message []byte
}

// NewConn starts a session on socket, which must not be connected: use [net.ListenPacket] on
// both sides. The Conn closes the socket when the session ends. As with [NewPeer], the other
// side must be heard within the timeout.
func NewConn(socket net.PacketConn, cfg Config) (*Conn, error) {
	if c, ok := socket.(net.Conn); ok && c.RemoteAddr() != nil {
		return nil, errors.New("cryptoudp: the socket is connected: make it with net.ListenPacket")
	}
	peer, err := NewPeer(cfg, time.Now())
	if err != nil {
		return nil, err
	}
	peer.lingers = false
	c := &Conn{
		socket: socket, peer: peer, dropped: map[error]uint64{},
		wake: make(chan struct{}, 1), arrived: make(chan struct{}, 1), ended: make(chan struct{}),
	}
	c.running.Go(c.read)
	c.running.Go(c.flush)
	return c, nil
}

// Send queues a copy of message without blocking. Its errors are those of [Peer.Send].
func (c *Conn) Send(channel uint8, message []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	signal(c.wake)
	return c.peer.Send(channel, message)
}

// Receive waits for the next message. Once the session has ended and every message has been
// returned, its error wraps [ErrClosed]. With 1 MiB unread, the other side is made to wait.
func (c *Conn) Receive(ctx context.Context) (channel uint8, message []byte, err error) {
	for {
		if next, ok := c.take(); ok {
			return next.channel, next.message, nil
		}
		select {
		case <-ctx.Done():
			return 0, nil, ctx.Err()
		case <-c.arrived:
		case <-c.ended:
			if next, ok := c.take(); ok {
				return next.channel, next.message, nil
			}
			return 0, nil, fmt.Errorf("%w: %v", ErrClosed, c.Stats().Reason)
		}
	}
}

func (c *Conn) take() (delivery, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.unread) == 0 {
		return delivery{}, false
	}
	next := c.unread[0]
	c.unread[0], c.unread = delivery{}, c.unread[1:]
	c.unreadBytes -= len(next.message) + queuedPartCost
	if len(c.unread) > 0 {
		signal(c.arrived) // for another waiting Receive
	}
	return next, true
}

// Stats returns a snapshot of the session.
func (c *Conn) Stats() Stats {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.peer.Stats()
}

// Dropped counts the datagrams that were dropped, by the error of [Peer.Receive].
func (c *Conn) Dropped() map[error]uint64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.dropped)
}

// Close ends the session with [ReasonLogoff] once all is acked, or after the timeout. It returns
// an error if reliable messages were left unacked. To end at once, close the socket first.
func (c *Conn) Close() error {
	c.mu.Lock()
	c.peer.Disconnect(time.Now(), ReasonLogoff, "")
	c.mu.Unlock()
	signal(c.wake)
	c.running.Wait()
	if s := c.Stats(); s.Abandoned > 0 {
		return fmt.Errorf("%w with %d messages unacked: they may not have arrived", ErrClosed, s.Abandoned)
	}
	return nil
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (c *Conn) read() {
	buf := make([]byte, MaxDatagram+1) // a longer datagram must not be cut to a valid length
	for {
		n, addr, err := c.socket.ReadFrom(buf)
		switch {
		case err == nil:
			c.receive(addr, buf[:n])
		case errors.Is(err, net.ErrClosed):
			c.mu.Lock()
			c.peer.DisconnectNow(time.Now(), ReasonLogoff, "")
			c.mu.Unlock()
			signal(c.wake)
			return
		default: // some systems report ICMP errors and oversized datagrams here
			select {
			case <-c.ended:
				return
			case <-time.After(readErrorPause):
			}
		}
	}
}

func (c *Conn) receive(addr net.Addr, datagram []byte) {
	var from netip.AddrPort
	if udp, ok := addr.(*net.UDPAddr); ok {
		from = udp.AddrPort()
	} else {
		from, _ = netip.ParseAddrPort(addr.String()) // an address that is not IP is never answered
	}
	from = netip.AddrPortFrom(from.Addr().Unmap(), from.Port())

	c.mu.Lock()
	defer c.mu.Unlock()
	c.peer.paused = c.unreadBytes >= maxUnread
	err := c.peer.Receive(time.Now(), Path{Remote: from}, datagram, func(channel uint8, message []byte) {
		c.unread = append(c.unread, delivery{channel, slices.Clone(message)})
		c.unreadBytes += len(message) + queuedPartCost
		signal(c.arrived)
	})
	if err != nil {
		c.dropped[err]++
	}
	signal(c.wake)
}

func (c *Conn) flush() {
	defer c.socket.Close()
	defer close(c.ended)
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case <-timer.C:
		case <-c.wake:
		}
		c.mu.Lock()
		now := time.Now()
		if !c.peer.Deadline().After(now) {
			c.peer.Flush(now, c.write)
		}
		finished, deadline := c.peer.Finished(now), c.peer.Deadline()
		c.mu.Unlock()
		if finished {
			return
		}
		timer.Reset(time.Until(deadline))
	}
}

// write treats a failure as a loss: resends repair a brief failure, and the timeout ends a lasting one.
func (c *Conn) write(to Path, datagram []byte) {
	_, _ = c.socket.WriteTo(datagram, net.UDPAddrFromAddrPort(to.Remote))
}

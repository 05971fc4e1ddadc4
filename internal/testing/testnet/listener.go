package testnet

import (
	"context"
	"net"
	"net/netip"
	"syscall"
	"time"
)

// dialRetry is how often a dial tries again during an outage, as a lost SYN would.
const dialRetry = time.Second

type listener struct {
	endpoint
	local   netip.AddrPort
	backlog []*stream
}

// Listen opens a TCP listener, such as ":9732" or ":0". Its addresses are *net.TCPAddr.
func (h *Host) Listen(address string) (net.Listener, error) {
	defer h.lock()()
	local, err := claim(h, address, h.network.listeners)
	if err != nil {
		return nil, failure("listen", "tcp", err)
	}
	l := &listener{endpoint: endpoint{host: h}, local: local}
	h.network.listeners[local] = l
	return l, nil
}

func (l *listener) Accept() (net.Conn, error) {
	defer l.host.lock()()
	for {
		if err := l.usable(l.readBy); err != nil {
			return nil, failure("accept", "tcp", err)
		}
		if len(l.backlog) > 0 {
			s := l.backlog[0]
			l.backlog = l.backlog[1:]
			return s, nil
		}
		l.wait(time.Time{}, l.readBy)
	}
}

func (l *listener) Close() error {
	defer l.host.lock()()
	if l.closed {
		return failure("close", "tcp", net.ErrClosed)
	}
	l.closed = true
	delete(l.host.network.listeners, l.local)
	for _, s := range l.backlog {
		s.reset()
	}
	l.wake()
	return nil
}

func (l *listener) Addr() net.Addr { return net.TCPAddrFromAddrPort(l.local) }

func (h *Host) dialStream(ctx context.Context, remote netip.AddrPort) (net.Conn, error) {
	for wait := h.roundTrip(remote); ; wait = dialRetry {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(wait):
		}
		if conn, err := h.connect(remote); conn != nil || err != nil {
			return conn, err
		}
	}
}

func (h *Host) roundTrip(remote netip.AddrPort) time.Duration {
	defer h.lock()()
	trip := h.conditions.Delay
	if l := h.network.listeners[remote]; l != nil {
		trip += l.host.conditions.Delay
	}
	return 2 * trip
}

// connect returns neither a stream nor an error during an outage.
func (h *Host) connect(remote netip.AddrPort) (net.Conn, error) {
	defer h.lock()()
	l := h.network.listeners[remote]
	switch {
	case h.down || l != nil && l.host.down:
		return nil, nil
	case l == nil:
		return nil, syscall.ECONNREFUSED
	}
	near := &stream{endpoint: endpoint{host: h}, local: h.freeAddress()}
	far := &stream{endpoint: endpoint{host: l.host}, local: remote, peer: near}
	near.peer = far
	for _, s := range []*stream{near, far} {
		s.host.streams[s] = struct{}{}
		s.host.traffic.StreamsOpened++
	}
	l.backlog = append(l.backlog, far)
	l.wake()
	return near, nil
}

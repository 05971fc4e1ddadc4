package testnet

import (
	"bytes"
	"io"
	"net"
	"net/netip"
	"syscall"
	"time"
)

// StreamBuffer is how many bytes a stream holds in one direction, in flight or
// unread, before its writer waits.
const StreamBuffer = 64 << 10

// segment is one write, or with no data the end of the stream.
type segment struct {
	data []byte
	at   time.Time
}

// stream is one end of a TCP connection.
type stream struct {
	endpoint
	peer         *stream
	local        netip.AddrPort
	inbox        []segment
	buffered     int
	broken, dead bool // reset; silently killed
}

func (s *stream) cut() bool { return s.dead || s.host.down || s.peer.host.down }

func (s *stream) Read(b []byte) (int, error) {
	defer s.host.lock()()
	for {
		if err := s.usable(s.readBy); err != nil {
			return 0, failure("read", "tcp", err)
		}
		switch {
		case s.host.deaf:
			s.wait(time.Time{}, s.readBy)
		case s.broken:
			return 0, failure("read", "tcp", syscall.ECONNRESET)
		case len(s.inbox) == 0 || s.cut():
			s.wait(time.Time{}, s.readBy)
		case s.inbox[0].at.After(time.Now()):
			s.wait(s.inbox[0].at, s.readBy)
		case s.inbox[0].data == nil:
			return 0, io.EOF
		default:
			return s.take(b), nil
		}
	}
}

// take reads all that has arrived and fits, so writes are joined and split as by TCP.
func (s *stream) take(b []byte) (n int) {
	for now := time.Now(); n < len(b) && len(s.inbox) > 0; {
		first := &s.inbox[0]
		if first.data == nil || first.at.After(now) {
			break
		}
		copied := copy(b[n:], first.data)
		n += copied
		if first.data = first.data[copied:]; len(first.data) == 0 {
			s.inbox = s.inbox[1:]
		}
	}
	s.buffered -= n
	s.host.traffic.StreamBytesReceived += n
	s.peer.wake()
	return n
}

func (s *stream) Write(b []byte) (n int, err error) {
	defer s.host.lock()()
	s.host.traffic.StreamWrites++
	for {
		if err := s.usable(s.writeBy); err != nil {
			return n, failure("write", "tcp", err)
		}
		room := min(StreamBuffer-s.peer.buffered, len(b)-n)
		switch {
		case s.broken:
			return n, failure("write", "tcp", syscall.ECONNRESET)
		case n == len(b):
			return n, nil
		case s.peer.closed && !s.cut():
			return n, failure("write", "tcp", syscall.EPIPE)
		case room == 0:
			s.wait(time.Time{}, s.writeBy)
			continue
		}
		s.send(bytes.Clone(b[n : n+room]))
		n += room
	}
}

func (s *stream) send(data []byte) {
	near, far := s.host, s.peer.host
	trip := near.conditions.StreamTrip(near.luck) + far.conditions.StreamTrip(far.luck)
	near.traffic.StreamBytesSent += len(data)
	s.peer.buffered += len(data)
	s.peer.inbox = append(s.peer.inbox, segment{data: data, at: time.Now().Add(trip)})
	s.peer.wake()
}

func (s *stream) reset() {
	s.broken, s.peer.broken = true, true
	s.wake()
	s.peer.wake()
}

func (s *stream) Close() error {
	defer s.host.lock()()
	if s.closed {
		return failure("close", "tcp", net.ErrClosed)
	}
	s.closed = true
	if s.peer.closed {
		// Until now the other end could still be waiting for this host's outage to end.
		delete(s.host.streams, s)
		delete(s.peer.host.streams, s.peer)
	}
	s.send(nil)
	s.wake()
	return nil
}

func (s *stream) LocalAddr() net.Addr  { return net.TCPAddrFromAddrPort(s.local) }
func (s *stream) RemoteAddr() net.Addr { return net.TCPAddrFromAddrPort(s.peer.local) }

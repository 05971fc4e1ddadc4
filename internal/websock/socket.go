package websock

import (
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// Listener returns a listener to put beneath TLS. It lets a Conn divert its output
// after TLS has encrypted it, so that a gateway can write it with one system call
// that never blocks. Without TLS, it is not needed.
func Listener(l net.Listener) net.Listener { return listener{l} }

type listener struct{ net.Listener }

func (l listener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &socket{Conn: conn}, nil
}

// socket is a connection whose writes can be diverted.
type socket struct {
	net.Conn
	outlet  atomic.Pointer[Outlet]
	writing sync.RWMutex // read-locked by each write that is not diverted
}

// socketUnder looks through the layers of a connection for a Listener's socket.
func socketUnder(conn net.Conn) *socket {
	for {
		switch layer := conn.(type) {
		case *socket:
			return layer
		case interface{ NetConn() net.Conn }:
			conn = layer.NetConn()
		default:
			return nil
		}
	}
}

func (s *socket) Write(data []byte) (int, error) {
	if s.outlet.Load() == nil {
		s.writing.RLock()
		defer s.writing.RUnlock()
	}
	if out := s.outlet.Load(); out != nil {
		(*out).Put(data)
		return len(data), nil
	}
	return s.Conn.Write(data)
}

// divert sends later writes to out. If a write is blocked just now, it closes the socket: that write
// is a pong to a client that stopped reading during the login, and later writes would wait behind it.
func (s *socket) divert(out Outlet) {
	if !s.writing.TryLock() {
		s.outlet.Store(&out)
		s.Close()
		return
	}
	defer s.writing.Unlock()
	s.outlet.Store(&out)
}

// SetWriteDeadline does nothing once the socket is diverted. TLS sets a deadline as it
// closes, which would cut short the writes of the outlet's owner.
func (s *socket) SetWriteDeadline(t time.Time) error {
	if s.outlet.Load() != nil {
		return nil
	}
	return s.Conn.SetWriteDeadline(t)
}

func (s *socket) behind() bool {
	out := s.outlet.Load()
	return out != nil && (*out).Behind()
}

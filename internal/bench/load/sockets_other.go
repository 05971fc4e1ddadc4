//go:build !linux

package load

import (
	"bytes"
	"errors"
	"net"
	"sync"
)

// Sockets reads many connections, each on a goroutine, for one that polls.
type Sockets struct {
	conns    []net.Conn
	arrivals chan func()
	closed   chan struct{}
	readers  sync.WaitGroup
}

// Socket is one connection of a Sockets.
type Socket struct{ conn net.Conn }

// NewSockets returns an empty set.
func NewSockets() (*Sockets, error) {
	return &Sockets{arrivals: make(chan func(), 4096), closed: make(chan struct{})}, nil
}

// Add takes over a connection. Poll passes receive each datagram or piece of
// the stream, and nil when a stream has ended.
func (s *Sockets) Add(conn net.Conn, receive func([]byte)) (*Socket, error) {
	s.conns = append(s.conns, conn)
	_, datagram := conn.(*net.UDPConn)
	s.readers.Go(func() {
		for buffer, ended := make([]byte, 8<<10), false; !ended; {
			n, err := conn.Read(buffer)
			if err != nil && datagram && !errors.Is(err, net.ErrClosed) {
				continue
			}
			var data []byte
			if ended = err != nil; !ended {
				data = bytes.Clone(buffer[:n])
			}
			select {
			case s.arrivals <- func() { receive(data) }:
			case <-s.closed:
				return
			}
		}
	})
	return &Socket{conn}, nil
}

// Poll passes on what has arrived.
func (s *Sockets) Poll() (more bool) {
	for range len(s.arrivals) {
		(<-s.arrivals)()
	}
	return len(s.arrivals) > 0
}

// Write sends a datagram, or a few bytes of a stream.
func (k *Socket) Write(data []byte) { _, _ = k.conn.Write(data) }

// Close closes every connection.
func (s *Sockets) Close() {
	close(s.closed)
	for _, conn := range s.conns {
		conn.Close()
	}
	s.readers.Wait()
}

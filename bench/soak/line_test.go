//go:build linux

package soak_test

import (
	"context"
	"net"
	"sync"
	"sync/atomic"
)

// line is a client's connections, which can be cut without a word to the server.
type line struct {
	cut   atomic.Bool
	mu    sync.Mutex
	conns []net.Conn
}

func (l *line) dial(ctx context.Context, network, address string) (net.Conn, error) {
	if l.cut.Load() {
		return nil, net.ErrClosed
	}
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.conns = append(l.conns, conn)
	return cuttable{conn, l}, nil
}

// hold keeps the sockets open past their Close, so that the server sees no end
// of them, until the function that it returns is called.
func (l *line) hold() (release func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var closers []func() error
	for _, conn := range l.conns {
		if tcp, ok := conn.(*net.TCPConn); ok {
			if twin, err := tcp.File(); err == nil { // else it has been closed
				closers = append(closers, twin.Close)
			}
		}
	}
	return func() {
		for _, closeTwin := range closers {
			_ = closeTwin()
		}
	}
}

type cuttable struct {
	net.Conn
	line *line
}

func (c cuttable) Write(p []byte) (int, error) {
	if c.line.cut.Load() {
		return len(p), nil
	}
	return c.Conn.Write(p)
}

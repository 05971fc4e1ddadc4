package conns

import (
	"net"
	"sync"
	"sync/atomic"
	"time"
)

const (
	processorsPerTurn = 4
	// turnRest is the pause after each answer to a TLS hello. It is about as long as one takes, so the
	// processor is free half the time even where there are only one or two.
	turnRest = time.Millisecond
)

// turnListener lets only a few connections at once compute their answer to a
// TLS hello. Go's scheduler has no priorities: a crowd of runnable handshakes
// would put seconds of work ahead of every zone and gateway goroutine.
type turnListener struct {
	net.Listener
	turns chan struct{}
}

// TakingTurns returns a listener whose TLS handshakes leave most of the processors free.
func TakingTurns(l net.Listener, processors int) net.Listener {
	return &turnListener{l, make(chan struct{}, max(processors/processorsPerTurn, 1))}
}

func (l *turnListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &turnConn{Conn: conn, turns: l.turns, closed: make(chan struct{})}, nil
}

// turnConn takes a turn when a Read returns data, and gives it back at the next Read or Write.
// After its first Write it takes no more. It never has a turn while it waits for the network,
// so a slow client holds up nobody.
type turnConn struct {
	net.Conn
	turns    chan struct{}
	closed   chan struct{}
	closing  sync.Once
	hasTurn  atomic.Bool
	heard    atomic.Bool
	answered atomic.Bool
}

// NetConn returns the connection beneath.
func (c *turnConn) NetConn() net.Conn { return c.Conn }

func (c *turnConn) Read(p []byte) (int, error) {
	c.endTurn()
	n, err := c.Conn.Read(p)
	if n == 0 || c.answered.Load() {
		return n, err
	}
	c.heard.Store(true)
	select {
	case c.turns <- struct{}{}:
		c.hasTurn.Store(true)
	case <-c.closed:
	}
	select {
	case <-c.closed: // perhaps just before the turn came
		c.endTurn()
		return 0, net.ErrClosed
	default:
		return n, err
	}
}

func (c *turnConn) Write(p []byte) (int, error) {
	if c.answered.Store(true); c.hasTurn.Swap(false) {
		time.AfterFunc(turnRest, func() { <-c.turns })
	}
	return c.Conn.Write(p)
}

func (c *turnConn) Close() error {
	c.closing.Do(func() { close(c.closed) })
	c.endTurn()
	return c.Conn.Close()
}

func (c *turnConn) endTurn() {
	if c.hasTurn.Swap(false) {
		<-c.turns
	}
}

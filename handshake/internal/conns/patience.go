package conns

import (
	"crypto/tls"
	"net"
	"sync/atomic"
	"time"
)

const (
	// patience is less than a client waits for its TLS handshake. It also bounds
	// how long one address that floods the port can make others wait.
	patience = 10 * time.Second
	// silentGrace is ample for a client's TLS hello, even one that is lost and sent again.
	silentGrace = 2 * time.Second
	roomPoll    = 5 * time.Millisecond
)

// Patient returns a listener for a Table that is too small for an honest crowd.
// For the first 10 s of a rush, new connections wait in the system's queue until
// one leaves, unless a connection that stays silent shows that it is a flood. A rush
// is over once the Table has not been full for 10 s. One goroutine may call Accept.
func (t *Table) Patient(l net.Listener) net.Listener { return &patientListener{Listener: l, table: t} }

type patientListener struct {
	net.Listener
	table  *Table
	closed atomic.Bool

	waitUntil, lastFull time.Time
}

func (l *patientListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	for err == nil && !l.closed.Load() && l.mustWait(time.Now()) {
		time.Sleep(roomPoll)
	}
	return conn, err
}

func (l *patientListener) Close() error {
	l.closed.Store(true)
	return l.Listener.Close()
}

func (l *patientListener) mustWait(now time.Time) bool {
	t := l.table
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.conns) < t.limit {
		return false
	}
	if now.Sub(l.lastFull) > patience {
		l.waitUntil = now.Add(patience)
	}
	l.lastFull = now
	if victim := t.victim(); isSilent(victim) && now.Sub(t.conns[victim].opened) >= silentGrace {
		l.waitUntil = now
	}
	return now.Before(l.waitUntil)
}

func isSilent(c net.Conn) bool {
	if secured, ok := c.(*tls.Conn); ok {
		c = secured.NetConn()
	}
	turns, ok := c.(*turnConn)
	return ok && !turns.heard.Load()
}

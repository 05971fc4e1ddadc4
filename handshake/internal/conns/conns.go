// Package conns bounds the connections of an HTTP server. A [Table] owns the list
// of them, and any goroutine may use it.
package conns

import (
	"container/list"
	"crypto/tls"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/superserver/superserver/handshake/internal/request"
	"github.com/superserver/superserver/internal/accounts"
)

// Table lets one address use all the room while nobody else needs it. When there
// is none left, the address that holds most loses its stalest connection.
type Table struct {
	limit   int
	serving sync.WaitGroup

	mu       sync.Mutex
	conns    map[net.Conn]*entry
	bySource map[netip.Prefix]*list.List // of net.Conn, longest in its state first
	turn     uint64
	evicted  uint64
	stopping bool
}

type entry struct {
	source netip.Prefix
	place  *list.Element
	state  http.ConnState
	since  uint64 // Table.turn when it reached that state
	opened time.Time
	leave  func() // if set, it is called in place of closing the connection
}

// New returns a Table with room for limit connections.
func New(limit int) *Table {
	return &Table{limit: limit, conns: map[net.Conn]*entry{}, bySource: map[netip.Prefix]*list.List{}}
}

// Track is the server's [http.Server.ConnState]. A handler that hijacks a connection must call Hold.
func (t *Table) Track(c net.Conn, state http.ConnState) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.turn++
	switch state {
	case http.StateNew:
		t.serving.Add(1)
		if len(t.conns) >= t.limit {
			t.drop(t.victim())
			t.evicted++
		}
		source := accounts.Source(request.Address(c.RemoteAddr().String()))
		if t.bySource[source] == nil {
			t.bySource[source] = list.New()
		}
		t.conns[c] = &entry{source: source, place: t.bySource[source].PushBack(c), state: state, since: t.turn, opened: time.Now()}
	case http.StateClosed:
		t.forget(c)
		t.serving.Done()
	case http.StateHijacked:
		t.serving.Done()
	default:
		if e := t.conns[c]; e != nil {
			e.state, e.since = state, t.turn
			t.bySource[e.source].MoveToBack(e.place)
		}
	}
}

// Hold goes on counting a hijacked connection, until release. When
// its room is needed, leave is called: it must not wait, and must have the
// connection closed at once.
func (t *Table) Hold(c net.Conn, leave func()) (release func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	e := t.conns[c]
	if e == nil || t.stopping {
		t.forget(c)
		leave()
		return func() {}
	}
	e.state, e.leave = http.StateHijacked, leave
	t.serving.Add(1)
	return func() { t.Track(c, http.StateClosed) }
}

func (t *Table) victim() (victim net.Conn) {
	most := 0
	for _, held := range t.bySource {
		if held.Len() < most {
			continue
		}
		if c := held.Front().Value.(net.Conn); held.Len() > most || t.conns[c].since < t.conns[victim].since {
			victim, most = c, held.Len()
		}
	}
	return victim
}

func (t *Table) forget(c net.Conn) {
	e := t.conns[c]
	if e == nil {
		return
	}
	delete(t.conns, c)
	held := t.bySource[e.source]
	if held.Remove(e.place); held.Len() == 0 {
		delete(t.bySource, e.source)
	}
}

// drop closes the socket under TLS, whose own Close could wait for the peer.
func (t *Table) drop(c net.Conn) {
	leave := t.conns[c].leave
	if t.forget(c); leave != nil {
		leave()
		return
	}
	if secured, ok := c.(*tls.Conn); ok {
		c = secured.NetConn()
	}
	_ = c.Close()
}

// CloseWaiting closes the connections that have no request under way.
func (t *Table) CloseWaiting() { t.close(false) }

// CloseAll closes every connection.
func (t *Table) CloseAll() { t.close(true) }

func (t *Table) close(active bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stopping = true
	for c, e := range t.conns {
		if active || e.state != http.StateActive {
			t.drop(c)
		}
	}
}

// Wait returns when no connection is being served. The server must have stopped accepting.
func (t *Table) Wait() { t.serving.Wait() }

// Counts returns how many connections are open, and how many were closed to make room.
func (t *Table) Counts() (open int, evicted uint64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.conns), t.evicted
}

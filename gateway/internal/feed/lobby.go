package feed

import (
	"container/list"
	"net"
	"net/netip"
	"sync"
	"time"
)

// lobby holds the connections that have yet to attach. It sets no limit per
// address, since a campus or a carrier puts many players behind one. When it
// is full, the address with the most connections loses its oldest.
type lobby struct {
	mu      sync.Mutex
	waiters list.List // of *waiter, oldest first
	origins map[netip.Addr]*origin
}

type origin struct {
	address netip.Addr
	waiting int
}

type waiter struct {
	socket net.Conn
	origin *origin
	since  time.Time
	place  *list.Element // nil once it has left
}

// originOf groups IPv6 by /64, all of which one host can use.
func originOf(socket net.Conn) netip.Addr {
	address := remote(socket).Addr()
	if address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().Addr()
	}
	return address
}

// enter adds a connection, and returns how many are waiting now.
func (l *lobby) enter(socket net.Conn) (*waiter, int) {
	address := originOf(socket)
	l.mu.Lock()
	defer l.mu.Unlock()
	w := &waiter{socket: socket, origin: l.origins[address], since: time.Now()}
	if w.origin == nil {
		w.origin = &origin{address: address}
		l.origins[address] = w.origin
	}
	w.origin.waiting++
	w.place = l.waiters.PushBack(w)
	return w, l.waiters.Len()
}

// leave reports false if the connection was evicted.
func (l *lobby) leave(w *waiter) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.remove(w)
}

func (l *lobby) remove(w *waiter) bool {
	if w.place == nil {
		return false
	}
	l.waiters.Remove(w.place)
	w.place = nil
	if w.origin.waiting--; w.origin.waiting == 0 {
		delete(l.origins, w.origin.address)
	}
	return true
}

// evict closes the connection least likely to be a player's, if it has waited for minAge.
func (l *lobby) evict(minAge time.Duration) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	var victim *waiter
	for e := l.waiters.Front(); e != nil; e = e.Next() {
		if w := e.Value.(*waiter); victim == nil || w.origin.waiting > victim.origin.waiting {
			victim = w
		}
		if 2*victim.origin.waiting > l.waiters.Len() {
			break
		}
	}
	if victim == nil || time.Since(victim.since) < minAge {
		return false
	}
	victim.socket.Close()
	return l.remove(victim)
}

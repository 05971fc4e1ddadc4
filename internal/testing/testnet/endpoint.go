package testnet

import (
	"net"
	"os"
	"time"
)

// endpoint is what streams, sockets and listeners share: deadlines, and a way
// to wait during which a synctest bubble lets fake time advance.
type endpoint struct {
	host            *Host
	closed          bool
	readBy, writeBy time.Time
	changed         chan struct{} // nil while nobody waits
}

func (e *endpoint) wake() {
	if e.changed != nil {
		close(e.changed)
		e.changed = nil
	}
}

// wait gives up the network's lock until wake, or the earlier of two times. A
// zero time never comes.
func (e *endpoint) wait(until, deadline time.Time) {
	if until.IsZero() || !deadline.IsZero() && deadline.Before(until) {
		until = deadline
	}
	if e.changed == nil {
		e.changed = make(chan struct{})
	}
	changed := e.changed
	e.host.network.mu.Unlock()
	defer e.host.network.mu.Lock()
	if until.IsZero() {
		<-changed
		return
	}
	timer := time.NewTimer(time.Until(until))
	defer timer.Stop()
	select {
	case <-changed:
	case <-timer.C:
	}
}

func (e *endpoint) usable(deadline time.Time) error {
	switch {
	case e.closed:
		return net.ErrClosed
	case !deadline.IsZero() && !time.Now().Before(deadline):
		return os.ErrDeadlineExceeded
	}
	return nil
}

func (e *endpoint) setDeadlines(t time.Time, deadlines ...*time.Time) error {
	defer e.host.lock()()
	for _, deadline := range deadlines {
		*deadline = t
	}
	e.wake()
	return nil
}

func (e *endpoint) SetDeadline(t time.Time) error      { return e.setDeadlines(t, &e.readBy, &e.writeBy) }
func (e *endpoint) SetReadDeadline(t time.Time) error  { return e.setDeadlines(t, &e.readBy) }
func (e *endpoint) SetWriteDeadline(t time.Time) error { return e.setDeadlines(t, &e.writeBy) }

func failure(op, network string, err error) error {
	return &net.OpError{Op: op, Net: network, Err: err}
}

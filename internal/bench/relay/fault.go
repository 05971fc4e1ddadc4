package relay

import "context"

// Fault is what is wrong with a relay's link for now. The zero value is nothing.
type Fault struct {
	// Up stops what clients send, and Down what they are sent. Datagrams are
	// lost. A stream's bytes wait until the fault ends, as TCP would resend them.
	Up, Down bool
	// Refuse closes each new connection at once.
	Refuse bool
}

// direction is the way that bytes travel.
type direction bool

const up, down direction = true, false

func (f Fault) stops(d direction) bool { return d == up && f.Up || d == down && f.Down }

// SetFault replaces the link's fault.
func (r *Relay) SetFault(f Fault) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.fault = f
	close(r.faultChanged)
	r.faultChanged = make(chan struct{})
}

// Cut closes every connection at both ends. What is on its way is lost.
func (r *Relay) Cut() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cutAll()
	r.untilCut, r.cutAll = context.WithCancel(context.Background())
}

// Refused counts the connections that a Fault has refused.
func (r *Relay) Refused() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.refused
}

// admit reports whether a new connection may pass. The context ends when it is to be cut.
func (r *Relay) admit() (context.Context, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.fault.Refuse {
		r.refused++
	}
	return r.untilCut, !r.fault.Refuse
}

// awaitPassage waits until no fault stops a direction. It reports false if the connection is cut first.
func (r *Relay) awaitPassage(untilCut context.Context, d direction) bool {
	for untilCut.Err() == nil {
		r.mu.Lock()
		stopped, changed := r.fault.stops(d), r.faultChanged
		r.mu.Unlock()
		if !stopped {
			return untilCut.Err() == nil // a cut may have come just before the fault ended
		}
		select {
		case <-r.done:
			return false
		case <-untilCut.Done():
		case <-changed:
		}
	}
	return false
}

package zone

import (
	"cmp"
	"fmt"
	"math/bits"
	"sync/atomic"
	"time"

	"github.com/superserver/superserver/internal/store"
)

// Handlers can set each other off for ever, each within its budget: a post's
// handler posts, a subscriber publishes. So each message carries a count, which
// grows by one with each relay, or with each doubling if the chain branches.

// count is a message's place in a chain.
type count struct {
	relays int
	// A publication may be passed on in every zone, so relays counts a copy for
	// each. The first zone that passes it on goes by alone, which counts just one.
	alone       int
	own, parent *reception // nil for a post; parent is of the publication that led to it, if any
}

// reception is what the zones that hear one publication know of each other.
type reception struct {
	topic  string
	first  atomic.Pointer[Zone] // to pass it on
	spread atomic.Bool          // another has published too
	echoed atomic.Bool          // it published the same topic, or the parent spread as well; so nobody is alone
}

// hearing is one zone's handling of a message, by a handler and its tasks.
type hearing struct {
	count
	sent, tasks int
}

// relay ties a transaction or a task to the message that led to it.
type relay struct {
	heard  *hearing // or nil
	rested time.Duration
}

// rest notes a wait that a script asked for. Enough of them end the chain.
func (r *relay) rest(d time.Duration) {
	if r.rested += min(d, chainPause); r.rested >= chainPause {
		*r = relay{}
	}
}

// branch returns the relay for a task that the transaction starts.
func (z *Zone) branch() relay {
	if h := z.txn.relay.heard; h != nil {
		h.tasks++
		z.onUndo(func() { h.tasks-- })
	}
	return z.txn.relay
}

// passOn admits a message to the transaction. A lone post, such as a receipt or
// a refund, cannot widen a chain, and so may go further than other messages.
func (z *Zone) passOn(topic, data string, isPost bool) error {
	h := z.txn.relay.heard
	if err := cmp.Or(z.charge(len(topic)+len(data)), checkKey(topic, store.MaxTopic)); err != nil || h == nil {
		return err
	}
	switch r := h.own; {
	case r == nil:
	case r.first.CompareAndSwap(nil, z):
		if h.parent == nil || !h.parent.echoed.Load() {
			h.relays = h.alone
		}
	case r.first.Load() != z && !isPost:
		r.spread.Store(true)
		if topic == r.topic || h.parent != nil && h.parent.spread.Load() {
			r.echoed.Store(true)
		}
	}
	limit := maxRelays
	if isPost && h.sent == 0 {
		limit = maxLoneRelays
	}
	if h.relays >= limit {
		return fmt.Errorf("handlers have passed this message on too often (%d times, where each doubling counts as one); does "+
			"one send the topic that it hears? zone:emit tells players, and after(1, …) begins a new chain", h.relays)
	}
	h.sent++
	z.onUndo(func() { h.sent-- })
	return nil
}

// onward is the count of what a finished transaction sends to some zones. Tasks
// count as copies before they have sent any.
func (r *relay) onward(zones int) int {
	h := r.heard
	if h == nil {
		return 0
	}
	return h.relays + max(bits.Len(uint(max(h.sent, h.tasks)*zones-1)), 1)
}

// listener is the code that handles one topic, among the suspects.
type listener struct{ what, topic string }

func (z *Zone) isHeld(l listener) bool { return z.scheduler.suspects.heldUntil(l).After(z.now) }

// hear runs a message's handlers, unless they keep running away, and tells whether it did.
func (z *Zone) hear(l listener, admit admission, c count, fn func() error) bool {
	if z.isHeld(l) {
		return false
	}
	z.transact(l.what, admit, func() error {
		z.txn.relay = relay{heard: &hearing{count: c}}
		err := fn()
		z.scheduler.suspects.note(l, err, z.now)
		return err
	})
	z.runFollowUps()
	return true
}

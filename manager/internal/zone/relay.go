package zone

import (
	"fmt"
	"math/bits"
	"time"
)

// Handlers can set each other off for ever, each within its budget: a post's
// handler posts, a join travels. So whatever passes between them carries a count.

// relay is a transaction's place in a chain of posts and publications.
type relay struct {
	heard  bool // a message led to it
	relays int  // that message's count
	copies int  // of the messages that it sends, a publication being one for each zone
}

// passOn admits a message to the transaction.
func (r *relay) passOn(copies int) error {
	if r.relays >= maxRelays {
		return fmt.Errorf("handlers have passed this message on too often (%d times, or to %d copies); does one send "+
			"the topic that it hears? zone:emit tells players, and after(1, …) begins a new chain", maxRelays, 1<<maxRelays)
	}
	r.copies += copies
	return nil
}

// onward is the count of what a finished transaction sends. Each doubling counts
// as one relay, so a chain that branches ends as soon as it is large.
func (r *relay) onward() int {
	if !r.heard {
		return 0
	}
	return r.relays + max(bits.Len(uint(r.copies-1)), 1)
}

// listener is the code that handles one topic, among the suspects.
type listener struct{ what, topic string }

// hear runs a message's handlers, unless they keep running away, and tells whether it did.
func (z *Zone) hear(l listener, admit admission, relays int, fn func() error) bool {
	suspects := &z.scheduler.suspects
	if suspects.heldUntil(l).After(z.now) {
		return false
	}
	z.transact(l.what, admit, func() error {
		z.txn.relay = relay{heard: true, relays: relays}
		err := fn()
		suspects.note(l, err, z.now)
		return err
	})
	z.settle()
	return true
}

// bounces counts a player's travels, and teleports by areas' handlers, that
// follow each other with no act of the player's in between.
type bounces struct {
	count int
	last  time.Time
}

// bounce admits one more such move to the transaction.
func (p *Player) bounce() error {
	z, old := p.zone, p.bounces
	if z.now.Sub(old.last) >= chainPause {
		old.count = 0
	}
	if old.count >= maxBounces {
		return fmt.Errorf("handlers have moved %q on %d times in a row; does a join or an area always send them away?", p.name, maxBounces)
	}
	z.onApply(func() { p.bounces = bounces{old.count + 1, z.now} })
	return nil
}

// Acted notes that the player has done something of their own.
func (p *Player) Acted() { p.bounces.count = 0 }

package zone

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/superserver/superserver/internal/store"
)

// Handlers can set each other off for ever, each within its budget: a post's
// handler posts, a subscriber publishes. So a message, and all the messages that
// it leads to, form a chain, which has two limits.
//
// A message may be passed on maxChainDepth times in a row. Once the host finds
// its chain too large, the chain may grow no wider: a post's handler may still
// send one message, and a subscriber none.

// Chain is a message's place in its chain.
type Chain struct {
	ID    uint32 // drawn at random; two chains that draw the same one merely share a limit
	Depth int    // how many messages led to this one
}

// A stored post keeps its Chain in one signed 32-bit number, with the depth in
// the low bits. A number whose id is below firstChainID stands for no chain: the
// first release stored a count there, of at most 38.
const (
	depthBits    = 5
	firstChainID = 2
	chainIDs     = 1 << (31 - depthBits)
)

func newChain() Chain { return Chain{ID: firstChainID + rand.Uint32N(chainIDs-firstChainID)} }

func (c Chain) stored() int { return int(c.ID)<<depthBits | c.Depth }

func chainOf(post store.Post) Chain {
	if id := post.Chain >> depthBits; id >= firstChainID {
		return Chain{uint32(id), post.Chain % (1 << depthBits)}
	}
	return newChain()
}

// handling is one zone's work on one message: its handlers, and their tasks.
type handling struct {
	Chain
	ofPost   bool
	sent     int
	mayWiden bool // CheckChain has passed once; it is not asked again, so no handler is cut short
}

// cause ties a transaction or a task to the message that led to it.
type cause struct {
	message *handling // or nil
	rested  time.Duration
}

// rest notes a wait that a script asked for. Once such waits add up to chainPause, the task leaves its chain.
func (c *cause) rest(d time.Duration) {
	if c.rested += min(d, chainPause); c.rested >= chainPause {
		*c = cause{}
	}
}

// admitMessage adds a post or a publication to the transaction, and returns its place in a chain.
func (z *Zone) admitMessage(topic, data string, isPost bool) (Chain, error) {
	if err := cmp.Or(z.charge(len(topic)+len(data)), checkKey(topic, store.MaxTopic)); err != nil {
		return Chain{}, err
	}
	h := z.txn.cause.message
	if h == nil {
		return newChain(), nil
	}
	if h.Depth >= maxChainDepth {
		return Chain{}, fmt.Errorf("handlers have passed this message on too often (%d times in a row); does "+
			"one send the topic that it hears? zone:emit tells players, and after(1, …) begins a new chain", maxChainDepth)
	}
	if widens := !h.ofPost || h.sent > 0; widens && !h.mayWiden {
		if err := z.host.CheckChain(h.ID); err != nil {
			return Chain{}, err
		}
		h.mayWiden = true
	}
	h.sent++
	z.onUndo(func() { h.sent-- })
	z.onApply(func() { z.host.GrowChain(h.ID, isPost) })
	return Chain{h.ID, h.Depth + 1}, nil
}

// listener stands for the handlers of one topic, as a key of suspects.
type listener struct{ what, topic string }

func (z *Zone) isHeld(l listener) bool { return z.scheduler.suspects.heldUntil(l).After(z.now) }

// handle runs a message's handlers, unless they keep running away, and tells whether it did.
func (z *Zone) handle(l listener, admit admission, message *handling, fn func() error) bool {
	if z.isHeld(l) {
		return false
	}
	z.transact(l.what, admit, func() error {
		z.txn.cause = cause{message: message}
		err := fn()
		z.scheduler.suspects.note(l, err, z.now)
		return err
	})
	z.runFollowUps()
	return true
}

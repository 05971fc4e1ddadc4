package realm

import (
	"sync"
	"time"

	"github.com/superserver/superserver/internal/link"
)

// item is one piece of work for a zone. An event needs no allocation.
type item struct {
	kind    itemKind
	session *session
	input   link.Input
	arrived time.Duration // an event's, since the origin; 0 unless it is timed
	// received is when an event arrived, timed or not, for its deadline. It may be 0 for a step.
	received time.Duration
	fn       func()
	bytes    int
	putOff   time.Duration // when it joined a backlog, since the origin
}

type itemKind uint8

const (
	funcItem itemKind = iota
	eventItem
	resyncItem
	leaveItem
	postsItem       // the player has new posts
	deliveryItem    // fn runs their handlers
	publicationItem // fn runs the subscribers
	waitingItem     // the player's next waiting event may run
	taskItem        // fn runs a turn of a task, which the event in input.Event.Name started
)

// mailbox is a zone's queue. Any goroutine may add to it.
type mailbox struct {
	mu    sync.Mutex
	items []item
	bytes int
	wake  chan struct{}
}

// offer adds an item if there is room.
func (m *mailbox) offer(it *item) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.items) >= maxQueued || m.bytes+it.bytes > maxQueuedBytes {
		return false
	}
	m.bytes += it.bytes
	m.add(it)
	return true
}

// post adds an item even if the mailbox is full. It is for items whose number is bounded elsewhere.
func (m *mailbox) post(it item) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.add(&it)
}

// do runs a function on the zone's goroutine.
func (m *mailbox) do(fn func()) { m.post(item{fn: fn}) }

func (m *mailbox) add(it *item) {
	if m.items = append(m.items, *it); len(m.items) == 1 {
		m.wakeUp()
	}
}

func (m *mailbox) wakeUp() {
	select {
	case m.wake <- struct{}{}:
	default:
	}
}

// take returns the waiting items. spent is the last batch, whose memory is used again.
func (m *mailbox) take(spent []item) []item {
	clear(spent)
	if cap(spent) > 4096 && len(spent) < 256 {
		spent = nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	items := m.items
	m.items, m.bytes = spent[:0], 0
	return items
}

func (m *mailbox) length() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.items)
}

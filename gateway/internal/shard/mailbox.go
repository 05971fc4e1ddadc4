package shard

import (
	"sync"
	"time"
	"unsafe"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/gateway/internal/feed"
	"github.com/superserver/superserver/internal/link"
)

// mailbox is what other goroutines leave for a shard. They only copy into it,
// and the shard swaps each half for an empty one.
type mailbox struct {
	mu     sync.Mutex
	urgent urgent
	feeds  feedWork
}

// urgent is what a player is waiting on. Every turn takes it.
type urgent struct {
	datagrams    []datagram
	messages     []message
	messageBytes int
	replies      []link.Reply
	data         []byte
	overflow     map[link.Session]struct{} // sessions that lost a reply or a notice
	usage        usage
}

type datagram struct {
	session uint64
	path    cryptoudp.Path
	bytes   link.Range
	from    *session // once it has been looked up
}

// message is a feed.Message whose parts have been copied.
type message struct {
	from           *feed.Conn
	parts          link.Range
	text, tooLarge bool
}

// feedWork is what goes to feeds. The shard takes it only when the round before is over,
// so a shard that is behind finds several ticks, and writes them together.
type feedWork struct {
	items       []item
	ranges      []link.Range
	data        []byte
	notices     []link.Notice
	noticeBytes int
	closed      []link.Closed
	lost        map[link.Session]struct{} // sessions that lost a view, after all those in items
	usage       usage
}

type itemKind uint8

const (
	itemView itemKind = iota
	itemSnapshot
	itemLost
	itemNotice
	itemClosed
)

type item struct {
	session    link.Session
	kind       itemKind
	base       uint32 // view: where in data its ranges count from
	first, end uint32 // view: in ranges; notice, closed: first is the index
	next       uint32 // the session's next item; 0 for none
}

func (u *urgent) keep(bytes []byte) link.Range {
	start := len(u.data)
	u.data = append(u.data, bytes...)
	return link.Range{Start: uint32(start), End: uint32(len(u.data))}
}

func (u *urgent) size() int {
	return len(u.data) + itemCost*(len(u.datagrams)+len(u.messages)+len(u.replies))
}

func (u *urgent) reset(now time.Time) {
	if u.usage.wasteful(now, u.size()) {
		*u = urgent{}
	}
	clear(u.datagrams)
	clear(u.messages)
	u.messageBytes = 0
	u.datagrams, u.messages, u.replies, u.data, u.overflow = u.datagrams[:0], u.messages[:0], u.replies[:0], u.data[:0], nil
}

func (w *feedWork) viewSize() int {
	return len(w.data) + len(w.ranges)*int(unsafe.Sizeof(link.Range{})) + itemCost*(len(w.items)-len(w.notices))
}

func (w *feedWork) reset(now time.Time) {
	if w.usage.wasteful(now, w.viewSize()+w.noticeBytes) {
		*w = feedWork{}
	}
	clear(w.notices)
	*w = feedWork{items: w.items[:0], ranges: w.ranges[:0], data: w.data[:0], notices: w.notices[:0], usage: w.usage}
}

// usage tells when buffers have grown for a burst that is over, so that their memory can be given back.
type usage struct {
	ever, lately int
	since        time.Time
}

func (u *usage) wasteful(now time.Time, size int) bool {
	u.ever, u.lately = max(u.ever, size), max(u.lately, size)
	if now.Sub(u.since) < trimInterval {
		return false
	}
	wasteful := u.ever > keepBytes && u.ever > 4*u.lately
	u.lately, u.since = 0, now
	return wasteful
}

func mark(set *map[link.Session]struct{}, session link.Session) {
	if *set == nil {
		*set = map[link.Session]struct{}{}
	}
	(*set)[session] = struct{}{}
}

// Queued returns how much waits in the mailbox.
func (s *Shard) Queued() (datagrams, bytes int) {
	m := &s.mail
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.urgent.datagrams), m.urgent.size() + m.feeds.viewSize() + m.feeds.noticeBytes
}

package shard

import (
	"sync"
	"time"
	"unsafe"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/gateway/internal/tally"
	"github.com/superserver/superserver/gateway/internal/udp"
	"github.com/superserver/superserver/internal/link"
)

// mailbox is what other goroutines leave for a shard. They only copy into it,
// and the shard swaps each half for an empty one.
type mailbox struct {
	mu     sync.Mutex
	urgent urgent
	world  world
}

// urgent is what a player is waiting on. Every turn takes it.
type urgent struct {
	datagrams []datagram
	replies   []link.Reply
	data      []byte
	overflow  map[link.Session]struct{} // sessions that lost a reply or a notice
	usage     usage
}

type datagram struct {
	session uint64
	from    cryptoudp.Path
	bytes   link.Range
}

// world is what goes to feeds. It is taken only once the last has been written,
// so a shard that is behind finds several ticks, and writes them together.
type world struct {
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

func (u *urgent) size() int { return len(u.data) + itemCost*(len(u.datagrams)+len(u.replies)) }

func (u *urgent) reset(now time.Time) {
	if u.usage.wasteful(now, u.size()) {
		*u = urgent{}
	}
	u.datagrams, u.replies, u.data, u.overflow = u.datagrams[:0], u.replies[:0], u.data[:0], nil
}

func (w *world) viewSize() int {
	return len(w.data) + len(w.ranges)*int(unsafe.Sizeof(link.Range{})) + itemCost*(len(w.items)-len(w.notices))
}

func (w *world) reset(now time.Time) {
	if w.usage.wasteful(now, w.viewSize()+w.noticeBytes) {
		*w = world{}
	}
	clear(w.notices)
	*w = world{items: w.items[:0], ranges: w.ranges[:0], data: w.data[:0], notices: w.notices[:0], usage: w.usage}
}

// usage tells when buffers are far larger than they have lately needed to be.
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

// PostDatagram queues a datagram that claims a session. Wake must follow.
func (s *Shard) PostDatagram(session uint64, from udp.Route, tunnelled bool, bytes []byte) {
	s.mail.mu.Lock()
	defer s.mail.mu.Unlock()
	u := &s.mail.urgent
	if len(u.datagrams) >= maxQueuedDatagrams {
		s.Sheet.Add(tally.DatagramQueue, 1)
		return
	}
	path := cryptoudp.Path{Remote: from.Remote, Local: from.Local, Tunnel: tunnelled}
	u.datagrams = append(u.datagrams, datagram{session, path, u.keep(bytes)})
}

// PostBatch copies what a batch holds for this shard's sessions.
func (s *Shard) PostBatch(down *link.Down) {
	s.mail.mu.Lock()
	replies, views := s.postReplies(down), s.postViews(down)
	rest := s.postNoticesAndClosed(down)
	s.mail.mu.Unlock()
	if replies || views || rest {
		s.Wake()
	}
}

func (s *Shard) owns(session link.Session) bool { return uint64(session)%s.cfg.Count == s.cfg.Index }

func (s *Shard) postReplies(down *link.Down) (posted bool) {
	u := &s.mail.urgent
	for _, reply := range down.Replies {
		if !s.owns(reply.Session) {
			continue
		}
		if posted = true; u.size() > maxQueuedMessages {
			s.Sheet.Add(tally.ReplyUnsent, 1)
			mark(&u.overflow, reply.Session)
			continue
		}
		reply.Message = u.keep(down.Bytes(reply.Message))
		u.replies = append(u.replies, reply)
	}
	return posted
}

// postViews takes or discards a batch's views together, so a batch of any size fits an empty mailbox.
func (s *Shard) postViews(down *link.Down) (posted bool) {
	w := &s.mail.world
	full, shared, base := w.viewSize() > maxQueuedViews, s.sharesData(down), uint32(len(w.data))
	if shared && !full {
		w.data = append(w.data, down.Data...)
	}
	for _, view := range down.Views {
		if !s.owns(view.Session) {
			continue
		}
		if posted = true; full {
			s.Sheet.Add(tally.ViewQueue, 1)
			mark(&w.lost, view.Session)
			continue
		}
		it := item{session: view.Session, kind: itemView, base: base, first: uint32(len(w.ranges))}
		if view.Snapshot {
			it.kind = itemSnapshot
		}
		if ranges := down.Ranges[view.First:view.End]; shared {
			w.ranges = append(w.ranges, ranges...)
		} else {
			it.base = uint32(len(w.data))
			for _, r := range ranges {
				w.data = append(w.data, down.Bytes(r)...)
			}
			w.ranges = append(w.ranges, link.Range{End: uint32(len(w.data)) - it.base})
		}
		it.end = uint32(len(w.ranges))
		w.items = append(w.items, it)
	}
	return posted
}

// sharesData reports whether the batch's Data is less to copy than this shard's views of it.
func (s *Shard) sharesData(down *link.Down) bool {
	size := 0
	for _, view := range down.Views {
		if s.owns(view.Session) {
			for _, r := range down.Ranges[view.First:view.End] {
				size += int(r.End - r.Start)
			}
			if size > len(down.Data) {
				return true
			}
		}
	}
	return false
}

func (s *Shard) postNoticesAndClosed(down *link.Down) (posted bool) {
	w := &s.mail.world
	for _, notice := range down.Notices {
		if !s.owns(notice.Session) {
			continue
		}
		if posted = true; w.noticeBytes > maxQueuedMessages {
			s.Sheet.Add(tally.NoticeUnsent, 1)
			mark(&s.mail.urgent.overflow, notice.Session)
			continue
		}
		w.noticeBytes += len(notice.Name) + len(notice.Data) + itemCost
		w.items = append(w.items, item{session: notice.Session, kind: itemNotice, first: uint32(len(w.notices))})
		w.notices = append(w.notices, notice)
	}
	for _, closed := range down.Closed { // one for each session, so bounded as they are
		if s.owns(closed.Session) {
			posted = true
			w.items = append(w.items, item{session: closed.Session, kind: itemClosed, first: uint32(len(w.closed))})
			w.closed = append(w.closed, closed)
		}
	}
	return posted
}

// Queued returns how much waits in the mailbox.
func (s *Shard) Queued() (datagrams, bytes int) {
	m := &s.mail
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.urgent.datagrams), m.urgent.size() + m.world.viewSize() + m.world.noticeBytes
}

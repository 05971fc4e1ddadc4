package shard

import (
	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/gateway/internal/counters"
	"github.com/superserver/superserver/gateway/internal/feed"
	"github.com/superserver/superserver/gateway/internal/udp"
	"github.com/superserver/superserver/internal/link"
)

// PostDatagram queues a datagram that claims a session. Wake must follow.
func (s *Shard) PostDatagram(session uint64, from udp.Route, tunnelled bool, bytes []byte) {
	s.mail.mu.Lock()
	defer s.mail.mu.Unlock()
	u := &s.mail.urgent
	if len(u.datagrams) >= maxQueuedDatagrams {
		s.Counts.Add(counters.DatagramQueue, 1)
		return
	}
	path := cryptoudp.Path{Remote: from.Remote, Local: from.Local, Tunnel: tunnelled}
	u.datagrams = append(u.datagrams, datagram{session: session, path: path, bytes: u.keep(bytes)})
}

// PostMessage queues a WebSocket's message, and reports false if there is no room.
func (s *Shard) PostMessage(from *feed.Conn, m feed.Message) bool {
	defer s.Wake()
	s.mail.mu.Lock()
	defer s.mail.mu.Unlock()
	u := &s.mail.urgent
	if u.messageBytes > maxQueuedParts {
		return false
	}
	u.messageBytes += len(m.Parts) + itemCost
	u.messages = append(u.messages, message{from, u.keep(m.Parts), m.Text, m.TooLarge})
	return true
}

// PostBatch copies a batch, all of which is for this shard's sessions.
func (s *Shard) PostBatch(down *link.Down) {
	s.mail.mu.Lock()
	s.postReplies(down)
	s.postViews(down)
	s.postNoticesAndClosed(down)
	s.mail.mu.Unlock()
	s.Wake()
}

func (s *Shard) postReplies(down *link.Down) {
	u := &s.mail.urgent
	for _, reply := range down.Replies {
		if u.size() > maxQueuedMessages {
			s.Counts.Add(counters.ReplyUnsent, 1)
			mark(&u.overflow, reply.Session)
			continue
		}
		reply.Message = u.keep(down.Bytes(reply.Message))
		u.replies = append(u.replies, reply)
	}
}

// postViews takes or discards a batch's views together, so a batch of any size fits an empty mailbox.
func (s *Shard) postViews(down *link.Down) {
	w := &s.mail.feeds
	full, shared, base := w.viewSize() > maxQueuedViews, sharesData(down), uint32(len(w.data))
	if shared && !full {
		w.data = append(w.data, down.Data...)
	}
	for _, view := range down.Views {
		if full {
			s.Counts.Add(counters.ViewQueue, 1)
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
}

// sharesData reports whether copying the batch's whole Data is cheaper than copying each view's ranges.
func sharesData(down *link.Down) bool {
	size := 0
	for _, view := range down.Views {
		for _, r := range down.Ranges[view.First:view.End] {
			size += int(r.End - r.Start)
		}
		if size > len(down.Data) {
			return true
		}
	}
	return false
}

func (s *Shard) postNoticesAndClosed(down *link.Down) {
	w := &s.mail.feeds
	for _, notice := range down.Notices {
		if w.noticeBytes > maxQueuedMessages {
			s.Counts.Add(counters.NoticeUnsent, 1)
			mark(&s.mail.urgent.overflow, notice.Session)
			continue
		}
		w.noticeBytes += len(notice.Name) + len(notice.Data) + itemCost
		w.items = append(w.items, item{session: notice.Session, kind: itemNotice, first: uint32(len(w.notices))})
		w.notices = append(w.notices, notice)
	}
	for _, closed := range down.Closed { // one for each session, so bounded as they are
		w.items = append(w.items, item{session: closed.Session, kind: itemClosed, first: uint32(len(w.closed))})
		w.closed = append(w.closed, closed)
	}
}

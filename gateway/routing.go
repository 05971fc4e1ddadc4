package gateway

import (
	"sync"

	"github.com/superserver/superserver/gateway/internal/counters"
	"github.com/superserver/superserver/gateway/internal/feed"
	"github.com/superserver/superserver/gateway/internal/shard"
	"github.com/superserver/superserver/gateway/internal/udp"
	"github.com/superserver/superserver/internal/link"
)

// shards passes each thing to the shard that owns its session. It is the feed's Host.
type shards []*shard.Shard

func (s shards) index(session uint64) int       { return int(session % uint64(len(s))) }
func (s shards) of(session uint64) *shard.Shard { return s[s.index(session)] }

func (s shards) Key(session uint64) ([16]byte, bool)   { return s.of(session).Key(session) }
func (s shards) Attach(c *feed.Conn, last uint32) bool { return s.of(c.Session).Attach(c, last) }
func (s shards) Drained(c *feed.Conn)                  { s.of(c.Session).Drained(c) }
func (s shards) Lost(c *feed.Conn)                     { s.of(c.Session).Lost(c) }

func (s shards) Received(c *feed.Conn, m feed.Message) bool { return s.of(c.Session).PostMessage(c, m) }

func (s shards) Tunnelled(c *feed.Conn, datagram []byte) {
	owner := s.of(c.Session)
	owner.Counts.Add(counters.Tunnelled, 1)
	owner.Counts.Add(counters.DatagramsIn, 1)
	owner.Counts.Add(counters.DatagramBytesIn, len(datagram))
	owner.PostDatagram(c.Session, udp.Route{}, true, datagram)
	owner.Wake()
}

// shares holds a batch's lists by shard, while it is passed on.
var shares = sync.Pool{New: func() any { return new([maxWorkers]link.Down) }}

// postBatch goes through a batch once, and gives each shard only its own sessions' part.
func (s shards) postBatch(down *link.Down) {
	if len(s) == 1 {
		s[0].PostBatch(down)
		return
	}
	parts := shares.Get().(*[maxWorkers]link.Down)
	defer shares.Put(parts)
	of := func(session link.Session) *link.Down { return &parts[s.index(uint64(session))] }
	for _, reply := range down.Replies {
		part := of(reply.Session)
		part.Replies = append(part.Replies, reply)
	}
	for _, view := range down.Views {
		part := of(view.Session)
		part.Views = append(part.Views, view)
	}
	for _, notice := range down.Notices {
		part := of(notice.Session)
		part.Notices = append(part.Notices, notice)
	}
	for _, closed := range down.Closed {
		part := of(closed.Session)
		part.Closed = append(part.Closed, closed)
	}
	for i, owner := range s {
		if part := &parts[i]; !part.Empty() {
			part.Ranges, part.Data = down.Ranges, down.Data
			owner.PostBatch(part)
			part.Ranges, part.Data = nil, nil
			part.Reset()
		}
	}
}

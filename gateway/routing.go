package gateway

import (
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

func (s shards) postBatch(down *link.Down) {
	for _, owner := range s {
		owner.PostBatch(down)
	}
}

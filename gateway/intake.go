package gateway

import (
	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/gateway/internal/counters"
	"github.com/superserver/superserver/gateway/internal/shard"
	"github.com/superserver/superserver/gateway/internal/udp"
)

// intake drops junk where it is read, and wakes each shard once for a batch.
type intake struct {
	shards shards
	counts *counters.Set
}

func (in *intake) Receive(batch []udp.Datagram) {
	var posted [maxWorkers]bool
	bytes := 0
	for i := range batch {
		d := &batch[i]
		bytes += len(d.Data)
		session, err := cryptoudp.SessionOf(d.Data)
		if err != nil {
			in.counts.Add(shard.DropCounter(err), 1)
			continue
		}
		owner := in.shards.index(uint64(session))
		in.shards[owner].PostDatagram(uint64(session), d.Route, false, d.Data)
		posted[owner] = true
	}
	in.counts.Add(counters.DatagramsIn, len(batch))
	in.counts.Add(counters.DatagramBytesIn, bytes)
	for i, owner := range in.shards {
		if posted[i] {
			owner.Wake()
		}
	}
}

func (in *intake) ReadFailed(error) { in.counts.Add(counters.DatagramRead, 1) }

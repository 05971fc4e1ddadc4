package gateway

import (
	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/gateway/internal/shard"
	"github.com/superserver/superserver/gateway/internal/tally"
	"github.com/superserver/superserver/gateway/internal/udp"
)

// intake drops junk where it is read, and wakes each shard once for a gulp.
type intake struct {
	shards shards
	sheet  *tally.Sheet
}

func (in *intake) Receive(gulp []udp.Datagram) {
	var posted [maxWorkers]bool
	bytes := 0
	for i := range gulp {
		d := &gulp[i]
		bytes += len(d.Data)
		session, err := cryptoudp.SessionOf(d.Data)
		if err != nil {
			in.sheet.Add(shard.DropCounter(err), 1)
			continue
		}
		owner := in.shards.index(uint64(session))
		in.shards[owner].PostDatagram(uint64(session), d.Route, false, d.Data)
		posted[owner] = true
	}
	in.sheet.Add(tally.DatagramsIn, len(gulp))
	in.sheet.Add(tally.DatagramBytesIn, bytes)
	for i, owner := range in.shards {
		if posted[i] {
			owner.Wake()
		}
	}
}

func (in *intake) ReadFailed(error) { in.sheet.Add(tally.DatagramRead, 1) }

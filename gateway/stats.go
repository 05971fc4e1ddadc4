package gateway

import (
	"cmp"
	"slices"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/gateway/internal/counters"
	"github.com/superserver/superserver/gateway/internal/shard"
	"github.com/superserver/superserver/internal/oversee"
)

// Stats waits for no session, and costs the same for any number of them.
func (g *Gateway) Stats() oversee.GatewayStats {
	sum := func(c counters.Counter) uint64 {
		n := g.counts.Get(c)
		for _, s := range g.shards {
			n += s.Counts.Get(c)
		}
		return uint64(n)
	}
	stats := oversee.GatewayStats{
		Feeds: int(sum(counters.Feeds)), Waiting: int(sum(counters.Waiting)), OpenEvents: int(sum(counters.OpenEvents)),
		PendingBytes: g.door.Pending(), Admitted: sum(counters.Admitted),
		DatagramsIn: sum(counters.DatagramsIn), DatagramsOut: sum(counters.DatagramsOut),
		DatagramBytesIn: sum(counters.DatagramBytesIn), DatagramBytesOut: sum(counters.DatagramBytesOut),
		Tunnelled: sum(counters.Tunnelled), FeedWrites: sum(counters.FeedWrites), FeedBytesOut: sum(counters.FeedBytesOut),
		Attaches: sum(counters.Attaches), Events: sum(counters.Events), Verdicts: sum(counters.Verdicts),
		Notices: sum(counters.Notices), Snapshots: sum(counters.Snapshots), Resyncs: sum(counters.Resyncs),
		Drops: map[string]uint64{}, Ended: map[string]uint64{},
	}
	for counter, name := range counters.DropNames() {
		stats.Drops[name] = sum(counter)
	}
	for _, s := range g.shards {
		datagrams, bytes := s.Queued()
		stats.QueuedDatagrams += datagrams
		stats.QueuedBytes += bytes
		for reason := range s.Counts.Ended {
			stats.Ended[reasonName(cryptoudp.Reason(reason))] += s.Counts.Ended[reason].Load()
		}
	}
	stats.Sessions = g.places.taken()
	return stats
}

// reasonName keeps a client, which can close with any number, from making up names.
func reasonName(r cryptoudp.Reason) string {
	if r >= cryptoudp.ReasonLogoff && r <= cryptoudp.ReasonProtocolError || r >= cryptoudp.ReasonTimeout && r <= cryptoudp.ReasonOverloaded {
		return r.String()
	}
	return "other"
}

// Players lists the sessions that are not ending, by character.
func (g *Gateway) Players() []oversee.Player {
	var players []oversee.Player
	for _, s := range g.shards {
		s.Players(func(p shard.Player) { players = append(players, oversee.Player(p)) })
	}
	slices.SortFunc(players, func(a, b oversee.Player) int { return cmp.Compare(a.Character, b.Character) })
	return players
}

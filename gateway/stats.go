package gateway

import (
	"cmp"
	"slices"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/gateway/internal/shard"
	"github.com/superserver/superserver/gateway/internal/tally"
	"github.com/superserver/superserver/internal/oversee"
)

// Stats waits for no session, and costs the same for any number of them.
func (g *Gateway) Stats() oversee.GatewayStats {
	sum := func(c tally.Counter) uint64 {
		n := g.sheet.Get(c)
		for _, s := range g.shards {
			n += s.Sheet.Get(c)
		}
		return uint64(n)
	}
	stats := oversee.GatewayStats{
		Feeds: int(sum(tally.Feeds)), Waiting: int(sum(tally.Waiting)), OpenEvents: int(sum(tally.OpenEvents)),
		PendingBytes: g.door.Pending(), Admitted: sum(tally.Admitted),
		DatagramsIn: sum(tally.DatagramsIn), DatagramsOut: sum(tally.DatagramsOut),
		DatagramBytesIn: sum(tally.DatagramBytesIn), DatagramBytesOut: sum(tally.DatagramBytesOut),
		Tunnelled: sum(tally.Tunnelled), FeedWrites: sum(tally.FeedWrites), FeedBytesOut: sum(tally.FeedBytesOut),
		Attaches: sum(tally.Attaches), Events: sum(tally.Events), Verdicts: sum(tally.Verdicts),
		Notices: sum(tally.Notices), Snapshots: sum(tally.Snapshots), Resyncs: sum(tally.Resyncs),
		Drops: map[string]uint64{}, Ended: map[string]uint64{},
	}
	for counter, name := range tally.DropNames() {
		stats.Drops[name] = sum(counter)
	}
	for _, s := range g.shards {
		datagrams, bytes := s.Queued()
		stats.QueuedDatagrams += datagrams
		stats.QueuedBytes += bytes
		for reason := range s.Sheet.Ended {
			stats.Ended[reasonName(cryptoudp.Reason(reason))] += s.Sheet.Ended[reason].Load()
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

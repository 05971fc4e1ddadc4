package gateway

import (
	"cmp"
	"net/netip"
	"slices"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/gateway/internal/shard"
	"github.com/superserver/superserver/gateway/internal/tally"
)

// Stats is a gateway's state and, in its unsigned fields, totals since New.
type Stats struct {
	Sessions        int // admitted and not ending; what MaxPlayers bounds
	Feeds           int // attached connections
	Waiting         int // connections that have yet to attach
	OpenEvents      int // awaiting the manager's verdict
	QueuedDatagrams int // read and not yet opened
	QueuedBytes     int // of those and of the manager's batches
	PendingBytes    int // held for slow readers

	Admitted                          uint64
	DatagramsIn, DatagramsOut         uint64 // junk and tunnelled ones included
	DatagramBytesIn, DatagramBytesOut uint64
	Tunnelled                         uint64 // of DatagramsIn
	FeedWrites, FeedBytesOut          uint64
	Attaches                          uint64
	Events                            uint64 // passed to the manager
	Verdicts                          uint64 // the gateway's own rejections included
	Notices                           uint64
	Snapshots                         uint64 // written to feeds
	Resyncs                           uint64 // snapshots asked for after a session's first

	// Drops counts what was dropped or rejected. Every reason is always present, and
	// begins with the kind of thing: "datagram_crc", "event_rate", "view_slow_feed".
	Drops map[string]uint64
	// Ended counts sessions by the reason that they ended for, such as "logoff".
	// Reasons that the protocol does not list count as "other".
	Ended map[string]uint64
}

// Stats waits for no session, and costs the same for any number of them.
func (g *Gateway) Stats() Stats {
	sum := func(c tally.Counter) uint64 {
		n := g.sheet.Get(c)
		for _, s := range g.shards {
			n += s.Sheet.Get(c)
		}
		return uint64(n)
	}
	stats := Stats{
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
	g.mu.Lock()
	defer g.mu.Unlock()
	stats.Sessions = len(g.players)
	return stats
}

// reasonName keeps a client, which can close with any number, from making up names.
func reasonName(r cryptoudp.Reason) string {
	if r >= cryptoudp.ReasonLogoff && r <= cryptoudp.ReasonProtocolError || r >= cryptoudp.ReasonTimeout && r <= cryptoudp.ReasonOverloaded {
		return r.String()
	}
	return "other"
}

// Player describes a session.
type Player struct {
	Character uint64
	Since     time.Time      // when it was admitted
	InWorld   bool           // its feed has attached at least once
	Attached  bool           // it has a feed now
	Address   netip.AddrPort // the feed's, if Tunnelled; zero until there is a path
	RoundTrip time.Duration
	Loss      float64 // from 0 to 1
	Tunnelled bool    // its datagrams go by the feed
}

// Players lists the sessions that are not ending, by character.
func (g *Gateway) Players() []Player {
	var players []Player
	for _, s := range g.shards {
		s.Players(func(p shard.Player) { players = append(players, Player(p)) })
	}
	slices.SortFunc(players, func(a, b Player) int { return cmp.Compare(a.Character, b.Character) })
	return players
}

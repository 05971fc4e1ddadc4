package oversee

import (
	"net/netip"
	"time"
)

// GatewayStats is a gateway's state and, in its unsigned fields, totals since its start.
type GatewayStats struct {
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

// Player describes a session.
type Player struct {
	Character   uint64
	Since       time.Time      // when it was admitted
	InWorld     bool           // its feed has attached at least once
	Attached    bool           // it has a feed now
	Address     netip.AddrPort // the feed's, if Tunnelled; zero until there is a path
	RoundTrip   time.Duration  // zero until it is measured
	RoundTripAt time.Time      // when it last was; an idle player's is not
	Loss        float64        // from 0 to 1, in the worse direction
	Tunnelled   bool           // its datagrams go by the feed
	WebSocket   bool           // it has a WebSocket in place of datagrams and a feed
}

// Package counters counts what a gateway does and what it drops. Any goroutine may
// add to a Set or read it; each busy goroutine has its own, and readers sum them.
package counters

import "sync/atomic"

// Counter names one value of a Set.
type Counter int

// Totals, then gauges, then drops.
const (
	Admitted Counter = iota
	DatagramsIn
	DatagramsOut
	DatagramBytesIn
	DatagramBytesOut
	Tunnelled
	FeedWrites
	FeedBytesOut
	Attaches
	Events
	Verdicts
	Notices
	Snapshots
	Resyncs

	Feeds
	Waiting
	OpenEvents

	DatagramLength
	DatagramVersion
	DatagramCRC
	DatagramSession
	DatagramReplay
	DatagramTag
	DatagramMalformed
	DatagramWindow
	DatagramRate
	DatagramQueue
	DatagramRead
	DatagramWrite
	EventMalformed
	EventBadArgs
	EventStale
	EventRate
	EventBusy
	ReplyUnsent
	ViewNoFeed
	ViewUnsynced
	ViewSlowFeed
	ViewQueue
	RecordOversized
	NoticeUnsent
	NoticeGap
	TunnelSlowFeed
	FeedAccept
	FeedEvicted
	FeedUnattached
	FeedRefused
	FeedForged
	FeedMalformed
	FeedAttachRate
	WebSocketMalformed
	WebSocketTooLarge
	WebSocketFiles

	numCounters
)

// DropNames returns the word for each counter of drops, as metrics show it.
func DropNames() map[Counter]string {
	return map[Counter]string{
		DatagramLength: "datagram_length", DatagramVersion: "datagram_version", DatagramCRC: "datagram_crc",
		DatagramSession: "datagram_session", DatagramReplay: "datagram_replay", DatagramTag: "datagram_tag",
		DatagramMalformed: "datagram_malformed", DatagramWindow: "datagram_window", DatagramRate: "datagram_rate",
		DatagramQueue: "datagram_queue", DatagramRead: "datagram_read", DatagramWrite: "datagram_write",
		EventMalformed: "event_malformed", EventBadArgs: "event_bad_args", EventStale: "event_stale",
		EventRate: "event_rate", EventBusy: "event_busy", ReplyUnsent: "reply_unsent",
		ViewNoFeed: "view_no_feed", ViewUnsynced: "view_unsynced", ViewSlowFeed: "view_slow_feed",
		ViewQueue: "view_queue", RecordOversized: "record_oversized", NoticeUnsent: "notice_unsent",
		NoticeGap: "notice_gap", TunnelSlowFeed: "tunnel_slow_feed", FeedAccept: "feed_accept",
		FeedEvicted: "feed_evicted", FeedUnattached: "feed_unattached", FeedRefused: "feed_refused",
		FeedForged: "feed_forged", FeedMalformed: "feed_malformed", FeedAttachRate: "feed_attach_rate",
		WebSocketMalformed: "websocket_malformed", WebSocketTooLarge: "websocket_too_large", WebSocketFiles: "websocket_files",
	}
}

// Set has a value for each Counter. Its zero value is ready.
type Set struct {
	values [numCounters]atomic.Int64
	Ended  [256]atomic.Uint64 // sessions, by the reason's number
}

// Add changes a counter by n.
func (s *Set) Add(c Counter, n int) { s.values[c].Add(int64(n)) }

// Get reads a counter.
func (s *Set) Get(c Counter) int64 { return s.values[c].Load() }

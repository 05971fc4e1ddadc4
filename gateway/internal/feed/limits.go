// Package feed is the server's side of the TCP feed. A Door accepts connections
// and proves their sessions, with one parked goroutine reading each Conn. A
// Stream, which belongs to the goroutine that owns its session, turns views and
// notices into frames and writes them without ever waiting. A WebSocket is
// a Conn too, whose messages stand in for frames and carry the replies as well.
package feed

import "time"

// Connections.
const (
	// maxWaiting bounds connections that have yet to attach. An honest one waits
	// for a round trip, so this many is a whole server coming back at once.
	maxWaiting    = 4096
	attachTimeout = 10 * time.Second // allows three resends on a bad network
	idleAge       = time.Second      // after this, a waiting connection gives way when descriptors run out
	finishTimeout = 2 * time.Second  // for the last frames to leave and the client to hang up

	minAcceptPause = 5 * time.Millisecond
	maxAcceptPause = time.Second

	// maxClientFrame is a tunnelled datagram with room to spare; clients send nothing larger.
	maxClientFrame = 2048
	// Past this rate, which is above a session's for packets, a feed is read more slowly.
	clientFramesPerSecond = 1000
	clientFrameBurst      = 4000

	// maxBatch is the most feeds that one system call writes to.
	maxBatch = 64

	// kernelBuffer keeps the system from hoarding megabytes of old ticks for a
	// stalled reader, and still carries 400 KiB a second at a 300 ms round trip.
	kernelBuffer = 128 << 10
)

// WebSockets.
const (
	// messageSize is where a message is cut. One record or reply may take it a little further.
	messageSize = 32 << 10
	// supersededTimeout is short, since a connection that its client has replaced is mostly dead.
	supersededTimeout = 250 * time.Millisecond
	// maxStray bounds what TLS answers by itself, such as key updates, to a client that reads nothing.
	maxStray     = 4 << 10
	mailboxPause = 5 * time.Millisecond
)

// Slow readers.
const (
	// A feed with more than maxPending bytes unwritten loses views until it drains.
	// A view is never cut, so a snapshot of any size gets through.
	maxPending = 1 << 20
	// Once all feeds together hold pendingBudget, tightPending takes its place.
	pendingBudget = 128 << 20
	tightPending  = 32 << 10
	// tunnelReserve is room above the limit for verdicts.
	tunnelReserve = 64 << 10
)

// Thin links; see gauge.
const (
	// A feed is measured after each gaugeBytes, but between gaugeOften and gaugeSeldom apart.
	gaugeBytes              = 4 << 10
	gaugeOften, gaugeSeldom = 100 * time.Millisecond, time.Second
	maxReadings             = 256
	// Bytes are late after lateAfter and a round trip. After staleAfter the feed
	// loses views until it has caught up, since a snapshot then tells more.
	lateAfter, staleAfter = 150 * time.Millisecond, 5 * time.Second
	largeWrite            = 32 << 10
	// A link is taken to carry minCarried bytes a second at least, so that a stall
	// does not thin a small view. From keepsUp on, it counts as no limit.
	minCarried, keepsUp = 8 << 10, 1 << 20
)

// Notices.
const (
	// The backlog for a feed that returns.
	backlogNotices = 256
	backlogBytes   = 128 << 10
	// A notice written this long ago has arrived, or its feed has been replaced.
	backlogAge = 2 * time.Minute
	// burstBytes bounds notices that wait their turn on a feed that is keeping up.
	burstBytes = 16 << 20
	noticeCost = 64 // bookkeeping, counted with each notice's bytes
)

const (
	heartbeat     = 3 * time.Second
	heartbeatGrid = 100 * time.Millisecond // heartbeats share wake-ups
)

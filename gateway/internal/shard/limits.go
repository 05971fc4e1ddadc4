package shard

import "time"

// What one session may cost, besides the events that package rates allows.
const (
	packetsPerSecond, packetBurst = 1000, 4000 // steps, acks and the byte rate in fragments, twice over

	// A snapshot is the dearest thing that a client can ask of a zone. Past
	// this rate it comes later; past the rate of attaches, the connection is closed.
	snapshotsPerSecond, snapshotBurst = 1, 5
	attachesPerSecond, attachBurst    = 2, 20
	snapshotRetry                     = 250 * time.Millisecond

	maxOpenEvents = 2048    // awaiting the manager's verdict; more are rejected as busy
	replyBytes    = 1 << 20 // unacked on each channel; more end the session as overloaded
)

// What a shard's mailbox holds.
const (
	maxQueuedDatagrams = 8192     // more are dropped, and their senders resend
	maxQueuedParts     = 1 << 20  // bytes of WebSockets' messages; more wait in their sockets
	maxQueuedViews     = 16 << 20 // bytes; later views are discarded, and their sessions resync
	maxQueuedMessages  = 64 << 20 // bytes of replies or of notices; more end their sessions as overloaded
	itemCost           = 64       // bookkeeping, counted with each item's bytes

	// A mailbox gives back the memory of a burst after this long.
	trimInterval = 5 * time.Second
	keepBytes    = 128 << 10
)

// New players wait for strainLasts once every round of writes for strainAfter
// has taken a tick and a half, which means that feeds are combining ticks.
const (
	slowRound   = 75 * time.Millisecond
	strainAfter = 2 * time.Second
	strainLasts = time.Second
)

// A turn serves this many sessions' views or timers, about half a millisecond
// of writes, before datagrams and verdicts have theirs.
const (
	sliceSessions = 48
	sliceBytes    = 512 << 10
)

const (
	// A client pings after a second, so a longer silence is an outage. For outageTrail
	// afterwards, while its resends catch up, its events tell the zone how long the outage was.
	outage      = 1200 * time.Millisecond
	outageTrail = 3 * time.Second

	// enterTimeout runs from the login to the first snapshot. A game may load in that time, on a slow disk.
	enterTimeout = 15 * time.Minute
	leaveTimeout = 5 * time.Second // for the manager to answer open events
	// noticeLead lets the last notice, on TCP, arrive before the CLOSE, on UDP.
	noticeLead = 100 * time.Millisecond
	// nextTick is how long after a tick the next is still expected: a tick, and some slack.
	nextTick = 70 * time.Millisecond
	// lateFeed is how long a feed that attaches to an ended session stays to carry its CLOSE.
	lateFeed = 5 * time.Second

	// At shutdown, the time for open verdicts to come, and for all to be acked.
	stopLeave = 300 * time.Millisecond
	stopClose = time.Second
)

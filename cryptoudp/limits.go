package cryptoudp

import (
	"math"
	"time"
)

const (
	// MaxDatagram is the size of the largest datagram. It fits IPv6's smallest MTU.
	MaxDatagram = 1200
	// MaxMessage is the size of the largest message.
	MaxMessage = 32 << 10
)

// Sizes and counts.
const (
	maxChannels  = 256 // a channel is named by one byte
	maxCloseText = 255 // its length is one byte

	windowIDs   = 256      // how far a sender may run ahead of its oldest unacked message
	windowBytes = 64 << 10 // the same, in message bytes

	maxFragments  = 256                      // of one message: enough for fragments of 128 bytes
	maxHeldBytes  = windowBytes + MaxMessage // per channel, however a sender rounds its window
	maxHeldPieces = 1024                     // per channel: a full window of 128-byte fragments

	defaultQueueBytes = 256 << 10 // four windows
	queuedPartCost    = 32        // bookkeeping per queued part, so empty messages count too

	replayWindow  = 1024
	ackSpan       = 32 // packets that an ack covers below its highest
	ackEvery      = 16 // packets after which an ack leaves at once
	maxAckBacklog = 8  // acks kept for a caller that receives a long burst before it flushes
	flushPackets  = 16

	minFlight = 3 * MaxDatagram // bytes that a channel may have in flight on any link

	riderSize  = 128 // the largest message that is repeated early; see addRiders
	riderBytes = 512 // of such repeats in one flush: over a second of steps

	maxSentPackets = 512  // remembered while they await an ack; older ones count as lost
	maxSentParts   = 4096 // parts that those packets name

	amplification  = 3 // bytes to an unproven address for each byte from it
	probesToReturn = 3 // answered in a row before leaving the tunnel, so that very lossy UDP is not chosen
	narrowMisses   = 3 // lost packets during a wait for answers, before the path counts as narrow
	closeCopies    = 3 // from a Peer that does not stay to repeat its CLOSE

	// A session winds down at drainPacket and is cut at closePacket, which leaves numbers for CLOSE.
	drainPacket = math.MaxUint32 - 1<<20
	closePacket = math.MaxUint32 - 1<<12
	lastPacket  = math.MaxUint32 - 1
	lastID      = math.MaxUint32 - 1
)

// Timers.
const (
	never = time.Duration(math.MaxInt64)

	defaultTimeout = 10 * time.Second
	linger         = 30 * time.Second // a closed server answers with CLOSE this long

	serverAckDelay = 20 * time.Millisecond
	clientAckDelay = 150 * time.Millisecond // longer than the time between steps, so steps carry the acks
	ackSlack       = 2 * time.Millisecond   // acks are due this early, as timers fire late

	initialRTT   = 100 * time.Millisecond
	minMargin    = 10 * time.Millisecond // on a link with no jitter of its own
	maxRoundTrip = 2 * time.Second       // caps samples and first waits after a stalled tunnel
	maxDoublings = 3
	stall        = time.Second      // a gap this long is an outage; its end resets the resend waits
	burstGap     = time.Millisecond // between full flushes

	backlogMemory = 2 * maxRoundTrip // the link's measured capacity is forgotten this long after a backlog
	queuedTrip    = time.Second      // a round trip this long means that the link's queue is full

	keepAlive     = time.Second
	retryInterval = 200 * time.Millisecond // of an unanswered PING or CHALLENGE

	// With keepAlive, these put even an idle client on the tunnel in under 3 seconds.
	minPatience = 800 * time.Millisecond
	maxPatience = 1400 * time.Millisecond

	probeInterval = time.Second
	probeFollowUp = 100 * time.Millisecond // after a probe that was answered

	narrowWait = 3 * time.Second // longer than ordinary loss delays an answer
	// How long a client stays on the tunnel after finding UDP narrow. Probes are too small to show that
	// large datagrams pass again, so each new try of UDP may cost another narrowWait.
	firstStay, longestStay = 30 * time.Second, 8 * time.Minute

	trimInterval = 2 * time.Second // buffers shrink to what the last interval needed
)

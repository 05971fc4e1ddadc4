package cluster

import "time"

const (
	defaultPort = "9730"

	// maxQueued bounds the bytes that wait to be sent on a link, and so a batch.
	// It is also what NATS holds for a slow reader by default. More breaks the link.
	maxQueued = 64 << 20
	// maxPiece keeps one link's burst from holding up the rest. NATS's own
	// payload limit applies where it is lower.
	maxPiece = 256 << 10
	// keepBytes is the largest buffer that outlives its burst.
	keepBytes = 4 << 20

	// maxGateways bounds a manager's links, far above what it can feed.
	maxGateways = 256
	// maxQuestions are answered at once. More are refused.
	maxQuestions = 32

	// retryPause separates tries of NATS, and readings of the lease.
	retryPause = 250 * time.Millisecond
	// maxFailures is how many causes of failed tries are remembered, so as not to log them again.
	maxFailures = 32
	// A NATS server that has frozen is left for another after these pings.
	pingEvery, maxPings = 2 * time.Second, 3
	// One that has stopped reading is left after this.
	writeTimeout = 5 * time.Second
)

// timing is a struct so that tests can shorten it.
type timing struct {
	heartbeat time.Duration // the longest that an end sends nothing
	silence   time.Duration // breaks a link; it is under the lease's 8 s, so that players are waiting when a standby is ready
	answer    time.Duration // for the reply to a hello, and for the lease's row
}

var defaultTiming = timing{heartbeat: 500 * time.Millisecond, silence: 5 * time.Second, answer: 2 * time.Second}

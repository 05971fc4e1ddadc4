package client

import "time"

// Sizes.
const (
	// maxQueued and maxQueuedBytes bound the happenings that wait for the game,
	// and those that wait for their time. That is 8 s of 200 walkers.
	maxQueued      = 16384
	maxQueuedBytes = 16 << 20
	// maxOpen is the most events without a verdict: over a minute of brisk play.
	maxOpen = 1024
	// maxEntities is the most in view, far more than a feed could keep moving.
	maxEntities = 100_000
	// maxLoginReply is the most bytes read of a reply. The longest is a list of 100 characters with their summaries, escaped.
	maxLoginReply = 4 << 20
	// tunnelBacklog is the most datagrams that wait for a slow feed: four flushes.
	tunnelBacklog = 64
	// maxReadErrors in a row mean a broken socket, and not stray ICMP messages.
	maxReadErrors = 16
)

// Playout and walking.
const (
	defaultPlayoutDelay = 200 * time.Millisecond
	maxPlayoutDelay     = 5 * time.Second
	// stepInterval is the pace of WalkToward. The default delay spans two steps.
	stepInterval = 100 * time.Millisecond
	// maxStepsAhead unconfirmed steps pause a walk. They may all arrive at once,
	// and the server lets a walker bank only 1.5 s of its speed.
	maxStepsAhead = 12
	// maxMoveTime is the longest that one move takes to play.
	maxMoveTime = 300 * time.Millisecond
	// catchUp is how much faster than its speed a late entity is played.
	catchUp = 1.5
	// maxLag is how late a move can be and still be played, not skipped.
	maxLag = time.Second
	// An adaptive delay rises to a tick's lateness plus delayMargin (one step and one tick), up to
	// maxAdaptedDelay. It then shrinks by 1 ms for every delayDecay ms that pass.
	delayMargin, maxAdaptedDelay = 150 * time.Millisecond, time.Second
	delayDecay                   = 100
	// clockWindow is the length of the clock's sampling window. A sample counts for one to two windows.
	clockWindow = 10 * time.Second
)

// Waits.
const (
	// defaultPatience bounds Login and Enter if their context does not.
	defaultPatience = 30 * time.Second
	// requestTimeout bounds one HTTPS request, with its wait for a password hash.
	requestTimeout = 15 * time.Second
	dialTimeout    = 4 * time.Second
	// With several servers, each has greetingWait to connect before the next is tried. In a hurried attempt it
	// then has tokenWait to answer a token, or passwordWait to answer a password, which is longer than the
	// server lets one wait for hashing.
	greetingWait            = 2 * time.Second
	tokenWait, passwordWait = 3 * time.Second, 6 * time.Second
	// logoffTimeout outlasts the server's own wait for open verdicts.
	logoffTimeout = 8 * time.Second
	closeTimeout  = 2 * time.Second

	// feedSilence is how long a silent feed is kept: more than two missed heartbeats.
	feedSilence = 8 * time.Second
	// feedSuspicion replaces it once the network seems to have changed.
	feedSuspicion = 300 * time.Millisecond
	// feedFarewell is the wait for records that a CLOSE by UDP has overtaken.
	feedFarewell = 500 * time.Millisecond
	// refusalGrace lets a CLOSE overrule a REFUSED, so that a kicked player stays out.
	refusalGrace = 2 * time.Second
	// socketSilence is how long a silent UDP socket is kept: over two missed pings.
	// Its local address may be gone.
	socketSilence = 3 * time.Second
	redialPause   = 250 * time.Millisecond

	firstFeedWait, lastFeedWait   = 50 * time.Millisecond, 2 * time.Second
	firstLoginWait, lastLoginWait = 500 * time.Millisecond, 8 * time.Second
	// For the first hurryTime of an absence, no pause between logins is over hurriedLoginWait.
	hurryTime, hurriedLoginWait = 20 * time.Second, 2 * time.Second
	// maxRetryAfter caps what a server can ask for.
	maxRetryAfter = time.Hour
	// steadySession is how long a session must last to reset the backoff. It equals the longest pause, so
	// sessions that keep failing cause no more logins than a server that is down.
	steadySession = lastLoginWait
)

package realm

import "time"

const (
	// A zone's queue holds about a second of a full zone's events. Past it,
	// events are rejected as busy and published messages are dropped. Joins,
	// leaves and the store's answers always fit: sessions bound their number.
	maxQueued      = 50_000
	maxQueuedBytes = 32 << 20

	// routeStripes is several times a gateway's number of shards, so that two shards seldom want the same lock.
	routeStripes = 64

	// maxLoads leaves the database room for commits while a crowd logs in.
	maxLoads = 4
	// claimsPerDrop keeps a deletion of claims short.
	claimsPerDrop = 1000
	// postsPerFetch bounds what one player's posts add to a commit.
	postsPerFetch = 16

	// The pause between tries of a database that is away doubles between these.
	minPause, maxPause = 20 * time.Millisecond, time.Second

	// A player may use fairShare of a zone's time. Debts are measured in the time that it takes to earn
	// them back at that rate: freeDebt allows a burst of 2 ms before their work waits for others', and
	// maxDebt makes sure that they are soon forgiven once they stop.
	fairShare         = 0.01
	freeDebt, maxDebt = 200 * time.Millisecond, 30 * time.Second
	// Tasks join backlogs only after so many ticks in a row have run out of time.
	maxSlowTicks = 3
	// An event is refused once it has waited maxBacklogWait, or leaveGrace after its
	// player was to leave, so that a backlog holds up no second login or shutdown.
	maxBacklogWait, leaveGrace = time.Minute, time.Second
	// What a zone's time goes to is summed over costPeriod, and logged at most once in costWarningPause.
	costPeriod, costWarningPause = time.Second, 30 * time.Second

	// A player's waiting events queue up to these limits. Past them, more are busy.
	maxWaitingEvents, maxWaitingBytes = 256, 1 << 20
	// maxStoredJobs is for each name, so that a job that multiplies leaves the others room.
	maxStoredJobs = 1_000_000
	// maxOpenRequests is for each job too, so that a slow one leaves the others room.
	maxOpenRequests = 500
	// receiptLife is how long an idempotency key is remembered.
	receiptLife = 30 * 24 * time.Hour
	// maxIgnoredTopics bounds the topics whose dropped posts a zone logs.
	maxIgnoredTopics = 100
	// warningPause is the least time between two log lines of a kind that players can cause.
	warningPause = 30 * time.Second

	// DefaultMaxInstances is about 1 GiB of the sample dungeon.
	DefaultMaxInstances = 2000
	// maxInstancesBegun keeps one player from using them all up.
	maxInstancesBegun = 50
	// restartLinger is how long an instance waits for players who were thrown out.
	restartLinger = 10 * time.Minute
	// Once in each instancePoll, at most maxSwept instances that nobody came back to are ended.
	instancePoll, maxSwept = time.Second, 100
	// A serial number has a counter in its low serialBits, and above them the count of the server's starts.
	serialBits = 40

	// Deleted characters are looked for once in each deletionPoll, deletionPage at a time.
	deletionPoll, deletionPage = 500 * time.Millisecond, 100

	// Each zone ticks at one of tickPhases offsets, so that the zones' work and writes
	// are spread out. The offsets span only half a tick, since a client keeps its timing
	// when it travels, and has only 50 ms to spare.
	tickPhases, phaseStep = 6, 5 * time.Millisecond
	// maxIdle is the longest that a zone with nothing to do goes without a tick.
	maxIdle = 5 * time.Second
	// searchPause is the rest between two turns of path finding outside a tick.
	searchPause = 200 * time.Microsecond

	// tickShare is how long a tick's scripts, or one player's posts, may run before the rest wait.
	tickShare = 25 * time.Millisecond
	// flushEvery is how long verdicts gather while a zone works through a queue.
	flushEvery = 500 * time.Microsecond

	// A chain of messages may grow no wider once it has so many publications, or so
	// many posts from one zone. Both exceed the players of a full server. A chain that
	// has room is forgotten when it has not grown for chainMemory.
	maxChainPublications, maxChainPosts = 25_000, 100_000
	chainMemory                         = 10 * time.Second

	// timedSteps is one in how many steps is timed to its verdict. Other events all are.
	timedSteps = 16

	// A zone's scripts may keep defaultScriptMemory, and get a warning from 1/warningShare of that. Their
	// memory is counted again after censusPause, or as soon as they have allocated 1/censusShare of the limit.
	defaultScriptMemory       = 1 << 30
	warningShare, censusShare = 8, 8
	censusPause               = 10 * time.Second
	// In each tick a count does censusWork steps, about 0.5 ms. It does one more for each
	// allocatedPerWork bytes allocated, so that a leak cannot outrun it.
	censusWork, maxCensusWork = 2000, 50_000
	allocatedPerWork          = 64

	// At a reload, a file may take twice as long in a live zone as it did in the empty
	// stand-in, plus reloadSlack.
	reloadSlack = 200 * time.Millisecond
	// It also gets time for each of the zone's stored values and their bytes, which it may read into a cache.
	reloadPerValue, reloadPerByte = 25 * time.Microsecond, 100 * time.Nanosecond

	// An event that fails after slowFailure has probably run away. One player's repeats
	// of it may take runawayBurst of a zone's time, and from then on only runawayShare,
	// so that they do not hold up everyone else.
	slowFailure  = 10 * time.Millisecond
	runawayBurst = time.Second
	runawayShare = 0.05
)

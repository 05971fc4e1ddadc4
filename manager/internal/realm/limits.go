package realm

import "time"

const (
	// A zone's queue holds about a second of a full zone's events. Past it,
	// events are rejected as busy and published messages are dropped. Joins,
	// leaves and the store's answers always fit: sessions bound their number.
	maxQueued      = 50_000
	maxQueuedBytes = 32 << 20

	// routeStripes is several times a gateway's shards, so that two seldom want the same one.
	routeStripes = 64

	// maxLoads leaves the database room for commits while a crowd logs in.
	maxLoads = 4
	// claimsPerDrop keeps a deletion of claims short.
	claimsPerDrop = 1000
	// postsPerFetch bounds what one player's posts add to a commit.
	postsPerFetch = 16

	// The pause between tries of a database that is away doubles between these.
	minPause, maxPause = 20 * time.Millisecond, time.Second

	// A player may use fairShare of a zone's time, and freeDebt's worth of that
	// share (2 ms) at once, before their work waits for others'. What they owe is
	// capped at maxDebt, so that it is soon forgiven once they stop.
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
	// A serial number has the count of starts above its low serialBits.
	serialBits = 40

	// Deleted characters are looked for once in each deletionPoll, deletionPage at a time.
	deletionPoll, deletionPage = 500 * time.Millisecond, 100

	// Each zone ticks at one of tickPhases moments, so that their work and their writes are spread out.
	// They span only half a tick: a client keeps its timing through travel, and has 50 ms to spare.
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

	// A zone's scripts may keep defaultScriptMemory, and are warned of from one
	// warningShare of that. It is counted again after censusPause, or as soon as
	// they have allocated one censusShare of it.
	defaultScriptMemory       = 1 << 30
	warningShare, censusShare = 8, 8
	censusPause               = 10 * time.Second
	// A count does censusWork, about 0.5 ms, in each tick, and one more step for
	// each allocatedPerWork bytes allocated, so that a leak cannot outrun it.
	censusWork, maxCensusWork = 2000, 50_000
	allocatedPerWork          = 64

	// reloadSlack is how much longer a file may take to load in a live zone than
	// twice its rehearsal, where it sees no players and no stored values.
	reloadSlack = 200 * time.Millisecond
	// It gets more for each of the zone's values, which it may read into a cache.
	reloadPerValue, reloadPerByte = 25 * time.Microsecond, 100 * time.Nanosecond

	// An event that fails after slowFailure has probably run away. A player may
	// cost a zone runawayBurst with one such event, and then runawayShare of its
	// time, so that sending it again and again does not hold up everyone else.
	slowFailure  = 10 * time.Millisecond
	runawayBurst = time.Second
	runawayShare = 0.05
)

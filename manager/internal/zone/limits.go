package zone

import "time"

// Time.
const (
	TickRate     = 20
	TickInterval = time.Second / TickRate

	// saveInterval is the most walking that a crash can undo.
	saveInterval = 5 * time.Second
	// playersPerSave keeps a commit of positions to a few milliseconds.
	playersPerSave = 500
	// maxStride keeps NPCs from leaping after the process was paused.
	maxStride = 5 * TickInterval
	// pathWorkPerTurn is about 2 ms of A*.
	pathWorkPerTurn = 10_000
)

// Views.
const (
	// DefaultFeedBudget is in bytes a second, and carries a crowd of 500 unthinned.
	DefaultFeedBudget = 48 << 10
	// beatTicks keeps a distant entity's position under a second old, with some time to spare for the network.
	beatTicks = 14
	// creditTicks is how many ticks' budget a view may save up, or owe.
	creditTicks = 4
	// Near steps always get at least 1/nearShare of a budget, whatever else is sent.
	nearShare = 4
	// In a single tick, near steps may take maxOverspend times their allowance.
	maxOverspend = 3
	// A reach takes about reachTicks to adapt, and is never below minReach.
	reachTicks, minReach = 6, 0.1
	// In a crowd, the gateways get viewsAtOnce views to write while the zone makes the next.
	viewsAtOnce = 256
	// frameBytes is what a gateway adds to a view.
	frameBytes = 20
)

// Steps.
const (
	// MaxSpeed is in units a second.
	MaxSpeed = 1000
	// stepBank is how much unused walking a player may save up, so that steps
	// bunched by loss and jitter pass. A walker 30% too fast spends it in 6 s.
	stepBank = 1500 * time.Millisecond
	// speedTolerance covers a client's faster clock, and rounding.
	speedTolerance = 1.03
	// slowingGrace is how long a player may still walk at the old speed, while their
	// client learns of a lower one.
	slowingGrace = 1500 * time.Millisecond
	// maxSilence is the longest network outage whose steps may all arrive at once.
	maxSilence = 30 * time.Second
)

// One transaction. A message to each of 10,000 players fits many times over.
const (
	maxChanges     = 500_000
	maxChangeBytes = 8 << 20
)

// Handlers that set each other off.
const (
	// maxFollowUpRounds bounds those that run in one go. The rest wait their turn.
	maxFollowUpRounds = 8
	// maxChainDepth is how often in a row handlers may pass a message on.
	maxChainDepth = 20
	// maxBounces ends a chain of travels and teleports.
	maxBounces = 16
	// After waits of chainPause in all, a script is taken to loop on purpose, and begins a new chain.
	chainPause = time.Second
)

// Code that runs away maxStrikes times in a row is then tried once in each
// runawayPause, which leaves it about 5% of the zone's time.
const (
	maxStrikes   = 3
	runawayPause = 2 * time.Second
)

// The backlog: what waits for the database. Past either limit, it is full.
const (
	maxBacklogBytes = 8 << 20
	maxBacklogHeld  = 50_000
	// Whether a task writes is known only after it has run, so new tasks can overfill the
	// backlog. At backlogCeiling times the limits, every task pauses.
	backlogCeiling = 2
	// stallAfter is how long a verdict or notice that needs no commit keeps its
	// place behind one that does. After that, the database counts as away.
	stallAfter = 500 * time.Millisecond
	maxQueries = 1000
	maxLookups = 20_000
)

// What a zone holds.
const (
	maxNPCs  = 50_000
	maxTasks = 100_000
	// maxFamily bounds the tasks that descend from one task, which stops a
	// task that multiplies long before the zone runs out of them.
	maxFamily = 10_000
	// maxEntityID keeps an id within three bytes on the wire. Then ids start
	// over, skipping those in use.
	maxEntityID = 1<<21 - 1
	// maxPublicBytes leaves room in an Enter record for the entity's other fields.
	maxPublicBytes = 16 << 10
	// MaxEntityName is in bytes.
	MaxEntityName = 256
)

// quota bounds one owner's private values.
type quota struct{ keys, bytes int }

var (
	entityQuota = quota{keys: 10_000, bytes: 8 << 20}
	zoneQuota   = quota{keys: 200_000, bytes: 128 << 20}
	objectQuota = quota{keys: 10_000, bytes: 2 << 20} // all of it is read at each move to another zone
)

// Waiting events and jobs.
const (
	// MaxEventWait is how long after its arrival an event may still be undecided.
	MaxEventWait = 15 * time.Second
	// MaxJobTime is the same for one run of a job.
	MaxJobTime     = time.Minute
	maxRunningJobs = 256
	// Past maxRunningJobs, jobs of names that have fewer than jobShare running may still start,
	// jobShare a second, up to maxTakenJobs in all. See overtake.go.
	jobShare, maxTakenJobs = 64, 1024
	// A job that failed is tried again after a pause that doubles between these.
	minJobPause, maxJobPause = time.Second, 10 * time.Minute
)

// Shared objects and groups.
const (
	// MaxHeld bounds the objects of one hold.
	MaxHeld = 100
	// maxAsked bounds the different sets of objects that a zone waits for.
	maxAsked = 20_000
	// A zone releases an object that it has not used for objectIdle. After loading maxLoadedBytes of objects,
	// it releases all that it can. An object counts as objectBytes plus its values.
	objectIdle                  = 10 * time.Second
	maxLoadedBytes, objectBytes = 64 << 20, 1 << 10

	maxGroups    = 1000 // of one player
	maxGroupName = 128
)

// Walls, sight and force.
const (
	// maxBlockTiles bounds the box round an area that is blocked in one call.
	maxBlockTiles = 1 << 16
	// maxEviction is how far, in tiles, a new wall may move whoever stood there.
	maxEviction = 256
	// maxEvictionWork is about 20 ms of looking for free tiles, for all of them together.
	maxEvictionWork = 2_000_000
	// maxRevealed bounds the players and groups that one entity is revealed to.
	maxRevealed = 10_000
	// DefaultPush is how long a push takes unless it is told, and MaxPush the most.
	DefaultPush, MaxPush = 250 * time.Millisecond, time.Minute
)

// NPCs and prompts.
const (
	// leeway is how far beyond an NPC's range a player must go to have left it,
	// so that one at the edge is not greeted again at every step.
	leeway = 2
	// promptTimeout frees an NPC from a player who never answers.
	promptTimeout = 5 * time.Minute
	// MaxChoices bounds a prompt's choices.
	MaxChoices = 64
	// A failed behave starts again after a pause that doubles between these.
	minRetry, maxRetry = time.Second, time.Minute
)

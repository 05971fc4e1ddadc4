package zone

import (
	"cmp"
	"iter"
	"maps"
	"math/rand/v2"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/pathfind"
)

// Config describes a zone.
type Config struct {
	Layout *layout.Layout
	Atlas  layout.Atlas
	Stored store.Zone // its Name is the zone's id
	Host   Host
	View   float64       // how far players see
	Speed  float64       // a player's, until a script changes it
	Origin time.Time     // when tick 0 was, in every zone
	Phase  time.Duration // how much later than that this zone's ticks come; less than a tick
	Seed   uint64

	FeedBudget int // bytes a second for each player's views; DefaultFeedBudget if zero

	Instance string // its key, if it is one
	RunsJobs bool   // it is the start zone
}

// Zone is one zone.
type Zone struct {
	ID     string // tells it from other zones, which may run the same map
	Layout *layout.Layout
	Atlas  layout.Atlas
	Values Values
	Random *rand.Rand

	Instance string // the key of an instance; empty in other zones

	host       Host
	rules      Rules
	view       float64
	feedBudget int
	speed      float64
	origin     time.Time
	phase      time.Duration
	now        time.Time
	ticked     time.Time // when the last tick ran

	entities map[events.EntityID]*Entity
	lastID   events.EntityID
	players  []*Player
	sessions map[*Session]*Player
	skipped  []*Player // players with skipped posts, in the order that retryPosts takes them

	grid      grid
	areas     *layout.AreaIndex
	frame     frame
	txn       transaction
	ledger    ledger
	saving    saving
	outbox    outbox
	scheduler scheduler
	paths     *pathfind.Finder
	motions   []*motion
	walls     liveWalls
	held      []*Entity // those who are rooted or pushed
	noticing  noticing
	payer     Payer  // of the work in progress
	prompts   uint32 // the last prompt's id
	queries   int    // those without a result yet
	lookups   int    // likewise
	verdicts  []*openVerdict
	holding   holding
	jobs      jobs
	stage     store.Stage // an instance's
}

// New returns an empty zone. It needs SetRules before anything else.
func New(cfg Config, now time.Time) *Zone {
	z := &Zone{
		ID: cfg.Stored.Name, Layout: cfg.Layout, Atlas: cfg.Atlas, Random: rand.New(rand.NewPCG(cfg.Seed, 0)),
		host: cfg.Host, view: cfg.View, feedBudget: cmp.Or(cfg.FeedBudget, DefaultFeedBudget), speed: cfg.Speed,
		origin: cfg.Origin, phase: cfg.Phase, now: now, ticked: now, saving: saving{last: now},
		entities:  map[events.EntityID]*Entity{},
		sessions:  map[*Session]*Player{},
		grid:      newGrid(cfg.Layout.Bounds),
		areas:     cfg.Layout.Areas(),
		ledger:    newLedger(cfg.Stored),
		scheduler: scheduler{live: map[*Task]struct{}{}},
		paths:     pathfind.New(cfg.Layout.Paths()),
		walls:     newLiveWalls(cfg.Layout),
	}
	z.Instance, z.stage = cfg.Instance, cfg.Stored.Stage
	if cfg.RunsJobs {
		z.jobs.taken = map[uint64]*takenJob{}
	}
	z.Values.load(z, cfg.Stored.Values, zoneQuota)
	z.Values.stored = true
	return z
}

// SetRules gives the zone its scripts.
func (z *Zone) SetRules(rules Rules) { z.rules = rules }

// SetTime tells the zone what time it is. Time never runs back.
func (z *Zone) SetTime(now time.Time) { z.now = now }

// Now is the time last given.
func (z *Zone) Now() time.Time { return z.now }

// tick is the number of the tick in progress. It follows the clock, so a zone
// that is behind skips numbers.
func (z *Zone) tick() uint32 { return uint32((z.now.Sub(z.origin) - z.phase) / TickInterval) }

// Tick moves NPCs, runs the tasks that are due and sends each player what changed.
func (z *Zone) Tick() {
	z.Search()
	z.advanceMotions(min(z.now.Sub(z.ticked), maxStride).Seconds())
	z.applyForces()
	z.ticked = z.now
	z.watchPrompts()
	z.watchVerdicts()
	z.noticePlayers()
	z.runTasks()
	z.runFollowUps()
	z.retryPosts()
	z.fetchJobs()
	z.forgetIdleObjects()
	z.savePositions()
	z.release()
	z.Flush()
	z.sendViews()
}

// Searching reports whether an NPC waits for a path.
func (z *Zone) Searching() bool { return z.paths.Busy() }

// Search works on those paths for about 2 ms. Each tick does so once, and a host with time to spare may do more.
func (z *Zone) Search() { z.paths.Work(pathWorkPerTurn) }

// Players returns the players in the zone. The slice is the zone's own.
func (z *Zone) Players() []*Player { return z.players }

// Entities yields the players and NPCs, in no order.
func (z *Zone) Entities() iter.Seq[*Entity] { return maps.Values(z.entities) }

// Entity returns the entity with that id, or nil.
func (z *Zone) Entity(id events.EntityID) *Entity {
	if e := z.entities[id]; e != nil && !e.gone {
		return e
	}
	return nil
}

// Counts is how much a zone holds.
type Counts struct{ Players, NPCs, Tasks, Held int }

// Counts returns how much the zone holds.
func (z *Zone) Counts() Counts {
	return Counts{len(z.players), len(z.entities) - len(z.players), len(z.scheduler.live), z.outbox.held}
}

// Gateway takes the batches for the sessions of one gateway.
type Gateway interface{ Send(*link.Down) }

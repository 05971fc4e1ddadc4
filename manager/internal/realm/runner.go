package realm

import (
	"hash/fnv"
	"sync/atomic"
	"time"

	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/script"
	"github.com/superserver/superserver/manager/internal/zone"
)

// runner gives one zone its time, its inputs and its commits.
type runner struct {
	// Any goroutine may use these.
	mailbox
	realm     *Realm
	id        string
	layout    *layout.Layout
	phase     time.Duration // of its ticks
	instance  *instance     // nil for an ordinary zone
	queries   serialQueue
	gauges    gauges
	onlookers onlookers
	started   atomic.Bool
	closing   atomic.Bool   // it takes no more players or publications
	stopped   chan struct{} // closed once it is off the realm's list

	residents map[*session]struct{} // guarded by the directory's lock

	// The zone's goroutine owns the rest.
	files   map[string]*fileTotals
	host    *host
	zone    *zone.Zone
	scripts *script.Scripts
	memory  memoryWatch
	visits  map[*zone.Session]*visit
	batch   []item
	next    int // the first of batch that is not yet handled

	publications account
	leftBehind   account // for the tasks of players who have left
	debtors      debtors
	costs        costs

	nextTick   time.Time
	nextSearch time.Time
	turnBegan  time.Time // when the tick or the item in progress did
	slowTicks  int       // the latest ticks in a row that took more than tickShare
	flushed    time.Time
	failures   int   // counts scripts' mistakes
	lost       error // why the zone's state can no longer be trusted

	emptySince, endsAt time.Time // an instance's; see endIfOver
	draining           bool      // the server is shutting down
}

func newRunner(r *Realm, id string, l *layout.Layout, in *instance) *runner {
	run := &runner{
		mailbox: mailbox{wake: make(chan struct{}, 1)}, realm: r, id: id, layout: l, instance: in,
		stopped: make(chan struct{}), residents: map[*session]struct{}{}, files: map[string]*fileTotals{},
	}
	if r.runZones == nil && id != r.startZone { // a Manual steps from one tick of the start zone to the next, so it has no phases
		run.phase = time.Duration(seedOf(id)%tickPhases) * phaseStep
	}
	run.gauges.ticked.Store(int64(r.clock().Sub(r.origin))) // or it would look stuck while it loads
	run.gauges.load.Store(&oversee.Load{})
	return run
}

func seedOf(id string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(id))
	return hash.Sum64()
}

// open makes the zone afresh from what is stored.
func (r *runner) open(stored store.Zone) error {
	cfg, now := &r.realm.cfg, r.realm.clock()
	seed := cfg.Seed ^ seedOf(r.id)
	h := &host{runner: r, ended: make(chan struct{}), ignored: map[string]bool{}, held: map[string]*object{}}
	h.zone = zone.New(zone.Config{
		Layout: r.layout, Atlas: cfg.World.Atlas, Stored: stored, Host: h,
		View: cfg.View, FeedBudget: cfg.FeedBudget, Speed: cfg.Speed, Origin: r.realm.origin, Phase: r.phase, Seed: seed,
		Instance: r.key(), RunsJobs: r.id == r.realm.startZone,
	}, now)
	r.host, r.zone, r.visits, r.lost = h, h.zone, map[*zone.Session]*visit{}, nil
	r.realm.counters.unpublished.Add(uint64(len(r.publications.backlog))) // if the zone is reopened
	r.memory, r.publications, r.leftBehind, r.costs = memoryWatch{}, account{}, account{}, costs{since: now, byEvent: map[string]*time.Duration{}}
	r.debtors.clear()
	r.gauges.scriptBytes.Store(0)
	r.scripts = script.New(script.Config{
		Zone: r.zone, Seed: seed, Spent: r.spent, Warn: cfg.Warn, Budget: cfg.ScriptBudget,
		Log: func(where, text string) { cfg.Print(r.id, where, text) },
	})
	program, err := r.scripts.Load(r.realm.world.Load(), script.LoadBudget)
	switch {
	case r.zone.Ended(): // it ended, and lost its state before it could retire
	case err == nil:
		r.scripts.Start(program)
	case r.instance == nil:
		return err
	default: // a mistake that only this instance brings out must not stop the server
		h.Failed("load", err)
		r.zone.Atomically("load", r.zone.Close)
	}
	if stored.Stage == store.Closed {
		h.Closed()
	}
	r.planTick(now)
	r.measure(now)
	return nil
}

func (r *runner) close() {
	if r.scripts != nil {
		r.scripts.Close()
	}
	r.zone, r.scripts = nil, nil
}

func (r *runner) loop() {
	select {
	case <-r.realm.running:
	case <-r.realm.ctx.Done():
		return
	}
	timer := time.NewTimer(0)
	defer timer.Stop()
	var armed time.Time
	for {
		select {
		case <-r.wake:
		case <-timer.C:
			armed = time.Time{}
		case <-r.realm.ctx.Done():
			return
		}
		for r.work(); r.lost != nil; r.work() {
			if err := r.reopen(); err != nil {
				r.realm.Fail(err)
				return
			}
		}
		if r.finished() {
			r.retire()
			return
		}
		if r.debtors.Len() > 0 {
			r.wakeUp()
		}
		if due := r.nextDue(); armed != due && !r.stopping() {
			armed = due
			timer.Reset(time.Until(armed))
		}
	}
}

// nextDue is when the zone has work to do, even if nothing arrives. An idle zone skips its ticks.
func (r *runner) nextDue() time.Time {
	if r.zone.Searching() && r.nextSearch.Before(r.nextTick) {
		return r.nextSearch
	}
	limit := r.nextTick.Add(maxIdle)
	if !r.endsAt.IsZero() && r.endsAt.Before(limit) {
		limit = r.endsAt
	}
	due := r.zone.IdleUntil(limit)
	if !due.After(r.nextTick) || r.memory.census != nil {
		due = r.nextTick
	} else {
		due = r.tickAfter(due.Add(-1))
	}
	r.gauges.restsUntil.Store(int64(due.Sub(r.realm.origin)))
	return due
}

// searchIfIdle gives the time between ticks to NPCs that wait for a path. It
// pauses after each turn, so that the process's other goroutines get the core.
// A fake clock has no such time, which keeps a world's tests repeatable.
func (r *runner) searchIfIdle(now time.Time) {
	if !r.zone.Searching() || r.realm.runZones != nil || now.Before(r.nextSearch) || r.length() > 0 || r.debtors.Len() > 0 {
		return
	}
	r.zone.SetTime(now)
	r.zone.Search()
	r.nextSearch = r.realm.clock().Add(searchPause)
}

func (r *runner) tickIfDue(now time.Time) time.Time {
	if now.Before(r.nextTick) || r.stopping() || r.lost != nil {
		return now
	}
	planned, began := r.nextTick, now
	r.turnBegan = now
	r.zone.SetTime(now)
	r.zone.Tick()
	r.watchMemory(now)
	if r.id == r.realm.startZone {
		r.realm.sweepInstances(now)
	}
	now = r.realm.clock()
	r.planTick(now)
	r.measure(now)
	r.reportCosts(now)
	took := now.Sub(began)
	if r.slowTicks++; took <= tickShare {
		r.slowTicks = 0
	}
	r.countTick(planned, began, took)
	return now
}

// planTick picks the next whole tick, so a zone that is late skips and does not hurry.
func (r *runner) planTick(now time.Time) { r.nextTick = r.tickAfter(now) }

func (r *runner) tickAfter(t time.Time) time.Time {
	origin := r.realm.origin.Add(r.phase - zone.TickInterval)
	return origin.Add(t.Sub(origin).Truncate(zone.TickInterval) + zone.TickInterval)
}

package realm

import (
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/oversee/histogram"
	"github.com/superserver/superserver/manager/internal/zone"
)

// counters are the realm's totals. Any goroutine adds to them.
type counters struct {
	events, failures                       atomic.Uint64
	busy, overShare, unpublished, runaways atomic.Uint64
	ticks, commits                         histogram.Histogram
	verdicts, stepVerdicts                 histogram.Histogram
	areaDrops, npcDrops, subscribeDrops    atomic.Uint64
	scripts, eventTimes                    scriptTotals
	waitingFull, noInstance, claims        atomic.Uint64
	jobsDone, jobFailures                  atomic.Uint64
	instanced                              map[string]*instanceTotals // by map; never changed
	retries, reopened                      atomic.Uint64
	databaseAway                           atomic.Bool
}

// gauges are a zone's state at its last tick, for other goroutines to read.
type gauges struct {
	players, npcs, tasks, held atomic.Int64
	ticks, rested, tickTime    atomic.Int64
	scriptBytes                atomic.Int64
	ticked                     atomic.Int64 // since the realm's origin
	restsUntil                 atomic.Int64 // likewise: when its next tick is due
	load                       atomic.Pointer[oversee.Load]

	// These two are current, even while the zone is too busy to tick.
	workBegan, commitBegan stopwatch
}

// stopwatch is when something in progress began, since the realm's origin.
type stopwatch struct{ beganPlusOne atomic.Int64 }

func (s *stopwatch) set(began time.Duration) { s.beganPlusOne.Store(int64(began) + 1) }

func (s *stopwatch) clear() { s.beganPlusOne.Store(0) }

// read is 0 if nothing is in progress.
func (s *stopwatch) read(now time.Duration) time.Duration {
	if stored := s.beganPlusOne.Load(); stored != 0 {
		return max(now-time.Duration(stored-1), 0)
	}
	return 0
}

// arrival is the time for an event that is to be timed, and otherwise 0.
func (r *Realm) arrival(e *events.Event) time.Duration {
	if e.Ref == 0 || e.Kind == events.KindWalk && rand.Uint32()%timedSteps != 0 {
		return 0
	}
	return r.clock().Sub(r.origin)
}

func (r *runner) measure(now time.Time) {
	counts, g := r.zone.Counts(), &r.gauges
	g.players.Store(int64(counts.Players))
	g.npcs.Store(int64(counts.NPCs))
	g.tasks.Store(int64(counts.Tasks))
	g.held.Store(int64(counts.Held))
	g.ticked.Store(int64(now.Sub(r.realm.origin)))
}

// Stats waits for no zone.
func (r *Realm) Stats() oversee.WorldStats {
	c, now := &r.counters, r.clock().Sub(r.origin)
	s := oversee.WorldStats{
		Started: r.origin, DatabaseAway: c.databaseAway.Load(),
		Events: c.events.Load(), ScriptErrors: c.failures.Load(),
		Ticks: c.ticks.Snapshot(), Commits: c.commits.Snapshot(),
		Retries: c.retries.Load(), ZoneReloads: c.reopened.Load(),
		Verdicts: c.verdicts.Snapshot(), StepVerdicts: c.stepVerdicts.Snapshot(), Scripts: c.scripts.snapshot(),
		EventTimes: map[string]time.Duration{}, ChangedMaps: *r.changedMaps.Load(),
		Claims: c.claims.Load(), Jobs: r.jobs.snapshot(), JobsDone: c.jobsDone.Load(), JobFailures: c.jobFailures.Load(),
		MaxInstances: r.cfg.MaxInstances,
		Drops: map[string]uint64{
			"event_zone_busy":   c.busy.Load(),
			"event_over_share":  c.overShare.Load(),
			"event_runaway":     c.runaways.Load(),
			"message_zone_busy": c.unpublished.Load(),

			"event_waiting_full":    c.waitingFull.Load(),
			"travel_instance_limit": c.noInstance.Load(),

			"handler_area":      c.areaDrops.Load(),
			"handler_npc":       c.npcDrops.Load(),
			"handler_subscribe": c.subscribeDrops.Load(),
		},
	}
	for event, totals := range c.eventTimes.snapshot() {
		s.EventTimes[event] = totals.Time
	}
	for _, totals := range c.instanced {
		s.Instanced = append(s.Instanced, totals.snapshot())
	}
	for _, run := range r.runners() {
		g := &run.gauges
		ticked := time.Duration(g.ticked.Load())
		if g.workBegan.read(now) == 0 { // a zone is not behind for the ticks that it has no need of
			ticked = max(ticked, min(time.Duration(g.restsUntil.Load())-zone.TickInterval, now))
		}
		if !run.started.Load() { // it waits for the database
			ticked = now
		}
		s.Zones = append(s.Zones, oversee.ZoneStats{
			Name: run.id, Map: run.layout.Name, Instance: run.key(),
			Players: int(g.players.Load()), NPCs: int(g.npcs.Load()), Tasks: int(g.tasks.Load()),
			ScriptBytes: int(g.scriptBytes.Load()), Queued: run.length() + int(run.debtors.items.Load()), Held: int(g.held.Load()), LastTick: r.origin.Add(ticked),
			CommitWait: g.commitBegan.read(now), Behind: g.workBegan.read(now), Load: *g.load.Load(),
			Ticks: uint64(g.ticks.Load()), Rested: uint64(g.rested.Load()), TickTime: time.Duration(g.tickTime.Load()),
		})
	}
	return s
}

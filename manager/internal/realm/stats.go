package realm

import (
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/oversee/histogram"
)

// counters are the realm's totals. Any goroutine adds to them.
type counters struct {
	events, failures                    atomic.Uint64
	busy, unpublished, runaways         atomic.Uint64
	ticks, commits                      histogram.Histogram
	verdicts, stepVerdicts              histogram.Histogram
	areaDrops, npcDrops, subscribeDrops atomic.Uint64
	scripts                             scriptTotals
	retries, reopened                   atomic.Uint64
	databaseAway                        atomic.Bool
}

// gauges are a zone's state at its last tick, for other goroutines to read.
type gauges struct {
	players, npcs, tasks, held atomic.Int64
	ticks, tickTime            atomic.Int64
	scriptBytes, commitWait    atomic.Int64
	ticked                     atomic.Int64 // since the realm's origin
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
	g.commitWait.Store(int64(r.zone.CommitWait()))
	g.ticked.Store(int64(now.Sub(r.realm.origin)))
}

// Stats waits for no zone.
func (r *Realm) Stats() oversee.WorldStats {
	c := &r.counters
	s := oversee.WorldStats{
		DatabaseAway: c.databaseAway.Load(),
		Events:       c.events.Load(), ScriptErrors: c.failures.Load(),
		Ticks: c.ticks.Snapshot(), Commits: c.commits.Snapshot(),
		Retries: c.retries.Load(), ZoneReloads: c.reopened.Load(),
		Verdicts: c.verdicts.Snapshot(), StepVerdicts: c.stepVerdicts.Snapshot(), Scripts: c.scripts.snapshot(),
		Drops: map[string]uint64{
			"event_zone_busy":   c.busy.Load(),
			"event_runaway":     c.runaways.Load(),
			"message_zone_busy": c.unpublished.Load(),

			"handler_area":      c.areaDrops.Load(),
			"handler_npc":       c.npcDrops.Load(),
			"handler_subscribe": c.subscribeDrops.Load(),
		},
	}
	for _, run := range r.runners() {
		g := &run.gauges
		s.Zones = append(s.Zones, oversee.ZoneStats{
			Name: run.id, Players: int(g.players.Load()), NPCs: int(g.npcs.Load()), Tasks: int(g.tasks.Load()),
			ScriptBytes: int(g.scriptBytes.Load()), Queued: run.length(), Held: int(g.held.Load()), LastTick: r.origin.Add(time.Duration(g.ticked.Load())),
			CommitWait: time.Duration(g.commitWait.Load()), Ticks: uint64(g.ticks.Load()), TickTime: time.Duration(g.tickTime.Load()),
		})
	}
	return s
}

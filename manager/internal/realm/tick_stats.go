package realm

import (
	"sync/atomic"
	"time"

	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/zone"
)

// instanceTotals are the counters of all of a map's instances together, including those that have ended.
type instanceTotals struct {
	name                  string
	instances             atomic.Int64
	opened, ticks, missed atomic.Uint64
	tickTime              atomic.Int64
}

func newInstanceTotals(atlas layout.Atlas) map[string]*instanceTotals {
	totals := map[string]*instanceTotals{}
	for _, l := range atlas {
		if l.Instanced() {
			totals[l.Name] = &instanceTotals{name: l.Name}
		}
	}
	return totals
}

func (t *instanceTotals) snapshot() oversee.InstancedMap {
	return oversee.InstancedMap{
		Name: t.name, Instances: int(t.instances.Load()), Opened: t.opened.Load(),
		Ticks: t.ticks.Load(), Missed: t.missed.Load(), TickTime: time.Duration(t.tickTime.Load()),
	}
}

// countTick counts a tick, once the next is planned. A tick that was skipped since the last
// one counts as rested if the zone was idle, and otherwise as missed.
func (r *runner) countTick(planned, began time.Time, took time.Duration) {
	g, origin := &r.gauges, r.realm.origin
	woke := min(began.Sub(origin), time.Duration(g.restsUntil.Load()))
	rested := max((woke-planned.Sub(origin))/zone.TickInterval, 0)
	r.realm.counters.ticks.Add(took)
	g.tickTime.Add(int64(took))
	g.ticks.Add(1)
	g.rested.Add(int64(rested))
	if r.instance != nil {
		totals := r.realm.counters.instanced[r.layout.Name]
		totals.ticks.Add(1)
		totals.tickTime.Add(int64(took))
		totals.missed.Add(uint64(max(r.nextTick.Sub(planned)/zone.TickInterval-1-rested, 0)))
	}
}

package realm

import (
	"testing"
	"time"

	"github.com/superserver/superserver/manager/internal/layout"
)

func TestATickThatIsLeftOutIsEitherRestedOrMissed(t *testing.T) {
	// Times are in milliseconds. The tick was planned for 100.
	for name, c := range map[string]struct {
		restsUntil, began, took time.Duration
		rested, missed          int
	}{
		"on time":           {100, 101, 1, 0, 0},
		"late":              {100, 210, 1, 0, 2},
		"slow":              {100, 100, 170, 0, 3},
		"idle":              {5100, 5101, 1, 100, 0},
		"woken early":       {5100, 620, 1, 10, 0},
		"idle, then late":   {5100, 5260, 1, 100, 3},
		"rested long since": {0, 210, 1, 0, 2},
	} {
		realm, totals := &Realm{origin: time.Unix(1e9, 0)}, &instanceTotals{}
		realm.counters.instanced = map[string]*instanceTotals{"crypt": totals}
		at := func(ms time.Duration) time.Time { return realm.origin.Add(ms * time.Millisecond) }
		run := &runner{realm: realm, layout: &layout.Layout{Name: "crypt"}, instance: &instance{}}
		run.gauges.restsUntil.Store(int64(c.restsUntil * time.Millisecond))
		run.planTick(at(c.began + c.took))
		run.countTick(at(100), at(c.began), c.took*time.Millisecond)
		if rested, missed := int(run.gauges.rested.Load()), int(totals.missed.Load()); rested != c.rested || missed != c.missed {
			t.Errorf("%s: %d rested and %d missed; want %d and %d", name, rested, missed, c.rested, c.missed)
		}
	}
}

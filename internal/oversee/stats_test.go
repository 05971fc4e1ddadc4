package oversee

import (
	"testing"
	"time"
)

func TestOneStalledZoneIsDeadUnlessTheDatabaseIsAway(t *testing.T) {
	now := time.Now()
	stats := WorldStats{Zones: []ZoneStats{{LastTick: now}, {LastTick: now.Add(-stalledAfter)}}}
	late := now.Add(time.Second)
	if stats.Stalled(now) != nil || stats.Stalled(late) == nil {
		t.Errorf("at the limit: %v; past it: %v", stats.Stalled(now), stats.Stalled(late))
	}
	if stats.DatabaseAway = true; stats.Stalled(late) != nil {
		t.Error("an outage counts as a stall")
	}
}

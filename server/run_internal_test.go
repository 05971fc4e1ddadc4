package server

import (
	"testing"
	"time"

	"github.com/superserver/superserver/manager"
)

func TestOneStalledZoneIsDeadUnlessTheDatabaseIsAway(t *testing.T) {
	now := time.Now()
	stats := manager.Stats{Zones: []manager.ZoneStats{{LastTick: now}, {LastTick: now.Add(-stalledAfter)}}}
	late := now.Add(time.Second)
	if stalled(stats, now) != nil || stalled(stats, late) == nil {
		t.Errorf("at the limit: %v; past it: %v", stalled(stats, now), stalled(stats, late))
	}
	if stats.DatabaseAway = true; stalled(stats, late) != nil {
		t.Error("an outage counts as a stall")
	}
}

package oversee

import (
	"fmt"
	"time"

	"github.com/superserver/superserver/internal/oversee/histogram"
)

// WorldStats is a world's state, and its totals since the start.
type WorldStats struct {
	Zones        []ZoneStats
	DatabaseAway bool

	Events, ScriptErrors uint64
	Ticks, Commits       histogram.Snapshot // how long they took
	Retries              uint64             // of calls to the database
	ZoneReloads          uint64             // after a refused commit, or for memory
	Drops                map[string]uint64

	// From an event's arrival to its verdict's leaving, with any wait for a
	// commit. Steps are counted apart, and only one in 16 of them.
	Verdicts, StepVerdicts histogram.Snapshot
	Scripts                map[string]ScriptStats // by file; past 500 files, as "other"
}

// ZoneStats is a zone's state.
type ZoneStats struct {
	Name                 string
	Players, NPCs, Tasks int
	ScriptBytes          int // about what its scripts keep
	Queued               int // inputs that wait for the zone
	Held                 int // verdicts and notices that wait for the database
	LastTick             time.Time
	CommitWait           time.Duration // how long the commit in progress has taken
	Ticks                uint64        // since the start
	TickTime             time.Duration // what they took together
}

// ScriptStats is a script file's totals.
type ScriptStats struct {
	Time   time.Duration // in the handlers and tasks that it defines, with all that they call
	Errors uint64        // raised on its lines
}

// stalledAfter is two hundred ticks, which no zone that works goes without.
const stalledAfter = 10 * time.Second

// Stalled returns an error if a zone has stopped ticking, which only a restart
// would mend. A zone that waits for the database to come back is not stalled.
func (s WorldStats) Stalled(now time.Time) error {
	for _, zone := range s.Zones {
		if since := now.Sub(zone.LastTick); since > stalledAfter && !s.DatabaseAway {
			return fmt.Errorf("the zone %q has not ticked for %s", zone.Name, since.Round(time.Second))
		}
	}
	return nil
}

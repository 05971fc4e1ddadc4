package oversee

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/superserver/superserver/internal/oversee/histogram"
)

// WorldStats is a world's state, and its totals since the start.
type WorldStats struct {
	Started      time.Time
	Zones        []ZoneStats // by id, with each instance that runs
	Instanced    []InstancedMap
	MaxInstances int
	DatabaseAway bool

	Events, ScriptErrors uint64
	Ticks, Commits       histogram.Snapshot // how long they took
	Retries              uint64             // of calls to the database
	ZoneReloads          uint64             // after a refused commit, or for memory
	Drops                map[string]uint64

	// From an event's arrival to its verdict's leaving, with any wait for a
	// commit. Steps are counted apart, and only one in 16 of them.
	Verdicts, StepVerdicts histogram.Snapshot
	Scripts                map[string]ScriptStats   // by file; past 500 files, as "other"
	EventTimes             map[string]time.Duration // what zones spent on each event; past 500 events, as "$other"

	Claims                uint64              // how often a shared object was loaded into a zone
	Jobs                  map[string]JobStats // by name
	JobsDone, JobFailures uint64              // runs of stored jobs

	ChangedMaps []string // the files that the last reload found changed, and did not use
}

// JobStats sums up the stored jobs of one name.
type JobStats struct {
	Stored, Failing int
	Error           string // of one that fails
}

// ZoneStats is a zone's state.
type ZoneStats struct {
	Name                 string
	Map, Instance        string // the map's name, and an instance's key
	Players, NPCs, Tasks int
	ScriptBytes          int // about what its scripts keep
	Queued               int // inputs that wait for the zone
	Held                 int // verdicts and notices that wait for the database
	LastTick             time.Time
	CommitWait           time.Duration // how long the commit in progress has taken
	Behind               time.Duration // how long the zone has been busy without looking at its queue
	Load                 Load
	Ticks                uint64        // since the start
	Rested               uint64        // ticks that it skipped while idle
	TickTime             time.Duration // what they took together
}

// Load is what most of a zone's time went to in its last second.
type Load struct {
	Event string
	Share float64       // of that second
	Wait  time.Duration // the longest that work was put off, because its player was over their share
}

// Strained reports whether the zone kept a player waiting noticeably.
func (l Load) Strained() bool { return l.Wait >= time.Second }

func (l Load) String() string {
	return fmt.Sprintf("the event %q takes %.0f%% of its time", l.Event, 100*l.Share)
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

// farBehind is longer than a new player would wait for a zone.
const farBehind = 5 * time.Second

// Overloaded returns an error if a zone is far behind with what has been sent to it.
func (s WorldStats) Overloaded() error {
	for _, zone := range s.Zones {
		if zone.Behind <= farBehind {
			continue
		}
		err := fmt.Errorf("the zone %q is %s behind", zone.Name, zone.Behind.Round(time.Second))
		if zone.Load.Event != "" {
			err = fmt.Errorf("%w: %s", err, zone.Load)
		}
		return err
	}
	return nil
}

// MapWarnings tells of the maps that a reload did not use, if there are any.
func (s WorldStats) MapWarnings() []string {
	if len(s.ChangedMaps) == 0 {
		return nil
	}
	return []string{"maps are not reloaded; restart the server to use the changes to " + strings.Join(s.ChangedMaps, ", ")}
}

// Warnings tells what an operator should know of a world that still serves.
func (s WorldStats) Warnings() []string {
	warnings := s.MapWarnings()
	warned := map[string]bool{} // one warning for each map, however many instances it has
	for _, zone := range s.Zones {
		if zone.Load.Strained() && !warned[zone.Map] {
			warned[zone.Map] = true
			warnings = append(warnings, fmt.Sprintf("in the zone %q, %s, and those who send it wait %s", zone.Name, zone.Load, zone.Load.Wait.Round(time.Second)))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Jobs)) {
		if job := s.Jobs[name]; job.Failing > 0 {
			warnings = append(warnings, fmt.Sprintf("the job %q is failing (%d of %d stored), and is tried again at growing pauses", name, job.Failing, job.Stored))
		}
	}
	return warnings
}

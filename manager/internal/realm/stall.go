package realm

import (
	"fmt"
	"time"
)

// stalledAfter is two hundred ticks, which no zone that works goes without.
const stalledAfter = 10 * time.Second

// Stalled returns an error if a zone has stopped ticking, which only a restart
// would mend. A zone that waits for the database to come back is not stalled.
func (s Stats) Stalled(now time.Time) error {
	for _, zone := range s.Zones {
		if since := now.Sub(zone.LastTick); since > stalledAfter && !s.DatabaseAway {
			return fmt.Errorf("the zone %q has not ticked for %s", zone.Name, since.Round(time.Second))
		}
	}
	return nil
}

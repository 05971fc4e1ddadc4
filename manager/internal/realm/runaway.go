package realm

import (
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/manager/internal/zone"
)

// event runs a player's event, unless the same one has cost the zone too much
// by running away. It returns the time afterwards.
//
// session.runaways holds, by event, when the time so lost will have been paid off.
func (r *runner) event(it *item, now time.Time) time.Time {
	v, in := it.session, &it.input
	r.realm.counters.events.Add(1)
	if r.visits[&v.Session] == nil { // it has moved on, and is another runner's
		zone.Refuse(&v.Session, in, events.ReasonStale)
		return now
	}
	const mostOwed = time.Duration(float64(runawayBurst) / runawayShare)
	if v.runaways != nil && v.runaways[in.Event.Label()].Sub(now) > mostOwed {
		r.realm.counters.runaways.Add(1)
		zone.Refuse(&v.Session, in, events.ReasonScriptError)
		return now
	}
	failures := r.failures
	r.zone.Event(&v.Session, in, it.arrived)
	after := r.realm.clock()
	if took := after.Sub(now); took >= slowFailure && r.failures != failures {
		if v.runaways == nil {
			v.runaways = map[string]time.Time{}
		}
		label := in.Event.Label()
		owed := max(v.runaways[label].Sub(after), 0)
		v.runaways[label] = after.Add(owed + time.Duration(float64(took)/runawayShare))
	}
	return after
}

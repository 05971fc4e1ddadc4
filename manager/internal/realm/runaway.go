package realm

import (
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/manager/internal/zone"
)

// event runs a player's event, unless the same one has cost the zone too much
// by running away. It returns the time afterwards.
func (r *runner) event(v *visit, it *item, now time.Time) time.Time {
	in, origin := &it.input, r.realm.origin
	r.realm.counters.events.Add(1)
	const mostOwed = time.Duration(float64(runawayBurst) / runawayShare)
	if v.runaways != nil && v.runaways[in.Event.Label()]-now.Sub(origin) > mostOwed {
		r.realm.counters.runaways.Add(1)
		zone.Refuse(&v.session.Session, in, events.ReasonScriptError)
		return now
	}
	failures := r.failures
	r.zone.Event(&v.session.Session, in, it.arrived)
	after := r.realm.clock()
	if took := after.Sub(now); took >= slowFailure && r.failures != failures {
		if v.runaways == nil {
			v.runaways = map[string]time.Duration{}
		}
		label := in.Event.Label()
		v.runaways[label] = max(v.runaways[label], after.Sub(origin)) + time.Duration(float64(took)/runawayShare)
	}
	return after
}

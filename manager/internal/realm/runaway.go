package realm

import (
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/manager/internal/zone"
)

// event runs a player's event, or has it wait its turn. It returns the time afterwards.
func (r *runner) event(v *visit, it *item, now time.Time) time.Time {
	r.realm.counters.events.Add(1)
	return r.dispatch(v, it, now)
}

func (r *runner) dispatch(v *visit, it *item, now time.Time) time.Time {
	switch e := &it.input.Event; {
	case !r.waits(e):
	case r.queueWaiting(v, it):
		return now
	default:
		return r.startWaiting(v, it, now)
	}
	if r.refuseRunaway(v, it, now) {
		return now
	}
	failures := r.failures
	if command := r.zone.Event(&v.session.Session, &it.input, it.arrived); command != nil {
		e := &it.input.Event
		e.Kind, e.Name, e.Args, e.Text = events.KindGame, command.Name, command.Args, ""
		it.bytes += len(command.Args)
		return r.dispatch(v, it, now)
	}
	return r.noteRunaway(v, it.input.Event.Label(), failures, now)
}

// refuseRunaway refuses an event that, from this player, has cost the zone too much by running away.
func (r *runner) refuseRunaway(v *visit, it *item, now time.Time) (refused bool) {
	const mostOwed = time.Duration(float64(runawayBurst) / runawayShare)
	if v.runaways == nil || v.runaways[it.input.Event.Label()]-now.Sub(r.realm.origin) <= mostOwed {
		return false
	}
	r.realm.counters.runaways.Add(1)
	zone.Refuse(&v.session.Session, &it.input, events.ReasonScriptError)
	return true
}

// noteRunaway adds to the player's debt if their event has just failed slowly. failures is
// the runner's count from before the event. It returns the time now.
func (r *runner) noteRunaway(v *visit, label string, failures int, began time.Time) time.Time {
	now := r.realm.clock()
	if took := now.Sub(began); took >= slowFailure && r.failures != failures {
		if v.runaways == nil {
			v.runaways = map[string]time.Duration{}
		}
		v.runaways[label] = max(v.runaways[label], now.Sub(r.realm.origin)) + time.Duration(float64(took)/runawayShare)
	}
	return now
}

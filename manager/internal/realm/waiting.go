package realm

import (
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/manager/internal/zone"
)

// waitingEvents is a player's events that wait, which run one at a time and in order.
type waitingEvents struct {
	queue   []item
	bytes   int
	running string // the name of the one whose verdict is open
}

// waits reports whether an event is one that waits.
func (r *runner) waits(e *events.Event) bool {
	return e.Kind == events.KindGame && r.scripts.Waits(e.Name)
}

// queueWaiting puts a waiting event behind the player's earlier ones, if there are any.
func (r *runner) queueWaiting(v *visit, it *item) (queued bool) {
	switch w := &v.waiting; {
	case w.running == "" && len(w.queue) == 0:
		return false
	case len(w.queue) >= maxWaitingEvents || w.bytes+it.bytes > maxWaitingBytes:
		r.realm.counters.waitingFull.Add(1)
		zone.Refuse(&v.session.Session, &it.input, events.ReasonBusy)
	default:
		w.queue, w.bytes = append(w.queue, *it), w.bytes+it.bytes
	}
	return true
}

// nextWaiting runs the first event of a player's queue. It overwrites *it with that
// event, so that the time is charged under the event's name.
func (r *runner) nextWaiting(v *visit, it *item, now time.Time) time.Time {
	w := &v.waiting
	*it, w.queue[0] = w.queue[0], item{}
	if w.queue, w.bytes = w.queue[1:], w.bytes-it.bytes; len(w.queue) == 0 {
		w.queue = nil
	}
	return r.startWaiting(v, it, now)
}

func (r *runner) startWaiting(v *visit, it *item, now time.Time) time.Time {
	decided := func() {
		// The next one goes by the backlog, so that it runs in the player's share of time.
		if v.waiting.running = ""; len(v.waiting.queue) > 0 {
			r.debtors.add(&v.account, &item{kind: waitingItem, session: v.session, putOff: r.zone.Now().Sub(r.realm.origin)})
		}
	}
	if r.refuseRunaway(v, it, now) {
		decided()
		return now
	}
	failures := r.failures
	v.waiting.running = it.input.Event.Name
	r.zone.WaitingEvent(&v.session.Session, &it.input, it.arrived, r.realm.origin.Add(it.received+zone.MaxEventWait), decided)
	return r.noteRunaway(v, it.input.Event.Name, failures, now)
}

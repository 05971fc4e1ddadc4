package realm

import (
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/zone"
)

// visit is a session's stay in one zone. The zone's goroutine owns it.
// Its times count from the realm's origin.
type visit struct {
	account
	session *session
	name    string
	// runaways holds, by event, when the time lost to its running away will have been paid off.
	runaways map[string]time.Duration
	waiting  waitingEvents
	leaveBy  time.Duration // once the player is to leave, when their backlog's events stop being run
}

// traveller is the plain data that goes with a player to the next zone. It includes
// their debts of time, which travel would otherwise wipe out.
type traveller struct {
	zone.Carried
	PaidUntil time.Duration
	Runaways  map[string]time.Duration
}

func (r *runner) enter(s *session, c store.Character, t *traveller) {
	if s.over.Load() { // it was evicted while this waited
		return
	}
	v := &visit{session: s, name: c.Name}
	var carried *zone.Carried
	if t != nil {
		carried, v.paidUntil, v.runaways = &t.Carried, t.PaidUntil, t.Runaways
	}
	r.visits[&s.Session] = v
	r.zone.Enter(&s.Session, c, carried)
}

func (h *host) Departed(d zone.Departure) {
	r := h.runner
	v := r.visits[d.Session]
	delete(r.visits, d.Session)
	for len(v.backlog) > 0 {
		switch it := r.debtors.take(&v.account); it.kind {
		case eventItem:
			zone.Refuse(d.Session, &it.input, events.ReasonStale)
		case taskItem:
			it.session = nil
			r.debtors.add(&r.leftBehind, &it)
		}
	}
	for _, it := range v.waiting.queue {
		zone.Refuse(d.Session, &it.input, events.ReasonStale)
	}
	var t *traveller
	if d.Carried != nil {
		t = &traveller{*d.Carried, v.paidUntil, v.runaways}
	}
	r.realm.departed(v.session, t, d.Reason, d.Text)
}

package realm

import (
	"fmt"
	"runtime/debug"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/prefetch"
	"github.com/superserver/superserver/manager/internal/zone"
)

// work handles what has arrived, gives the backlogs their turn, ticks if it is
// time, and starts a commit. It reports whether anything was waiting.
func (r *runner) work() (busy bool) {
	defer func() {
		r.gauges.workBegan.clear()
		// A bug of ours costs this zone's sessions, and not the process.
		if p := recover(); p != nil {
			r.lost = fmt.Errorf("internal error: %v\n%s", p, debug.Stack())
		}
	}()
	if r.next == len(r.batch) {
		r.batch, r.next = r.take(r.batch), 0
	}
	busy = len(r.batch) > 0 || r.debtors.Len() > 0
	began := r.realm.clock()
	r.gauges.workBegan.set(began.Sub(r.realm.origin))
	now := began
	r.flushed = now
	for r.next < len(r.batch) && r.mayWork() {
		if r.next%zone.PrefetchBatch == 0 {
			r.prefetch(r.batch[r.next:min(r.next+zone.PrefetchBatch, len(r.batch))])
		}
		r.next++
		now = r.arrive(&r.batch[r.next-1], now)
	}
	if r.debtors.Len() > 0 { // send verdicts now, before a backlog's costly item holds them up
		r.flush(now)
	}
	// The backlogs get as long as the arrivals took, so that neither can starve the other.
	for until := now.Add(now.Sub(began)); r.debtors.Len() > 0 && r.mayWork() && !now.After(until); {
		now = r.serveBacklog(now)
	}
	now = r.tickIfDue(now)
	if r.instance != nil {
		r.endIfOver(now)
	}
	r.flush(now)
	r.searchIfIdle(now)
	return busy
}

// prefetch loads what some items' players will need.
func (r *runner) prefetch(items []item) {
	var found [zone.PrefetchBatch]*zone.Session
	sessions := found[:0]
	for i := range items {
		if s := items[i].session; s != nil {
			prefetch.Value(&s.Session)
			prefetch.Value(r.visits[&s.Session])
			sessions = append(sessions, &s.Session)
		}
	}
	r.zone.Prefetch(sessions)
}

// flush sends the verdicts so far, and starts a commit.
func (r *runner) flush(now time.Time) {
	r.flushed = now
	r.zone.Flush()
	r.commit()
}

func (r *runner) mayWork() bool { return r.lost == nil && r.realm.ctx.Err() == nil }

// payer returns the account that an item's time is booked to, if any, and its player's visit.
func (r *runner) payer(it *item) (*account, *visit) {
	if it.kind == publicationItem {
		return &r.publications, nil
	}
	if it.session != nil {
		if v := r.visits[&it.session.Session]; v != nil {
			return &v.account, v
		}
	}
	return nil, nil
}

// arrive runs an item, or puts it in its payer's backlog. It returns the time afterwards.
func (r *runner) arrive(it *item, now time.Time) time.Time {
	a, v := r.payer(it)
	elapsed := now.Sub(r.realm.origin)
	switch {
	case a == nil && it.session != nil: // the player has moved on
		if it.kind == eventItem {
			r.realm.counters.events.Add(1)
			zone.Refuse(&it.session.Session, &it.input, events.ReasonStale)
		}
	case a == nil || it.kind == resyncItem || !a.mustWait(elapsed):
		return r.run(it, a, v, now)
	case !r.debtors.hasRoom(a, it) && r.refuse(it):
	default:
		if it.kind == leaveItem {
			v.leaveBy = elapsed + leaveGrace
		}
		it.putOff = elapsed
		r.debtors.add(a, it)
	}
	return now
}

// serveBacklog runs the next item of the account that owes least.
func (r *runner) serveBacklog(now time.Time) time.Time {
	a := r.debtors.accounts[0]
	it := r.debtors.take(a)
	_, v := r.payer(&it)
	elapsed := now.Sub(r.realm.origin)
	r.costs.waited(elapsed-it.putOff, v)
	if late := elapsed-it.putOff > maxBacklogWait || v != nil && v.leaveBy != 0 && elapsed > v.leaveBy; late && r.refuse(&it) {
		return r.realm.clock()
	}
	return r.run(&it, a, v, now)
}

// RunFor normally runs a task at once, since scripts count on the order of tasks. It puts one
// off only if the payer's earlier tasks still wait, or if the payer is over their share and
// maxSlowTicks ticks in a row have run out of time.
func (h *host) RunFor(payer zone.Payer, turn func()) {
	r := h.runner
	it := item{kind: taskItem, fn: turn}
	it.input.Event.Name = payer.Name
	a := &r.publications
	if v := r.visits[payer.Session]; v != nil {
		a, it.session = &v.account, v.session
		if v.waiting.running == payer.Name {
			it.fn = func() {
				failures, began := r.failures, r.realm.clock()
				turn()
				r.noteRunaway(v, payer.Name, failures, began)
			}
		}
	} else if payer.Session != nil {
		a = &r.leftBehind
	}
	began := r.realm.clock()
	if it.putOff = began.Sub(r.realm.origin); a.tasks > 0 || r.slowTicks >= maxSlowTicks && a.mustWait(it.putOff) {
		r.debtors.add(a, &it)
		return
	}
	it.fn()
	r.charge(a, &it, began, r.realm.clock())
}

func (r *runner) charge(a *account, it *item, began, now time.Time) {
	took := now.Sub(began)
	r.debtors.charge(a, took, now.Sub(r.realm.origin))
	r.book(it, took)
}

// refuse gives up an event or a publication. Other items must run, and are bounded otherwise.
func (r *runner) refuse(it *item) (refused bool) {
	switch it.kind {
	case eventItem:
		r.realm.counters.overShare.Add(1)
		zone.Refuse(&it.session.Session, &it.input, events.ReasonBusy)
	case publicationItem:
		r.realm.counters.unpublished.Add(1)
	default:
		return false
	}
	return true
}

// run does an item and charges its time. It then ticks or flushes, if that is due.
func (r *runner) run(it *item, a *account, v *visit, began time.Time) (now time.Time) {
	r.turnBegan = began
	r.zone.SetTime(began)
	switch it.kind {
	case eventItem:
		now = r.event(v, it, began)
	case waitingItem:
		now = r.nextWaiting(v, it, began)
	default:
		r.handle(it)
		now = r.realm.clock()
	}
	if a != nil {
		r.charge(a, it, began, now)
	}
	if now = r.tickIfDue(now); now.Sub(r.flushed) >= flushEvery {
		r.flush(now)
	}
	return now
}

func (r *runner) handle(it *item) {
	switch it.kind {
	case resyncItem:
		r.zone.Resync(&it.session.Session)
	case leaveItem:
		r.zone.Leave(&it.session.Session)
	case postsItem:
		r.zone.CheckPosts(&it.session.Session)
	default:
		it.fn()
	}
}

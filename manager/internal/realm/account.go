package realm

import (
	"container/heap"
	"sync/atomic"
	"time"
)

// A zone's work runs in order of arrival, except that of a player who has lately
// used more than fairShare of the zone's time. Such a player's work waits in a
// backlog, in its own order, and the backlogs take turns with everything else.
// A player's work is their events and posts, and the tasks that those start.
// Publications count as one more player, so that they keep their order.

// account is one player's use of a zone's time. Times count from the realm's origin.
type account struct {
	paidUntil time.Duration // when the time used so far will have been earned, at the rate fairShare
	backlog   []item
	bytes     int
	tasks     int // among the backlog
	slot      int // in the runner's debtors, while there is a backlog
}

// charge adds the time of work that has just ended.
func (a *account) charge(took, now time.Duration) {
	a.paidUntil = min(max(a.paidUntil, now)+time.Duration(float64(took)/fairShare), now+maxDebt)
}

// mustWait reports whether new work belongs in the backlog.
func (a *account) mustWait(now time.Duration) bool {
	return len(a.backlog) > 0 || a.paidUntil > now+freeDebt
}

// debtors is a heap of the accounts that have a backlog. The one that owes least is first.
type debtors struct {
	accounts []*account
	items    atomic.Int64 // in all backlogs; any goroutine may read it
}

// hasRoom gives each backlog an equal part of what a zone may queue.
func (d *debtors) hasRoom(a *account, it *item) bool {
	parts := max(d.Len(), 1)
	return len(a.backlog) == 0 || len(a.backlog) < maxQueued/parts && a.bytes+it.bytes <= maxQueuedBytes/parts
}

func (d *debtors) add(a *account, it *item) {
	a.backlog, a.bytes = append(a.backlog, *it), a.bytes+it.bytes
	if it.kind == taskItem {
		a.tasks++
	}
	if d.items.Add(1); len(a.backlog) == 1 {
		heap.Push(d, a)
	}
}

// take removes the first item of an account's backlog.
func (d *debtors) take(a *account) item {
	it := a.backlog[0]
	a.backlog[0] = item{}
	a.backlog, a.bytes = a.backlog[1:], a.bytes-it.bytes
	if it.kind == taskItem {
		a.tasks--
	}
	if d.items.Add(-1); len(a.backlog) == 0 {
		a.backlog = nil
		heap.Remove(d, a.slot)
	}
	return it
}

// charge is account.charge for an account that may be in the heap.
func (d *debtors) charge(a *account, took, now time.Duration) {
	if a.charge(took, now); len(a.backlog) > 0 {
		heap.Fix(d, a.slot)
	}
}

func (d *debtors) clear() {
	d.accounts = nil
	d.items.Store(0)
}

func (d *debtors) Len() int { return len(d.accounts) }

func (d *debtors) Less(i, j int) bool { return d.accounts[i].paidUntil < d.accounts[j].paidUntil }

func (d *debtors) Swap(i, j int) {
	d.accounts[i], d.accounts[j] = d.accounts[j], d.accounts[i]
	d.accounts[i].slot, d.accounts[j].slot = i, j
}

func (d *debtors) Push(x any) {
	a := x.(*account)
	a.slot, d.accounts = len(d.accounts), append(d.accounts, a)
}

func (d *debtors) Pop() any {
	last := len(d.accounts) - 1
	a := d.accounts[last]
	d.accounts[last], d.accounts = nil, d.accounts[:last]
	return a
}

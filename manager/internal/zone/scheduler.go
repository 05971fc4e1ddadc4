package zone

import (
	"container/heap"
	"iter"
	"maps"
	"time"
)

// scheduler orders the tasks that wait for a time. The others cost nothing
// until what they wait for wakes them.
type scheduler struct {
	queue   taskHeap
	order   uint64
	live    map[*Task]struct{}
	running *Task

	suspects suspects
}

// pausedPoll is how often a task that the backlog holds up looks for room.
const pausedPoll = 250 * time.Millisecond

// schedule has a task wait for a time of its script's choosing.
func (z *Zone) schedule(t *Task, due time.Time) {
	t.cause.rest(max(due.Sub(z.now), TickInterval))
	z.enqueue(t, due, nil)
}

func (z *Zone) enqueue(t *Task, due time.Time, wake any) {
	if t.ended {
		return
	}
	s := &z.scheduler
	s.unschedule(t)
	s.order++
	t.due, t.order, t.wake = due, s.order, wake
	heap.Push(&s.queue, t)
}

func (s *scheduler) unschedule(t *Task) {
	if t.slot >= 0 {
		heap.Remove(&s.queue, t.slot)
	}
}

// Tasks yields the tasks that have not ended, in no order.
func (z *Zone) Tasks() iter.Seq[*Task] { return maps.Keys(z.scheduler.live) }

// runTasks resumes the tasks that were due when it began, as far as time allows.
func (z *Zone) runTasks() {
	s := &z.scheduler
	for last, ran := s.order, 0; len(s.queue) > 0; ran++ {
		t := s.queue[0]
		if t.due.After(z.now) || t.order > last || ran > 0 && z.host.Overrun() {
			return
		}
		heap.Pop(&s.queue)
		z.giveTurn(t)
	}
}

// giveTurn runs a task whose wait is over, and has the host charge its time to its payer.
func (z *Zone) giveTurn(t *Task) {
	if t.payer == (Payer{}) {
		z.runTask(t)
	} else {
		z.host.RunFor(t.payer, func() { z.runTask(t) })
	}
}

// runTask runs a task's next stretch, unless something still holds it up.
func (z *Zone) runTask(t *Task) {
	s := &z.scheduler
	switch held := s.suspects.heldUntil(t.Code); {
	case t.ended: // it ended while it waited in the host's queue
	case t.family.stopped:
		t.end()
	case t.refused != nil:
		z.begin()
		rejection := t.refused
		t.refused, t.wants, t.wake = nil, nil, nil
		z.finishStretch(t, false, rejection)
	case held.After(z.now):
		z.enqueue(t, held, t.wake)
	case t.heavy && z.backlogFull() || z.backlogPast(backlogCeiling):
		z.enqueue(t, z.now.Add(pausedPoll), t.wake)
	case t.wants != nil && !z.hasAll(t.wants):
		z.ask(t)
	default:
		defer z.workFor(z.workFor(t.payer))
		z.begin()
		z.txn.cause = t.cause
		if t.wants != nil {
			t.wake, t.wants = z.hold(t.wants), nil
		}
		done, err := z.resume(t, t.wake)
		s.suspects.note(t.Code, err, z.now)
		z.finishStretch(t, done, err)
		z.runFollowUps()
	}
}

// Payer is who a task's time is charged to. The zero value is nobody, as for an NPC's behave.
type Payer struct {
	Session *Session // nil for a subscriber's
	Name    string   // the event that started it, or else PostWork or SubscribeWork
}

// The names of work that is no event. No event can have them.
const (
	PostWork      = "$post"
	SubscribeWork = "$subscribe"
)

// workFor sets the payer of the tasks that are started from now on, and returns the last one.
func (z *Zone) workFor(payer Payer) (last Payer) {
	last, z.payer = z.payer, payer
	return last
}

type taskHeap []*Task

func (h taskHeap) Len() int { return len(h) }

func (h taskHeap) Less(i, j int) bool {
	if c := h[i].due.Compare(h[j].due); c != 0 {
		return c < 0
	}
	return h[i].order < h[j].order
}

func (h taskHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].slot, h[j].slot = i, j
}

func (h *taskHeap) Push(x any) {
	t := x.(*Task)
	t.slot = len(*h)
	*h = append(*h, t)
}

func (h *taskHeap) Pop() any {
	last := len(*h) - 1
	t := (*h)[last]
	(*h)[last], *h, t.slot = nil, (*h)[:last], -1
	return t
}

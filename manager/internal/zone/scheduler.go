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
	var previous any // the code of the last task that had its turn
	for last, ran := s.order, 0; len(s.queue) > 0; ran++ {
		t := s.queue[0]
		if t.due.After(z.now) || t.order > last {
			return
		}
		if ran > 0 && z.host.Overrun() {
			s.sendToBack(previous, z.now)
			return
		}
		previous = t.Code
		heap.Pop(&s.queue)
		switch held := s.suspects.heldUntil(t.Code); {
		case t.family.stopped:
			t.end()
		case held.After(z.now):
			z.enqueue(t, held, t.wake)
		case t.heavy && z.backlogFull() || z.backlogPast(backlogCeiling):
			z.enqueue(t, z.now.Add(pausedPoll), t.wake)
		default:
			z.begin()
			z.txn.cause = t.cause
			done, err := z.resume(t, t.wake)
			s.suspects.note(t.Code, err, z.now)
			_ = z.finishStretch(t, done, err) // no event waits for this one
			z.runFollowUps()
		}
	}
}

// sendToBack puts the due tasks of one function behind the other due tasks. The
// function that runs out a tick's time is most often the costly one, so a
// thousand of its tasks do not hold up every NPC until they are all done.
func (s *scheduler) sendToBack(code any, now time.Time) {
	for _, t := range s.queue {
		if t.Code == code && t.due.Before(now) {
			t.due = now
		}
	}
	heap.Init(&s.queue)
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

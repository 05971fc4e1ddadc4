package shard

import (
	"container/heap"
	"time"
)

// timers orders all a shard's sessions by when each next needs service. Every
// step reorders it twice, so it is a few small arrays that stay in the cache,
// and reordering touches no session.
type timers struct {
	epoch    time.Time
	heap     []timer
	places   []int32    // by slot: the index in heap
	sessions []*session // by slot
}

type timer struct {
	due  time.Duration // since epoch
	slot int32
}

func (t *timers) add(s *session, due time.Time) {
	if len(t.heap) == 0 {
		t.epoch = due
	}
	s.slot = int32(len(t.sessions))
	t.sessions, t.places = append(t.sessions, s), append(t.places, int32(len(t.heap)))
	heap.Push(t, timer{due.Sub(t.epoch), s.slot})
}

func (t *timers) set(s *session, due time.Time) {
	place := t.places[s.slot]
	t.heap[place].due = due.Sub(t.epoch)
	heap.Fix(t, int(place))
}

// remove gives the session's slot to the last one.
func (t *timers) remove(s *session) {
	heap.Remove(t, int(t.places[s.slot]))
	last := len(t.sessions) - 1
	if moved := t.sessions[last]; moved != s {
		moved.slot = s.slot
		t.sessions[s.slot], t.places[s.slot] = moved, t.places[last]
		t.heap[t.places[last]].slot = s.slot
	}
	t.sessions[last] = nil
	t.sessions, t.places = t.sessions[:last], t.places[:last]
}

// first returns the session that is due soonest, or nil.
func (t *timers) first() (*session, time.Time) {
	if len(t.heap) == 0 {
		return nil, time.Time{}
	}
	return t.sessions[t.heap[0].slot], t.epoch.Add(t.heap[0].due)
}

func (t *timers) Len() int           { return len(t.heap) }
func (t *timers) Less(i, j int) bool { return t.heap[i].due < t.heap[j].due }
func (t *timers) Push(x any)         { t.heap = append(t.heap, x.(timer)) }

func (t *timers) Swap(i, j int) {
	t.heap[i], t.heap[j] = t.heap[j], t.heap[i]
	t.places[t.heap[i].slot], t.places[t.heap[j].slot] = int32(i), int32(j)
}

func (t *timers) Pop() any {
	t.heap = t.heap[:len(t.heap)-1]
	return nil
}

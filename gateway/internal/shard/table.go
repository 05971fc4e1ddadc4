package shard

import "github.com/superserver/superserver/internal/link"

// slotBits is above the sessions that one shard can have.
const slotBits = 24

// table finds a shard's sessions by handle, in one small array. A handle has its
// slot in the low bits and a count of that slot's uses above them, so none repeats.
type table struct {
	index, count uint64 // as in Config
	slots        []slot
	free         []uint32
}

// slot also chains the session's items in a round, so that sorting them touches no session.
type slot struct {
	session  *session // nil while it is free
	handle   link.Session
	lastItem uint32
	inRound  bool
}

func (t *table) add(s *session) {
	number := uint64(len(t.slots))
	if last := len(t.free) - 1; last >= 0 {
		number, t.free = uint64(t.slots[t.free[last]].handle)/t.count-1+1<<slotBits, t.free[:last]
	} else {
		t.slots = append(t.slots, slot{})
	}
	s.handle = link.Session((number+1)*t.count + t.index) // never 0
	t.slots[t.place(s.handle)] = slot{session: s, handle: s.handle}
}

func (t *table) place(handle link.Session) uint32 {
	return uint32((uint64(handle)/t.count - 1) % (1 << slotBits))
}

func (t *table) remove(handle link.Session) {
	if slot := t.slot(handle); slot != nil {
		slot.session, t.free = nil, append(t.free, t.place(handle))
	}
}

// slot returns nil for a handle that is not in use.
func (t *table) slot(handle link.Session) *slot {
	if i := t.place(handle); int(i) < len(t.slots) && t.slots[i].handle == handle && t.slots[i].session != nil {
		return &t.slots[i]
	}
	return nil
}

func (t *table) session(handle link.Session) *session {
	if slot := t.slot(handle); slot != nil {
		return slot.session
	}
	return nil
}

// all may be changed while it is gone through.
func (t *table) all(yield func(*session) bool) {
	for i := range t.slots {
		if s := t.slots[i].session; s != nil && !yield(s) {
			return
		}
	}
}

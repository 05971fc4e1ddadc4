package cryptoudp

import (
	"cmp"
	"slices"
)

// inbox turns a channel's arriving parts into messages, once each and in the promised order.
type inbox struct {
	next uint32                 // every lower id is delivered or, if unreliable, given up
	done [windowIDs / 64]uint64 // unordered: a ring of the ids above next that are delivered
	held *holding               // nil until something has to wait
}

// holding keeps fragments, and messages that came early.
type holding struct {
	pieces queue[piece] // sorted by id, then index
	arena  queue[byte]  // the pieces' bytes, and gaps where pieces have gone
	spare  queue[byte]  // where messages are joined and the arena is compacted
	live   int          // bytes of the arena in use
}

type piece struct {
	id, offset           uint32
	index, count, length uint16
}

// accept takes one part and delivers what it completes, until deliver returns false.
func (in *inbox) accept(kind Kind, p *part, deliver func([]byte) bool) error {
	if p.id < in.next {
		return nil
	}
	if kind == UnreliableSequenced {
		if p.id > in.next && in.held != nil {
			in.held.remove(0, in.held.pieces.len())
		}
		in.next = p.id
	} else if p.id-in.next >= windowIDs {
		return ErrWindow
	} else if in.isDone(p.id) {
		return nil
	}

	early := kind == ReliableOrdered && p.id != in.next
	message, whole := p.data, true
	if early || p.count > 1 || in.held.has(p.id) {
		if in.held == nil {
			in.held = new(holding)
		}
		if err := in.held.add(p); err != nil || early {
			return err
		}
		message, whole = in.held.take(p.id)
	}
	for id := p.id; whole; id = in.next {
		in.finish(id)
		if !deliver(message) || kind != ReliableOrdered || in.held == nil {
			break
		}
		message, whole = in.held.take(in.next)
	}
	return nil
}

func (in *inbox) isDone(id uint32) bool { return in.done[id%windowIDs/64]&(1<<(id%64)) != 0 }

func (in *inbox) finish(id uint32) {
	in.done[id%windowIDs/64] |= 1 << (id % 64)
	for ; in.isDone(in.next); in.next++ {
		in.done[in.next%windowIDs/64] &^= 1 << (in.next % 64)
	}
}

// find returns where the pieces of a message are, or would be.
func (h *holding) find(id uint32) (from, to int) {
	pieces := h.pieces.items()
	from, _ = slices.BinarySearchFunc(pieces, id, func(q piece, id uint32) int { return cmp.Compare(q.id, id) })
	for to = from; to < len(pieces) && pieces[to].id == id; {
		to++
	}
	return from, to
}

func (h *holding) has(id uint32) bool {
	if h == nil {
		return false
	}
	from, to := h.find(id)
	return from < to
}

func (h *holding) add(p *part) error {
	from, to := h.find(p.id)
	at, size := from, len(p.data)
	for _, q := range h.pieces.items()[from:to] {
		switch {
		case q.count != p.count:
			return ErrMalformed
		case q.index == p.index:
			return nil
		case q.index < p.index:
			at++
		}
		size += int(q.length)
	}
	if size > MaxMessage {
		return ErrMalformed
	}
	if h.live+len(p.data) > maxHeldBytes || h.pieces.len() == maxHeldPieces {
		return ErrWindow
	}
	if h.arena.len() > 2*h.live {
		h.compact()
	}
	h.pieces.push(piece{})
	pieces := h.pieces.items()
	copy(pieces[at+1:], pieces[at:])
	pieces[at] = piece{p.id, uint32(h.arena.len()), p.index, p.count, uint16(len(p.data))}
	h.arena.push(p.data...)
	h.live += len(p.data)
	return nil
}

// take removes and returns a message if it is whole. The bytes last until the next call.
func (h *holding) take(id uint32) ([]byte, bool) {
	from, to := h.find(id)
	pieces := h.pieces.items()[from:to]
	if len(pieces) == 0 || len(pieces) < int(pieces[0].count) {
		return nil, false
	}
	message := h.join(pieces)
	h.remove(from, to)
	return message, true
}

func (h *holding) join(pieces []piece) []byte {
	for _, q := range pieces {
		h.spare.push(h.arena.items()[q.offset:][:q.length]...)
	}
	joined := slices.Clip(h.spare.items())
	h.spare.keep(0)
	return joined
}

func (h *holding) remove(from, to int) {
	pieces := h.pieces.items()
	for _, q := range pieces[from:to] {
		h.live -= int(q.length)
	}
	h.pieces.keep(from + copy(pieces[from:], pieces[to:]))
	if h.pieces.len() == 0 {
		h.arena.keep(0)
	}
}

func (h *holding) compact() {
	pieces := h.pieces.items()
	joined := h.join(pieces)
	h.arena.keep(0)
	h.arena.push(joined...)
	offset := uint32(0)
	for i := range pieces {
		pieces[i].offset = offset
		offset += uint32(pieces[i].length)
	}
}

func (in *inbox) trim() {
	h := in.held
	if h == nil {
		return
	}
	if h.pieces.peak == 0 {
		in.held = nil
		return
	}
	h.pieces.trim()
	h.arena.trim()
	h.spare.trim()
}

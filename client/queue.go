package client

import "slices"

// queue holds the happenings that are due, until the game takes them.
type queue struct {
	items     []Happening
	bytes     int
	overflows uint64
}

func (q *queue) push(h Happening) {
	q.items = append(q.items, h)
	q.bytes += h.weight()
}

func (q *queue) pop() (Happening, bool) {
	if len(q.items) == 0 {
		return nil, false
	}
	h := q.items[0]
	q.items[0], q.items = nil, q.items[1:]
	q.bytes -= h.weight()
	return h, true
}

func (q *queue) full() bool { return len(q.items) > maxQueued || q.bytes > maxQueuedBytes }

// shed frees at least half of the queue, as the package's comment says. The view is the world as
// of the queue's last happening.
func (q *queue) shed(view Refresh) {
	q.overflows++
	var gap Gap
	left := len(q.items)
	crowded := func() bool { return left > maxQueued/2 || q.bytes > maxQueuedBytes/2 }
	drop := func(unwanted func(Happening) bool) {
		q.items = slices.DeleteFunc(q.items, func(h Happening) bool {
			if !unwanted(h) {
				return false
			}
			left--
			q.bytes -= h.weight()
			return true
		})
	}
	drop(func(h Happening) bool {
		switch h.(type) {
		case Enter, Leave, Move, Change, WallChange, Refresh:
			return true
		}
		return false
	})
	drop(func(h Happening) bool {
		switch h.(type) {
		case Talk, Cast, Emit:
			return crowded() && gap.count(h)
		}
		return false
	})
	var welcome Happening // the last one dropped; it is put back, since the rest may be in its zone
	drop(func(h Happening) bool {
		if !crowded() {
			return false
		}
		if _, ok := h.(Welcome); ok {
			if welcome, h = h, welcome; h == nil {
				return true
			}
		}
		return gap.count(h)
	})
	if gap != (Gap{}) {
		q.items = slices.Insert(q.items, 0, Happening(gap))
	}
	if welcome != nil {
		q.items = slices.Insert(q.items, 0, welcome)
		q.bytes += welcome.weight()
	}
	q.push(view)
}

// count adds a dropped happening, and returns true.
func (g *Gap) count(h Happening) bool {
	switch h := h.(type) {
	case Verdict:
		g.Verdicts++
	case Notice, Prompt, PromptEnd:
		g.Notices++
	case Gap:
		*g = Gap{Notices: g.Notices + h.Notices, Verdicts: g.Verdicts + h.Verdicts, Other: g.Other + h.Other}
	default:
		g.Other++
	}
	return true
}

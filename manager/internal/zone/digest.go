package zone

import (
	"math"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
)

// digest is a cell's part of a frame, made once for all its viewers. One who
// has the whole cell in view takes a single range, however crowded the cell is.
type digest struct {
	frame uint64 // in which it was made

	// Ordinary members were visible and still are, and have at most moved or changed.
	box     box        // where they were and are
	updates link.Range // their records
	others  []*Entity

	// For thinned views, those of them that have news are listed too.
	beats  []*Entity
	movers []mover // the rest
}

// mover repeats an entity's position, so that a viewer goes through a crowd without touching it.
type mover struct {
	x, y   float64
	entity *Entity
}

type box struct{ minX, minY, maxX, maxY float64 }

func (b *box) grow(p events.Position) {
	*b = box{min(b.minX, p.X), min(b.minY, p.Y), max(b.maxX, p.X), max(b.maxY, p.Y)}
}

// inside reports whether all of the box is within a radius of p, as within would.
func (b *box) inside(p events.Position, radius float64) bool {
	dx, dy := max(p.X-b.minX, b.maxX-p.X), max(p.Y-b.minY, b.maxY-p.Y)
	return within(events.Position{X: dx, Y: dy}, events.Position{}, radius)
}

// outside reports whether none of it is. An empty box is outside.
func (b *box) outside(p events.Position, radius float64) bool {
	dx, dy := max(b.minX-p.X, p.X-b.maxX, 0), max(b.minY-p.Y, p.Y-b.maxY, 0)
	return !within(events.Position{X: dx, Y: dy}, events.Position{}, radius)
}

func (e *Entity) ordinary() bool {
	return e.shown.visible && !e.hidden && !e.news.remade && len(e.news.actions) == 0
}

// digestOf returns a cell's digest. An old one holds until the cell stirs
// again: its box is only larger than it need be.
func (f *frame) digestOf(c *cell) *digest {
	d := &c.digest
	if d.frame < c.stirred {
		inf, start := math.Inf(1), uint32(len(f.data))
		*d = digest{frame: f.number, box: box{inf, inf, -inf, -inf}, others: emptied(d.others), beats: emptied(d.beats), movers: emptied(d.movers)}
		for _, e := range c.members {
			if !e.ordinary() {
				d.others = append(d.others, e)
				continue
			}
			if d.box.grow(e.position); e.dirty {
				d.box.grow(e.shown.position)
				f.update(e)
			}
			switch {
			case !f.anyThinned || !e.dirty:
			case f.beats(e):
				d.beats = append(d.beats, e)
			default:
				d.movers = append(d.movers, mover{e.position.X, e.position.Y, e})
			}
		}
		d.updates = link.Range{Start: start, End: uint32(len(f.data))}
		for _, e := range d.beats {
			f.sinceBeat(e) // side by side, so that they come to few ranges
		}
	}
	return d
}

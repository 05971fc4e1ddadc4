package zone

import (
	"cmp"
	"math"
	"slices"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
)

// digest is a cell's part of a frame, made once for all its viewers. A viewer who has the whole
// cell in view takes a single range of bytes, however crowded the cell is.
type digest struct {
	frame uint64 // in which it was made

	// A member is ordinary if it was visible and still is, and has at most moved or changed its values.
	box     box        // where they were and are
	updates link.Range // their records
	others  []*Entity

	// The ordinary members that have a beat or a step in this frame. They are listed only for thinned views.
	beats, movers []mover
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

// digestOf returns a cell's digest. An old digest stays valid until something in the
// cell changes; its box is then only larger than it need be.
func (f *frame) digestOf(c *cell) *digest {
	d := &c.digest
	if d.frame < c.stirred {
		inf := math.Inf(1)
		*d = digest{frame: f.number, box: box{inf, inf, -inf, -inf}, others: emptied(d.others), beats: emptied(d.beats), movers: emptied(d.movers)}
		for _, e := range c.members {
			if !e.ordinary() {
				d.others = append(d.others, e)
				continue
			}
			if d.box.grow(e.position); e.dirty {
				d.box.grow(e.shown.position)
				f.stirring = append(f.stirring, e)
			}
		}
		f.encodeUpdates(d)
	}
	return d
}

// encodeUpdates encodes the updates of a cell's ordinary members. If some view is thinned, they are sorted
// by row first, so that the steps within one viewer's reach lie in a few ranges.
func (f *frame) encodeUpdates(d *digest) {
	if f.anyThinned {
		slices.SortFunc(f.stirring, func(a, b *Entity) int {
			return cmp.Or(cmp.Compare(math.Floor(a.position.Y), math.Floor(b.position.Y)), cmp.Compare(a.position.X, b.position.X))
		})
	}
	start := uint32(len(f.data))
	for _, e := range f.stirring {
		switch f.update(e); {
		case !f.anyThinned:
		case f.beats(e):
			d.beats = append(d.beats, f.moverOf(e))
		case e.hasMove():
			d.movers = append(d.movers, f.moverOf(e))
		}
	}
	d.updates, f.stirring = link.Range{Start: start, End: uint32(len(f.data))}, emptied(f.stirring)
	for i := range d.beats {
		d.beats[i].sinceBeat = f.updateAfter(d.beats[i].entity, 0)
	}
}

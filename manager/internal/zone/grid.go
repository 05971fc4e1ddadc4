package zone

import (
	"cmp"
	"iter"
	"slices"

	"github.com/superserver/superserver/events"
)

// cellSide is in units. A view of 24 then covers 16 cells.
const cellSide = 16

// grid finds the entities near a point.
type grid struct {
	bounds        events.Bounds
	columns, rows int
	cells         [][]*cell // by row and column; a row or a cell is nil until something has been there
}

type cell struct {
	column, row int
	members     []*Entity
	npcs        int

	stirred  uint64    // the last frame in which something here changed
	departed []*Entity // here at the last tick, and elsewhere or gone at this one
	digest   digest
}

// span is a rectangle of cells, its edges included.
type span struct{ left, top, right, bottom int }

func (s span) has(column, row int) bool {
	return column >= s.left && column <= s.right && row >= s.top && row <= s.bottom
}

func newGrid(b events.Bounds) grid {
	g := grid{bounds: b, columns: b.Width/cellSide + 1, rows: b.Height/cellSide + 1}
	g.cells = make([][]*cell, g.rows)
	return g
}

func cellIndex(v float64, origin, count int) int {
	return int(min(max((v-float64(origin))/cellSide, 0), float64(count-1)))
}

func (g *grid) around(p events.Position, radius float64) span {
	return span{
		cellIndex(p.X-radius, g.bounds.MinX, g.columns), cellIndex(p.Y-radius, g.bounds.MinY, g.rows),
		cellIndex(p.X+radius, g.bounds.MinX, g.columns), cellIndex(p.Y+radius, g.bounds.MinY, g.rows),
	}
}

// in yields the cells of a span that have been used.
func (g *grid) in(s span) iter.Seq[*cell] {
	return func(yield func(*cell) bool) {
		for row := s.top; row <= s.bottom; row++ {
			if g.cells[row] == nil {
				continue
			}
			for _, c := range g.cells[row][s.left : s.right+1] {
				if c != nil && !yield(c) {
					return
				}
			}
		}
	}
}

func (g *grid) cellAt(p events.Position) *cell {
	column, row := cellIndex(p.X, g.bounds.MinX, g.columns), cellIndex(p.Y, g.bounds.MinY, g.rows)
	if g.cells[row] == nil {
		g.cells[row] = make([]*cell, g.columns)
	}
	slot := &g.cells[row][column]
	if *slot == nil {
		*slot = &cell{column: column, row: row}
	}
	return *slot
}

func (g *grid) insert(e *Entity) {
	c := g.cellAt(e.position)
	e.cell, e.slot = c, len(c.members)
	c.members = append(c.members, e)
	if e.Player == nil {
		c.npcs++
	}
}

func (g *grid) remove(e *Entity) {
	c := e.cell
	last := len(c.members) - 1
	c.members[e.slot] = c.members[last]
	c.members[e.slot].slot = e.slot
	c.members[last] = nil
	c.members, e.cell = c.members[:last], nil
	if e.Player == nil {
		c.npcs--
	}
}

func (g *grid) update(e *Entity) {
	if g.cellAt(e.position) != e.cell {
		g.remove(e)
		g.insert(e)
	}
}

// Filter says which entities Nearby finds. The zero value finds all that are not hidden.
type Filter struct {
	Kind   string  // only those of this kind
	Hidden bool    // hidden ones too
	Viewer *Player // and those that are revealed to this player
}

// Nearby returns the entities within a radius of a point, nearest first. looked
// counts the cells and entities that it went through.
func (z *Zone) Nearby(p events.Position, radius float64, f Filter) (found []*Entity, looked int) {
	s := z.grid.around(p, radius)
	looked = (s.right - s.left + 1) * (s.bottom - s.top + 1)
	for c := range z.grid.in(s) {
		if f.Kind == events.PlayerKind && c.npcs == len(c.members) {
			continue
		}
		looked += len(c.members)
		for _, e := range c.members {
			if !e.gone && (f.Hidden || e.showsTo(f.Viewer)) && within(p, e.position, radius) && (f.Kind == "" || e.Kind == f.Kind) {
				found = append(found, e)
			}
		}
	}
	slices.SortFunc(found, func(a, b *Entity) int {
		return cmp.Or(cmp.Compare(p.Distance(a.position), p.Distance(b.position)), cmp.Compare(a.ID, b.ID))
	})
	return found, looked
}

// View is how far players see.
func (z *Zone) View() float64 { return z.view }

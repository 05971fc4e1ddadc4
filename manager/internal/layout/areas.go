package layout

import (
	"slices"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/manager/internal/tiled"
)

// areaCell is the side of an AreaIndex's cells, in units.
const areaCell = 16

// AreaIndex lists the areas and portals that reach into each square cell of a map. It never changes.
type AreaIndex struct {
	bounds        events.Bounds
	columns, rows int
	cells         [][]*tiled.Object
}

// newAreaIndex returns nil for a map without areas or portals.
func newAreaIndex(l *Layout) (x *AreaIndex) {
	for _, o := range l.Objects {
		if o.Class != Area && o.Class != Portal {
			continue
		}
		if x == nil {
			x = &AreaIndex{bounds: l.Bounds, columns: l.Bounds.Width/areaCell + 1, rows: l.Bounds.Height/areaCell + 1}
			x.cells = make([][]*tiled.Object, x.columns*x.rows)
		}
		minX, minY, maxX, maxY := o.Box()
		left, top := x.cellOf(minX, minY)
		right, bottom := x.cellOf(maxX, maxY)
		for row := top; row <= bottom; row++ {
			for i := row*x.columns + left; i <= row*x.columns+right; i++ {
				x.cells[i] = append(x.cells[i], o)
			}
		}
	}
	return x
}

// cellOf returns the cell that is nearest to a point.
func (x *AreaIndex) cellOf(pointX, pointY float64) (column, row int) {
	return int(min(max((pointX-float64(x.bounds.MinX))/areaCell, 0), float64(x.columns-1))),
		int(min(max((pointY-float64(x.bounds.MinY))/areaCell, 0), float64(x.rows-1)))
}

// Touched appends the areas and portals that a step meets.
func (x *AreaIndex) Touched(found []*tiled.Object, from, to events.Position) []*tiled.Object {
	left, top := x.cellOf(min(from.X, to.X), min(from.Y, to.Y))
	right, bottom := x.cellOf(max(from.X, to.X), max(from.Y, to.Y))
	for row := top; row <= bottom; row++ {
		for _, cell := range x.cells[row*x.columns+left : row*x.columns+right+1] {
			for _, o := range cell {
				if o.Touches(from.X, from.Y, to.X, to.Y) && !slices.Contains(found, o) {
					found = append(found, o)
				}
			}
		}
	}
	return found
}

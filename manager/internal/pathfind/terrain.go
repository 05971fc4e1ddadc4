package pathfind

import (
	"math"

	"github.com/superserver/superserver/internal/protocol/walls"
)

const (
	// One tile, in the thousandths that positions are rounded to.
	unit = 1000
	// How far a leg stays from a corner that it goes round. Under half a tile,
	// so that it fits through any door.
	clearance = 200
	// Checking this many columns or tiles of a line takes as long as one expansion.
	checksPerExpansion = 16
)

// tile counts tiles, and spot thousandths, from the grid's top left corner.
type (
	tile struct{ x, y int }
	spot struct{ x, y int64 }
)

func (c tile) centre() spot { return spot{int64(c.x)*unit + unit/2, int64(c.y)*unit + unit/2} }

// terrain is the grid with its origin moved to zero and its outside closed.
type terrain struct {
	grid                      *walls.Grid
	minX, minY, width, height int
}

func newTerrain(g *walls.Grid) terrain {
	t := terrain{grid: g}
	t.minX, t.minY, t.width, t.height = g.Bounds()
	return t
}

func (t *terrain) wall(x, y int) bool { return t.grid.Wall(x+t.minX, y+t.minY) }

func (t *terrain) free(x, y int) bool {
	return uint(x) < uint(t.width) && uint(y) < uint(t.height) && !t.wall(x, y)
}

// tileOf counts the grid's right and bottom edges as part of the last tiles.
func (t *terrain) tileOf(s spot) tile {
	return tile{min(int(s.x/unit), t.width-1), min(int(s.y/unit), t.height-1)}
}

func (t *terrain) point(s spot) Point {
	return Point{float64(s.x+int64(t.minX)*unit) / unit, float64(s.y+int64(t.minY)*unit) / unit}
}

// standing converts a point that is on a free tile.
func (t *terrain) standing(p Point) (spot, bool) {
	x, y := math.Round(p.X*unit)-float64(t.minX*unit), math.Round(p.Y*unit)-float64(t.minY*unit)
	if x >= 0 && y >= 0 && x <= float64(t.width*unit) && y <= float64(t.height*unit) {
		s := spot{int64(x), int64(y)}
		c := t.tileOf(s)
		return s, !t.wall(c.x, c.y)
	}
	return spot{}, false
}

// ends converts the ends of a walk, if it can have them. No step may end on
// the corner between two diagonal walls, although its tile is free.
func (t *terrain) ends(from, to Point) (a, b spot, ok bool) {
	a, fromOK := t.standing(from)
	b, toOK := t.standing(to)
	if !fromOK || !toOK {
		return a, b, false
	}
	near := t.point(t.tileOf(b).centre())
	return a, b, a == b || !t.grid.Blocks(near.X, near.Y, to.X, to.Y)
}

// clear reports whether a leg keeps its clearance, and what finding out cost.
// Only walls in the rectangle of tiles between its ends count: no rounded
// position on the leg leaves that, so an end may be right beside a wall.
func (t *terrain) clear(a, b spot) (ok bool, cost int) {
	if a.x > b.x {
		a, b = b, a
	}
	first, last := t.tileOf(a), t.tileOf(b)
	top, bottom := min(first.y, last.y), max(first.y, last.y)
	dx, dy := b.x-a.x, b.y-a.y
	checks := 0
	for x := first.x; x <= last.x; x++ {
		in, out := a.y, b.y
		if dx != 0 {
			in = a.y + max(int64(x)*unit-clearance-a.x, 0)*dy/dx
			out = a.y + min(int64(x+1)*unit+clearance-a.x, dx)*dy/dx
		}
		end := min(int((max(in, out)+clearance)/unit), bottom)
		checks++
		for y := max(int((min(in, out)-clearance)/unit), top); y <= end; y++ {
			if checks++; t.wall(x, y) {
				return false, 1 + checks/checksPerExpansion
			}
		}
	}
	return true, 1 + checks/checksPerExpansion
}

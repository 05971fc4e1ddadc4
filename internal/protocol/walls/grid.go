// Package walls says which tiles of a zone are solid and which steps they
// block. Server and client share it, so that a prediction agrees with the
// verdict.
//
// One tile is one world unit: tile (i, j) covers [i, i+1) × [j, j+1), with y
// downward. Whoever builds a Grid owns it until its last change; after that any
// number of goroutines may read it, or Fork it.
package walls

import "slices"

const (
	// MaxSide is the most tiles along one side, which keeps a grid within 2 MiB.
	MaxSide = 4096
	// MaxCoordinate is how far from the origin a grid or a step may reach. It
	// keeps the product of two lengths in thousandths within 63 bits.
	MaxCoordinate = 1_000_000
)

// Grid is a rectangle of tiles. There are no walls outside it, and none in a
// nil Grid.
type Grid struct {
	minX, minY, width, height int
	pages                     []*page // a bit for each tile, in row-major order
	owned                     []bool  // for each page; a page that is not owned is shared, and is copied before a change
}

const (
	pageWords = 64
	pageTiles = pageWords * 64
)

type page [pageWords]uint64

// New returns a grid without walls whose top left tile is (minX, minY). It
// returns nil if a side is not from 1 to MaxSide or the grid would reach past
// MaxCoordinate, so sizes from the network are safe to pass.
func New(minX, minY, width, height int) *Grid {
	if !fits(minX, width) || !fits(minY, height) {
		return nil
	}
	count := (width*height + pageTiles - 1) / pageTiles
	return &Grid{minX, minY, width, height, slices.Repeat([]*page{{}}, count), make([]bool, count)}
}

// Fork returns a copy-on-write copy of g. The two share their unchanged pages, so g
// must not change again.
func (g *Grid) Fork() *Grid {
	return &Grid{g.minX, g.minY, g.width, g.height, slices.Clone(g.pages), make([]bool, len(g.pages))}
}

func fits(start, side int) bool {
	return side >= 1 && side <= MaxSide && start >= -MaxCoordinate && start <= MaxCoordinate-side
}

// Bounds returns what New was given, or zeros for a nil Grid.
func (g *Grid) Bounds() (minX, minY, width, height int) {
	if g == nil {
		return 0, 0, 0, 0
	}
	return g.minX, g.minY, g.width, g.height
}

func (g *Grid) index(x, y int) (uint, bool) {
	if g == nil || uint(x-g.minX) >= uint(g.width) || uint(y-g.minY) >= uint(g.height) {
		return 0, false
	}
	return uint((y-g.minY)*g.width + x - g.minX), true
}

// Set makes a tile a wall. It ignores a tile outside the grid.
func (g *Grid) Set(x, y int) { g.Put(x, y, true) }

// Put makes a tile a wall or not. It ignores a tile outside the grid.
func (g *Grid) Put(x, y int, wall bool) {
	if i, ok := g.index(x, y); ok {
		g.write(int(i), 1<<(i%64), wall)
	}
}

// write sets or clears some bits of the word that holds tile i.
func (g *Grid) write(i int, mask uint64, wall bool) {
	n := i / pageTiles
	if !g.owned[n] {
		own := *g.pages[n]
		g.pages[n], g.owned[n] = &own, true
	}
	if word := &g.pages[n][i/64%pageWords]; wall {
		*word |= mask
	} else {
		*word &^= mask
	}
}

// Wall reports whether a tile is a wall.
func (g *Grid) Wall(x, y int) bool {
	i, ok := g.index(x, y)
	return ok && g.pages[i/pageTiles][i/64%pageWords]>>(i%64)&1 != 0
}

// SetRun makes walls of a run as Runs gives it. If the run does not lie within
// the grid, it changes nothing and returns false.
func (g *Grid) SetRun(start, length int) bool { return g.PutRun(start, length, true) }

// PutRun is SetRun that can also clear the run.
func (g *Grid) PutRun(start, length int, wall bool) bool {
	if g == nil || start < 0 || length < 0 || length > g.width*g.height-start {
		return false
	}
	for end := start + length; start < end; {
		n := min(64-start%64, end-start)
		g.write(start, ^uint64(0)>>(64-n)<<(start%64), wall)
		start += n
	}
	return true
}

// Package walls says which tiles of a zone are solid and which steps they
// block. Server and client share it, so that a prediction agrees with the
// verdict.
//
// One tile is one world unit: tile (i, j) covers [i, i+1) × [j, j+1), with y
// downward. Whoever builds a Grid owns it until the last Set or SetRun; after
// that any number of goroutines may read it.
package walls

import (
	"iter"
	"math/bits"
)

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
	words                     []uint64 // a bit for each tile, in row-major order
}

// New returns a grid without walls whose top left tile is (minX, minY). It
// returns nil if a side is not from 1 to MaxSide or the grid would reach past
// MaxCoordinate, so sizes from the network are safe to pass.
func New(minX, minY, width, height int) *Grid {
	if !fits(minX, width) || !fits(minY, height) {
		return nil
	}
	return &Grid{minX, minY, width, height, make([]uint64, (width*height+63)/64)}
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
func (g *Grid) Set(x, y int) {
	if i, ok := g.index(x, y); ok {
		g.words[i/64] |= 1 << (i % 64)
	}
}

// Wall reports whether a tile is a wall.
func (g *Grid) Wall(x, y int) bool {
	i, ok := g.index(x, y)
	return ok && g.words[i/64]>>(i%64)&1 != 0
}

// Runs yields the start and length of each unbroken run of walls, counting
// tiles in row-major order from 0. A run may go on into the next row.
func (g *Grid) Runs() iter.Seq2[int, int] {
	return func(yield func(start, length int) bool) {
		if g == nil {
			return
		}
		for end := 0; ; {
			start := g.seek(end, 0)
			end = g.seek(start, ^uint64(0))
			if start == end || !yield(start, end-start) {
				return
			}
		}
	}
}

// seek returns the first index from i on whose bit differs from those of skip,
// or the number of tiles.
func (g *Grid) seek(i int, skip uint64) int {
	tiles := g.width * g.height
	for ; i < tiles; i += 64 - i%64 {
		if rest := (g.words[i/64] ^ skip) >> (i % 64); rest != 0 {
			return min(i+bits.TrailingZeros64(rest), tiles)
		}
	}
	return tiles
}

// SetRun makes walls of a run as Runs gives it. If the run does not lie within
// the grid, it changes nothing and returns false.
func (g *Grid) SetRun(start, length int) bool {
	if g == nil || start < 0 || length < 0 || length > g.width*g.height-start {
		return false
	}
	for end := start + length; start < end; {
		n := min(64-start%64, end-start)
		g.words[start/64] |= ^uint64(0) >> (64 - n) << (start % 64)
		start += n
	}
	return true
}

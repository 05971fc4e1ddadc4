package walls

import (
	"iter"
	"math/bits"
)

// Runs yields the start and length of each unbroken run of walls, counting
// tiles in row-major order from 0. A run may go on into the next row.
func (g *Grid) Runs() iter.Seq2[int, int] { return g.RunsIn(0, MaxSide*MaxSide) }

// RunsIn is Runs for the tiles from first up to end.
func (g *Grid) RunsIn(first, end int) iter.Seq2[int, int] { return g.runs(nil, first, end) }

// RunsNotIn is Runs for the walls that g has and other lacks. other must be nil or of the
// same size. It is quick when one grid is a Fork of the other.
func (g *Grid) RunsNotIn(other *Grid) iter.Seq2[int, int] { return g.runs(other, 0, MaxSide*MaxSide) }

// Equal reports whether two grids, either of which may be nil, have the same walls.
func (g *Grid) Equal(other *Grid) bool {
	if g != nil && other != nil && (g.minX != other.minX || g.minY != other.minY || g.width != other.width || g.height != other.height) {
		return false
	}
	for range g.RunsNotIn(other) {
		return false
	}
	for range other.RunsNotIn(g) {
		return false
	}
	return true
}

func (g *Grid) runs(except *Grid, first, end int) iter.Seq2[int, int] {
	return func(yield func(start, length int) bool) {
		if g == nil {
			return
		}
		end := min(end, g.width*g.height)
		for after := first; ; {
			start := g.seek(except, after, end, true)
			after = g.seek(except, start, end, false)
			if start == after || !yield(start, after-start) {
				return
			}
		}
	}
}

// seek returns the first tile from i on that is a wall in g but not in except; or, if wall
// is false, the first that is not. It returns end if there is none.
func (g *Grid) seek(except *Grid, i, end int, wall bool) int {
	for i < end {
		n, w := i/pageTiles, i/64%pageWords
		word := g.pages[n][w]
		if except != nil {
			if wall && except.pages[n] == g.pages[n] {
				i = (n + 1) * pageTiles
				continue
			}
			word &^= except.pages[n][w]
		}
		if !wall {
			word = ^word
		}
		if rest := word >> (i % 64); rest != 0 {
			return min(i+bits.TrailingZeros64(rest), end)
		}
		i += 64 - i%64
	}
	return end
}

package walls

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func draw(rows ...string) *Grid {
	g := New(0, 0, len(rows[0]), len(rows))
	for y, row := range rows {
		for x, c := range row {
			if c == '#' {
				g.Set(x, y)
			}
		}
	}
	return g
}

func TestStepsAroundWalls(t *testing.T) {
	g := draw(
		".#...##",
		"#....#.",
		"...#...",
	)
	for _, c := range []struct {
		name           string
		x0, y0, x1, y1 float64
		blocked        bool
	}{
		{"over a wall", 2.5, 2.5, 4.5, 2.5, true},
		{"onto its left face", 2.5, 2.5, 3, 2.5, true},
		{"just short of it", 2.5, 2.5, 2.999, 2.5, false},
		{"onto its right face", 4.5, 2.5, 4, 2.5, false},
		{"along its top", 2.5, 2, 4.5, 2, false},
		{"grazing its corner", 2.5, 2.5, 3.5, 1.5, false},
		{"clipping its corner", 2.5, 2.501, 3.5, 1.5, true},
		{"out of its inside", 3.5, 2.5, 4.5, 2.5, true},
		{"through a pinch", 0.5, 0.5, 1.5, 1.5, true},
		{"onto a pinch", 0.5, 0.5, 1, 1, true},
		{"along faces through a pinch", 1, 0.5, 1, 1.5, true},
		{"from a pinch into its own tile", 1, 1, 1.5, 1.5, false},
		{"from a pinch to the other side", 1, 1, 0.5, 0.5, true},
		{"along a seam", 6, -0.5, 6, 1.5, true},
		{"into the corner of a room", 6.5, 1.5, 6, 1, false},
		{"from end to end of the world", -MaxCoordinate, -MaxCoordinate, MaxCoordinate, MaxCoordinate, true},
		{"across the world, beside the grid", -MaxCoordinate, MaxCoordinate, MaxCoordinate - 1, -MaxCoordinate, false},
		{"to NaN", 2.5, 0.5, math.NaN(), 0.5, true},
		{"to infinity", 2.5, 0.5, 2.5, math.Inf(1), true},
	} {
		if got := g.Blocks(c.x0, c.y0, c.x1, c.y1); got != c.blocked {
			t.Errorf("%s: blocked is %v", c.name, got)
		}
	}
}

// oracle cuts the step at every grid line, with exact fractions, and looks at
// the tiles around each cut and around the middle of each piece.
func oracle(g *Grid, s step) bool {
	around := func(t *big.Rat) (walls [4]bool, corner bool) {
		var lo, hi [2]int
		for axis, ends := range [2][2]int64{{s.x0, s.x1}, {s.y0, s.y1}} {
			v := big.NewRat(ends[1]-ends[0], 1000)
			v.Mul(v, t).Add(v, big.NewRat(ends[0], 1000))
			hi[axis] = int(new(big.Int).Div(v.Num(), v.Denom()).Int64())
			if lo[axis] = hi[axis]; v.IsInt() {
				lo[axis]--
			}
		}
		return [4]bool{g.Wall(lo[0], lo[1]), g.Wall(hi[0], lo[1]), g.Wall(lo[0], hi[1]), g.Wall(hi[0], hi[1])},
			lo[0] != hi[0] && lo[1] != hi[1]
	}
	cuts := []*big.Rat{big.NewRat(0, 1), big.NewRat(1, 1)}
	if walls, _ := around(cuts[1]); walls[3] {
		return true
	}
	for _, ends := range [2][2]int64{{s.x0, s.x1}, {s.y0, s.y1}} {
		for line := int64(-9000); line <= 9000; line += 1000 {
			if line > min(ends[0], ends[1]) && line < max(ends[0], ends[1]) {
				cuts = append(cuts, big.NewRat(line-ends[0], ends[1]-ends[0]))
			}
		}
	}
	leavesRightly := s.x1 >= s.x0 && s.y1 >= s.y0
	still := s.x1 == s.x0 && s.y1 == s.y0
	for i, t := range cuts {
		walls, corner := around(t)
		pinch := walls == [4]bool{true, false, false, true} || walls == [4]bool{false, true, true, false}
		if corner && pinch && !still && (i != 0 || !leavesRightly) {
			return true
		}
		for _, u := range cuts[:i] {
			middle := new(big.Rat).Add(t, u)
			if walls, _ := around(middle.Mul(middle, big.NewRat(1, 2))); walls == [4]bool{true, true, true, true} {
				return true
			}
		}
	}
	return false
}

func TestBlocksAgreesWithBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	coordinate := func() int64 {
		return (r.Int64N(6)-3)*1000 + []int64{0, 0, 0, 0, 500, 500, 1, -1, r.Int64N(1000)}[r.IntN(9)]
	}
	outcomes := map[bool]int{}
	for range 500 {
		g := New(-2, -2, 4, 4)
		for range r.IntN(10) {
			g.Set(r.IntN(4)-2, r.IntN(4)-2)
		}
		for range 30 {
			s := step{coordinate(), coordinate(), coordinate(), coordinate()}
			switch r.IntN(5) {
			case 0:
				s.x1 = s.x0
			case 1:
				s.y1 = s.y0
			}
			want := oracle(g, s)
			outcomes[want]++
			if g.Blocks(float64(s.x0)/1000, float64(s.y0)/1000, float64(s.x1)/1000, float64(s.y1)/1000) != want {
				t.Fatalf("step %v over walls %016b: want %v", s, g.pages[0][0], want)
			}
		}
	}
	if outcomes[true] < 3000 || outcomes[false] < 3000 {
		t.Errorf("the cases are lopsided: %v", outcomes)
	}
}

func TestNoWalkGetsThroughADiagonalWall(t *testing.T) {
	for _, ring := range []*Grid{draw("..#..", ".#.#.", "#...#", ".#.#.", "..#.."), draw("####", "#..#", "#..#", "####")} {
		seen := map[[2]float64]bool{{2.5, 2.5}: true}
		for todo := [][2]float64{{2.5, 2.5}}; len(todo) > 0; todo = todo[1:] {
			for i := range 15 * 15 {
				from, to := todo[0], [2]float64{float64(i%15)/2 - 1, float64(i/15)/2 - 1}
				if !seen[to] && !ring.Blocks(from[0], from[1], to[0], to[1]) {
					seen[to] = true
					todo = append(todo, to)
				}
			}
		}
		if seen[[2]float64{-1, -1}] || len(seen) < 16 {
			t.Errorf("reached %v", seen)
		}
	}
}

func TestBlocksDoesNotAllocate(t *testing.T) {
	g := draw("...", "...", "..#")
	if n := testing.AllocsPerRun(10, func() { g.Blocks(0.1, 0.2, 2.9, 1.7) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkBlocks(b *testing.B) {
	g := draw("...", "...", "..#")
	for b.Loop() {
		g.Blocks(0.7, 0.8, 1.2, 1.1)
	}
}

package walls

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestRunsRebuildTheGrid(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		w, h, density := 1+r.IntN(130), 1+r.IntN(8), []float64{0, 0.02, 0.5, 0.99, 1}[r.IntN(5)]
		g, rebuilt := New(-3, 5, w, h), New(-3, 5, w, h)
		want := make([]bool, w*h)
		for i := range want {
			if want[i] = r.Float64() < density; want[i] {
				g.Set(i%w-3, i/w+5)
			}
		}
		end := -1
		for start, length := range g.Runs() {
			if start <= end || length < 1 || !rebuilt.SetRun(start, length) {
				t.Fatalf("run %d+%d after one that ended at %d", start, length, end)
			}
			end = start + length
		}
		for i := range want {
			if rebuilt.Wall(i%w-3, i/w+5) != want[i] {
				t.Fatalf("tile %d of %dx%d differs", i, w, h)
			}
		}
	}
}

func TestAForkDiffersFromItsOriginByWhatWasPut(t *testing.T) {
	const side = 150 // several pages, the last one in part
	r := rand.New(rand.NewPCG(2, 2))
	all := func(g *Grid) (tiles [side * side]bool) {
		for i := range tiles {
			tiles[i] = g.Wall(i%side, i/side)
		}
		return tiles
	}
	g := New(0, 0, side, side)
	for range 100 {
		before, fork := all(g), g.Fork()
		want := before
		for range r.IntN(4) {
			start, wall := r.IntN(side*side), r.IntN(2) == 0
			length := r.IntN(min(side*side-start, 1<<r.IntN(14))) + 1
			fork.PutRun(start, length, wall)
			for i := range length {
				want[start+i] = wall
			}
		}
		rebuilt := g.Fork()
		for start, length := range fork.RunsNotIn(g) {
			rebuilt.PutRun(start, length, !before[start])
		}
		for start, length := range g.RunsNotIn(fork) {
			rebuilt.PutRun(start, length, !before[start])
		}
		if all(g) != before || all(fork) != want || all(rebuilt) != want {
			t.Fatalf("the origin is as it was: %v; the fork is right: %v; so are the runs: %v", all(g) == before, all(fork) == want, all(rebuilt) == want)
		}
		g = fork
	}
}

func TestWhatLiesOutsideIsRefused(t *testing.T) {
	g := New(0, 0, 3, 3)
	for _, run := range [][2]int{{-1, 2}, {8, 2}, {10, 0}, {1, -1}, {1, math.MaxInt}, {math.MaxInt, math.MaxInt}} {
		if g.SetRun(run[0], run[1]) {
			t.Errorf("SetRun took %v", run)
		}
	}
	g.Set(3, 0)
	g.Set(-1, 1)
	for start := range g.Runs() {
		t.Errorf("a wall appeared at %d", start)
	}
	for _, b := range [][4]int{{0, 0, 0, 1}, {0, 0, 1, -1}, {0, 0, MaxSide + 1, 1}, {MaxCoordinate, 0, 1, 1}, {0, math.MinInt, 1, 1}} {
		if New(b[0], b[1], b[2], b[3]) != nil {
			t.Errorf("New took %v", b)
		}
	}
}

func TestNilGridHasNoWalls(t *testing.T) {
	var g *Grid
	g.Set(0, 0)
	if _, _, w, h := g.Bounds(); w != 0 || h != 0 || g.SetRun(0, 1) || g.Wall(0, 0) || g.At(0, 0) || g.Blocks(0, 0, 5, 5) {
		t.Error("a nil grid has something in it")
	}
	for range g.Runs() {
		t.Error("a nil grid has a run")
	}
}

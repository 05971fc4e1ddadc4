package pathfind

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/superserver/superserver/internal/protocol/walls"
)

func finderOf(g *walls.Grid) *Finder { return New(NewTables(g)) }

func scatter(r *rand.Rand, minX, minY, side int, density float64) *walls.Grid {
	g := walls.New(minX, minY, side, side)
	for i := range side * side {
		if r.Float64() < density {
			g.SetRun(i, 1)
		}
	}
	return g
}

// snake is one corridor that winds through the whole grid.
func snake(side int) *walls.Grid {
	g := walls.New(0, 0, side, side)
	for y := 1; y < side; y += 2 {
		g.SetRun(y*side+y/2%2, side-1)
	}
	return g
}

// solve returns a path, or nil, and how many calls of Work it took.
func solve(f *Finder, from, to Point, budget int) (path []Point, ticks int) {
	ended := false
	f.Find(from, to, func(p []Point, ok bool) {
		if ended = true; ok {
			path = p
		}
	})
	for ; !ended; ticks++ {
		f.Work(budget)
	}
	return path, ticks
}

// costs relaxes every step until nothing changes.
func costs(t *terrain, from tile) map[tile]int {
	best := map[tile]int{from: 0}
	for todo := []tile{from}; len(todo) > 0; todo = todo[1:] {
		c := todo[0]
		for i := range 9 {
			n, cost := tile{c.x + i%3 - 1, c.y + i/3 - 1}, best[c]+straightCost
			if n.x != c.x && n.y != c.y {
				cost = best[c] + diagonalCost
			}
			if old, seen := best[n]; t.free(n.x, n.y) && t.free(n.x, c.y) && t.free(c.x, n.y) && (!seen || cost < old) {
				best[n] = cost
				todo = append(todo, n)
			}
		}
	}
	return best
}

// walk follows a leg as an NPC does, with rounded positions.
func walk(t *testing.T, g *walls.Grid, from, to Point) {
	t.Helper()
	if g.Blocks(from.X, from.Y, to.X, to.Y) {
		t.Fatalf("the leg from %v to %v is blocked", from, to)
	}
	at := from
	for i := range 98 {
		share := float64(i) / 97
		next := Point{math.Round((from.X+(to.X-from.X)*share)*1000) / 1000, math.Round((from.Y+(to.Y-from.Y)*share)*1000) / 1000}
		if g.Blocks(at.X, at.Y, next.X, next.Y) {
			t.Fatalf("between %v and %v, the step from %v to %v is blocked", from, to, at, next)
		}
		at = next
	}
}

func TestAWalkablePathIsFoundExactlyWhenThereIsOne(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	coordinate := func(start int) float64 {
		return float64((start+r.IntN(14))*1000+[]int{0, 0, 1, 500, 999, r.IntN(1000)}[r.IntN(6)]) / 1000
	}
	outcomes := map[bool]int{}
	for i := range 300 {
		g := scatter(r, -9, -4, 14, r.Float64()*0.45)
		f := finderOf(g)
		if i%2 == 1 { // the tables no longer fit the walls
			g = scatter(r, -9, -4, 14, r.Float64()*0.45)
			f.SetWalls(g)
		}
		for range 20 {
			from, to := Point{coordinate(-9), coordinate(-4)}, Point{coordinate(-9), coordinate(-4)}
			x, y := math.Floor(to.X), math.Floor(to.Y)
			_, want := costs(&f.terrain, tile{int(from.X + 9), int(from.Y + 4)})[tile{int(x + 9), int(y + 4)}]
			want = want && !g.At(from.X, from.Y) && (from == to || !g.Blocks(x+0.5, y+0.5, to.X, to.Y))
			path, _ := solve(f, from, to, 1+r.IntN(50))
			if outcomes[want]++; want != (path != nil) || want && path[len(path)-1] != to {
				t.Fatalf("from %v to %v: got %v; reachable: %v", from, to, path, want)
			}
			if f.Direct(from, to) != (len(path) == 1) {
				t.Fatalf("from %v: Direct disagrees with %v", from, path)
			}
			for _, p := range path {
				walk(t, g, from, p)
				from = p
			}
		}
	}
	if outcomes[true] < 500 || outcomes[false] < 500 {
		t.Errorf("the cases are lopsided: %v", outcomes)
	}
}

func TestAClosedDoorCostsASearchOnlyTheSmallerSide(t *testing.T) {
	cell := walls.New(0, 0, 1000, 1000)
	f := finderOf(cell)
	cell = cell.Fork()
	for i := range 6 {
		cell.Set(5, i)
		cell.Set(i, 5)
	}
	f.SetWalls(cell)
	inside, outside := Point{2.5, 2.5}, Point{900.5, 900.5}
	for _, ends := range [][2]Point{{inside, outside}, {outside, inside}} {
		if path, ticks := solve(f, ends[0], ends[1], 1000); path != nil || ticks > 2 {
			t.Errorf("from %v: got %v after %d turns", ends[0], path, ticks)
		}
	}
}

func TestTheSearchFindsAShortestWay(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	var a astar
	longest := 0
	for range 10 {
		ground := newTerrain(scatter(r, 0, 0, 70, 0.25))
		origin := tile{r.IntN(10), r.IntN(10)}
		want := costs(&ground, origin)
		for range 20 {
			goal := tile{r.IntN(70), r.IntN(70)}
			if _, ok := want[goal]; !ok || !ground.free(origin.x, origin.y) {
				continue
			}
			a.start(&ground, origin, goal)
			a.expand(&ground, math.MaxInt32)
			got := 0
			for c := goal; c != origin; c = a.back(c) {
				if got += straightCost; a.back(c).x != c.x && a.back(c).y != c.y {
					got += diagonalCost - straightCost
				}
			}
			if got != want[goal] {
				t.Fatalf("from %v to %v costs %d, and the best is %d", origin, goal, got, want[goal])
			}
			longest = max(longest, got)
			a.release()
		}
	}
	if longest < 512 {
		t.Errorf("the longest way cost %d, too little to wrap a note's byte twice", longest)
	}
}

func TestPathsAreSmoothedAndClearOfCorners(t *testing.T) {
	g := walls.New(0, 0, 21, 8)
	for y := range 6 {
		g.Set(10, y)
	}
	f := finderOf(g)
	if path, _ := solve(f, Point{0.5, 0.5}, Point{20.5, 0.5}, 100); len(path) < 2 || len(path) > 4 {
		t.Errorf("round one wall: %v", path)
	}
	if f.Direct(Point{8.1, 4}, Point{11.1, 9}) || f.Direct(Point{8, 4.1}, Point{11, 7.1}) || !f.Direct(Point{8, 4.5}, Point{11, 7.5}) {
		t.Error("the corner at (10, 6) is not given its clearance")
	}
}

func TestAnUnreachableTargetIsKnownAtOnce(t *testing.T) {
	g := snake(301)
	g.Set(300, 297)
	f := finderOf(g)
	for _, to := range []Point{{5, 300}, {5, 1}, {-1, 0}, {0, 302}, {math.NaN(), 0}, {math.Inf(1), 0}} {
		if path, ticks := solve(f, Point{0.5, 0.5}, to, 1); path != nil || ticks != 1 {
			t.Errorf("to %v: %d waypoints after %d ticks", to, len(path), ticks)
		}
	}
}

func TestWithoutAGridEveryWalkIsStraight(t *testing.T) {
	f, to := finderOf(nil), Point{-1e5, 3}
	if path, _ := solve(f, Point{}, to, 1); !slices.Equal(path, []Point{to}) || !f.Direct(Point{}, to) {
		t.Errorf("got %v", path)
	}
}

func TestHugeSearchesKeepToTheBudgetAndDoNotStarveShortOnes(t *testing.T) {
	f := finderOf(snake(261))
	huge, ticks := 0, 0
	for range 2 {
		f.Find(Point{0.5, 0.5}, Point{0.5, 260.5}, func(_ []Point, ok bool) {
			if huge++; !ok {
				t.Error("no way through the maze")
			}
		})
	}
	// At worst it waits for the first lane's try at each, on a third of the budget.
	const patience = 2*shortSearch*3/2000 + 1
	for huge < 2 {
		path, n := solve(f, Point{255.5, 0.5}, Point{255.5, 2.5}, 2000)
		if ticks += n; path == nil || n > patience {
			t.Fatalf("a short search gave %v after %d ticks", path, n)
		}
	}
	if least := 2 * 260 * 130 / 2000; ticks < least {
		t.Errorf("done in %d ticks, but the budget allows no fewer than %d", ticks, least)
	}
	for i := range f.lanes {
		if a := &f.lanes[i].astar; len(a.spare) > sparePages || slices.ContainsFunc(a.pages, func(p *page) bool { return p != nil }) {
			t.Errorf("lane %d holds on to its memory", i)
		}
	}
}

func TestACancelledSearchIsForgottenAtAnyStage(t *testing.T) {
	g, from, to := snake(51), Point{0.5, 0.5}, Point{0.5, 50.5}
	want, ticks := solve(finderOf(g), from, to, 100)
	f := finderOf(g)
	for stage := range ticks {
		s := f.Find(from, to, func([]Point, bool) { t.Errorf("called at stage %d", stage) })
		for range stage {
			f.Work(100)
		}
		s.Cancel()
		s.Cancel()
		if got, _ := solve(f, from, to, 777); !slices.Equal(got, want) {
			t.Fatalf("after stage %d the next path differs", stage)
		}
	}
}

func TestDoneMayFindAndCancel(t *testing.T) {
	f, calls := finderOf(nil), 0
	var self, other *Search
	var again func([]Point, bool)
	again = func([]Point, bool) {
		calls++
		self.Cancel()
		other.Cancel()
		self = f.Find(Point{}, Point{}, again)
	}
	self = f.Find(Point{}, Point{}, again)
	other = f.Find(Point{}, Point{}, func([]Point, bool) { t.Error("a cancelled search ended") })
	if f.Work(100); calls < 2 || calls > 100 {
		t.Errorf("%d calls on a budget of 100", calls)
	}
}

// crowd queues searches of up to 20 tiles each way.
func crowd(f *Finder, n int, done func([]Point, bool)) {
	r := rand.New(rand.NewPCG(3, 3))
	for range n {
		from := Point{20 + r.Float64()*200, 20 + r.Float64()*200}
		f.Find(from, Point{from.X + r.Float64()*40 - 20, from.Y + r.Float64()*40 - 20}, done)
	}
}

func TestTheSameCallsGiveTheSamePaths(t *testing.T) {
	var runs [2][][]Point
	for i := range runs {
		f := finderOf(scatter(rand.New(rand.NewPCG(4, 4)), 0, 0, 256, 0.3))
		crowd(f, 100, func(path []Point, _ bool) { runs[i] = append(runs[i], path) })
		for len(runs[i]) < 100 {
			f.Work(500)
		}
	}
	if !reflect.DeepEqual(runs[0], runs[1]) {
		t.Error("two runs differ")
	}
}

// BenchmarkWork times one budget of 10,000.
func BenchmarkWork(b *testing.B) {
	r := rand.New(rand.NewPCG(5, 5))
	field := walls.New(0, 0, walls.MaxSide, walls.MaxSide)
	field.SetRun(2000*walls.MaxSide, walls.MaxSide-1)
	for name, g := range map[string]*walls.Grid{"maze": snake(walls.MaxSide), "field": field, "crowd": scatter(r, 0, 0, 256, 0.15)} {
		b.Run(name, func(b *testing.B) {
			f, waiting, found := finderOf(g), 0, 0
			done := func([]Point, bool) { waiting--; found++ }
			for b.Loop() {
				if waiting < 500 && name == "crowd" {
					waiting += 1000
					crowd(f, 1000, done)
				} else if waiting == 0 {
					waiting++
					f.Find(Point{0.5, 0.5}, Point{0.5, 4094.5}, done)
				}
				f.Work(10_000)
			}
			b.ReportMetric(float64(found)/float64(b.N), "searches/op")
		})
	}
}

func BenchmarkNewLargestMaze(b *testing.B) {
	g := scatter(rand.New(rand.NewPCG(6, 6)), 0, 0, walls.MaxSide, 0.3)
	for b.Loop() {
		finderOf(g)
	}
}

func TestATripWaitsByItsOwnLengthAndNotByOthers(t *testing.T) {
	const others, budget = 20, 2000
	grid := snake(1023)
	for _, rows := range []float64{2, 12, 40} {
		from, to := Point{500.5, 0.5}, Point{500.5, rows + 0.5}
		_, alone := solve(finderOf(grid), from, to, budget)
		f := finderOf(grid)
		for range others {
			f.Find(Point{0.5, 0.5}, Point{0.5, 1022.5}, func([]Point, bool) {})
		}
		// Each of the others tries every lane up to the trip's, and so costs it a few times its own work.
		if path, ticks := solve(f, from, to, budget); path == nil || ticks > 5*others*alone {
			t.Errorf("a trip across %g rows takes %d turns alone, and took %d", rows, alone, ticks)
		}
	}
}

func TestASearchThatIsAloneNeverStartsAgain(t *testing.T) {
	const side = 261
	_, turns := solve(finderOf(snake(side)), Point{0.5, 0.5}, Point{0.5, side - 0.5}, 100)
	f := finderOf(snake(side))
	f.lanes[0].limit = math.MaxInt
	if _, inOneLane := solve(f, Point{0.5, 0.5}, Point{0.5, side - 0.5}, 100); turns > inOneLane+laneCount {
		t.Errorf("it took %d turns, and %d in one lane", turns, inOneLane)
	}
}

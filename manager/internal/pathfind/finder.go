// Package pathfind finds NPCs their way round walls, a little each tick: A* in
// eight directions that never cuts a corner or leaves the grid. The same calls
// give the same paths at the same ticks, on any processor.
//
// A Finder and its searches belong to one goroutine, the zone's.
package pathfind

import (
	"container/list"
	"math"

	"github.com/superserver/superserver/internal/protocol/walls"
)

const (
	// A search gets shortSearch of work in the first lane, enough to go round a
	// house. Each further lane allows laneGrowth times as much, and the last has no limit.
	shortSearch, laneGrowth, laneCount = 1 << 10, 4, 7
	// How much one lane works before the next has its turn.
	turnLength = 256
)

// Point is a position in world units.
type Point struct{ X, Y float64 }

// Tables is what is worked out once for a grid. Any number of Finders may share it.
type Tables struct {
	terrain terrain
	regions regions
}

// NewTables reads every tile of g once. g may be nil, and must not change.
func NewTables(g *walls.Grid) *Tables {
	t := &Tables{terrain: newTerrain(g)}
	t.regions = newRegions(&t.terrain)
	return t
}

// Finder searches one grid.
type Finder struct {
	terrain terrain
	regions *regions // nil once the walls have changed
	// Searches start in the first lane, and move to the next when they pass its limit of work. Lanes share the
	// budget equally and run one search at a time. So a long search delays a short one by only a few times the
	// short one's own cost, and only one search in each lane holds memory.
	lanes [laneCount]lane
	turn  int
}

type lane struct {
	limit int
	queue list.List // of *Search; the first is the one in progress
	progress
}

// progress is the state of a lane's first search.
type progress struct {
	began bool
	spent int
	astar astar
	route route

	// Once walls have changed there are no regions, and only a search can show that there is no way. A second
	// search, the probe, then runs from the other end, so the cost is that of the smaller enclosed side.
	probing bool
	probe   astar
}

// Search is a request that has been queued.
type Search struct {
	from, to Point
	done     func([]Point, bool)
	lane     *lane // nil once it has ended
	entry    *list.Element
}

// New returns a Finder for the grid of some tables.
func New(t *Tables) *Finder {
	f := &Finder{terrain: t.terrain, regions: &t.regions}
	for i, limit := 0, shortSearch; i < laneCount; i, limit = i+1, limit*laneGrowth {
		f.lanes[i].limit = limit
	}
	f.lanes[laneCount-1].limit = math.MaxInt
	return f
}

// SetWalls gives the Finder a grid of the same size that may change between calls.
// Searches under way go on, so their paths may cross a wall that is newer than they are.
func (f *Finder) SetWalls(g *walls.Grid) { f.terrain, f.regions = newTerrain(g), nil }

// Direct reports whether walking straight is as safe as a leg of a path. Like
// Find, it refuses ends outside the grid.
func (f *Finder) Direct(from, to Point) bool {
	if f.terrain.grid == nil {
		return true
	}
	a, b, ok := f.terrain.ends(from, to)
	if ok {
		ok, _ = f.terrain.clear(a, b)
	}
	return ok
}

// Find queues a search. Unless it is cancelled, Work calls done once: with the
// waypoints after from, of which the last is to, or with ok false if there is
// no way or an end is in a wall or outside the grid. done may call Find and
// Cancel, and keeps the path.
func (f *Finder) Find(from, to Point, done func(path []Point, ok bool)) *Search {
	s := &Search{from: from, to: to, done: done}
	f.lanes[0].add(s)
	return s
}

// Cancel forgets the search at once. It does nothing to one that is nil or has ended.
func (s *Search) Cancel() {
	if s != nil && s.lane != nil {
		s.lane.remove(s)
		s.done = nil
	}
}

func (l *lane) add(s *Search) { s.lane, s.entry = l, l.queue.PushBack(s) }

func (l *lane) remove(s *Search) {
	if l.queue.Front() == s.entry && l.began {
		l.astar.release()
		l.probe.release()
		l.began, l.probing, l.spent, l.route = false, false, 0, route{}
	}
	l.queue.Remove(s.entry)
	s.lane, s.entry = nil, nil
}

// promote moves the search in progress to the next lane. If it has to wait there,
// it gives up its memory and will start again.
func (l *lane) promote(s *Search, next *lane) {
	if next.queue.Len() == 0 {
		next.progress, l.progress = l.progress, next.progress
	}
	l.remove(s)
	next.add(s)
}

// Busy reports whether any search waits.
func (f *Finder) Busy() bool {
	for i := range f.lanes {
		if f.lanes[i].queue.Len() > 0 {
			return true
		}
	}
	return false
}

// Work does about budget node expansions, or other work that takes as long,
// and carries on from there next time. It costs nothing when no search waits.
// A budget of 10,000 is about 2 ms.
func (f *Finder) Work(budget int) {
	for idle := 0; budget > 0 && idle < len(f.lanes); f.turn = (f.turn + 1) % len(f.lanes) {
		idle++
		for share := turnLength; share > 0 && budget > 0 && f.lanes[f.turn].queue.Len() > 0; idle = 0 {
			cost := f.advance(f.turn, min(share, budget))
			share -= cost
			budget -= cost
		}
	}
}

// advance works on the first search of a lane, and returns the cost: at least 1.
func (f *Finder) advance(index, budget int) int {
	l := &f.lanes[index]
	s := l.queue.Front().Value.(*Search)
	if !l.began {
		return f.begin(l, s)
	}
	if !l.astar.arrived {
		cost := l.astar.expand(&f.terrain, budget)
		if l.probing && !l.astar.arrived {
			cost += l.probe.expand(&f.terrain, cost)
			l.probing = !l.probe.arrived
		}
		if l.spent += cost; l.astar.stuck() || l.probing && l.probe.stuck() {
			s.finish(nil)
		} else if l.spent >= l.limit && !l.astar.arrived {
			l.promote(s, &f.lanes[index+1])
		}
		return cost
	}
	cost, complete := l.route.extend(&f.terrain, &l.astar, budget)
	if complete {
		s.finish(append(l.route.path, s.to))
	}
	return cost
}

// begin answers at once when it can, and otherwise starts A*.
func (f *Finder) begin(l *lane, s *Search) int {
	const overhead = 4 // of queueing a search and clearing its memory
	t := &f.terrain
	if t.grid == nil {
		s.finish([]Point{s.to})
		return overhead
	}
	from, to, ok := t.ends(s.from, s.to)
	if !ok || f.regions != nil && f.regions.at(t.tileOf(from)) != f.regions.at(t.tileOf(to)) {
		s.finish(nil)
		return overhead
	}
	straight, cost := t.clear(from, to)
	if straight {
		s.finish([]Point{s.to})
	} else {
		// Searching backwards leaves each tile pointing the way to go.
		l.astar.start(t, t.tileOf(to), t.tileOf(from))
		l.began, l.route = true, route{anchor: from, at: t.tileOf(from), to: to}
		if l.probing = f.regions == nil; l.probing {
			l.probe.start(t, t.tileOf(from), t.tileOf(to))
		}
	}
	return overhead + cost
}

func (s *Search) finish(path []Point) {
	done := s.done
	s.Cancel()
	done(path, path != nil)
}

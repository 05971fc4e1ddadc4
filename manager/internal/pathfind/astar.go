package pathfind

const (
	// Whole numbers in nearly the ratio 1 : √2, so that ties are exact.
	straightCost = 5
	diagonalCost = 7

	// Notes on tiles are kept in square pages, made as a search reaches them.
	pageSide = 32
	// What a lane keeps for its next search: 128 KiB of pages, 64 KiB of frontier.
	sparePages    = 64
	spareFrontier = 4096
)

// note is what a search knows of a tile.
type note struct {
	// The low byte of the best cost so far. That is enough to compare two ways
	// in, since both come from closed neighbours and so differ by at most 14.
	cost uint8
	// The step that came here, in the low four bits, and the flags below.
	state uint8
}

const (
	reached = 1 << (4 + iota)
	closed
)

type page [pageSide * pageSide]note

// astar is one search between two tiles.
type astar struct {
	goal     tile
	arrived  bool
	frontier frontier

	pages  []*page // row by row; nil where the search has not been
	stride int
	used   []int
	spare  []*page
}

func (a *astar) start(t *terrain, origin, goal tile) {
	if a.pages == nil {
		a.stride = t.width/pageSide + 1
		a.pages = make([]*page, a.stride*(t.height/pageSide+1))
	}
	a.goal, a.arrived = goal, false
	a.reach(origin, 0, 0, 0)
}

func (a *astar) release() {
	for _, i := range a.used {
		if len(a.spare) < sparePages {
			*a.pages[i] = page{}
			a.spare = append(a.spare, a.pages[i])
		}
		a.pages[i] = nil
	}
	a.used, a.frontier = a.used[:0], a.frontier[:0]
	if cap(a.frontier) > spareFrontier {
		a.frontier = nil
	}
}

func (a *astar) note(c tile) *note {
	x, y := uint(c.x), uint(c.y)
	i := int(y/pageSide)*a.stride + int(x/pageSide)
	if a.pages[i] == nil {
		if last := len(a.spare) - 1; last >= 0 {
			a.pages[i], a.spare = a.spare[last], a.spare[:last]
		} else {
			a.pages[i] = new(page)
		}
		a.used = append(a.used, i)
	}
	return &a.pages[i][y%pageSide*pageSide+x%pageSide]
}

// reach offers the tile one step (dx, dy) from c, at a total cost.
func (a *astar) reach(c tile, dx, dy int, cost uint32) {
	c = tile{c.x + dx, c.y + dy}
	n := a.note(c)
	if n.state&closed != 0 || n.state&reached != 0 && int8(uint8(cost)-n.cost) >= 0 {
		return
	}
	*n = note{uint8(cost), reached | uint8(dx+1) | uint8(dy+1)<<2}
	across, down := max(c.x-a.goal.x, a.goal.x-c.x), max(c.y-a.goal.y, a.goal.y-c.y)
	left := uint32(straightCost*max(across, down) + (diagonalCost-straightCost)*min(across, down))
	a.frontier.push(candidate{uint64(cost+left)<<32 | uint64(left), cost, uint16(c.x), uint16(c.y)})
}

// back returns the tile that c was reached from; for the origin, c itself.
func (a *astar) back(c tile) tile {
	state := int(a.note(c).state)
	return tile{c.x - (state&3 - 1), c.y - (state>>2&3 - 1)}
}

// stuck reports whether the search has been everywhere that it can, in vain.
func (a *astar) stuck() bool { return !a.arrived && len(a.frontier) == 0 }

// expand closes up to budget tiles and returns how many it took.
func (a *astar) expand(t *terrain, budget int) int {
	for spent := 1; spent <= budget; spent++ {
		if len(a.frontier) == 0 {
			return spent
		}
		best := a.frontier.pop()
		c := tile{int(best.x), int(best.y)}
		if c == a.goal {
			a.arrived = true
			return spent
		}
		n := a.note(c)
		if n.state&closed != 0 {
			continue
		}
		n.state |= closed
		vertical := [2]bool{t.free(c.x, c.y-1), t.free(c.x, c.y+1)}
		for i, side := range [2]int{-1, 1} {
			if vertical[i] {
				a.reach(c, 0, side, best.cost+straightCost)
			}
			if !t.free(c.x+side, c.y) {
				continue
			}
			a.reach(c, side, 0, best.cost+straightCost)
			for j, dy := range [2]int{-1, 1} {
				if vertical[j] && t.free(c.x+side, c.y+dy) {
					a.reach(c, side, dy, best.cost+diagonalCost)
				}
			}
		}
	}
	return budget
}

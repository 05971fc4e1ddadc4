package pathfind

// maxLeg bounds a leg, in tiles, so that smoothing is linear in a path's length.
const maxLeg = 48

// route turns the tiles of a finished search into waypoints, by stretching
// each leg until a wall is in the way.
type route struct {
	path   []Point
	anchor spot // where the present leg begins
	at     tile // how far it is known to be clear
	steps  int
	to     spot
}

// extend works until the budget is spent or path lacks only its last point.
func (r *route) extend(t *terrain, a *astar, budget int) (spent int, complete bool) {
	for spent < budget && !complete {
		next := a.back(r.at)
		target := next.centre()
		if complete = next == r.at; complete {
			target = r.to
		}
		ok, cost := t.clear(r.anchor, target)
		spent += cost
		if r.steps++; !ok || r.steps > maxLeg && !complete {
			r.anchor, r.steps = r.at.centre(), 1
			r.path = append(r.path, t.point(r.anchor))
		}
		r.at = next
	}
	return spent, complete
}

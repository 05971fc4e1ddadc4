package zone

import (
	"fmt"

	"github.com/superserver/superserver/events"
)

// Sees reports whether other is in view, walls aside: whether a client is told of it.
func (e *Entity) Sees(other *Entity) bool {
	return !e.gone && !other.gone && (other == e || other.showsTo(e.Player) && within(e.position, other.position, e.zone.view))
}

// CanSee is Sees with no wall in between.
func (e *Entity) CanSee(other *Entity) bool { return e.Sees(other) && e.CanSeePoint(other.position) }

// CanSeePoint reports whether a point is in view, with no wall in between or on it.
func (e *Entity) CanSeePoint(p events.Position) bool {
	return !e.gone && within(e.position, p, e.zone.view) && !e.zone.walls.Blocks(e.position.X, e.position.Y, p.X, p.Y)
}

// CheckPoint refuses a point that is too far out to compute with. It may be off the map.
func CheckPoint(p events.Position) error {
	if !p.Valid() {
		return fmt.Errorf("%g, %g is too far out; the limit is ±%d", p.X, p.Y, int(events.MaxCoordinate))
	}
	return nil
}

// Ray returns the last point on a line that a step from its start could reach,
// and whether a wall or the map's edge came before its end. See CheckPoint.
func (z *Zone) Ray(from, to events.Position) (last events.Position, stopped bool) {
	from, to = from.Rounded(), to.Rounded()
	reaches := func(p events.Position) bool { return z.Free(p) && !z.walls.Blocks(from.X, from.Y, p.X, p.Y) }
	if !z.Free(from) {
		return from, true
	}
	if reaches(to) {
		return to, false
	}
	// A binary search with the same test that judges steps, so the two cannot disagree.
	const grain = 0.0005
	last = from
	for low, high, length := 0.0, 1.0, from.Distance(to); (high-low)*length > grain; {
		share := (low + high) / 2
		if p := between(from, to, share); reaches(p) {
			low, last = share, p
		} else {
			high = share
		}
	}
	return last, true
}

// between returns the point a share of the way from a to b, with a's facing.
func between(a, b events.Position, share float64) events.Position {
	return events.Position{X: a.X + (b.X-a.X)*share, Y: a.Y + (b.Y-a.Y)*share, Z: a.Z + (b.Z-a.Z)*share, Facing: a.Facing}.Rounded()
}

package tiled

import (
	"math"
	"slices"

	"github.com/superserver/superserver/internal/protocol/walls"
)

// Box returns the smallest upright rectangle around the object.
func (o *Object) Box() (minX, minY, maxX, maxY float64) {
	return o.shape.low.x, o.shape.low.y, o.shape.high.x, o.shape.high.y
}

// Outline yields the x and y of the object's corners, or of points along an ellipse.
func (o *Object) Outline(yield func(x, y float64) bool) {
	corners := o.shape.corners
	if corners == nil {
		corners = ellipse(o.shape.centre, o.shape.across, o.shape.down)
	}
	for _, v := range corners {
		if !yield(v.x, v.y) {
			return
		}
	}
}

// Contains reports whether a point is in the object. As with tiles, left and
// top edges are in and the others out, so areas side by side do not overlap.
// A point object covers its tile.
func (o *Object) Contains(x, y float64) bool { return o.shape.contains(vector{x, y}) }

// Touches reports whether a straight step ends in the object or goes through
// any of it, which a step out of it does too.
func (o *Object) Touches(x0, y0, x1, y1 float64) bool {
	s, from, to := &o.shape, vector{x0, y0}, vector{x1, y1}
	if max(x0, x1) < s.low.x || min(x0, x1) > s.high.x || max(y0, y1) < s.low.y || min(y0, y1) > s.high.y {
		return false
	}
	if s.contains(to) {
		return true
	}
	if s.corners == nil {
		a := s.toCircle(from)
		d := s.toCircle(to).minus(a)
		nearest := a.plus(d.times(min(max(-a.dot(d)/d.dot(d), 0), 1)))
		return nearest.dot(nearest) < 1
	}
	_, ok := s.within(from, to)
	return ok
}

// shape is a polygon or, without corners, an ellipse.
type shape struct {
	low, high            vector
	corners              []vector
	centre, across, down vector // an ellipse's middle and two half axes
}

// finish completes a polygon, an ellipse whose axes are set, or else a point,
// and returns where to stand in it.
func (s *shape) finish(centre vector, corners []vector) vector {
	if corners == nil && s.across != (vector{}) {
		reach := vector{math.Hypot(s.across.x, s.down.x), math.Hypot(s.across.y, s.down.y)}
		s.centre, s.low, s.high = centre, centre.minus(reach).rounded(), centre.plus(reach).rounded()
		return centre
	}
	if corners == nil {
		corners = rectangle(vector{math.Floor(centre.x), math.Floor(centre.y)}, vector{1, 1})
	}
	s.corners = corners
	s.low, s.high = boxOf(corners)
	if !s.contains(centre) {
		if inside, ok := s.within(vector{s.low.x, centre.y}, vector{s.high.x, centre.y}); ok {
			return inside.rounded()
		}
	}
	return centre
}

func (s *shape) contains(v vector) bool {
	if v.x < s.low.x || v.x >= s.high.x || v.y < s.low.y || v.y >= s.high.y {
		return false
	}
	if s.corners == nil {
		c := s.toCircle(v)
		return c.dot(c) < 1
	}
	inside := false
	a := s.corners[len(s.corners)-1]
	for _, b := range s.corners {
		if (a.y > v.y) != (b.y > v.y) && v.x < a.x+(v.y-a.y)/(b.y-a.y)*(b.x-a.x) {
			inside = !inside
		}
		a = b
	}
	return inside
}

// toCircle maps the ellipse onto the unit circle.
func (s *shape) toCircle(v vector) vector {
	v = v.minus(s.centre)
	return vector{v.cross(s.down), s.across.cross(v)}.times(1 / s.across.cross(s.down))
}

// within cuts a line at the polygon's sides, and returns the middle of the
// first piece that is inside.
func (s *shape) within(from, to vector) (vector, bool) {
	// Far above rounding error, and far below any piece that matters.
	const tiny = 1e-9
	d := to.minus(from)
	cuts := append(make([]float64, 0, 16), 0, 1)
	a := s.corners[len(s.corners)-1]
	for _, b := range s.corners {
		edge, gap := b.minus(a), a.minus(from)
		// Parallel lines give NaN or an infinity, which pass no test.
		t, u := gap.cross(edge)/d.cross(edge), gap.cross(d)/d.cross(edge)
		if t > 0 && t < 1 && u >= -tiny && u <= 1+tiny {
			cuts = append(cuts, t)
		}
		a = b
	}
	slices.Sort(cuts)
	for i, t := range cuts[1:] {
		if middle := from.plus(d.times((cuts[i] + t) / 2)); t-cuts[i] > tiny && s.contains(middle) {
			return middle, true
		}
	}
	return vector{}, false
}

func boxOf(points []vector) (low, high vector) {
	low, high = vector{math.Inf(1), math.Inf(1)}, vector{math.Inf(-1), math.Inf(-1)}
	for _, v := range points {
		low, high = vector{min(low.x, v.x), min(low.y, v.y)}, vector{max(high.x, v.x), max(high.y, v.y)}
	}
	return low, high
}

type vector struct{ x, y float64 }

func (v vector) plus(w vector) vector   { return vector{v.x + w.x, v.y + w.y} }
func (v vector) minus(w vector) vector  { return vector{v.x - w.x, v.y - w.y} }
func (v vector) over(w vector) vector   { return vector{v.x / w.x, v.y / w.y} }
func (v vector) times(k float64) vector { return vector{v.x * k, v.y * k} }
func (v vector) dot(w vector) float64   { return v.x*w.x + v.y*w.y }
func (v vector) cross(w vector) float64 { return v.x*w.y - v.y*w.x }

// rounded is to the nearest 0.001. Adding 0 turns -0 into 0.
func (v vector) rounded() vector {
	return vector{math.Round(v.x*1000)/1000 + 0, math.Round(v.y*1000)/1000 + 0}
}

func (v vector) inWorld() bool {
	return math.Abs(v.x) <= walls.MaxCoordinate && math.Abs(v.y) <= walls.MaxCoordinate
}

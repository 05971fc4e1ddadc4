package walls

import "math"

// unit is one tile in thousandths. All geometry is on whole thousandths, so
// that every language and processor gives the same answers.
const unit = 1000

// At reports whether a point, rounded to 0.001, is in a wall.
func (g *Grid) At(x, y float64) bool {
	return inRange(x) && inRange(y) && g.Wall(floor(thousandths(x), unit), floor(thousandths(y), unit))
}

// Blocks reports whether walls forbid a straight step, whose ends are rounded
// to 0.001. They do when the step
//
//   - ends in a wall, or touches the inside of one;
//   - runs along the seam between two walls; or
//   - touches a pinch: a corner where two walls meet diagonally between two
//     free tiles. An entity that was placed on a pinch counts as in the tile to
//     its lower right, and may leave that way.
//
// Sliding along a wall's face or grazing its corner is allowed. Unless the
// grid is nil, a step is also blocked if an end is NaN or past MaxCoordinate.
func (g *Grid) Blocks(x0, y0, x1, y1 float64) bool {
	if g == nil {
		return false
	}
	if !inRange(x0) || !inRange(y0) || !inRange(x1) || !inRange(y1) || g.At(x1, y1) {
		return true
	}
	s := step{thousandths(x0), thousandths(y0), thousandths(x1), thousandths(y1)}
	switch {
	case s.x0 == s.x1 && s.y0 == s.y1:
		return false
	case s.y0 == s.y1:
		return g.blocksLevel(s)
	case s.x0 == s.x1:
		return g.blocksUpright(s)
	}
	return g.blocksSlanted(s)
}

// step is in thousandths.
type step struct{ x0, y0, x1, y1 int64 }

func (g *Grid) blocksLevel(s step) bool {
	// The two rows are the same one unless the step is on a grid line.
	above, below := ceil(s.y0, unit)-1, floor(s.y0, unit)
	left, right := min(s.x0, s.x1), max(s.x0, s.x1)
	for i := max(floor(left, unit), g.minX); i <= min(floor(right, unit), g.minX+g.width); i++ {
		x := int64(i) * unit
		if x < right && g.Wall(i, above) && g.Wall(i, below) || x >= left && above != below && g.pinches(s, i, below) {
			return true
		}
	}
	return false
}

func (g *Grid) blocksUpright(s step) bool {
	left, right := ceil(s.x0, unit)-1, floor(s.x0, unit)
	top, bottom := min(s.y0, s.y1), max(s.y0, s.y1)
	for j := max(floor(top, unit), g.minY); j <= min(floor(bottom, unit), g.minY+g.height); j++ {
		y := int64(j) * unit
		if y < bottom && g.Wall(left, j) && g.Wall(right, j) || y >= top && left != right && g.pinches(s, right, j) {
			return true
		}
	}
	return false
}

// blocksSlanted goes column by column. Heights are fractions, in tiles, over
// the common denominator scale.
func (g *Grid) blocksSlanted(s step) bool {
	left, leftY, right, rightY := s.x0, s.y0, s.x1, s.y1
	if left > right {
		left, leftY, right, rightY = right, rightY, left, leftY
	}
	dx, dy := right-left, rightY-leftY
	scale := dx * unit
	for i := max(floor(left, unit), g.minX); i <= min(floor(right, unit), g.minX+g.width); i++ {
		x := int64(i) * unit
		in := leftY*dx + (max(x, left)-left)*dy
		if x >= left && in%scale == 0 && g.pinches(s, i, floor(in, scale)) {
			return true
		}
		if x == right {
			break
		}
		out := leftY*dx + (min(x+unit, right)-left)*dy
		end := min(ceil(max(in, out), scale), g.minY+g.height)
		for j := max(floor(min(in, out), scale), g.minY); j < end; j++ {
			if g.Wall(i, j) {
				return true
			}
		}
	}
	return false
}

// pinches reports whether the corner (i, j), which s touches, stops it.
func (g *Grid) pinches(s step, i, j int) bool {
	if s.x0 == int64(i)*unit && s.y0 == int64(j)*unit && s.x1 >= s.x0 && s.y1 >= s.y0 {
		return false
	}
	own := g.Wall(i, j)
	return g.Wall(i-1, j-1) == own && g.Wall(i-1, j) != own && g.Wall(i, j-1) != own
}

func inRange(v float64) bool { return math.Abs(v) <= MaxCoordinate }

func thousandths(v float64) int64 { return int64(math.Round(v * unit)) }

// floor and ceil divide by a positive d.
func floor(n, d int64) int {
	if n < 0 {
		n -= d - 1
	}
	return int(n / d)
}

func ceil(n, d int64) int { return -floor(-n, d) }

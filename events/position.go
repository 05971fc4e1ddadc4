package events

import (
	"math"

	"github.com/superserver/superserver/internal/protocol/wire/fixed"
)

// Position is a place and a direction. One unit is one map tile; x runs to the
// right and y downward. On the wire, coordinates are whole thousandths.
type Position struct {
	X, Y, Z float64
	// Facing is in degrees: 0 is along x and 90 along y. On the wire it is one
	// of 256 directions.
	Facing float64
}

// Valid reports whether p can be encoded: finite, and within MaxCoordinate.
func (p Position) Valid() bool {
	return math.Abs(p.X) <= MaxCoordinate && math.Abs(p.Y) <= MaxCoordinate &&
		math.Abs(p.Z) <= MaxCoordinate && math.Abs(p.Facing) <= math.MaxFloat64
}

// Rounded returns p as the other side will decode it.
func (p Position) Rounded() Position {
	return Position{
		X:      fixed.Units(fixed.Thousandths(p.X)),
		Y:      fixed.Units(fixed.Thousandths(p.Y)),
		Z:      fixed.Units(fixed.Thousandths(p.Z)),
		Facing: fixed.Degrees(fixed.Direction(p.Facing)),
	}
}

// Distance is the distance to q on the ground: height does not count.
func (p Position) Distance(q Position) float64 {
	dx, dy := p.X-q.X, p.Y-q.Y
	return math.Sqrt(dx*dx + dy*dy)
}

// Bounds is a zone's rectangle, in whole units.
type Bounds struct {
	MinX, MinY, Width, Height int
}

// Contains reports whether a point is inside. The right and bottom edges are outside.
func (b Bounds) Contains(x, y float64) bool {
	return x >= float64(b.MinX) && x < float64(b.MinX+b.Width) &&
		y >= float64(b.MinY) && y < float64(b.MinY+b.Height)
}

package events

import "math"

// EntityID names a player or an NPC for one visit to a zone. It is never 0.
type EntityID uint32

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
		X:      units(thousandths(p.X)),
		Y:      units(thousandths(p.Y)),
		Z:      units(thousandths(p.Z)),
		Facing: degrees(direction(p.Facing)),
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

func thousandths(v float64) int32 { return int32(math.Round(v * 1000)) }

func units(v int32) float64 { return float64(v) / 1000 }

func direction(degrees float64) byte {
	if math.Abs(degrees) > 360 {
		degrees = math.Mod(degrees, 360)
	}
	return byte(int(math.Round(degrees * 256 / 360)))
}

func degrees(direction byte) float64 { return float64(direction) * 360 / 256 }

func appendUnits(dst []byte, v float64) []byte { return appendInt(dst, thousandths(v)) }

func appendPosition(dst []byte, p Position) []byte {
	dst = appendUnits(appendUnits(appendUnits(dst, p.X), p.Y), p.Z)
	return append(dst, direction(p.Facing))
}

func (r *reader) units() float64 { return units(r.int32()) }

func (r *reader) position() Position {
	return Position{X: r.units(), Y: r.units(), Z: r.units(), Facing: degrees(r.byte())}
}

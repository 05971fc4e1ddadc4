package wire

import (
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/protocol/wire/fixed"
)

func appendUnits(dst []byte, v float64) []byte { return appendInt(dst, fixed.Thousandths(v)) }

func appendPosition(dst []byte, p events.Position) []byte {
	dst = appendUnits(appendUnits(appendUnits(dst, p.X), p.Y), p.Z)
	return append(dst, fixed.Direction(p.Facing))
}

func (r *reader) units() float64 { return fixed.Units(r.int32()) }

func (r *reader) position() events.Position {
	return events.Position{X: r.units(), Y: r.units(), Z: r.units(), Facing: fixed.Degrees(r.byte())}
}

package zone

import (
	"time"

	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// clockStep is the least change of the wall clock that players are told of.
const clockStep = 10 * time.Millisecond

// tickTime is the wall-clock time at the start of this tick, in Unix milliseconds. It is worked out from
// now and not from the origin, since the wall clock may have been set in between.
func (z *Zone) tickTime() uint64 {
	return uint64(z.now.Add(-(z.now.Sub(z.origin) - z.phase) % TickInterval).UnixMilli())
}

// clockRecord returns a Clock for every viewer if the wall clock has stepped
// since the last one, or else nothing. Ticks follow the monotonic clock.
func (z *Zone) clockRecord() link.Range {
	f := &z.frame
	stepped := z.now.Round(0).Sub(z.origin.Round(0)) - z.now.Sub(z.origin) // Round(0) drops the monotonic reading
	if (stepped - f.stepped).Abs() < clockStep {
		return link.Range{}
	}
	f.stepped = stepped
	clock := wire.Clock{Time: z.tickTime()}
	return f.grownTo(clock.Append(f.data))
}

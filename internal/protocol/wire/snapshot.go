package wire

import "github.com/superserver/superserver/events"

// Welcome begins a snapshot: the client forgets every entity, and the walls.
// Walls and Enter records follow, then a SnapshotEnd.
type Welcome struct {
	Self       events.Entity
	Generation uint32 // of the player's placement, as in Placement
	Zone       string
	Bounds     events.Bounds
	View       float64 // how far the player sees, in units
	TickRate   uint32  // ticks a second
	Time       uint64  // the server's clock at the start of this tick, in Unix milliseconds
	Map        string  // the map's file name, or empty
}

// Append encodes the record.
func (w *Welcome) Append(dst []byte) []byte {
	dst, body := beginRecord(dst, RecordWelcome)
	dst = appendString(appendUint(appendEntity(dst, &w.Self), w.Generation), w.Zone)
	for _, v := range [...]int{w.Bounds.MinX, w.Bounds.MinY, w.Bounds.Width, w.Bounds.Height} {
		dst = appendInt(dst, int32(v))
	}
	dst = appendUint(appendUint(appendUnits(dst, w.View), w.TickRate), w.Time)
	return endRecord(appendString(dst, w.Map), body)
}

// Parse decodes a RecordWelcome.
func (w *Welcome) Parse(record Record) error {
	r := reader{data: record.Body}
	*w = Welcome{
		Self: r.entity(), Generation: r.uint32(), Zone: r.string(),
		Bounds: events.Bounds{MinX: int(r.int32()), MinY: int(r.int32()), Width: int(r.int32()), Height: int(r.int32())},
		View:   r.units(), TickRate: r.uint32(), Time: r.uint64(), Map: r.string(),
	}
	return r.err()
}

// SnapshotEnd says that the client now has all that the player sees.
type SnapshotEnd struct{}

// Append encodes the record.
func (SnapshotEnd) Append(dst []byte) []byte { return append(dst, byte(RecordSnapshotEnd), 0) }

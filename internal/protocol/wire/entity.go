package wire

import (
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/protocol/wire/fixed"
)

func appendEntity(dst []byte, e *events.Entity) []byte {
	dst = appendString(appendString(appendUint(dst, e.ID), e.Kind), e.Name)
	return appendString(appendUnits(appendPosition(dst, e.Position), e.Speed), e.Properties)
}

func (r *reader) entity() events.Entity {
	return events.Entity{
		ID: events.EntityID(r.uint32()), Kind: r.string(), Name: r.string(),
		Position: r.position(), Speed: r.units(), Properties: r.string(),
	}
}

// Enter says that an entity has come into view.
type Enter struct{ events.Entity }

// Append encodes the record.
func (e *Enter) Append(dst []byte) []byte {
	dst, body := beginRecord(dst, RecordEnter)
	return endRecord(appendEntity(dst, &e.Entity), body)
}

// Parse decodes a RecordEnter.
func (e *Enter) Parse(record Record) error {
	r := reader{data: record.Body}
	e.Entity = r.entity()
	return r.err()
}

// Leave says that an entity is out of view.
type Leave struct{ ID events.EntityID }

// Append encodes the record.
func (l *Leave) Append(dst []byte) []byte { return appendNumberRecord(dst, RecordLeave, uint32(l.ID)) }

// Parse decodes a RecordLeave.
func (l *Leave) Parse(record Record) error {
	r := reader{data: record.Body}
	l.ID = events.EntityID(r.uint32())
	return r.err()
}

// Move is how far an entity has gone since the last record that placed it.
type Move struct {
	ID         events.EntityID
	DX, DY, DZ float64
	Facing     float64 // the new direction
	Stop       bool    // it stands still now
	Jump       bool    // it was teleported: do not interpolate. A jump is not also a stop.
}

// Apply returns where the move ends. Rounding errors do not add up.
func (m *Move) Apply(from events.Position) events.Position {
	return events.Position{X: from.X + m.DX, Y: from.Y + m.DY, Z: from.Z + m.DZ, Facing: m.Facing}.Rounded()
}

// Append encodes the record.
func (m *Move) Append(dst []byte) []byte {
	kind := RecordMove
	if m.Jump {
		kind = RecordJump
	} else if m.Stop {
		kind = RecordStop
	}
	dst, body := beginRecord(dst, kind)
	dst = append(appendUnits(appendUnits(appendUint(dst, m.ID), m.DX), m.DY), fixed.Direction(m.Facing))
	if m.DZ != 0 {
		dst = appendUnits(dst, m.DZ)
	}
	return endRecord(dst, body)
}

// Parse decodes a RecordMove, RecordStop or RecordJump.
func (m *Move) Parse(record Record) error {
	r := reader{data: record.Body}
	*m = Move{
		ID: events.EntityID(r.uint32()), DX: r.units(), DY: r.units(), Facing: fixed.Degrees(r.byte()),
		Stop: record.Kind == RecordStop, Jump: record.Kind == RecordJump,
	}
	if len(r.data) > 0 {
		m.DZ = r.units()
	}
	return r.err()
}

// Change gives an entity's speed and the public properties that changed. The
// player's own entity gets them too, but takes its speed from Pace.
type Change struct {
	ID         events.EntityID
	Speed      float64
	Properties string // a JSON object in which null removes a property, or empty
}

// Append encodes the record.
func (c *Change) Append(dst []byte) []byte {
	dst, body := beginRecord(dst, RecordChange)
	return endRecord(appendString(appendUnits(appendUint(dst, c.ID), c.Speed), c.Properties), body)
}

// Parse decodes a RecordChange.
func (c *Change) Parse(record Record) error {
	r := reader{data: record.Body}
	*c = Change{ID: events.EntityID(r.uint32()), Speed: r.units(), Properties: r.string()}
	return r.err()
}

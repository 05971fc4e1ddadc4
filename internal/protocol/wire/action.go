package wire

import "github.com/superserver/superserver/events"

// Talk is a line that an entity in view said, the player's own included.
type Talk struct {
	ID   events.EntityID
	Text string
}

// Append encodes the record.
func (t *Talk) Append(dst []byte) []byte {
	dst, body := beginRecord(dst, RecordTalk)
	return endRecord(appendString(appendUint(dst, t.ID), t.Text), body)
}

// Parse decodes a RecordTalk.
func (t *Talk) Parse(record Record) error {
	r := reader{data: record.Body}
	*t = Talk{ID: events.EntityID(r.uint32()), Text: r.string()}
	return r.err()
}

// Cast is a spell that an entity in view cast, the player's own included.
type Cast struct {
	ID       events.EntityID
	Spell    string
	Target   events.EntityID // 0 for none; it may be out of view
	AtPoint  bool
	Position events.Position // if AtPoint
}

// Append encodes the record.
func (c *Cast) Append(dst []byte) []byte {
	dst, body := beginRecord(dst, RecordCast)
	dst = appendString(appendUint(dst, c.ID), c.Spell)
	return endRecord(appendAim(dst, c.Target, c.AtPoint, c.Position), body)
}

// Parse decodes a RecordCast.
func (c *Cast) Parse(record Record) error {
	r := reader{data: record.Body}
	*c = Cast{ID: events.EntityID(r.uint32()), Spell: r.string()}
	c.Target, c.AtPoint, c.Position = r.aim()
	return r.err()
}

// Emit is a script's message to all who see an entity. Like Talk, and unlike a
// Notice, it is not repeated for a feed that was away.
type Emit struct {
	ID   events.EntityID
	Name string
	Data string // JSON, or empty
}

// Append encodes the record.
func (e *Emit) Append(dst []byte) []byte {
	dst, body := beginRecord(dst, RecordEmit)
	return endRecord(appendString(appendString(appendUint(dst, e.ID), e.Name), e.Data), body)
}

// Parse decodes a RecordEmit.
func (e *Emit) Parse(record Record) error {
	r := reader{data: record.Body}
	*e = Emit{ID: events.EntityID(r.uint32()), Name: r.string(), Data: r.string()}
	return r.err()
}

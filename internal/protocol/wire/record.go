package wire

import "encoding/binary"

// RecordKind tells what a world record is. A reader skips kinds that it does not know.
type RecordKind uint8

// The kinds of record. Each has a type of the same name, but for the three
// kinds of Move.
const (
	RecordTick        RecordKind = 1
	RecordWelcome     RecordKind = 2
	RecordWalls       RecordKind = 3
	RecordSnapshotEnd RecordKind = 4
	RecordEnter       RecordKind = 5
	RecordLeave       RecordKind = 6
	RecordMove        RecordKind = 7
	RecordStop        RecordKind = 8
	RecordJump        RecordKind = 9
	RecordTalk        RecordKind = 10
	RecordCast        RecordKind = 11
	RecordChange      RecordKind = 12
	RecordEmit        RecordKind = 13
	RecordNotice      RecordKind = 14
	RecordNoticeGap   RecordKind = 15
	RecordClock       RecordKind = 16
	RecordWallChange  RecordKind = 17
	RecordAltered     RecordKind = 18
)

// Record is a world record, not yet decoded. Its Body points into the bytes
// that it was split from.
type Record struct {
	Kind RecordKind
	Body []byte
}

// SplitRecord takes the first record off a WORLD frame's data. A frame holds
// whole records only.
func SplitRecord(data []byte) (record Record, rest []byte, err error) {
	r := reader{data: data}
	record = Record{Kind: RecordKind(r.byte()), Body: r.bytes()}
	return record, r.data, r.err()
}

// beginRecord starts a record with room for a length below 128.
func beginRecord(dst []byte, kind RecordKind) (_ []byte, body int) {
	dst = append(dst, byte(kind), 0)
	return dst, len(dst)
}

// endRecord fills in the length, moving the body if that needs more room.
func endRecord(dst []byte, body int) []byte {
	n := len(dst) - body
	if n < 0x80 {
		dst[body-1] = byte(n)
		return dst
	}
	var length [binary.MaxVarintLen64]byte
	size := binary.PutUvarint(length[:], uint64(n))
	dst = append(dst, length[1:size]...)
	copy(dst[body-1+size:], dst[body:body+n])
	copy(dst[body-1:], length[:size])
	return dst
}

func appendNumberRecord(dst []byte, kind RecordKind, number uint32) []byte {
	dst, body := beginRecord(dst, kind)
	return endRecord(appendUint(dst, number), body)
}

// Tick gives the tick of the records after it.
type Tick struct{ Number uint32 }

// Append encodes the record.
func (t *Tick) Append(dst []byte) []byte { return appendNumberRecord(dst, RecordTick, t.Number) }

// Parse decodes a RecordTick.
func (t *Tick) Parse(record Record) error {
	r := reader{data: record.Body}
	t.Number = r.uint32()
	return r.err()
}

// Clock says that the server's wall clock was set. Ticks go on as before.
type Clock struct {
	Time uint64 // at the start of this tick, in Unix milliseconds, as in Welcome
}

// Append encodes the record.
func (c *Clock) Append(dst []byte) []byte {
	dst, body := beginRecord(dst, RecordClock)
	return endRecord(appendUint(dst, c.Time), body)
}

// Parse decodes a RecordClock.
func (c *Clock) Parse(record Record) error {
	r := reader{data: record.Body}
	c.Time = r.uint64()
	return r.err()
}

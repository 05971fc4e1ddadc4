package wire

// MaxMessage is the most bytes in a WebSocket message, in either direction.
const MaxMessage = 40 << 10

// A binary WebSocket message holds parts, which are laid out as world records
// are, so [SplitRecord] splits them. The kinds below 64 are the world records.
const (
	PartEvent  RecordKind = 64 // from the client: an event
	PartReply  RecordKind = 64 // from the server: a reply
	PartEnter  RecordKind = 65 // from the client, empty: put the player in the world
	PartAck    RecordKind = 66 // a number: how many events, or replies, have been received
	PartPing   RecordKind = 67 // from the client: a number
	PartPong   RecordKind = 68 // from the server: the number of a ping
	PartClosed RecordKind = 69 // from the server: see Closed
)

// The codes of a WebSocket's close frame.
const (
	CloseMalformed = 1002 // a frame broke the rules of WebSocket
	CloseTooLarge  = 1009
	CloseTryLater  = 1013
	CloseEnded     = 4000 // plus the reason why the session ended
	CloseRefused   = 4900 // follows the refusal of a login or a resume
	CloseNoLogin   = 4901
	CloseResumed   = 4902 // a newer connection has the session
)

// AppendPart encodes a part whose body is already encoded: an event, a reply or nothing.
func AppendPart(dst []byte, kind RecordKind, body []byte) []byte {
	return append(appendUint(append(dst, byte(kind)), uint64(len(body))), body...)
}

// AppendNumberPart encodes a PartAck, a PartPing or a PartPong.
func AppendNumberPart(dst []byte, kind RecordKind, number uint32) []byte {
	return appendNumberRecord(dst, kind, number)
}

// ParseNumberPart decodes a PartAck, a PartPing or a PartPong.
func ParseNumberPart(part Record) (uint32, error) {
	r := reader{data: part.Body}
	return r.uint32(), r.err()
}

// Closed says that the session is over. It is the last part on its connection.
type Closed struct {
	Reason uint8 // as in a datagram's CLOSE
	Text   string
}

// Append encodes the part.
func (c *Closed) Append(dst []byte) []byte {
	dst, body := beginRecord(dst, PartClosed)
	return endRecord(appendString(append(dst, c.Reason), c.Text), body)
}

// Parse decodes a PartClosed.
func (c *Closed) Parse(part Record) error {
	r := reader{data: part.Body}
	*c = Closed{Reason: r.byte(), Text: r.string()}
	return r.err()
}

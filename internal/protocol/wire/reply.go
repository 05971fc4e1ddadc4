package wire

import "github.com/superserver/superserver/events"

// ReplyKind is the first byte of a message from the server. A client skips a
// message whose kind it does not know.
type ReplyKind uint8

// The kinds of reply.
const (
	ReplyVerdict   ReplyKind = 1
	ReplyPlacement ReplyKind = 2
	ReplyPace      ReplyKind = 3
)

// Verdict is the outcome of an event.
type Verdict struct {
	Ref      uint32 // the event's
	Tick     uint32 // the tick in which it ran; 0 if it reached no zone
	Accepted bool
	Reply    string // if accepted: the handler's JSON, or empty
	Reason   string // if rejected: a word for programs
	Detail   string // if rejected: a sentence for people, or empty
}

// Append encodes the verdict as one message.
func (v *Verdict) Append(dst []byte) []byte {
	dst = appendUint(appendUint(append(dst, byte(ReplyVerdict)), v.Ref), v.Tick)
	if v.Accepted {
		return appendString(append(dst, 1), v.Reply)
	}
	return appendString(appendString(append(dst, 0), v.Reason), v.Detail)
}

// Parse decodes a message of the kind ReplyVerdict.
func (v *Verdict) Parse(message []byte) error {
	r := openReply(message, ReplyVerdict)
	*v = Verdict{Ref: r.uint32(), Tick: r.uint32(), Accepted: r.byte()&1 != 0}
	if v.Accepted {
		v.Reply = r.string()
	} else {
		v.Reason, v.Detail = r.string(), r.string()
	}
	return r.err()
}

// Accepts reports whether a message is the verdict of an event that was accepted.
func Accepts(message []byte) bool {
	r := openReply(message, ReplyVerdict)
	_, _ = r.uint32(), r.uint32()
	return r.byte()&1 != 0
}

// Cause tells why a player was placed.
type Cause uint8

// The causes of a placement.
const (
	CauseEntry      Cause = 1 // the player entered a zone, by login or by travel
	CauseCorrection Cause = 2 // a step was rejected; its verdict follows
	CauseTeleport   Cause = 3 // a script moved the player
	CausePush       Cause = 4 // the player slid here in the last tick
)

// Placement puts the player somewhere. Later events must carry its Generation,
// which is at least 1 and rises through a session.
type Placement struct {
	Generation uint32
	Cause      Cause
	Zone       string
	Position   events.Position
	Speed      float64 // units a second
}

// Append encodes the placement as one message.
func (p *Placement) Append(dst []byte) []byte {
	dst = append(appendUint(append(dst, byte(ReplyPlacement)), p.Generation), byte(p.Cause))
	return appendUnits(appendPosition(appendString(dst, p.Zone), p.Position), p.Speed)
}

// Parse decodes a message of the kind ReplyPlacement.
func (p *Placement) Parse(message []byte) error {
	r := openReply(message, ReplyPlacement)
	*p = Placement{Generation: r.uint32(), Cause: Cause(r.byte()), Zone: r.string(), Position: r.position(), Speed: r.units()}
	return r.err()
}

// Pace changes the player's speed without moving them. Steps in flight stay valid.
type Pace struct {
	// Generation is that of the last placement before this pace. A client that already
	// has a higher generation, from a Welcome, ignores the pace.
	Generation uint32
	Speed      float64 // units a second
}

// Append encodes the pace as one message.
func (p *Pace) Append(dst []byte) []byte {
	return appendUnits(appendUint(append(dst, byte(ReplyPace)), p.Generation), p.Speed)
}

// Parse decodes a message of the kind ReplyPace.
func (p *Pace) Parse(message []byte) error {
	r := openReply(message, ReplyPace)
	*p = Pace{Generation: r.uint32(), Speed: r.units()}
	return r.err()
}

func openReply(message []byte, kind ReplyKind) reader {
	r := reader{data: message}
	if ReplyKind(r.byte()) != kind {
		r.fail()
	}
	return r
}

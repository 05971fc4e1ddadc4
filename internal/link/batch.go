package link

import (
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// Session is a gateway's handle for a session. It is never 0, and is never
// used twice on one link.
type Session uint64

// Up is a batch from a gateway to the manager.
type Up struct {
	Inputs []Input
}

// InputKind tells what an Input is.
type InputKind uint8

const (
	// Join brings a character into the world. The manager answers with a
	// placement and a snapshot, or with Closed.
	Join InputKind = iota + 1
	// Event is a player's event. One with a Ref gets one verdict, unless the
	// session is closed first.
	Event
	// Resync asks for a snapshot.
	Resync
	// Leave takes the character out. The manager sends the verdicts still
	// open, then Closed once the character is saved.
	Leave
	// Carries tells how many bytes a second the client's connection takes, so that its views are thinned to fit.
	Carries
)

// Input is one thing that a session does. After Closed, the manager ignores
// the session's inputs.
type Input struct {
	Kind      InputKind
	Session   Session
	Character uint64 // Join
	// Account and Login, which is the login's number, go with a Join. The first release sends neither.
	Account, Login uint64

	Bytes uint32 // Carries: in a second, or 0 for no limit

	Event   events.Event // Event; it has passed Check, and is not LOGOFF
	Channel uint8        // Event: the reliable channel for its verdict
	// Silence is, for an event that may have been held up by an outage, how
	// long the client went unheard. Its steps may arrive that much bunched.
	Silence time.Duration
}

// Down is a batch from the manager to a gateway. Its lists apply in the order
// of the fields.
type Down struct {
	Replies []Reply
	Views   []View
	Notices []Notice
	Closed  []Closed

	Ranges []Range // what Views point into
	Data   []byte  // what ranges point into
}

// Range is Data[Start:End].
type Range struct{ Start, End uint32 }

// Reply is an encoded verdict, placement or pace, to be sent as one message.
type Reply struct {
	Session Session
	Channel uint8
	Verdict bool // it answers an open event
	Message Range
}

// View is what one session sees of a tick: Ranges[First:End] in order, each a
// run of whole records, the first being the tick's number. Views build on each
// other, so after one is discarded the rest are useless until a Snapshot.
type View struct {
	Session    Session
	Snapshot   bool // it begins with a welcome; sent after a Join, a Resync and travel
	First, End uint32
}

// Notice is a notice that the gateway has yet to number.
type Notice struct {
	Session Session
	Name    string
	Data    string
}

// Closed is the manager's last message about a session. In answer to a Leave its Reason is 0,
// and the gateway's own reason stands.
type Closed struct {
	Session Session
	Reason  cryptoudp.Reason
	Text    string
}

// Empty reports whether the batch has nothing to deliver.
func (d *Down) Empty() bool {
	return len(d.Replies)+len(d.Views)+len(d.Notices)+len(d.Closed) == 0
}

// Reset empties the batch and keeps its memory.
func (d *Down) Reset() {
	clear(d.Notices)
	*d = Down{
		Replies: d.Replies[:0], Views: d.Views[:0], Notices: d.Notices[:0], Closed: d.Closed[:0],
		Ranges: d.Ranges[:0], Data: d.Data[:0],
	}
}

// AddVerdict encodes a verdict as a Reply.
func (d *Down) AddVerdict(session Session, channel uint8, v *wire.Verdict) {
	start := len(d.Data)
	d.Data = v.Append(d.Data)
	d.Replies = append(d.Replies, Reply{session, channel, true, Range{uint32(start), uint32(len(d.Data))}})
}

// AddMessage adds an encoded placement or pace as a Reply.
func (d *Down) AddMessage(session Session, message []byte) {
	start := len(d.Data)
	d.Data = append(d.Data, message...)
	d.Replies = append(d.Replies, Reply{session, events.ChannelSteps, false, Range{uint32(start), uint32(len(d.Data))}})
}

// Bytes returns a range of the batch's Data.
func (d *Down) Bytes(r Range) []byte { return d.Data[r.Start:r.End] }

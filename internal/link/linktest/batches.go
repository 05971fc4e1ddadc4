package linktest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
)

// RandomUp returns a batch that may use every field.
func RandomUp(r *rand.Rand) *link.Up {
	var up link.Up
	for range r.IntN(8) {
		in := link.Input{Kind: link.Join + link.InputKind(r.IntN(4)), Session: link.Session(r.Uint64() | 1)}
		switch in.Kind {
		case link.Join:
			in.Character, in.Account, in.Login = r.Uint64(), r.Uint64N(3), r.Uint64N(3)
		case link.Event:
			in.Event, in.Channel, in.Silence = randomEvent(r), uint8(r.IntN(3)), time.Duration(r.Int64())
		case link.Resync, link.Leave:
		}
		up.Inputs = append(up.Inputs, in)
	}
	return &up
}

func randomEvent(r *rand.Rand) events.Event {
	e := []events.Event{
		{Kind: events.KindWalk, Position: events.Position{X: float64(r.IntN(1000)), Y: 0.5}, Stop: r.IntN(2) == 0},
		{Kind: events.KindTalk, Text: "héllo " + randomText(r)},
		{Kind: events.KindGame, Name: "buy", Args: fmt.Sprintf(`{"item":%q}`, randomText(r))},
	}[r.IntN(3)]
	e.Ref, e.Generation = r.Uint32(), r.Uint32()
	return e
}

func randomText(r *rand.Rand) string { return strings.Repeat(string(rune('a'+r.IntN(2))), r.IntN(3)) }

// RandomDown returns a batch that may use every field. Its ranges overlap, touch,
// repeat, are empty and leave gaps.
func RandomDown(r *rand.Rand) *link.Down {
	down := link.Down{Data: make([]byte, r.IntN(300))}
	for i := range down.Data {
		down.Data[i] = byte(r.Uint32())
	}
	session := func() link.Session { return link.Session(r.Uint64() | 1) }
	part := func() link.Range {
		start := r.IntN(len(down.Data) + 1)
		return link.Range{Start: uint32(start), End: uint32(min(start+r.IntN(40), len(down.Data)))}
	}
	for range r.IntN(4) {
		down.Replies = append(down.Replies, link.Reply{Session: session(), Channel: uint8(r.IntN(3)), Verdict: r.IntN(2) == 0, Message: part()})
	}
	for range r.IntN(4) {
		first := uint32(len(down.Ranges))
		for range r.IntN(6) {
			down.Ranges = append(down.Ranges, part())
		}
		down.Views = append(down.Views, link.View{Session: session(), Snapshot: r.IntN(2) == 0, First: first, End: uint32(len(down.Ranges))})
	}
	for range r.IntN(5) {
		down.Notices = append(down.Notices, link.Notice{Session: session(), Name: randomText(r), Data: randomText(r)})
	}
	for range r.IntN(3) {
		down.Closed = append(down.Closed, link.Closed{Session: session(), Reason: cryptoudp.Reason(r.IntN(8)), Text: randomText(r)})
	}
	return &down
}

// DescribeUp returns all that a batch means.
func DescribeUp(up *link.Up) string { return fmt.Sprintf("%#v", append([]link.Input{}, up.Inputs...)) }

// DescribeDown returns all that a batch means, wherever in Data its bytes lie.
func DescribeDown(down *link.Down) string {
	var text strings.Builder
	for _, reply := range down.Replies {
		fmt.Fprintf(&text, "reply %d %d %t %x\n", reply.Session, reply.Channel, reply.Verdict, down.Bytes(reply.Message))
	}
	for _, view := range down.Views {
		fmt.Fprintf(&text, "view %d %t ", view.Session, view.Snapshot)
		for _, r := range down.Ranges[view.First:view.End] {
			fmt.Fprintf(&text, "%x", down.Bytes(r))
		}
		text.WriteByte('\n')
	}
	fmt.Fprintf(&text, "%#v\n%#v", append([]link.Notice{}, down.Notices...), append([]link.Closed{}, down.Closed...))
	return text.String()
}

package jsonplay

import (
	"context"
	"slices"

	"github.com/superserver/superserver/client"
)

// origin is what a verdict tells of the input that caused it.
type origin struct {
	line   int
	noArgs bool // it is one of the game's own events, sent without "args"
}

type awaited struct {
	cause   origin
	ticket  *client.Ticket
	verdict *client.Verdict // once it has arrived
}

// verdictOrder prints the verdicts of each event name in the order of the
// input. They can arrive in another: a refusal does not wait for a commit.
type verdictOrder struct {
	byEvent map[string][]awaited
	open    int // not yet printed
}

func (o *verdictOrder) expect(event string, cause origin, ticket *client.Ticket) {
	if o.byEvent == nil {
		o.byEvent = map[string][]awaited{}
	}
	o.byEvent[event] = append(o.byEvent[event], awaited{cause: cause, ticket: ticket})
	o.open++
}

func (o *verdictOrder) arrived(v client.Verdict, show func(origin, client.Verdict)) {
	waiting := o.byEvent[v.Event]
	if i := slices.IndexFunc(waiting, func(a awaited) bool { return a.ticket.Ref() == v.Ref }); i >= 0 {
		waiting[i].verdict = &v
	}
	for len(waiting) > 0 && waiting[0].verdict != nil {
		show(waiting[0].cause, *waiting[0].verdict)
		waiting = waiting[1:]
		o.open--
	}
	if o.byEvent[v.Event] = waiting; len(waiting) == 0 {
		delete(o.byEvent, v.Event)
	}
}

// recover takes from the tickets every verdict that is in.
func (o *verdictOrder) recover(show func(origin, client.Verdict)) {
	for _, waiting := range o.byEvent {
		for _, a := range waiting {
			select {
			case <-a.ticket.Done():
				v, _ := a.ticket.Wait(context.Background())
				o.arrived(v, show)
			default:
			}
		}
	}
}

package client

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// Ticket tracks an event that was sent. It gets exactly one verdict, which
// also comes as a happening, so a game may well ignore the ticket.
type Ticket struct {
	ref     uint32
	event   string
	round   uint64 // Client.round when it was sent; the event is part of the next round
	answers uint32 // the prompt's id, or 0
	done    chan struct{}
	verdict Verdict
}

// Ref returns the event's number, which its Verdict repeats.
func (t *Ticket) Ref() uint32 { return t.ref }

// Done is closed once there is a verdict.
func (t *Ticket) Done() <-chan struct{} { return t.done }

// Wait returns the verdict. It fails only if ctx ends first.
func (t *Ticket) Wait(ctx context.Context) (Verdict, error) {
	select {
	case <-t.done:
	case <-ctx.Done():
	}
	if !isClosed(t.done) {
		return Verdict{}, ctx.Err()
	}
	return t.verdict, nil
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// onReply takes a message from the server, and skips a kind that it does not know.
func (c *Client) onReply(now time.Time, message []byte) (err error) {
	if len(message) == 0 {
		return wire.ErrMalformed
	}
	switch wire.ReplyKind(message[0]) {
	case wire.ReplyVerdict:
		var v wire.Verdict
		if err = v.Parse(message); err == nil {
			c.takeVerdict(now, v)
		}
	case wire.ReplyPlacement:
		var p wire.Placement
		if err = p.Parse(message); err == nil {
			c.mirror.onPlacement(now, p)
		}
	case wire.ReplyPace:
		var p wire.Pace
		if err = p.Parse(message); err == nil {
			c.mirror.onPace(now, p)
		}
	}
	return err
}

func (c *Client) takeVerdict(now time.Time, v wire.Verdict) {
	t, m := c.open[v.Ref], c.mirror
	if t == nil {
		return
	}
	delete(c.open, v.Ref)
	if t.round < c.round {
		c.unjudged--
	}
	m.avatar.trip = c.trip()
	m.avatar.judge(now, &v)
	if t.answers != 0 && !leavesPromptOpen(v.Reason) {
		m.playout.endPrompt(t.answers)
	}
	t.verdict = Verdict{
		Ref: v.Ref, Event: t.event, Accepted: v.Accepted, Reply: v.Reply, Reason: v.Reason, Detail: v.Detail,
		Tick: v.Tick, Position: m.avatar.Position,
	}
	close(t.done)
	m.tell(now, t.verdict)
}

// leavesPromptOpen is true of an answer that never reached its prompt. One that
// the script rejected has used the prompt up, and no PromptEnd follows.
func leavesPromptOpen(reason string) bool {
	return reason == events.ReasonBadArgs || reason == events.ReasonRateLimited || reason == events.ReasonBusy
}

// answering reports whether an answer to a prompt awaits its verdict.
func (c *Client) answering(prompt uint32) bool {
	for _, t := range c.open {
		if t.answers == prompt {
			return true
		}
	}
	return false
}

// awaited returns the number of the round of verdicts that the client waits for, or 0 for none. The peer
// times each round to detect a path that drops large datagrams. A round is all the events that were open when
// the previous round ended, so a trickle of verdicts does not restart the timer.
func (c *Client) awaited() uint64 {
	if len(c.open) == 0 {
		return 0
	}
	if c.unjudged == 0 {
		c.round, c.unjudged = c.round+1, len(c.open)
	}
	return c.round
}

// abandon gives every open event its verdict, as its session is over.
func (c *Client) abandon(now time.Time) {
	for _, ref := range slices.Sorted(maps.Keys(c.open)) {
		c.takeVerdict(now, wire.Verdict{Ref: ref, Reason: events.ReasonUnknown, Detail: "the session ended first: the event may or may not have run"})
	}
}

package worldtest

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/manager/internal/zone"
)

// client is what one session was sent, decoded as a game would decode it.
type client struct {
	stage   *stage
	session link.Session
	uid     uint64
	name    string
	handle  *handle

	placement wire.Placement
	verdict   wire.Verdict // the newest
	ref       uint32
	closed    *link.Closed

	visible map[events.EntityID]bool
	names   map[events.EntityID]string // also of those who have left the view
	prompt  *wire.Prompt
	heard   []line
	notices []wire.Emit    // with no ID if it was sent to this player alone
	taken   map[string]int // by name: how many notices the test has looked through
}

type line struct {
	wire.Talk
	name string
}

// Send implements zone.Gateway. What cannot be decoded is the server's own
// bug, so it stops the zone.
func (s *stage) Send(down *link.Down) {
	for _, r := range down.Replies {
		must(s.clients[r.Session-1].reply(down.Bytes(r.Message)))
	}
	for _, v := range down.Views {
		for _, r := range down.Ranges[v.First:v.End] {
			for data := down.Bytes(r); len(data) > 0; {
				record, rest, err := wire.SplitRecord(data)
				must(err)
				must(s.clients[v.Session-1].record(record))
				data = rest
			}
		}
	}
	for _, n := range down.Notices {
		must(s.clients[n.Session-1].notice(wire.Emit{Name: n.Name, Data: n.Data}))
	}
	for _, closed := range down.Closed {
		closed.Reason = cmp.Or(closed.Reason, cryptoudp.ReasonLogoff)
		s.clients[closed.Session-1].end(closed)
	}
}

func (c *client) end(why link.Closed) { c.closed, c.prompt, c.visible = &why, nil, nil }

func must(err error) {
	if err != nil {
		panic(fmt.Errorf("decoding what a player was sent: %w", err))
	}
}

func (c *client) reply(message []byte) error {
	switch wire.ReplyKind(message[0]) {
	case wire.ReplyVerdict:
		return c.verdict.Parse(message)
	case wire.ReplyPlacement:
		err := c.placement.Parse(message)
		if c.placement.Cause == wire.CauseEntry {
			c.prompt = nil
			c.locate()
		}
		return err
	default:
		return nil
	}
}

// locate points the player's handle at their entity in the zone that they have entered.
func (c *client) locate() {
	z := c.stage.realm.Zone(c.placement.Zone)
	for _, p := range z.Players() {
		if p.UID == c.uid {
			c.handle.zone, c.handle.entity = z, &p.Entity
		}
	}
}

func (c *client) record(r wire.Record) (err error) {
	switch r.Kind {
	case wire.RecordWelcome:
		var w wire.Welcome
		err = w.Parse(r)
		c.visible, c.names = map[events.EntityID]bool{w.Self.ID: true}, map[events.EntityID]string{w.Self.ID: w.Self.Name}
	case wire.RecordEnter:
		var e wire.Enter
		err = e.Parse(r)
		c.visible[e.ID], c.names[e.ID] = true, e.Name
	case wire.RecordLeave:
		var l wire.Leave
		err = l.Parse(r)
		delete(c.visible, l.ID)
	case wire.RecordTalk:
		var t wire.Talk
		err = t.Parse(r)
		c.heard = append(c.heard, line{t, c.names[t.ID]})
		c.stage.received++
	case wire.RecordEmit:
		var e wire.Emit
		err = e.Parse(r)
		return cmp.Or(err, c.notice(e))
	default:
	}
	return err
}

func (c *client) notice(n wire.Emit) error {
	if n.Name != wire.NoticePrompt && n.Name != wire.NoticePromptEnd {
		c.notices = append(c.notices, n)
		c.stage.received++
		return nil
	}
	var p wire.Prompt
	err := json.Unmarshal([]byte(n.Data), &p)
	if n.Name == wire.NoticePrompt {
		c.prompt = &p
	} else if c.prompt != nil && c.prompt.ID == p.ID {
		c.prompt = nil
	}
	return err
}

func (c *client) present() error {
	if c.closed != nil {
		return fmt.Errorf("%s's session has ended (%s); t:join logs in again", c.name, c.closed.Reason)
	}
	return nil
}

// send passes an event on as a gateway does, and runs ticks until its verdict.
func (c *client) send(e events.Event) (wire.Verdict, error) {
	if err := c.present(); err != nil {
		return wire.Verdict{}, err
	}
	c.ref++
	e.Ref, e.Generation = c.ref, c.placement.Generation
	if err := e.Check(); err != nil {
		return wire.Verdict{Reason: events.ReasonBadArgs, Detail: err.Error()}, nil //nolint:nilerr // it is the verdict
	}
	in := link.Input{Kind: link.Event, Session: c.session, Channel: events.ChannelOrdered}
	if e.Kind == events.KindWalk {
		in.Channel = events.ChannelSteps
	}
	if err := wire.ParseEvent(wire.AppendEvent(nil, &e), &in.Event); err != nil {
		return wire.Verdict{}, err
	}
	c.stage.input(in)
	err := c.stage.tickUntil(zone.MaxEventWait, func() bool {
		return c.verdict.Ref == e.Ref || c.closed != nil || e.Kind == events.KindWalk
	})
	if c.verdict.Ref != e.Ref {
		return wire.Verdict{Reason: events.ReasonUnknown}, err
	}
	return c.verdict, err
}

package client

import (
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/internal/clienthook"
	"github.com/superserver/superserver/internal/protocol/wire"
)

func init() { clienthook.NewRelayed = newRelayed }

// newRelayed is described at [clienthook.NewRelayed].
func newRelayed(send func(wire.Record)) (any, func(wire.Record) error) {
	c := &Client{
		relay: send, abort: func() {}, done: make(chan struct{}), entering: make(chan struct{}),
		mirror: newMirror(0, false, false), open: map[uint32]*Ticket{},
	}
	close(c.done)
	return c, c.receivePart
}

func (c *Client) receivePart(part wire.Record) error {
	if part.Kind == wire.PartClosed {
		var closed wire.Closed
		err := closed.Parse(part)
		c.end(Closed{Reason: cryptoudp.Reason(closed.Reason).String(), Detail: closed.Text, Final: true})
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	defer c.notify()
	if part.Kind == wire.PartReply {
		return c.onReply(time.Now(), part.Body)
	}
	return c.mirror.readRecord(time.Now(), part)
}

// transmit passes an event to the session, or to the relay that stands in for one.
func (c *Client) transmit(channel uint8, event []byte) error {
	if c.relay == nil {
		return c.session.peer.Send(channel, event)
	}
	c.relay(wire.Record{Kind: wire.PartEvent, Body: event})
	return nil
}

// kick wakes the session, if there is one, to send what is queued.
func (c *Client) kick() {
	if c.session != nil {
		c.session.kick()
	}
}

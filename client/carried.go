package client

import (
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// Carried is for the server, which keeps a Client on behalf of each player who
// speaks JSON to it. Games use [Connect].
//
// That Client has no sockets and no goroutines. It gives each event to send, and
// receive takes the parts of a WebSocket's messages. It delays nothing, takes no
// steps by itself, and does not log off or log in again.
func Carried(send func(wire.Record)) (c *Client, receive func(wire.Record) error) {
	c = &Client{
		carry: send, abort: func() {}, done: make(chan struct{}), entering: make(chan struct{}),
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

// transmit passes an event to the session, or to whoever carries it.
func (c *Client) transmit(channel uint8, event []byte) error {
	if c.carry == nil {
		return c.session.peer.Send(channel, event)
	}
	c.carry(wire.Record{Kind: wire.PartEvent, Body: event})
	return nil
}

// kick has the session, if there is one, look at what there is to send.
func (c *Client) kick() {
	if c.session != nil {
		c.session.kick()
	}
}

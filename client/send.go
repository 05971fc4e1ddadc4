package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// Step sends one step exactly as given, and ends a walk. Stop tells others that
// the player stands still after it.
//
// Like every send, it never waits. It fails with ErrBadEvent,
// ErrNotInWorld, ErrBackedUp or ErrClosed; the event has then not been sent.
func (c *Client) Step(to Position, stop bool) (*Ticket, error) {
	return c.submit(events.ChannelSteps, events.Event{Kind: events.KindWalk, Position: to, Stop: stop})
}

// Talk says a line to all who see the player.
func (c *Client) Talk(text string) (*Ticket, error) {
	return c.submit(events.ChannelOrdered, events.Event{Kind: events.KindTalk, Text: text})
}

// Cast casts a spell at an entity, or with 0 at none.
func (c *Client) Cast(spell string, target EntityID) (*Ticket, error) {
	return c.submit(events.ChannelOrdered, events.Event{Kind: events.KindCast, Name: spell, Target: target})
}

// CastAt casts a spell at a point.
func (c *Client) CastAt(spell string, point Position) (*Ticket, error) {
	return c.submit(events.ChannelOrdered, events.Event{Kind: events.KindCast, Name: spell, AtPoint: true, Position: point})
}

// Interact starts an interaction with an NPC, which may reply with a Prompt.
func (c *Client) Interact(target EntityID) (*Ticket, error) {
	return c.submit(events.ChannelOrdered, events.Event{Kind: events.KindInteract, Target: target})
}

// Answer picks one of a prompt's choices, counted from 1, or with 0 dismisses it.
func (c *Client) Answer(prompt uint32, choice int) (*Ticket, error) {
	if int(uint16(choice)) != choice {
		return nil, badEvent{fmt.Errorf("there is no choice %d: count from 1, or give 0 to dismiss the prompt", choice)}
	}
	return c.submit(events.ChannelOrdered, events.Event{Kind: events.KindAnswer, Prompt: prompt, Choice: uint32(choice)})
}

// Send sends one of the game's own events, in order with all others but steps.
// The arguments are nil, or whatever encoding/json makes an object of, such as
// a struct, a map or a json.RawMessage.
func (c *Client) Send(name string, args any) (*Ticket, error) {
	return c.submitOwn(events.ChannelOrdered, name, args)
}

// SendUnordered is Send for an event that need not wait for earlier ones.
func (c *Client) SendUnordered(name string, args any) (*Ticket, error) {
	return c.submitOwn(events.ChannelUnordered, name, args)
}

// SendOnly is Send for an event that may be lost, and gets no verdict.
func (c *Client) SendOnly(name string, args any) error {
	_, err := c.submitOwn(events.ChannelSendOnly, name, args)
	return err
}

// SendEvent sends an event of any kind but logoff on any of the events.Channel
// constants, for tools that need more than the other methods offer. It sets the
// Ref and Generation. On events.ChannelSendOnly the ticket is nil.
func (c *Client) SendEvent(channel uint8, e events.Event) (*Ticket, error) {
	if e.Kind == events.KindLogoff {
		return nil, badEvent{errors.New("a logoff is not sent as an event: call Logoff")}
	}
	return c.submit(channel, e)
}

func (c *Client) submitOwn(channel uint8, name string, args any) (*Ticket, error) {
	if strings.HasPrefix(name, "$") || slices.Contains([]string{"walk", "talk", "cast", "interact", "answer", "logoff"}, name) {
		return nil, badEvent{fmt.Errorf("the name %q is the server's: call the method for that event, or choose another", name)}
	}
	text, err := json.Marshal(args)
	if err != nil {
		return nil, badEvent{fmt.Errorf("the args of %q: %w", name, err)}
	}
	if string(text) == "null" {
		text = nil
	}
	return c.submit(channel, events.Event{Kind: events.KindGame, Name: name, Args: string(text)})
}

func (c *Client) submit(channel uint8, e events.Event) (*Ticket, error) {
	if err := e.Check(); err != nil {
		return nil, badEvent{err}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	ticket, err := c.send(time.Now(), channel, e)
	if err != nil {
		return nil, err
	}
	if e.Kind == events.KindWalk {
		c.mirror.avatar.endWalk("a step was sent")
	}
	c.kick()
	return ticket, nil
}

// ready says why nothing can be sent, if so.
func (c *Client) ready() error {
	switch {
	case c.err != nil:
		return c.err
	case c.leaving:
		return fmt.Errorf("%w: it is logging off", ErrClosed)
	case !c.mirror.welcomed:
		return ErrNotInWorld
	}
	return nil
}

// send queues an event for the session's next flush.
func (c *Client) send(now time.Time, channel uint8, e events.Event) (*Ticket, error) {
	if err := c.ready(); err != nil {
		return nil, err
	}
	e.Ref, e.Generation = 0, c.mirror.avatar.generation
	if channel != events.ChannelSendOnly {
		if len(c.open) >= maxOpen {
			return nil, ErrBackedUp
		}
		e.Ref = max(c.lastRef+1, 1)
	}
	switch err := c.transmit(channel, wire.AppendEvent(nil, &e)); {
	case errors.Is(err, cryptoudp.ErrQueueFull):
		return nil, ErrBackedUp
	case errors.Is(err, cryptoudp.ErrClosed):
		return nil, ErrNotInWorld
	case err != nil:
		return nil, badEvent{err}
	case e.Ref == 0:
		return nil, nil
	}
	ticket := &Ticket{ref: e.Ref, event: e.Label(), round: c.round, done: make(chan struct{})}
	c.lastRef, c.open[e.Ref] = e.Ref, ticket
	switch e.Kind {
	case events.KindWalk:
		c.mirror.avatar.stepSent(now, e.Ref, e.Position.Rounded())
		c.striding = !e.Stop
	case events.KindAnswer:
		ticket.answers = e.Prompt
	}
	return ticket, nil
}

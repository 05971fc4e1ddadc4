// Package webpeer is to a session on a WebSocket what cryptoudp.Peer is to one on
// UDP. It counts the events that came, and keeps each reply until the client has
// acked it, so that a new connection can go on where the last was cut. A Peer
// belongs to its session's owner, opens no socket and reads no clock.
package webpeer

import (
	"errors"
	"math"
	"strings"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/internal/protocol/wire"
)

const (
	// An ACK rides on other traffic once ackRide has passed since the last, and
	// goes alone after ackAlone. The grid lets sessions share wake-ups.
	ackRide  = 500 * time.Millisecond
	ackAlone = 800 * time.Millisecond
	ackGrid  = 100 * time.Millisecond

	linger    = 30 * time.Second // how long an ended session can be resumed, to learn why it ended
	maxText   = 255              // as in a datagram's CLOSE
	maxPongs  = 1024             // bytes waiting to be written; further pings get no answer
	keptBytes = 1024             // of the memory of a burst of replies

	// lastNumber leaves room for the events and replies that are under way as a session ends.
	lastNumber = math.MaxUint32 - 1<<24
)

// ErrCount is returned for a count of replies that the client cannot have.
var ErrCount = errors.New("the client counts replies that were not sent")

// Peer is the server's side of a session.
type Peer struct {
	timeout  time.Duration
	maxBytes int

	state    cryptoudp.State
	attached bool
	heard    time.Time
	lastAck  time.Time
	events   uint32 // received

	// Replies are counted from the session's start: acked ≤ written ≤ offered ≤ queued.
	acked   uint32
	written uint32 // to this connection, or had by the client before it
	offered uint32 // to any connection
	queued  uint32
	replies []byte    // the parts of those after acked
	unsent  int       // where in replies those after written begin
	sendBy  time.Time // when those go even alone; zero for at once
	pongs   []byte

	reason   cryptoudp.Reason
	text     string
	deadline time.Time // once disconnected: when the replies are let go, and then when it is finished
	endedAt  time.Time
}

// New returns a Peer without a connection, which keeps up to maxBytes of replies.
func New(now time.Time, timeout time.Duration, maxBytes int) *Peer {
	return &Peer{timeout: timeout, maxBytes: maxBytes, heard: now, state: cryptoudp.Connected}
}

// Events returns how many events have been received.
func (p *Peer) Events() uint32 { return p.events }

// Hear notes that a message has come.
func (p *Peer) Hear(now time.Time) { p.heard = now }

// CountEvent notes that an event has come.
func (p *Peer) CountEvent() { p.events++ }

// Ping has a ping answered.
func (p *Peer) Ping(number uint32) {
	if len(p.pongs) < maxPongs {
		p.pongs = wire.AppendNumberPart(p.pongs, wire.PartPong, number)
	}
}

// Ack forgets the replies that the client has. An old count does nothing.
func (p *Peer) Ack(replies uint32) error {
	if replies > p.written {
		return ErrCount
	}
	p.forget(replies)
	return nil
}

func (p *Peer) forget(through uint32) {
	rest := p.replies
	for ; p.acked < through; p.acked++ {
		_, rest, _ = wire.SplitRecord(rest) // they are the Peer's own
	}
	p.unsent -= len(p.replies) - len(rest)
	switch {
	case len(rest) > keptBytes:
		p.replies = rest // not moved, so that an ack costs no more than what it acks
	case cap(p.replies) > keptBytes:
		p.replies = append([]byte(nil), rest...)
	default:
		p.replies = append(p.replies[:0], rest...)
	}
}

// Outdated reports whether the client has acked more replies than these. The
// network can deliver a resume that the client has long given up on.
func (p *Peer) Outdated(replies uint32) bool {
	return replies < p.acked && p.state != cryptoudp.Disconnected
}

// Attach starts a connection whose client has this many replies. After an error
// it is sent none, since they would be taken for others.
func (p *Peer) Attach(now time.Time, replies uint32) error {
	p.attached, p.heard, p.lastAck, p.pongs = true, now, now, nil
	if replies < p.acked || replies > p.offered {
		p.dropReplies()
		return ErrCount
	}
	p.forget(replies)
	p.written, p.unsent, p.sendBy = replies, 0, time.Time{}
	return nil
}

func (p *Peer) dropReplies() {
	p.acked, p.written, p.offered, p.replies, p.unsent = p.queued, p.queued, p.queued, nil, 0
}

// SetTunnel says whether there is a connection.
func (p *Peer) SetTunnel(_ time.Time, attached bool) { p.attached = attached }

// Send queues a reply. There are no channels.
func (p *Peer) Send(_ uint8, message []byte) error { return p.SendBy(time.Time{}, message) }

// SendBy queues a reply that may wait until then for other bytes to ride with.
func (p *Peer) SendBy(latest time.Time, message []byte) error {
	switch {
	case p.state >= cryptoudp.Disconnecting:
		return cryptoudp.ErrClosed
	case len(message) > cryptoudp.MaxMessage:
		return cryptoudp.ErrTooLarge
	case len(p.replies)+len(message) > p.maxBytes:
		return cryptoudp.ErrQueueFull
	}
	if p.written == p.queued || latest.Before(p.sendBy) {
		p.sendBy = latest
	}
	p.replies = wire.AppendPart(p.replies, wire.PartReply, message)
	p.queued++
	return nil
}

// Flush gives the parts that are due to write, which must copy them. With riding,
// other bytes are leaving anyway.
func (p *Peer) Flush(now time.Time, riding bool, write func(parts []byte)) {
	if !p.attached {
		return
	}
	since := now.Sub(p.lastAck)
	riding = riding || since >= ackAlone || len(p.pongs) > 0
	if p.written != p.queued && (riding || !now.Before(p.sendBy)) {
		write(p.replies[p.unsent:])
		p.written, p.offered, p.unsent, riding = p.queued, p.queued, len(p.replies), true
	}
	if riding && since >= ackRide {
		p.pongs, p.lastAck = wire.AppendNumberPart(p.pongs, wire.PartAck, p.events), now
	}
	if len(p.pongs) > 0 {
		write(p.pongs)
		p.pongs = p.pongs[:0]
	}
}

// Skip takes the place of Flush while the connection has no room.
func (p *Peer) Skip(now time.Time) { p.lastAck, p.sendBy = now, time.Time{} }

// Advance ends a session that is silent or has used up a count.
func (p *Peer) Advance(now time.Time) {
	switch {
	case p.state == cryptoudp.Disconnected:
		if !now.Before(p.deadline) {
			p.dropReplies()
			p.deadline = p.endedAt.Add(linger)
		}
	case now.Sub(p.heard) >= p.timeout:
		p.Disconnect(now, cryptoudp.ReasonTimeout, "")
	case max(p.events, p.queued) >= lastNumber:
		p.Disconnect(now, cryptoudp.ReasonRestart, "event numbers are used up")
	}
}

// Deadline returns when Advance and Flush are next needed, if nothing comes or is sent.
func (p *Peer) Deadline() time.Time {
	if p.state == cryptoudp.Disconnected {
		return p.deadline
	}
	due := p.heard.Add(p.timeout)
	write := p.lastAck.Add(ackAlone + ackGrid - time.Duration(p.lastAck.Nanosecond())%ackGrid)
	if p.written != p.queued && !p.sendBy.IsZero() && p.sendBy.Before(write) {
		write = p.sendBy
	}
	if p.attached && write.Before(due) {
		return write
	}
	return due
}

// Disconnect ends the session. It waits for no ack: the replies stay for one more
// timeout, which is as long as a client that missed them tries to resume.
func (p *Peer) Disconnect(now time.Time, reason cryptoudp.Reason, text string) {
	if p.state == cryptoudp.Disconnected {
		return
	}
	text = strings.ToValidUTF8(text, "\uFFFD")
	p.state, p.reason, p.text = cryptoudp.Disconnected, reason, strings.ToValidUTF8(text[:min(len(text), maxText)], "")
	p.endedAt, p.deadline = now, now.Add(min(p.timeout, linger))
}

// DisconnectNow is Disconnect.
func (p *Peer) DisconnectNow(now time.Time, reason cryptoudp.Reason, text string) {
	p.Disconnect(now, reason, text)
}

// State is Connected or Disconnected.
func (p *Peer) State() cryptoudp.State { return p.state }

// Stats has the state, and why the session ended.
func (p *Peer) Stats() cryptoudp.Stats {
	return cryptoudp.Stats{State: p.state, Reason: p.reason, Text: p.text}
}

// Finished reports whether the Peer can be forgotten.
func (p *Peer) Finished(now time.Time) bool {
	return p.state == cryptoudp.Disconnected && now.Sub(p.endedAt) >= linger
}

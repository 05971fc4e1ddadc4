package cryptoudp

import (
	"errors"
	"time"
)

// Receive takes a datagram that arrived by from, overwriting it, and calls deliver for each
// message that it makes available. A message is valid only during that call. deliver may call any
// method but Receive.
//
// The error says why the datagram was dropped: see [ErrLength] and those listed with it. A
// finished Peer returns [ErrClosed]. Only [ErrMalformed] and [ErrWindow] come from a genuine
// datagram and change the Peer.
func (p *Peer) Receive(now time.Time, from Path, datagram []byte, deliver func(channel uint8, message []byte)) error {
	body, err := p.admit(datagram)
	if err != nil {
		return err
	}
	if p.advance(now); p.stats.State == Disconnected && p.now >= p.closing.until {
		return ErrClosed
	}
	if from.Tunnel {
		from = Path{Tunnel: true}
	}
	number := packetNumber(datagram)
	p.replay.mark(number)
	p.stats.PacketsReceived++
	p.stats.BytesReceived += uint64(len(datagram))
	p.noteProgress(&p.lastHeard)

	a, parts := parseAck(body), body[ackSize:]
	found, ok := checkParts(parts, p.nChannels)
	if !ok || a.highest >= p.nextPacket {
		err = ErrMalformed
	} else if p.stats.State != Disconnected {
		p.acknowledge(a, from.Tunnel)
		p.noteAnswer(a, from)
		before, _ := p.paths.route()
		p.follow(from, number, found, len(datagram))
		var stored bool
		if stored, err = p.useParts(from, parts, deliver); stored {
			p.acks.record(p.now, number, found, p.role.ackDelay()-ackSlack)
		} else if found.has(partPing) {
			p.acks.due = p.now // an ack of earlier packets still shows that this side lives
		}
		p.rerouted(before)
	}
	if errors.Is(err, ErrMalformed) {
		p.end(ReasonProtocolError, "malformed datagram")
	}
	if p.stats.State == Disconnected && !found.has(partClose) {
		p.answerWithClose(from, len(datagram))
	}
	return err
}

// admit checks and decrypts a datagram, with the cheapest checks first. A failure changes no state.
func (p *Peer) admit(datagram []byte) (body []byte, err error) {
	session, err := SessionOf(datagram)
	switch {
	case err != nil:
		return nil, err
	case session != p.session:
		return nil, ErrSession
	case !p.replay.fresh(packetNumber(datagram)):
		return nil, ErrReplay
	}
	return p.in.open(datagram)
}

// useParts acts on parts that have passed checkParts, and reports whether it took them all.
func (p *Peer) useParts(from Path, parts []byte, deliver func(uint8, []byte)) (stored bool, err error) {
	var pt part
	pass := func(message []byte) bool {
		if deliver != nil {
			deliver(pt.channel, message)
		}
		return p.stats.State != Disconnected
	}
	for len(parts) > 0 && p.stats.State != Disconnected {
		parts, _ = pt.parse(parts)
		switch pt.typ {
		case partMessage, partFragment:
			c := &p.channels[pt.channel]
			if p.paused {
				err = ErrWindow
			} else if refusal := c.in.accept(c.kind, &pt, pass); errors.Is(refusal, ErrMalformed) {
				return false, refusal
			} else if refusal != nil {
				err = refusal
			}
		case partClose:
			p.endByPeer(pt.reason, string(pt.data))
		case partChallenge:
			if token(pt.data) != p.paths.echo.token {
				p.stats.Challenges++
			}
			p.paths.echo = echo{from, token(pt.data), true}
		case partResponse:
			p.noteResponse(from, token(pt.data))
		}
	}
	return err == nil && len(parts) == 0, err
}

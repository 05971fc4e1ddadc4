package cryptoudp

import (
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// Reason says why a session ended. A newer peer may give one that is not listed here.
type Reason uint8

// The protocol's reasons.
const (
	ReasonLogoff        Reason = 1
	ReasonReplaced      Reason = 2
	ReasonKicked        Reason = 3
	ReasonBanned        Reason = 4
	ReasonProtocolError Reason = 5
	ReasonTimeout       Reason = 128
	ReasonRestart       Reason = 129 // also when a session has used up a counter
	ReasonOverloaded    Reason = 130
)

// String returns the protocol's word for r, such as "protocol_error".
func (r Reason) String() string {
	switch r {
	case 0:
		return "none"
	case ReasonLogoff:
		return "logoff"
	case ReasonReplaced:
		return "replaced"
	case ReasonKicked:
		return "kicked"
	case ReasonBanned:
		return "banned"
	case ReasonProtocolError:
		return "protocol_error"
	case ReasonTimeout:
		return "timeout"
	case ReasonRestart:
		return "restart"
	case ReasonOverloaded:
		return "overloaded"
	}
	return "reason_" + strconv.Itoa(int(r))
}

// LoginAgain reports whether a client should start a new session by itself.
func (r Reason) LoginAgain() bool { return r >= ReasonTimeout }

// closing is the state of a session's end.
type closing struct {
	until    time.Duration // disconnecting: when to stop waiting; disconnected: when finished
	announce bool          // CLOSE has yet to be sent
	answer   bool          // a packet has come by answerTo since the end, and is owed a CLOSE
	answerTo Path
	credit   int // bytes that answerTo may be sent
}

// Disconnect refuses further messages, and ends the session once those queued are sent and
// acked, or after the timeout. The first reason given stands. Text is cut to 255 bytes.
func (p *Peer) Disconnect(now time.Time, reason Reason, text string) {
	p.advance(now)
	p.drain(reason, text)
}

// DisconnectNow ends the session and drops what is queued. The next Flush sends CLOSE.
// Its reason replaces that of a Disconnect still under way.
func (p *Peer) DisconnectNow(now time.Time, reason Reason, text string) {
	p.advance(now)
	p.end(reason, text)
}

// Finished reports whether the Peer can be forgotten: it is disconnected, its CLOSE has been
// flushed and, on a server, the 30 seconds of answering stragglers with CLOSE are over.
func (p *Peer) Finished(now time.Time) bool {
	return p.stats.State == Disconnected && !p.closing.announce && now.Sub(p.epoch) >= p.closing.until
}

func (p *Peer) drain(reason Reason, text string) {
	if p.stats.State < Disconnecting {
		p.stats.State, p.stats.Reason, p.stats.Text = Disconnecting, reason, closeText(text)
		p.closing.until = p.now + p.timeout
	}
}

func (p *Peer) end(reason Reason, text string) {
	if p.stats.State == Disconnected {
		return
	}
	p.stats.State, p.stats.Reason, p.stats.Text = Disconnected, reason, closeText(text)
	p.stats.Abandoned, p.unacked = p.unacked, 0
	p.channels, p.sent, p.acks.backlog, p.restUntil = nil, history{}, nil, 0
	p.closing = closing{until: p.now, announce: true}
	if p.lingers {
		p.closing.until += linger
	}
}

func (p *Peer) endByPeer(reason Reason, text string) {
	p.end(reason, text)
	p.stats.ClosedByPeer, p.closing.announce = true, false
}

func closeText(text string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if len(text) <= maxCloseText {
		return text
	}
	end := maxCloseText
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return strings.Clone(text[:end])
}

// endAt returns when the session ends unless something arrives first.
func (p *Peer) endAt() time.Duration {
	at := p.lastHeard + p.timeout
	if p.stats.State != Disconnecting {
		return at
	}
	for i := range p.channels {
		if p.channels[i].out.parts.len() > 0 {
			return min(at, p.closing.until)
		}
	}
	return p.now
}

func (p *Peer) checkEnd() {
	if p.nextPacket >= drainPacket {
		p.drain(ReasonRestart, "packet numbers are used up")
	}
	switch {
	case p.stats.State == Disconnected || p.now < p.endAt() && p.nextPacket < closePacket:
	case p.stats.State == Disconnecting:
		p.end(p.stats.Reason, p.stats.Text)
	default:
		p.end(ReasonTimeout, "")
	}
}

// answerWithClose schedules a CLOSE for the sender of a packet, who has evidently not received one.
func (p *Peer) answerWithClose(from Path, size int) {
	if !p.lingers || from.Tunnel && !p.paths.attached {
		return
	}
	c := &p.closing
	c.answer, c.answerTo, c.credit = true, from, amplification*size
	if from.Tunnel || from == p.paths.udp {
		c.credit = MaxDatagram
	}
}

func (f *flush) sendClose(write writer) {
	c, s := &f.closing, &f.paths
	if c.announce {
		// CLOSE is never acked or resent, so it takes every path.
		copies := 1
		if !f.lingers {
			copies = closeCopies
		}
		for ; copies > 0 && s.udp.Remote.IsValid(); copies-- {
			f.emitClose(s.udp, MaxDatagram, write)
		}
		if s.attached {
			f.emitClose(Path{Tunnel: true}, MaxDatagram, write)
		}
		c.answer = c.answer && !c.answerTo.Tunnel && c.answerTo != s.udp
	}
	if c.answer {
		f.emitClose(c.answerTo, c.credit, write)
	}
	c.announce, c.answer = false, false
}

// emitClose sends CLOSE, without its text if that would take more than limit bytes.
func (f *flush) emitClose(to Path, limit int, write writer) {
	text := f.stats.Text
	if minDatagram+closeHeader+len(text) > limit {
		text = ""
	}
	f.add(part{typ: partClose, reason: f.stats.Reason, data: []byte(text)})
	f.emit(to, f.acks.at(f.now), write)
}

package cryptoudp

import (
	"encoding/binary"
	"unicode/utf8"
)

type partType uint8

const (
	partPing partType = 1 + iota
	partMessage
	partFragment
	partClose
	partChallenge
	partResponse
)

const (
	ackSize        = 4 + 4 + 1
	messageHeader  = 1 + 1 + 4 + 2
	fragmentHeader = messageHeader + 2 + 2
	closeHeader    = 1 + 1 + 1
	tokenSize      = 8
	probeSize      = minDatagram + 1 + tokenSize // a datagram of one CHALLENGE or RESPONSE

	maxWhole     = MaxDatagram - minDatagram - messageHeader
	fragmentSize = MaxDatagram - minDatagram - fragmentHeader

	heldTooLong = 255
)

// ack is the start of every body.
type ack struct {
	highest uint32
	bits    uint32
	held    uint8 // milliseconds since highest arrived
}

func parseAck(b []byte) ack {
	return ack{binary.BigEndian.Uint32(b), binary.BigEndian.Uint32(b[4:]), b[8]}
}

func (a ack) put(b []byte) {
	binary.BigEndian.PutUint32(b, a.highest)
	binary.BigEndian.PutUint32(b[4:], a.bits)
	b[8] = a.held
}

func (a ack) covers(n uint32) bool {
	return n == a.highest || n < a.highest && a.bits>>(a.highest-1-n)&1 != 0
}

// part is any part of a body. A MESSAGE is fragment 0 of 1.
type part struct {
	data         []byte // message bytes, close text or token
	id           uint32
	index, count uint16
	typ          partType
	channel      uint8
	reason       Reason
}

// parse reads the part at the start of b, which is not empty, and returns what follows it.
func (p *part) parse(b []byte) (rest []byte, ok bool) {
	*p = part{typ: partType(b[0])}
	head, length := 1, 0
	switch {
	case p.typ == partPing:
	case p.typ == partMessage && len(b) >= messageHeader:
		p.channel, p.id, p.count = b[1], binary.BigEndian.Uint32(b[2:]), 1
		head, length = messageHeader, int(binary.BigEndian.Uint16(b[6:]))
	case p.typ == partFragment && len(b) >= fragmentHeader:
		p.channel, p.id = b[1], binary.BigEndian.Uint32(b[2:])
		p.index, p.count = binary.BigEndian.Uint16(b[6:]), binary.BigEndian.Uint16(b[8:])
		head, length = fragmentHeader, int(binary.BigEndian.Uint16(b[10:]))
	case p.typ == partClose && len(b) >= closeHeader:
		p.reason = Reason(b[1])
		head, length = closeHeader, int(b[2])
	case p.typ == partChallenge || p.typ == partResponse:
		length = tokenSize
	default:
		return nil, false
	}
	end := head + length
	if end > len(b) {
		return nil, false
	}
	p.data = b[head:end:end]
	return b[end:], true
}

func (p *part) append(b []byte) []byte {
	b = append(b, byte(p.typ))
	switch p.typ {
	case partMessage, partFragment:
		b = binary.BigEndian.AppendUint32(append(b, p.channel), p.id)
		if p.typ == partFragment {
			b = binary.BigEndian.AppendUint16(b, p.index)
			b = binary.BigEndian.AppendUint16(b, p.count)
		}
		b = binary.BigEndian.AppendUint16(b, uint16(len(p.data)))
	case partClose:
		b = append(b, byte(p.reason), byte(len(p.data)))
	}
	return append(b, p.data...)
}

// partSet is a set of part types.
type partSet uint8

func (s partSet) has(t partType) bool { return s&(1<<t) != 0 }

// probe reports whether a packet only tests a path, and so does not show which path the client is using.
func (s partSet) probe() bool { return s != 0 && s&^(1<<partChallenge|1<<partResponse) == 0 }

// checkParts parses all that follows a body's ack, and returns the types that it found.
func checkParts(b []byte, channels int) (found partSet, ok bool) {
	var p part
	for len(b) > 0 {
		if b, ok = p.parse(b); !ok {
			return 0, false
		}
		switch p.typ {
		case partMessage, partFragment:
			ok = int(p.channel) < channels && p.id <= lastID && p.index < p.count && p.count <= maxFragments
		case partClose:
			ok = utf8.Valid(p.data)
		}
		if !ok {
			return 0, false
		}
		found |= 1 << p.typ
	}
	return found, true
}

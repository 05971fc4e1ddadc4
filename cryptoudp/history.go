package cryptoudp

import (
	"sort"
	"time"
)

// lossGain makes Stats.Loss an average over about the last 32 packets.
const lossGain = 1.0 / 32

// history remembers the packets with parts that await an ack, and what each one carried.
type history struct {
	packets   queue[sentPacket]
	parts     queue[partRef]
	partsBase uint32 // the position of parts' first item; positions may wrap
	highest   uint32 // the highest number acked
}

type sentPacket struct {
	at        time.Duration
	number    uint32
	firstPart uint32
	parts     uint8
	tunnel    bool
	acked     bool
	counted   bool // already counted in the loss figures, or a probe, which never is
}

// partRef names a queued part by its position in its channel's outbox.
type partRef struct {
	position uint32
	channel  uint8
}

// acknowledge applies an ack that came by the tunnel or by UDP.
func (p *Peer) acknowledge(a ack, tunnel bool) {
	h := &p.sent
	packets := h.packets.items()
	lowest := a.highest - min(a.highest, ackSpan)
	i := sort.Search(len(packets), func(i int) bool { return packets[i].number >= lowest })
	for ; i < len(packets) && packets[i].number <= a.highest; i++ {
		s := &packets[i]
		if s.acked || !a.covers(s.number) {
			continue
		}
		s.acked = true
		p.countFate(s)
		if s.number == a.highest && a.held != heldTooLong && s.tunnel == tunnel {
			p.rtt.sample(p.now, p.now-s.at-time.Duration(a.held)*time.Millisecond)
		}
		for _, ref := range h.parts.items()[s.firstPart-h.partsBase:][:s.parts] {
			out := &p.channels[ref.channel].out
			if out.backlogged() {
				p.countAcked(out, ref.position)
			}
			if out.ack(ref.position) {
				p.unacked--
			}
		}
	}
	if a.highest > h.highest {
		h.highest = a.highest
		p.noteProgress(&p.lastAcked)
	}
	p.forgetPackets()
}

// forgetPackets counts overdue packets as lost, and drops those that no ack will name. An overdue
// packet stays until a later one is acked, as the round trip may be longer than believed.
func (p *Peer) forgetPackets() {
	h := &p.sent
	overdue := p.now - 2*p.firstWait()
	packets := h.packets.items()
	for i := 0; i < len(packets) && packets[i].at < overdue; i++ {
		p.countFate(&packets[i])
	}
	for i := range packets {
		s := &packets[i]
		full := h.packets.len() > maxSentPackets || h.parts.len() > maxSentParts
		if !s.acked && !full && (s.at >= overdue || s.number > h.highest) {
			return
		}
		p.countFate(s)
		h.parts.pop(int(s.parts))
		h.partsBase += uint32(s.parts)
		h.packets.pop(1)
	}
}

func (p *Peer) countFate(s *sentPacket) {
	if s.counted {
		return
	}
	s.counted = true
	p.stats.Loss -= p.stats.Loss * lossGain
	if !s.acked {
		p.stats.Loss += lossGain
		p.stats.PacketsLost++
	}
}

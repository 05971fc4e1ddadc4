package cryptoudp

import (
	"math"
	"time"
)

// Flush runs the timers and calls write for each datagram that is due, at most 16. A datagram is
// valid only during that call, and write must not call the Peer. A datagram that cannot be
// written may be dropped, as the network might have.
func (p *Peer) Flush(now time.Time, write func(to Path, datagram []byte)) {
	p.advance(now)
	p.checkEnd()
	f := flush{Peer: p, left: flushPackets}
	f.reset()
	if p.stats.State == Disconnected {
		f.sendClose(write)
		return
	}
	p.forgetPackets()
	p.choosePath()
	f.sendProbes(write)
	if route, ok := p.paths.route(); ok {
		f.sendPlay(route, write)
	}
	if f.left == 0 {
		p.restUntil = p.now + burstGap
	}
	if p.now >= p.trimAt {
		p.trim()
	}
	p.scheduleParts()
}

// writer is passed as an argument and not stored in flush, which keeps the caller's closure off the heap.
type writer = func(to Path, datagram []byte)

// flush is the state of one call of Flush.
type flush struct {
	*Peer
	size   int   // of the packet being filled
	refs   uint8 // reliable parts in it
	ridden int   // bytes of riders in this flush
	left   int   // packets that may yet be sent
}

func (f *flush) reset()      { f.size, f.refs = headerSize+ackSize, 0 }
func (f *flush) empty() bool { return f.size == headerSize+ackSize }
func (f *flush) room() int   { return MaxDatagram - trailerSize - f.size }
func (f *flush) add(p part)  { f.size = len(p.append(f.packet[:f.size])) }

// sendPlay sends the acks, pings and messages that are due, by the path in use.
func (f *flush) sendPlay(route Path, write writer) {
	for _, old := range f.acks.backlog {
		f.emit(route, old, write)
	}
	f.acks.backlog = nil

	if e := &f.paths.echo; e.due {
		e.due = false
		f.add(part{typ: partResponse, data: e.token[:]})
	}
	if f.now >= f.pingAt() {
		f.add(part{typ: partPing})
	}
	for c := range f.channels {
		if !f.sendChannel(uint8(c), route, write) {
			return
		}
	}
	if !f.empty() || f.now >= f.acks.due {
		for c := range f.channels {
			if f.channels[c].kind != UnreliableSequenced {
				f.addRiders(uint8(c), 0)
			}
		}
		f.emitPlay(route, write)
	}
}

// sendChannel adds a channel's due parts, oldest first. It returns false when the flush is full.
func (f *flush) sendChannel(c uint8, route Path, write writer) bool {
	out, reliable := &f.channels[c].out, f.channels[c].kind != UnreliableSequenced
	if out.parts.len() == 0 {
		return true
	}
	wait, firstNew, allowed := f.firstWait(), out.sent, math.MaxInt
	if reliable && out.backlogged() {
		if allowed = f.allowance(out); allowed <= 0 {
			return true
		}
	}
	for i := 0; i < out.sent || out.ready(); i++ {
		if !reliable {
			i = out.sent
		}
		q, again := &out.parts.items()[i], i < out.sent
		if again && q.resendAt(wait) > f.now {
			continue
		}
		pt, size := out.wire(c, i)
		if size > f.room() {
			if allowed <= 0 {
				break
			}
			if f.emitPlay(route, write); f.left == 0 {
				return false
			}
		}
		if again {
			f.stats.Resends++
			if !q.rushed {
				q.doublings = min(q.doublings+1, maxDoublings)
			}
		} else {
			// Riders go before the new parts, so that an ordered receiver has nothing to hold.
			if i == firstNew && reliable {
				f.addRiders(c, size)
			}
			out.sent++
		}
		f.add(pt)
		allowed -= size
		if reliable {
			f.carry(c, i)
		} else {
			out.ack(out.partsBase + uint32(i))
		}
	}
	return true
}

// carry notes that the packet being filled holds part i of a reliable channel.
func (f *flush) carry(c uint8, i int) {
	out := &f.channels[c].out
	q := &out.parts.items()[i]
	q.sentAt, q.rushed = f.now, false
	f.sent.parts.push(partRef{out.partsBase + uint32(i), c})
	f.refs++
}

// addRiders repeats small unacked messages in a packet that is leaving anyway, so that a loss
// is repaired without waiting for a timer. Such repeats are called riders. It leaves reserve bytes free.
func (f *flush) addRiders(c uint8, reserve int) {
	out := &f.channels[c].out
	for i, q := range out.inFlight() {
		if q.acked || q.size > riderSize || q.sentAt == f.now || !f.mayRide(out, i) {
			continue
		}
		pt, size := out.wire(c, i)
		if size+reserve > f.room() || f.ridden+size > riderBytes {
			return
		}
		f.ridden += size
		f.add(pt)
		f.carry(c, i)
	}
}

func (f *flush) emitPlay(route Path, write writer) {
	if !f.empty() {
		f.remember(route, false)
		f.pulse.sentPart(f.now, f.nextPacket)
	}
	f.acks.paid()
	f.emit(route, f.acks.at(f.now), write)
}

// remember adds the packet being filled to the history.
func (f *flush) remember(to Path, probe bool) {
	h := &f.sent
	h.packets.push(sentPacket{
		at: f.now, number: f.nextPacket, tunnel: to.Tunnel, counted: probe,
		firstPart: h.partsBase + uint32(h.parts.len()) - uint32(f.refs), parts: f.refs,
	})
}

// emit seals and writes the packet being filled. Nothing else uses a packet number.
func (f *flush) emit(to Path, a ack, write writer) {
	if f.nextPacket <= lastPacket {
		a.put(f.packet[headerSize:])
		datagram := f.out.seal(f.packet[:f.size], f.session, f.nextPacket)
		f.nextPacket++
		f.stats.PacketsSent++
		f.stats.BytesSent += uint64(len(datagram))
		write(to, datagram)
	}
	f.left--
	f.reset()
}

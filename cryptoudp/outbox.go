package cryptoudp

import "time"

// outbox holds a channel's messages, cut into parts, from Send until they are acked.
// Positions and offsets count from the channel's start and may wrap: only differences are used.
type outbox struct {
	parts     queue[outPart] // whole messages, starting with the oldest unacked one
	bytes     queue[byte]
	partsBase uint32 // the position of parts' first item
	bytesBase uint32 // the offset of bytes' first item
	sent      int    // how many of parts have left at least once
	nextID    uint32
}

type outPart struct {
	sentAt    time.Duration
	id        uint32
	offset    uint32 // of the message
	size      uint16 // of the message
	index     uint8
	doublings uint8
	acked     bool
	rushed    bool // due at once, because the path that it took is no longer in use
}

func fragmentsOf(size int) int {
	if size <= maxWhole {
		return 1
	}
	return (size + fragmentSize - 1) / fragmentSize
}

func (o *outbox) fits(size, limit int) bool {
	return o.parts.len() == 0 || o.bytes.len()+size+(o.parts.len()+fragmentsOf(size))*queuedPartCost <= limit
}

func (o *outbox) add(message []byte) {
	offset := o.bytesBase + uint32(o.bytes.len())
	o.bytes.push(message...)
	for i := range fragmentsOf(len(message)) {
		o.parts.push(outPart{id: o.nextID, offset: offset, size: uint16(len(message)), index: uint8(i)})
	}
	o.nextID++
}

// ready reports whether there is an unsent part within the window.
func (o *outbox) ready() bool {
	parts := o.parts.items()
	if o.sent == len(parts) {
		return false
	}
	next := &parts[o.sent]
	return next.id-parts[0].id < windowIDs && next.offset-o.bytesBase+uint32(next.size) <= windowBytes
}

// wire returns part i as it is sent, and its size with its header.
func (o *outbox) wire(channel uint8, i int) (part, int) {
	q := &o.parts.items()[i]
	data := o.bytes.items()[q.offset-o.bytesBase:][:q.size]
	count := fragmentsOf(len(data))
	if count == 1 {
		return part{typ: partMessage, channel: channel, id: q.id, data: data}, messageHeader + len(data)
	}
	data = data[int(q.index)*fragmentSize:]
	data = data[:min(len(data), fragmentSize)]
	return part{typ: partFragment, channel: channel, id: q.id, index: uint16(q.index), count: uint16(count), data: data},
		fragmentHeader + len(data)
}

// ack marks a sent part as done with, and reports whether that completed its message.
func (o *outbox) ack(position uint32) bool {
	i := position - o.partsBase
	if i >= uint32(o.sent) || o.parts.items()[i].acked {
		return false
	}
	q := &o.parts.items()[i]
	q.acked = true
	if !o.complete(int(i) - int(q.index)) {
		return false
	}
	for o.sent > 0 && o.complete(0) {
		size := int(o.parts.items()[0].size)
		count := fragmentsOf(size)
		o.parts.pop(count)
		o.bytes.pop(size)
		o.partsBase += uint32(count)
		o.bytesBase += uint32(size)
		o.sent -= count
	}
	return true
}

// complete reports whether the message that starts at part first is wholly acked.
func (o *outbox) complete(first int) bool {
	parts := o.parts.items()[first:]
	for i := range fragmentsOf(int(parts[0].size)) {
		if !parts[i].acked {
			return false
		}
	}
	return true
}

// inFlight returns the parts that have left, among them acked ones behind an unacked one.
func (o *outbox) inFlight() []outPart { return o.parts.items()[:o.sent] }

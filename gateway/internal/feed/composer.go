package feed

import (
	"github.com/superserver/superserver/gateway/internal/counters"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
)

const (
	// maxRecord leaves room in a frame, or in a WebSocket's message, for the tick record.
	maxRecord    = wire.MaxSealed - 8
	maxWebRecord = wire.MaxMessage - 8
	// writeSize is the most that gathers for one write; a socket takes no more at once.
	writeSize = 2 * kernelBuffer
)

// Composer is the memory in which the Streams of one goroutine build their
// frames, one Stream at a time. So a session holds no buffer between ticks.
type Composer struct {
	Counts *counters.Set

	records []byte // of the frame being filled
	frames  []byte // sealed, and not yet written
	held    int    // bytes of messages that a WebSocket holds, in place of frames

	gathering bool
	gathered  []gatheredWrite
	data      []byte // of gathered
	batch     batch
	batched   []gatheredWrite // whose descriptors are locked
}

type gatheredWrite struct {
	conn       *Conn
	start, end int // in data
}

// Gather holds back the ordinary writes of the Streams flushed next, each of
// which may be flushed once, until Scatter. Sealing for many and then writing
// to many is faster than taking turns, since the kernel's code and ours push
// each other out of the processor's caches.
func (c *Composer) Gather() { c.gathering = true }

// Scatter makes the writes that were held back.
func (c *Composer) Scatter() {
	for _, w := range c.gathered {
		switch data := c.data[w.start:w.end]; {
		case w.conn.web != nil:
			w.conn.web.release()
		case len(c.gathered) > 1 && c.batch.ready() && w.conn.lockDescriptor():
			c.batch.add(w.conn.fd, data)
			c.batched = append(c.batched, w)
		default:
			w.conn.write(data)
		}
	}
	written := c.batch.submit()
	for i, w := range c.batched {
		if w.conn.fdLock.Unlock(); w.start+written[i] < w.end {
			w.conn.write(c.data[w.start+written[i] : w.end])
		}
	}
	clear(c.batched)
	c.batched = c.batched[:0]
	clear(c.gathered)
	c.gathering, c.gathered, c.data = false, c.gathered[:0], c.data[:0]
}

// Close frees what the system holds for the Composer, which then writes to one socket at a time.
func (c *Composer) Close() { c.batch.close() }

// sizes returns where the connection's frames are cut, and its largest record.
func (s *Stream) sizes() (frame, record int) {
	if s.conn.web != nil {
		return messageSize, maxWebRecord
	}
	return wire.MaxSealed, maxRecord
}

// addView copies a view, in one frame if any frame can hold it.
func (s *Stream) addView(data []byte, ranges []link.Range) {
	c, size := s.composer, 0
	for _, r := range ranges {
		size += int(r.End - r.Start)
	}
	if size == 0 {
		return
	}
	frameSize, _ := s.sizes()
	if len(c.records)+size > frameSize {
		s.endFrame()
	}
	if size > frameSize {
		for _, r := range ranges {
			s.addRecords(data[r.Start:r.End])
		}
		return
	}
	records := c.records
	for _, r := range ranges {
		records = append(records, data[r.Start:r.End]...)
	}
	if first, _, err := wire.SplitRecord(records[len(c.records):]); err == nil {
		s.noteTick(first)
	}
	c.records = records
}

func (s *Stream) noteTick(record wire.Record) bool {
	isTick := record.Kind == wire.RecordTick && s.tick.Parse(record) == nil
	s.hasTick = s.hasTick || isTick
	return isTick
}

// addRecords copies records one by one. Each frame that it starts begins with the tick.
func (s *Stream) addRecords(data []byte) {
	c := s.composer
	frameSize, recordSize := s.sizes()
	for len(data) > 0 {
		record, rest, err := wire.SplitRecord(data)
		whole := data[:len(data)-len(rest)]
		if data = rest; err != nil || len(whole) > recordSize {
			c.Counts.Add(counters.RecordOversized, 1)
			continue
		}
		if len(c.records)+len(whole) > frameSize {
			s.endFrame()
		}
		if !s.noteTick(record) && len(c.records) == 0 && s.hasTick {
			c.records = s.tick.Append(c.records)
		}
		c.records = append(c.records, whole...)
	}
}

func (s *Stream) endFrame() {
	if c := s.composer; len(c.records) > 0 {
		s.seal(wire.FrameWorld, c.records)
		c.records, s.lastWorld = c.records[:0], s.now
	}
}

func (s *Stream) seal(command wire.Command, plain []byte) {
	c := s.composer
	var err error
	if web := s.conn.web; web != nil {
		web.hold(plain)
		c.held += len(plain)
	} else if c.frames, err = s.conn.cipher.Seal(c.frames, command, plain); err != nil {
		s.conn.Close() // out of frame numbers: the client attaches again, with new keys
	}
	if len(c.frames)+c.held >= writeSize {
		s.write(false)
	}
}

// write sends the sealed frames. With mayWait, nothing depends on the outcome.
func (s *Stream) write(mayWait bool) {
	if c := s.composer; len(c.frames)+c.held > 0 {
		c.Counts.Add(counters.FeedWrites, 1)
		c.Counts.Add(counters.FeedBytesOut, len(c.frames)+c.held)
		s.gauge.wrote(len(c.frames) + c.held)
		switch {
		case mayWait && c.gathering:
			c.data = append(c.data, c.frames...)
			c.gathered = append(c.gathered, gatheredWrite{s.conn, len(c.data) - len(c.frames), len(c.data)})
		case c.held > 0:
			s.conn.web.release()
		default:
			s.conn.write(c.frames)
		}
		c.frames, c.held = c.frames[:0], 0
	}
}

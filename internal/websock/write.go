package websock

import (
	"encoding/binary"
	"fmt"
	"math"
	"net"
	"sync"
)

// A binary message goes to every player at every tick. The library takes three
// channel locks for each, which costs a tenth of the server's time in the town
// benchmark, so these messages are framed here. Each frame is one write, as are
// the library's pings, pongs and close frames, so they cannot interleave.

const (
	finalBinaryFrame = 0x82
	// A longer length is given as this mark and then 16 bits.
	lengthMark = 126
)

var frameBuffers = sync.Pool{New: func() any { return new([]byte) }}

// output is where a Conn's binary messages go.
type output struct {
	conn net.Conn

	mu     sync.Mutex
	closed bool // no message may follow a close frame
}

// Write sends a binary message of under 64 KiB. It must not overlap a WriteText.
func (c *Conn) Write(message []byte) error {
	if len(message) > math.MaxUint16 {
		return fmt.Errorf("%w: %d bytes", ErrTooLarge, len(message))
	}
	buffer := frameBuffers.Get().(*[]byte)
	defer frameBuffers.Put(buffer)
	frame := append((*buffer)[:0], finalBinaryFrame, byte(min(len(message), lengthMark)))
	if len(message) >= lengthMark {
		frame = binary.BigEndian.AppendUint16(frame, uint16(len(message)))
	}
	*buffer = append(frame, message...)

	c.out.mu.Lock()
	defer c.out.mu.Unlock()
	if c.out.closed {
		return net.ErrClosed
	}
	_, err := c.out.conn.Write(*buffer)
	return err
}

func (o *output) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
}

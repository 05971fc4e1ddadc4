package websock

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"
)

const (
	// Past this rate, which is well above a session's for events, a client is read more slowly.
	bytesPerSecond, byteBurst = 1 << 20, 8 << 20
	// frameCost is counted with each message, ping and pong, so a second has room for about 1,000.
	frameCost = 1 << 10

	keptBuffer = 256 // a connection keeps no larger buffer between messages
)

var errCut = errors.New("the connection has ended")

// intake is the reading side of a Conn, and the connection that the library is given.
type intake struct {
	net.Conn
	source io.Reader
	pace   *rate.Limiter
	failed atomic.Bool // the connection failed, so an error is not the framing's fault

	buffer []byte
	unread io.Reader   // the rest of a message that was too large
	ahead  chan header // the next message's header, if Watch is reading it
}

// header is the start of a message.
type header struct {
	kind websocket.MessageType
	body io.Reader
	err  error
}

func (in *intake) start() { in.pace = rate.NewLimiter(bytesPerSecond, byteBurst) }

func (in *intake) spend(n int) {
	now := time.Now()
	time.Sleep(in.pace.ReserveN(now, n).DelayFrom(now))
}

// Read never returns io.EOF. The library would take that for the end of the
// message, and pass off half of one as whole.
func (in *intake) Read(p []byte) (int, error) {
	n, err := in.source.Read(p)
	if n > 0 {
		in.spend(n)
		return n, nil
	}
	if err != nil {
		in.failed.Store(true)
	}
	if errors.Is(err, io.EOF) {
		err = errCut
	}
	return 0, err
}

// Watch calls gone if the client hangs up before its next message. If a message
// comes instead, the next Read returns it.
func (c *Conn) Watch(gone func()) {
	ahead := make(chan header, 1)
	c.in.ahead = ahead
	go func() {
		h := c.readHeader()
		if ahead <- h; h.err != nil {
			gone()
		}
	}()
}

func (c *Conn) readHeader() (h header) {
	h.kind, h.body, h.err = c.ws.Reader(context.Background())
	return h
}

func (c *Conn) nextHeader() header {
	in := &c.in
	if ahead := in.ahead; ahead != nil {
		in.ahead = nil
		return <-ahead
	}
	if unread := in.unread; unread != nil {
		in.unread = nil
		if _, err := io.Copy(io.Discard, unread); err != nil {
			return header{err: err}
		}
	}
	return c.readHeader()
}

// ReadUpTo is Read with a lower limit.
func (c *Conn) ReadUpTo(limit int) (message []byte, text bool, err error) {
	in := &c.in
	if cap(in.buffer) > keptBuffer {
		in.buffer = nil
	}
	h := c.nextHeader()
	message, err = in.buffer[:0], h.err
	for err == nil && len(message) <= limit {
		var n int
		message = slices.Grow(message, readBuffer/2)
		n, err = h.body.Read(message[len(message):min(cap(message), limit+1)])
		message = message[:len(message)+n]
	}
	switch {
	case len(message) > limit:
		if err == nil {
			in.unread = h.body
		}
		return nil, false, ErrTooLarge
	case errors.Is(err, io.EOF):
		in.buffer = message
		in.spend(frameCost)
		return message, h.kind == websocket.MessageText, nil
	case in.failed.Load() || errors.Is(err, net.ErrClosed) || websocket.CloseStatus(err) != -1:
		return nil, false, err
	}
	return nil, false, fmt.Errorf("%w: %w", ErrMalformed, err)
}

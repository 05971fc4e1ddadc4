package feed

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/superserver/superserver/gateway/internal/counters"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/internal/websock"
)

// Message is what was read from a WebSocket.
type Message struct {
	Parts          []byte
	Text, TooLarge bool // either is a mistake, and comes without Parts
}

// webSocket is what a Conn has in place of a cipher when it is a WebSocket. The
// session's owner writes messages to the carrier, whose bytes come back, framed
// and sealed by TLS, to Put. So they reach the socket as a feed's do.
type webSocket struct {
	websock.Carrier
	conn *Conn

	mu    sync.Mutex // the reader writes too: pongs, and TLS's own records
	held  *[]byte    // bytes gathering for one write; nil while they go straight out
	stray int        // bytes that went straight out since the client last kept up
}

var heldBuffers = sync.Pool{New: func() any { return new([]byte) }}

// Carry makes a Conn of a WebSocket, and has attach give it to its session, which
// must call Answer. If there is an error, the carrier is still the caller's.
// It must not be called during or after Close.
func (d *Door) Carry(carrier websock.Carrier, session uint64, attach func(*Conn) error) error {
	if d.attached.Add(1) > int64(d.limit) {
		d.attached.Add(-1)
		d.counts.Add(counters.WebSocketFiles, 1)
		return websock.ErrTryLater
	}
	c := newConn(d, carrier.Socket(), session, nil)
	c.web = &webSocket{Carrier: carrier, conn: c}
	d.readers.Add(1) // before attach, after which the session's owner may add to them
	if err := attach(c); err != nil {
		d.attached.Add(-1)
		d.readers.Done()
		return err
	}
	// The login has grown this goroutine's stack, and holds net/http's buffers. A new one has neither.
	go d.readMessages(c)
	return nil
}

// readMessages passes on a WebSocket's messages until it ends.
func (d *Door) readMessages(c *Conn) {
	defer d.readers.Done()
	defer d.attached.Add(-1)
	defer context.AfterFunc(d.open, c.Close)()
	for {
		parts, text, err := c.web.Read()
		message := Message{Text: text, TooLarge: errors.Is(err, websock.ErrTooLarge)}
		if err != nil && !message.TooLarge {
			d.hangUp(c, err)
			return
		}
		if !text {
			message.Parts = parts
		}
		// Nothing sends a message again, so it waits for room where a datagram is dropped.
		for !d.host.Received(c, message) && d.open.Err() == nil {
			time.Sleep(mailboxPause)
		}
	}
}

func (d *Door) hangUp(c *Conn, cause error) {
	defer d.host.Lost(c)
	if errors.Is(cause, websock.ErrMalformed) {
		d.counts.Add(counters.WebSocketMalformed, 1)
	} else {
		c.Close() // nobody is left to read a close frame
	}
	c.web.Close(wire.CloseMalformed, websock.ErrMalformed.Error())
	c.Close()
}

// Answer takes over the writing of a WebSocket, and sends its first message.
func (c *Conn) Answer(text []byte) {
	c.web.Divert(c.web)
	_ = c.web.WriteText(text) // the reader reports a loss
}

// closeWith sends a close frame after what was written, and closes within grace.
func (c *Conn) closeWith(code int, text string, grace time.Duration) {
	_ = c.socket.SetDeadline(time.Now().Add(grace)) // the reader then closes
	c.door.readers.Go(func() {
		c.web.Close(code, text)
		c.finish()
	})
}

// Put implements websock.Outlet.
func (w *webSocket) Put(data []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.held != nil {
		*w.held = append(*w.held, data...)
		return
	}
	if w.stray += len(data); !w.Behind() {
		w.stray = 0
	}
	if w.stray > maxStray {
		w.conn.Close()
	} else {
		w.conn.write(data)
	}
}

// Behind implements websock.Outlet.
func (w *webSocket) Behind() bool { return w.conn.backlog.Load() > 0 }

// hold frames and seals a message, and keeps the bytes until release.
func (w *webSocket) hold(message []byte) {
	w.mu.Lock()
	if w.held == nil {
		w.held = heldBuffers.Get().(*[]byte)
	}
	w.mu.Unlock()
	_ = w.Write(message) // the reader reports a loss
}

func (w *webSocket) release() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.held != nil {
		w.conn.write(*w.held)
		*w.held = (*w.held)[:0]
		heldBuffers.Put(w.held)
		w.held = nil
	}
}

// Parts adds whole parts that are not world records.
func (s *Stream) Parts(parts []byte) {
	c := s.composer
	for len(parts) > 0 {
		_, rest, _ := wire.SplitRecord(parts) // they are the gateway's own
		part := parts[:len(parts)-len(rest)]
		if len(c.records)+len(part) > messageSize {
			s.endFrame()
		}
		c.records, parts = append(c.records, part...), rest
	}
}

// Writing reports whether the next Flush has something to write.
func (s *Stream) Writing() bool { return len(s.composer.records) > 0 || s.composer.held > 0 }

// Unwritten returns how many bytes wait for the client, and whether there is room for more replies.
func (s *Stream) Unwritten() (bytes int64, slow, full bool) {
	if s.conn == nil {
		return 0, false, false
	}
	room := s.conn.room()
	if bytes = s.conn.backlog.Load(); s.gauge.stale { // all of them may be in the kernel, which is where progress then shows
		bytes = s.gauge.written - s.gauge.read.delivered
	}
	return bytes, room < 0 || s.gauge.stale, room < -tunnelReserve
}

// FinishWith closes a WebSocket with a code, after what has been flushed.
func (s *Stream) FinishWith(code int, text string) {
	s.detach(func(c *Conn) { c.closeWith(code, text, finishTimeout) })
}

// Supersede closes a WebSocket whose session has a newer one.
func (s *Stream) Supersede() {
	s.detach(func(c *Conn) {
		c.closeWith(wire.CloseResumed, "a newer connection has resumed the session", supersededTimeout)
	})
}

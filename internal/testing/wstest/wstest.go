// Package wstest is a bare client of the WebSocket's binary subprotocol, for tests
// of the server. It does nothing by itself, and belongs to the test's goroutine.
package wstest

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"testing"

	"github.com/coder/websocket"

	"github.com/superserver/superserver/certs"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/internal/testing/servertest"
)

// Target is how to reach a login port.
type Target struct {
	URL, CAFile string
	Dial        func(ctx context.Context, network, address string) (net.Conn, error) // nil for the real network
	Header      http.Header
}

// Answer has the fields of every answer to a first message.
type Answer struct {
	login.PlayReply
	login.Resumed
	login.Failure
	RetryAfter int `json:"retry_after"`
}

// Conn is one WebSocket.
type Conn struct {
	*websocket.Conn
	Raw net.Conn // beneath the framing, above TLS
	// Answer is the one that Ask got.
	Answer Answer

	t     testing.TB
	parts []byte // the rest of the last message
}

// noEOF hides io.EOF, which the library would take for the end of a message that was cut short.
type noEOF struct{ net.Conn }

func (c noEOF) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

// TryOpen upgrades a connection, which is closed when the test ends.
func (to Target) TryOpen(t testing.TB) (*Conn, error) {
	c, dial := &Conn{t: t}, to.Dial
	if dial == nil {
		dial = new(net.Dialer).DialContext
	}
	roots, err := certs.Pool(to.CAFile)
	if err != nil {
		t.Fatal(err)
	}
	var raw net.Conn
	transport := &http.Transport{DialTLSContext: func(ctx context.Context, network, address string) (net.Conn, error) {
		socket, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		raw = socket
		host, _, _ := net.SplitHostPort(address)
		c.Raw = noEOF{tls.Client(socket, &tls.Config{RootCAs: roots, ServerName: host})}
		return c.Raw, nil
	}}
	ctx, cancel := context.WithTimeout(context.Background(), servertest.Patience)
	defer cancel()
	//nolint:bodyclose // the library closes it
	c.Conn, _, err = websocket.Dial(ctx, to.URL+login.PlayPath, &websocket.DialOptions{
		HTTPClient: &http.Client{Transport: transport}, HTTPHeader: to.Header, Subprotocols: []string{"chat", login.Subprotocol},
	})
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() {
		raw.Close() // first, so that TLS writes no last words
		_ = c.CloseNow()
	})
	c.SetReadLimit(wire.MaxMessage)
	return c, nil
}

// Open is TryOpen, which must succeed.
func (to Target) Open(t testing.TB) *Conn {
	t.Helper()
	c, err := to.TryOpen(t)
	if err != nil {
		t.Fatalf("opening a WebSocket: %v", err)
	}
	return c
}

// Ask opens a connection, sends its first message and reads the answer, which may be a refusal.
func (to Target) Ask(t testing.TB, first any) *Conn {
	t.Helper()
	c := to.Open(t)
	if err := c.TryAsk(first); err != nil {
		t.Fatalf("no answer to %+v: %v", first, err)
	}
	return c
}

// LogIn logs in, registering if need be.
func (to Target) LogIn(t testing.TB, name string) *Conn {
	t.Helper()
	c := to.Ask(t, login.PlayRequest{Request: login.Request{Name: name, Password: servertest.Password}, Register: true})
	if c.Answer.Code != "" {
		t.Fatalf("%s was refused: %+v", name, c.Answer.Failure)
	}
	return c
}

// Enter logs in, and reads through the first snapshot.
func (to Target) Enter(t testing.TB, name string) *Conn {
	t.Helper()
	c := to.LogIn(t, name)
	c.Send(wire.AppendPart(nil, wire.PartEnter, nil))
	c.Await(wire.RecordSnapshotEnd)
	return c
}

func (c *Conn) read() (websocket.MessageType, []byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), servertest.Patience)
	defer cancel()
	return c.Read(ctx)
}

// TryAsk sends the first message as JSON, and reads the answer.
func (c *Conn) TryAsk(first any) error {
	text, err := json.Marshal(first)
	if err == nil {
		err = c.Write(context.Background(), websocket.MessageText, text)
	}
	if err != nil {
		return err
	}
	return c.ReadAnswer()
}

// ReadAnswer reads the answer to the first message.
func (c *Conn) ReadAnswer() error {
	kind, text, err := c.read()
	if err == nil && (kind != websocket.MessageText || json.Unmarshal(text, &c.Answer) != nil) {
		c.t.Fatalf("the answer is %v %q", kind, text)
	}
	return err
}

// Send sends a binary message. If the connection is lost, the next read says so.
func (c *Conn) Send(parts []byte) { _ = c.Write(context.Background(), websocket.MessageBinary, parts) }

// Game returns the part for a game's event of the first generation.
func Game(ref uint32, name, args string) []byte {
	return Event(events.Event{Kind: events.KindGame, Ref: ref, Generation: 1, Name: name, Args: args})
}

// Event returns the part for an event.
func Event(e events.Event) []byte {
	return wire.AppendPart(nil, wire.PartEvent, wire.AppendEvent(nil, &e))
}

// Next returns the next part, or why the connection has ended.
func (c *Conn) Next() (part wire.Record, err error) {
	if len(c.parts) == 0 {
		var kind websocket.MessageType
		if kind, c.parts, err = c.read(); err != nil {
			c.parts = nil
			return part, err
		} else if kind != websocket.MessageBinary {
			c.t.Fatalf("a message is text: %q", c.parts)
		}
	}
	if part, c.parts, err = wire.SplitRecord(c.parts); err != nil {
		c.t.Fatalf("a message does not hold whole parts: %v", err)
	}
	return part, nil
}

// Await skips to the next part of a kind.
func (c *Conn) Await(kind wire.RecordKind) wire.Record {
	c.t.Helper()
	for {
		part, err := c.Next()
		if err != nil {
			c.t.Fatalf("waiting for a part of kind %d: %v", kind, err)
		}
		if part.Kind == kind {
			return part
		}
	}
}

// Verdict skips to the next verdict.
func (c *Conn) Verdict() (verdict wire.Verdict) {
	c.t.Helper()
	for verdict.Parse(c.Await(wire.PartReply).Body) != nil {
	}
	return verdict
}

// End reads to the end, and returns any CLOSED and the close frame's code, or -1 without one.
func (c *Conn) End() (closed wire.Closed, code int) {
	c.t.Helper()
	for {
		part, err := c.Next()
		switch {
		case err != nil:
			return closed, int(websocket.CloseStatus(err))
		case closed.Reason != 0:
			c.t.Fatalf("a part of kind %d follows CLOSED", part.Kind)
		case part.Kind == wire.PartClosed && closed.Parse(part) != nil:
			c.t.Fatalf("CLOSED is malformed: %x", part.Body)
		}
	}
}

package websock

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/coder/websocket"

	"github.com/superserver/superserver/internal/protocol/wire"
)

const (
	// These replace net/http's buffers of 4 KiB each. A typical message fits;
	// a larger one mostly bypasses them.
	readBuffer  = 128
	writeBuffer = 1024

	closeTimeout = 2 * time.Second // for the client to answer a close frame
	maxCloseText = 123             // all that a close frame holds
)

// Conn is the server's end of a WebSocket. One goroutine at a time may read it,
// and any may write to it or close it.
type Conn struct {
	ws       *websocket.Conn
	hijacked net.Conn
	socket   *socket
	remote   netip.AddrPort
	in       intake
	out      output
}

// Accept upgrades a request from any origin, or answers it with an error. The
// client's address is passed in, since a proxy may stand between.
func Accept(w http.ResponseWriter, r *http.Request, subprotocol string, remote netip.AddrPort) (*Conn, error) {
	c := &Conn{remote: remote}
	c.in.start()
	ws, err := websocket.Accept(hijacker{w, c}, r, &websocket.AcceptOptions{
		Subprotocols:       []string{subprotocol},
		InsecureSkipVerify: true, // skips the origin check, which is safe since no cookie or header logs anyone in
		OnPingReceived: func(context.Context, []byte) bool {
			c.in.spend(frameCost)
			return !c.socket.behind() // pongs must not pile up for a client that does not read
		},
		OnPongReceived: func(context.Context, []byte) { c.in.spend(frameCost) },
	})
	if err != nil {
		return nil, err
	}
	ws.SetReadLimit(-1) // the library would close at once; Read's own limit lets the session send CLOSED first
	c.ws = ws
	return c, nil
}

// hijacker gives the library a Conn's rate-limited reader and small buffers when it takes over the connection.
type hijacker struct {
	http.ResponseWriter
	conn *Conn
}

func (h hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	c := h.conn
	if c.hijacked, c.socket = conn, socketUnder(conn); c.socket == nil {
		c.socket = &socket{Conn: conn}
		conn = c.socket
	}
	c.out.conn = conn
	early, _ := buffers.Peek(buffers.Reader.Buffered())
	c.in.Conn, c.in.source = conn, io.MultiReader(bytes.NewReader(bytes.Clone(early)), conn)
	return &c.in, bufio.NewReadWriter(bufio.NewReaderSize(&c.in, readBuffer), bufio.NewWriterSize(conn, writeBuffer)), nil
}

// Hijacked returns the connection as the HTTP server knew it.
func (c *Conn) Hijacked() net.Conn { return c.hijacked }

// Socket implements Carrier.
func (c *Conn) Socket() net.Conn { return c.socket.Conn }

// Divert implements Carrier.
func (c *Conn) Divert(out Outlet) { c.socket.divert(out) }

// Remote returns the client's address.
func (c *Conn) Remote() netip.AddrPort { return c.remote }

// WriteText sends a text message.
func (c *Conn) WriteText(message []byte) error {
	return c.ws.Write(context.Background(), websocket.MessageText, message)
}

// Ping sends a ping and waits for the pong. Another goroutine must be in Read, which receives it.
func (c *Conn) Ping(ctx context.Context) error { return c.ws.Ping(ctx) }

// ClosedByClient reports whether Read failed at a close frame, and not at a lost connection.
func ClosedByClient(err error) bool { return websocket.CloseStatus(err) != -1 }

// Close implements Carrier. The text is cut to what a close frame holds.
func (c *Conn) Close(code int, text string) {
	defer time.AfterFunc(closeTimeout, func() { c.socket.Close() }).Stop()
	c.out.close()
	_ = c.ws.Close(websocket.StatusCode(code), strings.ToValidUTF8(text[:min(len(text), maxCloseText)], ""))
}

// Read returns the next message, which is valid until the next call. After any
// error but ErrTooLarge, the connection can only be closed.
func (c *Conn) Read() (message []byte, text bool, err error) { return c.ReadUpTo(wire.MaxMessage) }

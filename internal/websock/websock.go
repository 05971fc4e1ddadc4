// Package websock passes a WebSocket from the login to the gateway. The login
// accepts a [Conn], reads its first message, and hands it to a [Subprotocol]. The
// gateway is the [Host] that then runs a session on it.
//
// github.com/coder/websocket does the framing, except of outgoing binary messages
// (write.go). A connection belongs to whoever was handed it last.
package websock

import (
	"errors"
	"net"
	"net/netip"

	"github.com/superserver/superserver/internal/protocol/login"
)

// Why a Host does not take a connection.
var (
	ErrNoSession = errors.New("this gateway has no such session, or the secret is wrong: log in again with the token")
	ErrOutdated  = errors.New(`"replies" is below a count that the client has given since: resume with the number received by now`)
	ErrTryLater  = errors.New("the gateway cannot take this connection just now: try again")
)

// Why Read gives no message.
var (
	ErrTooLarge  = errors.New("the message is too large") // the next Read skips the rest of it
	ErrMalformed = errors.New("a frame breaks the rules of WebSocket")
)

// Subprotocol takes over a connection after its first message. Its functions must return
// promptly. A function that returns nil now owns the connection, and must answer that message.
type Subprotocol struct {
	Name string
	// Typed gives the answer to the first message a field "type".
	Typed bool
	// Open is given a session that has just been admitted.
	Open func(c *Conn, session uint64, reply login.PlayReply) error
	// Resume is nil if sessions end with their connections.
	Resume func(c *Conn, session uint64, resume login.Resume) error
}

// Host carries sessions of the binary subprotocol. Its methods are those of a Subprotocol.
type Host interface {
	Open(c Carrier, session uint64, reply login.PlayReply) error
	Resume(c Carrier, session uint64, resume login.Resume) error
}

// Carrier is a connection as a Host needs it: a Conn, or the far end of a Pipe.
type Carrier interface {
	// Socket returns the raw connection, beneath the framing and any TLS.
	Socket() net.Conn
	// Divert sends all later output to out and not to the socket, so that no
	// write waits for the client.
	Divert(out Outlet)
	Remote() netip.AddrPort

	// Read returns the next message, which is valid until the next call.
	Read() (message []byte, text bool, err error)
	Write(message []byte) error
	WriteText(message []byte) error
	// Close sends a close frame, waits a moment for the client's, and frees the
	// connection. It must be called, and may be called again.
	Close(code int, text string)
}

// Outlet takes the bytes of a diverted Carrier. Any goroutine may call it.
type Outlet interface {
	Put(data []byte)
	// Behind reports whether earlier bytes still wait for the client.
	Behind() bool
}

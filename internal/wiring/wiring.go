// Package wiring has what package server passes between the login and the gateway.
//
// The packages handshake and gateway are public, so whatever they export is kept for
// good. Each exports one name whose type is here, and that type is free to change.
package wiring

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"time"

	"github.com/superserver/superserver/internal/websock"
)

// Login is a player who has proved who they are, and is to get a session.
type Login struct {
	Account, Character uint64
	// Number counts the account's logins. The manager lets no login replace a later one.
	Number uint64
}

// Session has the fields of gateway.Session and handshake.Session, and converts to both.
type Session struct {
	ID      uint64
	Key     [16]byte
	Timeout time.Duration
}

// Gateway is what the login needs of a gateway.
type Gateway interface {
	// Admit is gateway.Gateway.Admit, but replaces the session of any of the account's characters.
	Admit(login Login, source netip.Prefix) (Session, error)
	// Host takes over WebSockets that have logged in. Their sessions use no datagrams and no feed.
	websock.Host
}

// Handshake is what the login needs of the rest of a server.
type Handshake struct {
	// Admit takes the place of handshake.Config.Admit, under the same rules. It is
	// required if an account may have several characters, and so is InWorld.
	Admit func(login Login, source netip.Prefix) (Session, error)
	// InWorld reports whether a character is in the world, through any gateway. Its
	// player cannot delete it then.
	InWorld func(ctx context.Context, character uint64) (bool, error)
	// Granted, if set, is told which of an account's logins a session belongs to,
	// before the player is.
	Granted func(session, account, login uint64)
	// Play lists the subprotocols of GET /v1/play. With none, there is no such route.
	Play []websock.Subprotocol
	// Site, if set, adds the playable page.
	Site Site
}

// Site is the playable page.
type Site interface {
	// Listener is a port without TLS. Its connections count among the login's.
	Listener() net.Listener
	// Wrap adds the page to the login's routes.
	Wrap(routes http.Handler) http.Handler
}

// Package clienthook gives the server a constructor of package client that games
// must not see, since whatever that package exports is kept for good.
package clienthook

import "github.com/superserver/superserver/internal/protocol/wire"

// NewRelayed returns a *client.Client that has no sockets and no goroutines. The
// server keeps one for each WebSocket that speaks JSON. Package client sets this
// variable when it is initialized, and nothing changes it afterwards.
//
// The Client passes each event to send, and learns of the world from the parts of
// WebSocket messages that are passed to receive. It delays nothing, takes no steps
// by itself, and does not log off or log in again.
var NewRelayed func(send func(wire.Record)) (client any, receive func(wire.Record) error)

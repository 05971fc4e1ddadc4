package jsonplay

import (
	"context"
	"sync"
	"time"

	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/websock"
)

// Subprotocol is the name under which a WebSocket carries these lines.
const Subprotocol = "superserver.1.json"

// lastWords is how long the sockets of a server that has stopped have for their last lines.
const lastWords = 2 * time.Second

// Sockets plays for the WebSockets that speak JSON. To the gateway, each is a
// client of the binary subprotocol, so it is held to the same rules as any other.
type Sockets struct {
	gateway websock.Host
	open    context.Context // its end cuts every socket
	cut     context.CancelFunc
	playing sync.WaitGroup
}

// NewSockets returns Sockets that hold nothing until one is opened.
func NewSockets(gateway websock.Host) *Sockets {
	s := &Sockets{gateway: gateway}
	s.open, s.cut = context.WithCancel(context.Background())
	return s
}

// Subprotocol returns the handler that the login gives JSON WebSockets to.
func (s *Sockets) Subprotocol() websock.Subprotocol {
	return websock.Subprotocol{Name: Subprotocol, Typed: true, Open: s.start}
}

func (s *Sockets) start(c *websock.Conn, session uint64, reply login.PlayReply) error {
	near, far := websock.Pipe(c.Remote())
	if err := s.gateway.Open(far, session, reply); err != nil {
		return err
	}
	s.playing.Go(func() {
		defer context.AfterFunc(s.open, func() { _ = c.Socket().Close() })()
		newRelay(c, near, reply).run()
	})
	return nil
}

// Wait returns when every socket is closed. The login and the gateway must have stopped.
func (s *Sockets) Wait() {
	defer s.cut()
	defer time.AfterFunc(lastWords, s.cut).Stop()
	s.playing.Wait()
}

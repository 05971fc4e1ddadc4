//go:build linux

package soak_test

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/superserver/superserver/certs"
	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/jsonplay"
	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
)

// socket is one session on a WebSocket. It speaks JSON, which the server relays
// to the binary subprotocol, so it exercises both.
type socket struct {
	conn     *websocket.Conn
	verdicts chan message // closed when the connection ends
}

// message has the fields that a bot reads.
type message struct {
	Type, Reason, Message string
	OK                    bool
}

// openSocket logs in, and returns once the player is in the world.
func openSocket(gateway *proctest.Server, request login.Request) (*socket, error) {
	ctx, cancel := context.WithTimeout(context.Background(), servertest.Patience)
	defer cancel()
	roots, err := certs.Pool(gateway.CAFile())
	if err != nil {
		return nil, err
	}
	//nolint:bodyclose // the library closes it
	conn, _, err := websocket.Dial(ctx, gateway.URL()+login.PlayPath, &websocket.DialOptions{
		HTTPClient:   &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}},
		Subprotocols: []string{jsonplay.Subprotocol},
	})
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(-1)
	err = wsjson.Write(ctx, conn, request)
	for m := (message{}); err == nil && m.Type != "welcome"; {
		if err = wsjson.Read(ctx, conn, &m); m.Type == "error" {
			err = fmt.Errorf("refused: %s", m.Message)
		}
	}
	if err != nil {
		return nil, errors.Join(err, conn.CloseNow())
	}
	s := &socket{conn: conn, verdicts: make(chan message, 1)}
	go s.read()
	return s, nil
}

// read also answers the server's pings, which keeps the session alive.
func (s *socket) read() {
	defer close(s.verdicts)
	for {
		var m message
		if wsjson.Read(context.Background(), s.conn, &m) != nil {
			return
		}
		if m.Type == "verdict" {
			s.verdicts <- m
		}
	}
}

func (s *socket) send(event string, args map[string]any) error {
	return wsjson.Write(context.Background(), s.conn, map[string]any{"event": event, "args": args})
}

// do sends an event and waits for its verdict. No other event may be awaiting one.
func (s *socket) do(event string, args map[string]any) (client.Verdict, error) {
	if err := s.send(event, args); err != nil {
		return client.Verdict{}, err
	}
	m, open := <-s.verdicts
	if !open {
		return client.Verdict{}, errors.New("the connection has ended")
	}
	return client.Verdict{Accepted: m.OK, Reason: m.Reason}, nil
}

// logOff returns when the server has closed the connection.
func (s *socket) logOff() {
	_ = s.send("logoff", nil) // if that fails, the connection has ended already
	s.await()
}

// cut closes the connection without a close frame, as a crash would.
func (s *socket) cut() {
	_ = s.conn.CloseNow()
	s.await()
}

func (s *socket) await() {
	for open := true; open; {
		_, open = <-s.verdicts
	}
	_ = s.conn.CloseNow()
}

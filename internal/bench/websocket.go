package bench

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"net"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/bench/load"
	"github.com/superserver/superserver/internal/pause"
	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// ackEvery is how often a client on a WebSocket acks its replies.
const ackEvery = 500 * time.Millisecond

// webSocket is a player's connection with --transport websocket. It does not resume.
//
// The generator reads all sockets from one goroutine, but TLS and the WebSocket
// library want a Read that waits. So they run in a coroutine, which is resumed
// with each piece of the stream and yields when it has used that up.
type webSocket struct {
	net.Conn // the TCP connection, until the generator takes it over
	ws       *websocket.Conn

	socket *load.Socket
	unread []byte
	yield  func(struct{}) bool
	resume func() (struct{}, bool)
	stop   func()

	replies uint32
	acked   time.Time
}

func (w *webSocket) Read(p []byte) (int, error) {
	if w.socket == nil {
		return w.Conn.Read(p)
	}
	if len(w.unread) == 0 && !w.yield(struct{}{}) {
		return 0, net.ErrClosed
	}
	n := copy(p, w.unread)
	w.unread = w.unread[n:]
	return n, nil
}

func (w *webSocket) Write(p []byte) (int, error) {
	if w.socket == nil {
		return w.Conn.Write(p)
	}
	w.socket.Write(p)
	return len(p), nil
}

// joinByWebSocket logs a player in, again for as long as the server asks for patience.
func (c *crowd) joinByWebSocket(ctx context.Context, number int) (a arrival, err error) {
	door, request, err := c.server.token(ctx, number)
	for err == nil {
		var failure login.PlayFailure
		if a.web, err = c.dialWebSocket(ctx, door.login); err != nil {
			break
		}
		if err = a.web.ask(ctx, request, &failure); err == nil && failure.Code == "" {
			return a, nil
		}
		_ = a.web.ws.CloseNow()
		if err == nil && (failure.Code != login.Busy || !pause.For(ctx, time.Second)) {
			err = fmt.Errorf("%s refused a login: %s", door.login, failure.Message)
		}
	}
	return arrival{}, err
}

func (c *crowd) dialWebSocket(ctx context.Context, url string) (_ *webSocket, err error) {
	w := &webSocket{}
	transport := &http.Transport{TLSClientConfig: c.server.trust.Clone(), DialContext: func(ctx context.Context, network, address string) (_ net.Conn, err error) {
		if address, err = c.router.route(network, address); err == nil {
			w.Conn, err = new(net.Dialer).DialContext(ctx, network, address)
		}
		return w, err
	}}
	//nolint:bodyclose // the library closes it
	w.ws, _, err = websocket.Dial(ctx, url+login.PlayPath, &websocket.DialOptions{
		HTTPClient: &http.Client{Transport: transport, Timeout: callTimeout}, Subprotocols: []string{login.Subprotocol},
	})
	if err != nil {
		return nil, fmt.Errorf("cannot open a WebSocket at %s: %w", url+login.PlayPath, err)
	}
	w.ws.SetReadLimit(wire.MaxMessage)
	return w, nil
}

func (w *webSocket) ask(ctx context.Context, request, answer any) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if err := wsjson.Write(ctx, w.ws, request); err != nil {
		return err
	}
	return wsjson.Read(ctx, w.ws, answer)
}

// play has the generator take the connection over, and enters the world.
func (w *webSocket) play(p *player) (err error) {
	w.resume, w.stop = iter.Pull(func(yield func(struct{}) bool) {
		w.yield = yield
		var message bytes.Buffer
		for {
			_, body, err := w.ws.Reader(context.Background())
			if message.Reset(); err == nil {
				_, err = message.ReadFrom(body)
			}
			if err != nil {
				return
			}
			p.crowd.fail(p.readRecords(message.Bytes()))
			if now := p.crowd.swept; now.Sub(w.acked) >= ackEvery { // as the SDKs do, in a message of its own
				w.acked = now
				w.send(wire.AppendNumberPart(nil, wire.PartAck, w.replies))
			}
		}
	})
	w.socket, err = p.crowd.sockets.Add(w.Conn, func(data []byte) {
		p.crowd.counters.Stamp()
		p.crowd.traffic.feedBytes += len(data)
		p.crowd.traffic.decodedBytes += len(data)
		if w.unread = data; data == nil {
			w.stop()
		}
		if _, reading := w.resume(); !reading {
			p.end()
		}
	})
	if err == nil {
		w.send(wire.AppendPart(nil, wire.PartEnter, nil))
	}
	return err
}

func (w *webSocket) send(parts []byte) {
	_ = w.ws.Write(context.Background(), websocket.MessageBinary, parts) // else it shows as never confirmed
}

// close logs off, without waiting for the answer.
func (w *webSocket) close() {
	if w.socket != nil {
		w.send(wire.AppendPart(nil, wire.PartEvent, wire.AppendEvent(nil, &events.Event{Kind: events.KindLogoff})))
	}
	if w.stop != nil {
		w.stop()
	}
	_ = w.ws.CloseNow()
}

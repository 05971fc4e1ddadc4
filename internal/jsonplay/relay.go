package jsonplay

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/clienthook"
	"github.com/superserver/superserver/internal/pause"
	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/internal/websock"
)

const (
	// pulse is how often the client is pinged, and the gateway told that it answers.
	pulse = time.Second
	// After quiet without a line, the client gets a heartbeat. Browsers do not show pings to a page.
	quiet = 2 * time.Second
	// ackBytes of replies are acked at once, since the gateway keeps them until then.
	ackBytes = 64 << 10
	// maxMessage is the most that Godot takes in by default.
	maxMessage = 65535

	timeoutDetail = "the client answered no ping: it must keep reading its socket, and keep up"
)

// relay stands between one WebSocket and its session. run's goroutine owns all
// state; three others only wait, for the client, for its pongs and for the gateway.
//
// It takes the gateway's next message only when the last has been written out.
// So what a slow reader is owed waits in the gateway, which bounds it.
type relay struct {
	player
	conn    *websock.Conn
	socket  *batcher
	gateway *websock.PipeEnd
	receive func(wire.Record) error
	reply   login.PlayReply

	input chan line
	heard atomic.Bool // a message or a pong has come since the last ACK

	walls          wallLines
	replies        uint32 // received
	unackedBytes   int
	acked, printed time.Time

	closeCode int // 0 until the end
	closeText string
}

func newRelay(conn *websock.Conn, gateway *websock.PipeEnd, reply login.PlayReply) *relay {
	r := &relay{conn: conn, socket: newBatcher(conn), gateway: gateway, reply: reply, input: make(chan line, 1)}
	r.out = newPrinter(r)
	r.out.longest = maxMessage
	r.client, r.receive = newRelayedClient(r.send)
	return r
}

func newRelayedClient(send func(wire.Record)) (_ *client.Client, receive func(wire.Record) error) {
	c, receive := clienthook.NewRelayed(send)
	return c.(*client.Client), receive
}

func (r *relay) run() {
	ctx, stop := context.WithCancel(context.Background())
	messages, hungUp := make(chan []byte), make(chan error, 1)
	var background sync.WaitGroup
	defer background.Wait()
	defer r.gateway.Close()
	background.Go(func() { hungUp <- r.readClient(ctx) })
	background.Go(func() { r.ping(ctx) })
	background.Go(func() { r.readGateway(ctx, messages) })

	r.ack()
	r.send(wire.Record{Kind: wire.PartEnter})
	answer, _ := json.Marshal(r.reply) // strings and numbers
	_, r.out.err = r.Write(answer)
	r.play(messages)

	stop()
	if r.closeCode == 0 { // nobody is left to read a close frame
		_ = r.conn.Socket().Close()
	}
	r.conn.Close(r.closeCode, r.closeText)
	// A close frame is a logoff. A connection that was cut leaves its session to time out, as any does.
	if websock.ClosedByClient(<-hungUp) {
		r.logOff()
	}
}

// play returns when the session or the connection has ended.
func (r *relay) play(messages <-chan []byte) {
	beat := time.NewTicker(pulse / 2)
	defer beat.Stop()
	var logoff <-chan time.Time
	for r.socket.flush() == nil && r.out.err == nil && r.closeCode == 0 {
		if r.inputOver && r.verdicts.open == 0 && logoff == nil {
			logoff = time.After(lastEchoes)
		}
		input := r.input
		if !r.wantsInput() {
			input = nil
		}
		select {
		case l := <-input:
			switch {
			case errors.Is(l.err, websock.ErrMalformed):
				r.closeCode, r.closeText = wire.CloseMalformed, websock.ErrMalformed.Error()
			case l.end:
				return
			default:
				r.read(l)
			}
		case message, ok := <-messages:
			if !ok { // the gateway gave up on this slow client before it could say why
				message = (&wire.Closed{Reason: uint8(cryptoudp.ReasonTimeout)}).Append(nil)
			}
			if err := r.translate(message); err != nil {
				r.closeCode, r.closeText = wire.CloseEnded+int(cryptoudp.ReasonProtocolError), err.Error()
			}
		case <-beat.C:
			if r.vouch(); time.Since(r.printed) >= quiet {
				r.out.print(newLine("heartbeat"))
			}
		case <-logoff:
			r.logOff()
		case <-r.retry:
		}
		r.sendHeld()
	}
}

// translate prints what a message of the gateway's makes happen.
func (r *relay) translate(message []byte) error {
	for len(message) > 0 {
		part, rest, err := wire.SplitRecord(message)
		if err == nil {
			err = r.take(part)
		}
		if message = rest; err != nil {
			return err
		}
		for h, ok := r.client.Poll(); ok; h, ok = r.client.Poll() {
			r.print(h)
			if welcome, ok := h.(client.Welcome); ok {
				r.walls.welcome(r.out, welcome.Bounds)
			}
		}
		if part.Kind == wire.RecordSnapshotEnd {
			r.walls.endSnapshot(r.out)
		}
	}
	return nil
}

func (r *relay) take(part wire.Record) error {
	switch part.Kind {
	case wire.RecordWelcome:
		r.walls.arriving = nil
	case wire.RecordWalls:
		r.walls.arriving = append(r.walls.arriving, part)
		return nil
	case wire.RecordWallChange:
		return r.walls.change(r.out, part)
	case wire.PartReply:
		r.replies++
		if r.unackedBytes += len(part.Body); r.unackedBytes >= ackBytes {
			r.ack()
		}
	case wire.PartClosed:
		var closed wire.Closed
		if err := closed.Parse(part); err != nil {
			return err
		}
		reason := cryptoudp.Reason(closed.Reason)
		r.closeCode, r.closeText = wire.CloseEnded+int(reason), reason.String()
		if reason == cryptoudp.ReasonTimeout {
			closed.Text = timeoutDetail
			part, _, _ = wire.SplitRecord(closed.Append(nil))
		}
	}
	return r.receive(part)
}

// Write sends one of the printer's lines as a message.
func (r *relay) Write(line []byte) (int, error) {
	r.printed = time.Now()
	r.vouch() // a large snapshot may take a slow reader longer than the timeout
	return len(line), r.socket.write(bytes.TrimSuffix(line, []byte("\n")))
}

// vouch acks to the gateway, which keeps the session alive, if the client has shown life. A line that waits
// its turn counts as life: nothing more is read meanwhile, so pongs cannot be seen.
func (r *relay) vouch() {
	if time.Since(r.acked) >= pulse && (r.heard.Swap(false) || len(r.input) > 0) {
		r.ack()
	}
}

func (r *relay) ack() {
	r.acked, r.unackedBytes = time.Now(), 0
	_ = r.gateway.Write(wire.AppendNumberPart(nil, wire.PartAck, r.replies)) // readGateway reports a loss
	// A client that stops reading loses its session after one timeout, and gets a second timeout to read why.
	_ = r.conn.Socket().SetWriteDeadline(r.acked.Add(2 * time.Duration(r.reply.TimeoutMS) * time.Millisecond))
}

func (r *relay) send(part wire.Record) {
	_ = r.gateway.Write(wire.AppendPart(nil, part.Kind, part.Body)) // readGateway reports a loss
}

func (r *relay) logOff() {
	r.send(wire.Record{Kind: wire.PartEvent, Body: wire.AppendEvent(nil, &events.Event{Kind: events.KindLogoff})})
}

// readClient passes on each message as a line, and then the end, whose cause it returns.
func (r *relay) readClient(ctx context.Context) error {
	for number := 1; ; number++ {
		message, isText, err := r.conn.Read()
		l := lineOf(number, message, isText, err)
		if r.heard.Store(true); !l.blank() {
			select {
			case r.input <- l:
			case <-ctx.Done():
			}
		}
		if l.end {
			return err
		}
	}
}

// lineOf makes a line of what a socket's Read returned.
func lineOf(number int, message []byte, isText bool, err error) line {
	l := line{number: number, text: bytes.Clone(bytes.TrimSpace(message))}
	switch {
	case errors.Is(err, websock.ErrTooLarge):
		l.problem = fmt.Errorf("the message is longer than the limit of %d bytes", wire.MaxMessage)
	case err != nil:
		l.end, l.err = true, err
	case !isText:
		l.problem = errors.New("the message is binary: send each line as text")
	}
	return l
}

// ping needs nothing of a game: browsers and WebSocket libraries answer by themselves.
func (r *relay) ping(ctx context.Context) {
	for pause.For(ctx, pulse) && r.conn.Ping(ctx) == nil {
		r.heard.Store(true)
	}
}

func (r *relay) readGateway(ctx context.Context, messages chan<- []byte) {
	defer close(messages)
	_, err := r.gateway.Read() // the answer for a binary client
	for err == nil {
		var message []byte
		if message, err = r.gateway.Read(); err == nil {
			select {
			case messages <- bytes.Clone(message):
			case <-ctx.Done():
			}
		}
	}
}

// Package jsonplay lets a program in any language play: it reads one event a line, as
// JSON, and prints one line for each thing that happens. [Run] does so for
// `play --json`, and [Sockets] for the WebSockets that ask a server for JSON.
//
// One goroutine owns all of a player's state. Others only wait, for input and for happenings.
package jsonplay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/events"
)

const (
	// maxLine holds the largest event even if each of its bytes is escaped.
	maxLine = 256 << 10
	// maxUnprinted events may await the printing of their verdicts. Then input waits.
	maxUnprinted = 64
	// promptPatience is how long an answer waits for its prompt, which in piped
	// input is still on its way.
	promptPatience = 3 * time.Second
	// lastEchoes is the wait between the last verdict and the logoff. It is a few ticks, because a verdict
	// arrives before the talk and notices that its event caused.
	lastEchoes = 150 * time.Millisecond
	// retryPause is how often a send is retried after ErrBackedUp, since no happening says when there is room.
	retryPause = 20 * time.Millisecond
)

// player is the state of one Run, or of one WebSocket.
type player struct {
	client *client.Client
	out    *printer
	pace   *pace // nil if input leaves as it comes

	held      *command         // read, but not yet sent
	retry     <-chan time.Time // when to try that again
	verdicts  verdictOrder
	inputOver bool
	inputErr  error
}

// Run plays until the input ends, ctx ends or the session is closed for good,
// and leaves the client closed. It returns nil only after a logoff. If it ends
// before the input does, one Read of in may still be waiting.
func Run(ctx context.Context, c *client.Client, in io.Reader, out io.Writer) error {
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	var background sync.WaitGroup
	defer background.Wait()
	defer c.Close()
	defer stop()

	lines, happenings := make(chan line), make(chan client.Happening)
	go readLines(running, in, lines) // a Read cannot be interrupted, so nothing waits for this
	background.Go(func() {
		for {
			h, err := c.Next(running)
			if err != nil {
				return
			}
			select {
			case happenings <- h:
			case <-running.Done():
			}
		}
	})

	p := &player{client: c, out: newPrinter(out), pace: newPace()}
	interrupted, leaving := ctx.Done(), false
	for p.out.err == nil {
		if p.inputOver && !leaving && (p.verdicts.open == 0 || ctx.Err() != nil) {
			leaving = true
			background.Go(func() {
				select {
				case <-ctx.Done():
				case <-time.After(lastEchoes):
				}
				_ = c.Logoff(running) // a Closed follows either way
			})
		}
		input := lines
		if !p.wantsInput() {
			input = nil
		}
		select {
		case <-interrupted:
			interrupted, p.inputOver, p.held = nil, true, nil
		case l := <-input:
			p.read(l)
		case <-p.retry:
		case h := <-happenings:
			p.print(h)
			if closed, ok := h.(client.Closed); ok && closed.Final && p.out.err == nil {
				if closed.Reason == "logoff" {
					return p.inputErr
				}
				return c.Err()
			}
		}
		p.sendHeld()
	}
	return fmt.Errorf("cannot write the output: %w", p.out.err)
}

func (p *player) wantsInput() bool {
	return !p.inputOver && p.held == nil && p.verdicts.open < maxUnprinted
}

func (p *player) read(l line) {
	if l.end {
		if p.inputOver = true; l.err != nil {
			p.inputErr = fmt.Errorf("cannot read the input: %w", l.err)
		}
		return
	}
	cmd, err := parse(l)
	switch {
	case err != nil:
		p.out.badLine(l.number, err)
	case cmd.event.Kind == events.KindLogoff:
		p.inputOver = true
	default:
		p.held, cmd.due = cmd, p.pace.turn(time.Now(), &cmd.event)
	}
}

// sendHeld sends the line in hand, or keeps it until it can be sent.
func (p *player) sendHeld() {
	cmd := p.held
	if p.retry = nil; cmd == nil {
		return
	}
	if wait := time.Until(cmd.due); wait > 0 {
		p.retry = time.After(wait)
		return
	}
	ticket, err := cmd.send(p.client)
	switch {
	case errors.Is(err, client.ErrNotInWorld), errors.Is(err, client.ErrClosed):
		return // a Welcome or a final Closed is to come
	case errors.Is(err, client.ErrBackedUp):
		p.retry = time.After(retryPause)
		return
	case errors.Is(err, errNoPrompt) && time.Since(cmd.due) < promptPatience:
		p.retry = time.After(promptPatience - time.Since(cmd.due))
		return
	case err != nil:
		p.out.badLine(cmd.line, err)
	case ticket != nil:
		p.verdicts.expect(cmd.event.Label(), origin{cmd.line, cmd.event.Kind == events.KindGame && cmd.event.Args == ""}, ticket)
	}
	p.held = nil
}

func (p *player) print(h client.Happening) {
	switch h := h.(type) {
	case client.Verdict:
		p.verdicts.arrived(h, p.out.verdict)
	case client.Gap:
		// The tickets still have the verdicts that the queue lost.
		if h.Verdicts > 0 {
			p.verdicts.recover(p.out.verdict)
		}
		if h.Verdicts = 0; h != (client.Gap{}) {
			p.out.happening(h)
		}
	default:
		p.out.happening(h)
	}
}

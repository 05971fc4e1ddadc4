package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/superserver/superserver/client"
)

// patience bounds a playthrough that takes seconds, so that a failure cannot hang.
const patience = 2 * time.Minute

// Play has two bots play on a fresh Stage, and prints what the server tells them.
// It fails at the first step that does not turn out as it should.
func Play(ctx context.Context, stage *Stage, out io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	p := &playthrough{ctx: ctx, stage: stage, out: out, began: time.Now()}
	defer func() {
		for _, b := range p.bots {
			b.Close()
		}
	}()
	for _, s := range p.scenes() {
		fmt.Fprintf(out, "\n%s\n", s.title)
		if s.run(); p.err != nil {
			return fmt.Errorf("the step %q failed: %w", s.title, p.err)
		}
	}
	return nil
}

// playthrough keeps its first error, after which its methods do and print
// nothing. So a scene reads as a list of steps.
type playthrough struct {
	ctx      context.Context
	stage    *Stage
	out      io.Writer
	began    time.Time
	err      error
	bots     []*Bot
	ana, ben *Bot
}

func (p *playthrough) print(b *Bot, format string, args ...any) {
	if p.err == nil {
		fmt.Fprintf(p.out, "  %4.1fs  %s %s\n", time.Since(p.began).Seconds(), b.Name, fmt.Sprintf(format, args...))
	}
}

func (p *playthrough) expect(holds bool, format string, args ...any) {
	if p.err == nil && !holds {
		p.err = fmt.Errorf(format, args...)
	}
}

func (p *playthrough) join(name string) (b *Bot) {
	if p.err != nil {
		return nil
	}
	if b, p.err = p.stage.Join(p.ctx, name); p.err == nil {
		p.bots = append(p.bots, b)
		w := b.World()
		p.print(b, "registers over TLS and enters %q at %s", w.Zone, point(w.Self.Position))
	}
	return b
}

func point(p client.Position) string { return fmt.Sprintf("(%.1f, %.1f)", p.X, p.Y) }

func (p *playthrough) find(b *Bot, name string) client.Entity {
	e, ok := b.Newest().Named(name)
	p.expect(ok, "%s does not see %s", b.Name, name)
	return e
}

func (p *playthrough) walk(b *Bot, x, y float64) {
	if p.err == nil {
		p.err = b.WalkTo(p.ctx, x, y)
		p.print(b, "walks to %s", point(b.Position()))
	}
}

// outcome waits for the verdict of what a send returned, which must have the
// given reason, or with "" be accepted.
func (p *playthrough) outcome(reason string) func(*client.Ticket, error) client.Verdict {
	return func(ticket *client.Ticket, err error) (v client.Verdict) {
		if p.err != nil {
			return v
		}
		if p.err = err; err == nil {
			v, p.err = ticket.Wait(p.ctx)
		}
		p.expect(v.Reason == reason, "%s got the verdict %q, not %q", v.Event, describe(v), reason)
		return v
	}
}

func (p *playthrough) accepted(ticket *client.Ticket, err error) client.Verdict {
	return p.outcome("")(ticket, err)
}

func describe(v client.Verdict) string {
	switch {
	case v.Accepted:
		return strings.TrimSpace("accepted " + v.Reply)
	case v.Detail == "":
		return "rejected, " + v.Reason
	}
	return "rejected, " + v.Reason + ": " + v.Detail
}

// next returns the bot's next T that passes the test.
func next[T client.Happening](p *playthrough, b *Bot, test func(T) bool) (found T) {
	if p.err == nil {
		found, p.err = await(p.ctx, b, test)
	}
	return found
}

func (p *playthrough) hear(b *Bot, speaker string) {
	talk := next(p, b, func(t client.Talk) bool { return t.Name == speaker })
	p.print(b, "hears %s: %q", talk.Name, talk.Text)
}

// decode reads JSON from the server.
func decode[T any](p *playthrough, text string) (value T) {
	if p.err == nil {
		p.err = json.Unmarshal([]byte(text), &value)
	}
	return value
}

//go:build linux

package soak_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/servertest"
)

// pastTimeout is an absence that the server notices by itself.
const pastTimeout = 12 * time.Second

// bot is one character through many logins. One goroutine owns it.
type bot struct {
	*client.Client // nil while it is away
	*crowd
	name, token string
	guest       string // its secret, if it is a guest
	character   string // which of a guest's characters it plays next
	line        *line
	dice        *rand.Rand
}

// config is how the bot logs in. With neither a guest's secret nor a token, it registers.
func (b *bot) config() client.Config {
	cfg := b.world.clientConfig(b.token)
	if b.guest != "" {
		cfg.Name, cfg.Guest, cfg.Character = b.name, b.guest, b.character
	} else if b.token == "" {
		cfg.Name, cfg.Password, cfg.Register = b.name, servertest.Password, true
	}
	return cfg
}

// enter logs the bot in, unless it is in.
func (b *bot) enter(ctx context.Context) error {
	if b.Client != nil {
		return nil
	}
	cfg := b.config()
	b.line = &line{}
	cfg.Dial = b.line.dial
	c, err := client.Connect(context.WithoutCancel(ctx), cfg)
	if err != nil {
		return fmt.Errorf("%s cannot log in: %w", b.name, err)
	}
	b.Client, b.token = c, c.Token()
	b.counts.add(didLogIn)
	return nil
}

// leave logs off, which on a cut line the server does not hear.
func (b *bot) leave(ctx context.Context) {
	if b.Stats().Sessions > 1 || b.Err() != nil {
		b.counts.add(lostSession)
	}
	_ = b.Logoff(ctx) // it is closed either way
	b.Client = nil
}

// goAway ends the session in one of three ways: a logoff, a crash, or a dead network.
func (b *bot) goAway(ctx context.Context) {
	way := b.dice.IntN(3)
	if way == 0 {
		b.leave(context.WithoutCancel(ctx))
		b.counts.add(didLogOff)
		return
	}
	if way == 1 {
		defer b.line.hold()()
	}
	b.line.cut.Store(true)
	atOnce, cancel := context.WithCancel(ctx)
	cancel()
	b.leave(atOnce)
	b.vanished(ctx)
}

// vanished follows a session's end that the server was not told of.
func (b *bot) vanished(ctx context.Context) {
	b.counts.add(didVanish)
	if b.long && b.dice.IntN(2) == 0 {
		sleep(ctx, pastTimeout)
	}
}

// retire leaves no session behind, not even one that the bot vanished from.
func (b *bot) retire(ctx context.Context) error {
	if err := b.enter(ctx); err != nil {
		return err
	}
	b.leave(context.WithoutCancel(ctx))
	return nil
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// pause waits for about a pace, and drops what has happened meanwhile.
func (b *bot) pause(ctx context.Context) {
	sleep(ctx, b.pace/2+time.Duration(b.dice.Int64N(int64(b.pace))))
	for more := b.Client != nil; more; {
		_, more = b.Poll()
	}
}

// do sends an event, and reports whether it was accepted.
func (b *bot) do(ctx context.Context, event string, args map[string]any) bool {
	return b.accepted(ctx)(b.Send(event, args))
}

func (b *bot) accepted(ctx context.Context) func(*client.Ticket, error) bool {
	return func(ticket *client.Ticket, err error) bool {
		if err != nil {
			return false
		}
		return b.judge(ticket.Wait(ctx))
	}
}

// judge reports whether a verdict accepts, and counts a rejection by its reason.
func (b *bot) judge(verdict client.Verdict, err error) bool {
	if err == nil && !verdict.Accepted {
		b.counts.add(rejected + verdict.Reason)
	}
	return verdict.Accepted
}

type tile struct{ x, y int }

func (t tile) middle() client.Position {
	return client.Position{X: float64(t.x) + 0.5, Y: float64(t.y) + 0.5}
}

func tileOf(e client.Entity) tile { return tile{int(e.Position.X), int(e.Position.Y)} }

// Places in the sample world.
var (
	square   = tile{20, 24}
	portalTo = map[string]tile{"forest": {79, 24}, "town": {0, 20}}
	lairs    = []tile{{28, 11}, {32, 30}, {54, 19}}
	throne   = tile{13, 4} // in the crypt
)

// walk goes round the walls to a tile, and gives up when something stops the bot.
func (b *bot) walk(ctx context.Context, goal tile) {
	world, at := b.Newest(), b.Position()
	if world.Walls.At(goal.x, goal.y) {
		return
	}
	next := map[tile]tile{goal: goal}
	for queue := []tile{goal}; len(queue) > 0; queue = queue[1:] {
		t := queue[0]
		for _, n := range [...]tile{{t.x - 1, t.y}, {t.x + 1, t.y}, {t.x, t.y - 1}, {t.x, t.y + 1}} {
			inside := world.Bounds.Contains(n.middle().X, n.middle().Y)
			if _, seen := next[n]; !seen && inside && !world.Walls.At(n.x, n.y) {
				next[n], queue = t, append(queue, n)
			}
		}
	}
	here := tile{int(at.X), int(at.Y)}
	if _, reaches := next[here]; !reaches {
		return
	}
	for here != goal {
		for here = next[here]; here != goal && !world.Walls.Blocks(at, next[here].middle()); {
			here = next[here]
		}
		if at = here.middle(); b.WalkTo(ctx, at.X, at.Y) != nil {
			return
		}
	}
}

// travel walks into the portal to a zone, and reports whether the bot is in that zone.
func (b *bot) travel(ctx context.Context, zone string) bool {
	if b.in(zone) {
		return true
	}
	b.walk(ctx, portalTo[zone])
	return b.arrive(ctx, zone)
}

// in reports whether the bot is on a map. An instance's zone is named like crypt#3.17.
func (b *bot) in(zone string) bool { return strings.HasPrefix(b.Newest().Zone, zone) }

// arrive waits a little for a journey to end, and reports whether it has.
func (b *bot) arrive(ctx context.Context, zone string) bool {
	for range 10 {
		if b.pause(ctx); b.in(zone) {
			b.counts.add(didTravel)
			return true
		}
	}
	return false
}

// goToSquare ends up near the middle of the town.
func (b *bot) goToSquare(ctx context.Context) {
	if b.travel(ctx, "town") {
		b.walk(ctx, tile{square.x + b.dice.IntN(7) - 3, square.y + b.dice.IntN(7) - 3})
	}
}

// Package terminal is the client that `superserver play` shows in a terminal. It
// knows no game, only the conventions in docs/playing.md. Run's goroutine owns the
// screen and all state; two others only hand it keys and happenings.
package terminal

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/gdamore/tcell/v2"
	"golang.org/x/term"

	"github.com/superserver/superserver/client"
)

// Available reports whether standard input and output are a terminal that can be drawn on.
func Available() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("TERM") != "dumb"
}

// Play takes over the process's terminal for Run, and restores it however that ends.
func Play(ctx context.Context, c *client.Client, note string) error {
	screen, err := tcell.NewScreen()
	if err == nil {
		err = screen.Init()
	}
	if err != nil {
		return fmt.Errorf("cannot draw on this terminal (%w): try TERM=xterm-256color", err)
	}
	defer screen.Fini()
	return Run(ctx, c, screen, note)
}

// game is the state of the screen, and of input that is not yet sent.
type game struct {
	client *client.Client
	canvas canvas
	now    time.Time // when the key, happening or frame in hand came

	note    string
	journal journal
	status  []reading
	party   []reading
	spells  []string
	target  client.EntityID
	flashes map[client.EntityID]flash
	link    link

	turnedTo client.Entity   // by the last e
	mute     map[string]bool // kinds of NPC that turned out to have nothing to say

	steering  steering
	talkLine  editor
	eventLine editor
	spellLine editor
	typing    *editor // one of those three, or nil
	paste     []byte  // nil unless a paste is under way
	again     func()  // sends the last command or event once more
	againText string
	lastKey   rune // the last key that sent something
	lastKeyAt time.Time

	choice     int // the marked one of the open prompt's, from 0
	answeredAt time.Time
	helping    bool
	helpTop    int
	leaving    bool // q was the last key
	done       bool

	movingUntil time.Time
}

// Run plays on an initialised screen. It returns nil when the player quits or ctx
// ends, and an error if the client's session ends for good. The caller logs off.
// A note, if there is one, stays on a row of its own.
func Run(ctx context.Context, c *client.Client, screen tcell.Screen, note string) error {
	var readers sync.WaitGroup
	defer readers.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	keys, happenings := make(chan tcell.Event), make(chan client.Happening)
	readers.Go(func() { screen.ChannelEvents(keys, ctx.Done()) })
	readers.Go(func() { forward(ctx, c, happenings) })

	screen.EnablePaste()
	g := newGame(c, screen)
	g.note = note
	frame := time.NewTimer(0)
	defer frame.Stop()
	var drawn time.Time
	for !g.done {
		select {
		case <-ctx.Done():
			return nil
		case e, open := <-keys:
			if g.now = time.Now(); !open {
				return nil
			}
			g.input(e)
		case h, open := <-happenings:
			if g.now = time.Now(); !open {
				return c.Err()
			}
			g.happen(h)
		case <-frame.C:
			g.now = time.Now()
			g.draw()
			drawn = g.now
			frame.Reset(g.pause())
			continue
		}
		// However much comes, it is drawn no more than once a frame.
		if g.now.Sub(drawn) >= frameTime {
			g.draw()
			drawn = g.now
		}
		frame.Reset(frameTime - g.now.Sub(drawn))
	}
	return nil
}

func newGame(c *client.Client, screen tcell.Screen) *game {
	return &game{
		client: c, canvas: canvas{screen: screen}, journal: journal{width: 80}, flashes: map[client.EntityID]flash{}, mute: map[string]bool{},
		talkLine: editor{label: "Say: "}, eventLine: editor{label: "Event {JSON}: "}, spellLine: editor{label: "Spell: "},
	}
}

func forward(ctx context.Context, c *client.Client, to chan<- client.Happening) {
	defer close(to)
	for {
		h, err := c.Next(ctx)
		if err != nil {
			return
		}
		select {
		case to <- h:
		case <-ctx.Done():
			return
		}
	}
}

// pause is how long the next frame can wait if no key or happening comes.
func (g *game) pause() time.Duration {
	if g.client.Walking() {
		g.animate(afterglow)
	}
	if g.now.Before(g.movingUntil) {
		return frameTime
	}
	return idleTime
}

// animate keeps the frames coming for a while.
func (g *game) animate(d time.Duration) {
	if until := g.now.Add(d); until.After(g.movingUntil) {
		g.movingUntil = until
	}
}

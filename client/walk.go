package client

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/superserver/superserver/events"
)

const (
	// grain is the wire's smallest length. A step is that much short, so that rounding cannot make it too long.
	grain = 0.001
	// leastSlide is the shortest step along a wall that is worth taking.
	leastSlide = 0.01
)

// walk is a WalkToward in progress.
type walk struct {
	x, y    float64
	halted  bool   // the next step only marks the stop
	stepped bool   // the last step is sent
	short   string // why it did not reach the goal
	done    chan struct{}
}

func (a *avatar) endWalk(short string) {
	if a.walk != nil {
		a.walk.short = short
		close(a.walk.done)
		a.walk = nil
	}
}

// endWalkIfDone ends a walk whose last step is confirmed.
func (a *avatar) endWalkIfDone() {
	if a.walk != nil && a.walk.stepped && len(a.steps) == 0 {
		a.endWalk(a.walk.short)
	}
}

// WalkToward sets the player walking straight to a point, ten steps a second at
// their own speed, sliding along walls. It finds no way round them. The walk
// goes on in the background until it arrives or can get no nearer, or until the server moves the
// player, a step is rejected, or the game calls Step or Halt. It pauses while 12 steps are
// unconfirmed. Call it as often as the goal changes.
func (c *Client) WalkToward(x, y float64) error {
	_, err := c.startWalk(x, y)
	return err
}

// WalkTo is like WalkToward, but waits until the server has confirmed the last step.
// If that is not at the goal, it returns ErrStopped with the cause.
func (c *Client) WalkTo(ctx context.Context, x, y float64) error {
	w, err := c.startWalk(x, y)
	if err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		c.Halt()
		return ctx.Err()
	case <-w.done:
	}
	if w.short != "" {
		return fmt.Errorf("%w: %s", ErrStopped, w.short)
	}
	return nil
}

func (c *Client) startWalk(x, y float64) (*walk, error) {
	goal := events.Event{Position: Position{X: x, Y: y}}
	if err := goal.Check(); err != nil {
		return nil, badEvent{err}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.ready(); err != nil {
		return nil, err
	}
	a, at := &c.mirror.avatar, goal.Position.Rounded()
	if a.walk == nil || a.walk.x != at.X || a.walk.y != at.Y || a.walk.halted {
		a.endWalk("another walk began")
		a.walk = &walk{x: at.X, y: at.Y, done: make(chan struct{})}
		c.kick()
	}
	return a.walk, nil
}

// Halt ends a walk after the step under way, and shows others that the player stands.
func (c *Client) Halt() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if w := c.mirror.avatar.walk; w != nil {
		w.halted = true
	}
}

// Walking reports whether a walk is under way, or its last step is yet to be confirmed.
func (c *Client) Walking() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.mirror.avatar.walk != nil
}

// stride sends the walk's next step if it is due. It returns when to call it
// again, or zero if only a message from the server or a call from the game can give it work.
func (c *Client) stride(now time.Time) time.Time {
	a := &c.mirror.avatar
	w := a.walk
	switch {
	case w == nil || w.stepped || a.travelling() || len(a.steps) >= maxStepsAhead:
		return time.Time{}
	case now.Before(c.nextStep):
		return c.nextStep
	}
	from := a.predicted()
	to, moves := from, false
	if !w.halted {
		to, moves = c.mirror.toward(from, w.x, w.y)
	}
	_, more := c.mirror.toward(to, w.x, w.y)
	stop := !moves || !more
	if moves || c.striding {
		if _, err := c.send(now, events.ChannelSteps, events.Event{Kind: events.KindWalk, Position: to, Stop: stop}); err != nil {
			a.endWalk(err.Error())
			return time.Time{}
		}
		// A timer that fires late must not slow the walk, nor a long pause hurry it.
		if now.Sub(c.nextStep) > stepInterval/2 {
			c.nextStep = now
		}
		c.nextStep = c.nextStep.Add(stepInterval)
	}
	if w.stepped = stop; stop && (to.X != w.x || to.Y != w.y) {
		switch {
		case w.halted:
			w.short = "it was halted"
		case a.Speed <= 0:
			w.short = "the player's speed is 0"
		default:
			w.short = "a wall or the zone's edge is in the way"
		}
	}
	a.endWalkIfDone()
	return c.nextStep
}

// toward returns the longest legal step that gets nearer to a goal, if there is one.
func (m *mirror) toward(from Position, x, y float64) (Position, bool) {
	b := m.zone.Bounds
	dx := min(max(x, float64(b.MinX)), float64(b.MinX+b.Width)-grain) - from.X
	dy := min(max(y, float64(b.MinY)), float64(b.MinY+b.Height)-grain) - from.Y
	reach := m.avatar.Speed*stepInterval.Seconds() - grain

	try := func(dx, dy, reach, least float64) (Position, bool) {
		length := math.Hypot(dx, dy)
		if min(length, reach) < least {
			return from, false
		}
		share := min(1, reach/length)
		to := Position{X: from.X + dx*share, Y: from.Y + dy*share, Z: from.Z, Facing: math.Atan2(dy, dx) * 180 / math.Pi}.Rounded()
		return to, b.Contains(to.X, to.Y) && !m.walls.Blocks(from.X, from.Y, to.X, to.Y)
	}
	slides := [2][2]float64{{dx, 0}, {0, dy}}
	if math.Abs(dy) > math.Abs(dx) {
		slides[0], slides[1] = slides[1], slides[0]
	}
	// Shorter steps bring the player up to a wall.
	for _, reach := range [...]float64{reach, reach / 2, reach / 4} {
		if to, ok := try(dx, dy, reach, grain*0.9); ok {
			return to, true
		}
		for _, d := range slides {
			if to, ok := try(d[0], d[1], reach, leastSlide); ok {
				return to, true
			}
		}
	}
	return from, false
}

package client

import (
	"slices"
	"time"

	"github.com/superserver/superserver/internal/protocol/walls"
)

// World is what the player sees at one moment. It is the caller's to keep.
// Between sessions it stays as it last was.
type World struct {
	Zone     string
	Map      string // the map's file name, or empty
	Bounds   Bounds
	Walls    Walls
	View     float64 // how far the player sees
	Self     Entity
	Entities []Entity // all others, by ID
}

// Named returns the first of the other entities that has the given name.
func (w World) Named(name string) (Entity, bool) {
	i := slices.IndexFunc(w.Entities, func(e Entity) bool { return e.Name == name })
	if i < 0 {
		return Entity{}, false
	}
	return w.Entities[i], true
}

// Walls is a zone's solid tiles at one moment. A Walls is immutable: after a [WallChange], get the new one
// from [Client.World]. The zero value has none.
type Walls struct{ grid *walls.Grid }

// At reports whether the tile that covers x to x+1 and y to y+1 is a wall.
func (w Walls) At(x, y int) bool { return w.grid.Wall(x, y) }

// Blocks reports whether the server would reject a straight step as blocked.
func (w Walls) Blocks(from, to Position) bool { return w.grid.Blocks(from.X, from.Y, to.X, to.Y) }

// look takes the lock, and brings the playout up to the time that it returns.
func (c *Client) look() time.Time {
	c.mu.Lock()
	now := time.Now()
	c.mirror.playout.advance(now)
	return now
}

func (m *mirror) world(self Entity, others []Entity) World {
	z := &m.zone
	return World{Zone: z.Zone, Map: z.Map, Bounds: z.Bounds, Walls: Walls{m.walls}, View: z.View, Self: self, Entities: others}
}

func (f figure) drawn(now time.Time) Entity {
	f.Position = f.track.at(now)
	return f.Entity
}

func (m *mirror) drawnSelf(now time.Time) Entity {
	return figure{m.avatar.Entity, m.avatar.track}.drawn(now)
}

func (m *mirror) drawn(now time.Time) World {
	return m.world(m.drawnSelf(now), listed(m.playout.figures, func(f *figure) Entity { return f.drawn(now) }))
}

// World returns the world to draw: other entities as they were a playout delay ago, with all
// positions interpolated between steps.
func (c *Client) World() World {
	now := c.look()
	defer c.mu.Unlock()
	return c.mirror.drawn(now)
}

// Newest returns the world as the server last gave it: nothing is delayed,
// interpolated or predicted.
func (c *Client) Newest() World {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.mirror.world(c.mirror.avatar.Entity, c.mirror.newest())
}

// Self returns the player as in World.
func (c *Client) Self() Entity {
	now := c.look()
	defer c.mu.Unlock()
	return c.mirror.drawnSelf(now)
}

// Entity returns one entity as in World, which may be the player.
func (c *Client) Entity(id EntityID) (Entity, bool) {
	now := c.look()
	defer c.mu.Unlock()
	if f := c.mirror.playout.figures[id]; f != nil {
		return f.drawn(now), true
	}
	if id != 0 && id == c.mirror.avatar.ID {
		return c.mirror.drawnSelf(now), true
	}
	return Entity{}, false
}

// Position returns where the player's next step starts: at the end of the last
// one sent, unless that was rejected.
func (c *Client) Position() Position {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.mirror.avatar.predicted()
}

// Prompt returns the prompt that awaits the player's answer, if any. Like World, it
// is behind by the playout delay.
func (c *Client) Prompt() (Prompt, bool) {
	c.look()
	defer c.mu.Unlock()
	p := &c.mirror.playout
	if p.prompt == nil || c.answering(p.prompt.ID) {
		return Prompt{}, false
	}
	prompt := *p.prompt
	prompt.Choices = slices.Clone(prompt.Choices)
	return prompt, true
}

// ServerTime estimates the server's clock, to within about a tick. It may be
// corrected by a little in either direction, and jumps if the server's clock is
// set. It is zero before the first Welcome.
func (c *Client) ServerTime() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.mirror.clock.started() {
		return time.Time{}
	}
	return c.mirror.clock.server(time.Now(), c.trip())
}

// trip is how long a datagram takes one way.
func (c *Client) trip() time.Duration {
	if c.session == nil {
		return c.stats.RoundTrip / 2
	}
	return c.session.peer.Stats().RoundTrip / 2
}

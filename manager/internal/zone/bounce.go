package zone

import (
	"fmt"
	"time"
)

// bounces counts a player's travels, and teleports by areas' handlers, that
// follow each other with no act of the player's in between.
type bounces struct {
	count int
	last  time.Time
}

// bounce counts one more such move, and refuses it past maxBounces.
func (p *Player) bounce() error {
	z, old := p.zone, p.bounces
	if z.now.Sub(old.last) >= chainPause {
		old.count = 0
	}
	if old.count >= maxBounces {
		return fmt.Errorf("handlers have moved %q on %d times in a row; does a join or an area always send them away?", p.name, maxBounces)
	}
	z.onApply(func() { p.bounces = bounces{old.count + 1, z.now} })
	return nil
}

// Acted notes that the player has done something themselves, which resets the count.
func (p *Player) Acted() { p.bounces.count = 0 }

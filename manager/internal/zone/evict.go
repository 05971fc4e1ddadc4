package zone

import (
	"errors"
	"fmt"

	"github.com/superserver/superserver/events"
)

// evict moves whoever stands on some new walls, or nobody if one of them has nowhere to go.
func (z *Zone) evict(tiles []Tile) (looked int, _ error) {
	low, high := tiles[0], tiles[0]
	for _, t := range tiles {
		low, high = Tile{min(low.X, t.X), min(low.Y, t.Y)}, Tile{max(high.X, t.X), max(high.Y, t.Y)}
	}
	first, last := z.grid.around(low.centre(), 0), z.grid.around(high.centre(), 0)
	var buried []*Entity
	var ways []events.Position
	for c := range z.grid.in(span{first.left, first.top, last.right, last.bottom}) {
		looked += len(c.members)
		for _, e := range c.members {
			if e.gone || z.Free(e.position) {
				continue
			}
			to, tried, ok := z.nearestFree(e.position)
			if looked += tried; !ok {
				return looked, fmt.Errorf("%q stands there, with no free tile within %d to move to", e.name, maxEviction)
			}
			if looked > maxEvictionWork {
				return looked, errors.New("too many stand there, too far from a free tile; move them first")
			}
			buried, ways = append(buried, e), append(ways, to)
		}
	}
	for i, e := range buried {
		e.jump(ways[i])
		z.onApply(e.resumeWalk)
	}
	return looked, nil
}

// nearestFree finds the middle of the nearest free tile. It tries squares of tiles
// that grow round the position, until no further one could be nearer.
func (z *Zone) nearestFree(from events.Position) (best events.Position, tried int, ok bool) {
	home, nearest := tileOf(from), float64(maxEviction)
	best = from
	for ring := 1; float64(ring)-0.5 < nearest; ring++ {
		for along := -ring; along < ring; along++ {
			for _, d := range [...]Tile{{along, -ring}, {ring, along}, {-along, ring}, {-ring, -along}} {
				to := Tile{home.X + d.X, home.Y + d.Y}.centre()
				if tried++; z.Free(to) && from.Distance(to) < nearest {
					best.X, best.Y, nearest, ok = to.X, to.Y, from.Distance(to), true
				}
			}
		}
	}
	return best, tried, ok
}

// besideBlocks moves an arriving player to the nearest free tile, if zone:block
// has put a wall where they arrive.
func (z *Zone) besideBlocks(p events.Position) events.Position {
	if z.walls.At(p.X, p.Y) {
		p, _, _ = z.nearestFree(p)
	}
	return p
}

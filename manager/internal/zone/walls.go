package zone

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/walls"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/pathfind"
	"github.com/superserver/superserver/manager/internal/tiled"
)

// liveWalls is the zone's walls as they are now. They begin as the map's grid, which other zones share. The
// first change in a tick makes a copy-on-write fork of the grid, and the tick tells clients how the two differ.
type liveWalls struct {
	*walls.Grid
	shown   *walls.Grid // at the last tick
	edition uint64      // rises with each change that adds walls

	bands [][]byte // the Walls records for a snapshot; see layout.BandTiles
	stale []bool   // by band; nil while bands is the map's own list
}

func newLiveWalls(l *layout.Layout) liveWalls {
	return liveWalls{Grid: l.Walls, shown: l.Walls, bands: l.WallRecords()}
}

// Tile is the square from X, Y to X+1, Y+1.
type Tile struct{ X, Y int }

func tileOf(p events.Position) Tile {
	p = p.Rounded()
	return Tile{int(math.Floor(p.X)), int(math.Floor(p.Y))}
}

func (t Tile) centre() events.Position {
	return events.Position{X: float64(t.X) + 0.5, Y: float64(t.Y) + 0.5}
}

// Free reports whether an entity can stand at a position now.
func (z *Zone) Free(p events.Position) bool {
	return p.Valid() && z.Layout.Bounds.Contains(p.X, p.Y) && !z.walls.At(p.X, p.Y)
}

// CheckFree is Free with the reason.
func (z *Zone) CheckFree(p events.Position) error {
	if z.Free(p) {
		return nil
	}
	if err := z.Layout.CheckFree(p); err != nil {
		return err
	}
	return fmt.Errorf("%g, %g is inside a wall that zone:block made in the zone %q", p.X, p.Y, z.Layout.Name)
}

// NewFinder returns a path finder of the caller's own, for the walls as they are in this tick.
func (z *Zone) NewFinder() *pathfind.Finder {
	f := pathfind.New(z.Layout.Paths())
	if z.walls.Grid != z.Layout.Walls {
		f.SetWalls(z.walls.Grid)
	}
	return f
}

// TilesOf returns the tiles of the map that an object covers, or for nil the one
// at a point. looked counts the tiles that it went through.
func (z *Zone) TilesOf(o *tiled.Object, at events.Position) (tiles []Tile, looked int, err error) {
	if o != nil {
		if tiles, looked, err = z.coveredBy(o); len(tiles) > 0 || err != nil {
			return tiles, looked, err
		}
	}
	if r := at.Rounded(); !at.Valid() || !z.Layout.Bounds.Contains(r.X, r.Y) {
		return nil, looked, fmt.Errorf("%g, %g is outside the zone %q", at.X, at.Y, z.Layout.Name)
	}
	return []Tile{tileOf(at)}, looked, nil
}

// coveredBy returns the tiles whose centres an object covers or, if it is too thin for any, those that it crosses.
func (z *Zone) coveredBy(o *tiled.Object) (tiles []Tile, looked int, _ error) {
	b := z.Layout.Bounds
	minX, minY, maxX, maxY := o.Box()
	left, top := int(max(math.Floor(minX), float64(b.MinX))), int(max(math.Floor(minY), float64(b.MinY)))
	right, bottom := int(min(math.Ceil(maxX), float64(b.MinX+b.Width))), int(min(math.Ceil(maxY), float64(b.MinY+b.Height)))
	if looked = max(right-left, 0) * max(bottom-top, 0); looked > maxBlockTiles {
		return nil, 0, fmt.Errorf("%q spans %d tiles, and the limit is %d; draw it as several areas", o.Name, looked, maxBlockTiles)
	}
	const half = 0.499 // of a tile, short of its neighbours
	for _, covers := range []func(x, y float64) bool{o.Contains, func(x, y float64) bool {
		return o.Touches(x-half, y-half, x+half, y+half) || o.Touches(x-half, y+half, x+half, y-half)
	}} {
		for y := top; y < bottom; y++ {
			for x := left; x < right; x++ {
				if covers(float64(x)+0.5, float64(y)+0.5) {
					tiles = append(tiles, Tile{x, y})
				}
			}
		}
		if len(tiles) > 0 {
			break
		}
	}
	return tiles, looked, nil
}

// Block makes walls of some of the map's tiles, or clears them. It keeps the slice. Whoever stands on a new
// wall moves to the nearest free tile, and looked counts the entities and tiles examined for that.
func (z *Zone) Block(tiles []Tile, blocked bool) (looked int, _ error) {
	tiles = slices.DeleteFunc(tiles, func(t Tile) bool { return z.walls.Wall(t.X, t.Y) == blocked })
	if err := z.charge(len(tiles)); err != nil || len(tiles) == 0 {
		return 0, err
	}
	z.putWalls(tiles, blocked)
	if blocked {
		var err error
		if looked, err = z.evict(tiles); err != nil {
			z.putWalls(tiles, false) // a pcall may let the handler go on
			return looked, err
		}
		z.onApply(func() { z.walls.edition++ })
	}
	z.onUndo(func() { z.putWalls(tiles, !blocked) })
	return looked, nil
}

func (z *Zone) putWalls(tiles []Tile, wall bool) {
	w := &z.walls
	if w.Grid == w.shown {
		if b := z.Layout.Bounds; w.Grid == nil {
			w.Grid = walls.New(b.MinX, b.MinY, b.Width, b.Height)
		} else {
			w.Grid = w.Fork()
		}
		z.paths.SetWalls(w.Grid)
	}
	for _, t := range tiles {
		w.Put(t.X, t.Y, wall)
	}
}

// showWalls adds to the frame how the walls have changed since the last tick.
func (z *Zone) showWalls() link.Range {
	w, f := &z.walls, &z.frame
	if w.Grid == w.shown {
		return link.Range{}
	}
	if w.stale == nil {
		w.bands, w.stale = slices.Clone(w.bands), make([]bool, len(w.bands))
	}
	data := w.appendChanges(f.data, w.Grid, w.shown, true)
	data = w.appendChanges(data, w.shown, w.Grid, false)
	w.shown = w.Grid
	return f.grownTo(data)
}

// appendChanges encodes the walls that one grid has and another lacks, and marks their bands as stale.
func (w *liveWalls) appendChanges(dst []byte, has, lacks *walls.Grid, blocked bool) []byte {
	for runs := range wire.ByRecord(has.RunsNotIn(lacks)) {
		dst = (&wire.WallChange{Blocked: blocked, Runs: runs}).Append(dst)
		for _, run := range runs {
			for band := run.Start / layout.BandTiles; band <= (run.Start+run.Length-1)/layout.BandTiles; band++ {
				w.stale[band] = true
			}
		}
	}
	return dst
}

// appendWalls adds a snapshot's records of the walls.
func (z *Zone) appendWalls(dst []byte) []byte {
	w := &z.walls
	for band, stale := range w.stale {
		if stale {
			w.bands[band], w.stale[band] = layout.EncodeBand(w.shown, band), false
		}
	}
	for _, records := range w.bands {
		dst = append(dst, records...)
	}
	for runs := range z.altered {
		dst = (&wire.Altered{Runs: runs}).Append(dst)
	}
	return dst
}

// altered yields the walls that the map lacks, and then the map's that the zone
// lacks. They are only for drawing, so each list stops at what fits a record.
func (z *Zone) altered(yield func([]wire.WallRun) bool) {
	now, original := z.walls.Grid, z.Layout.Walls
	if now == original {
		return
	}
	for _, differing := range [...]iter.Seq2[int, int]{now.RunsNotIn(original), original.RunsNotIn(now)} {
		for runs := range wire.ByRecord(differing) {
			if !yield(runs) {
				return
			}
			break
		}
	}
}

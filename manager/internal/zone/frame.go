package zone

import (
	"maps"
	"slices"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// frame is one tick's records. Each is encoded once, when the first viewer
// needs it, so the records of neighbours lie side by side and a viewer's many
// records come to a few ranges.
type frame struct {
	number uint64 // counts frames from 1; it marks which encodings are fresh
	data   []byte
	dirty  []*Entity
	tick   link.Range

	clock   link.Range    // empty unless the wall clock has just stepped
	stepped time.Duration // the sum of the wall clock's jumps that players have been told of

	walls       encoding   // all of them, for snapshots
	wallChanges link.Range // empty in most ticks

	thinned            int  // how many views will be thinned in the next frame
	anyThinned         bool // whether some are in this one
	trails, freeTrails []*trail

	stirring []*Entity    // a cell's ordinary members that have news
	actions  []link.Range // the viewer's, to be put in the order that they happened
	leavings []link.Range // the viewer's, which come last
}

// shown is what viewers were told of an entity at the last tick. Who saw whom
// follows from it, so no viewer needs a list of what it sees.
type shown struct {
	position events.Position
	visible  bool
	cell     *cell
}

// news is what has happened to an entity since the last tick.
type news struct {
	stopped, jumped bool
	changed         bool                // its speed or properties
	remade          bool                // it must leave and enter again, since no Change could tell
	regrouped       bool                // a player joined or left a group, and so may see other things
	keys            map[string]struct{} // the properties that changed
	actions         []action

	enter, update, leave encoding
}

type encoding struct {
	frame uint64
	link.Range
}

func (z *Zone) touch(e *Entity) {
	if !e.dirty {
		e.dirty = true
		z.frame.dirty = append(z.frame.dirty, e)
	}
}

// grownTo takes the frame's data with more appended, and returns the new part.
func (f *frame) grownTo(data []byte) link.Range {
	r := link.Range{Start: uint32(len(f.data)), End: uint32(len(data))}
	f.data = data
	return r
}

func (e *Entity) describe() events.Entity {
	return events.Entity{ID: e.ID, Kind: e.Kind, Name: e.name, Position: e.position, Speed: e.speed, Properties: e.public.all()}
}

func (f *frame) enter(e *Entity) link.Range {
	if e.news.enter.frame != f.number {
		enter := wire.Enter{Entity: e.describe()}
		e.news.enter = encoding{f.number, f.grownTo(enter.Append(f.data))}
	}
	return e.news.enter.Range
}

func (f *frame) leave(e *Entity) link.Range {
	if e.news.leave.frame != f.number {
		leave := wire.Leave{ID: e.ID}
		e.news.leave = encoding{f.number, f.grownTo(leave.Append(f.data))}
	}
	return e.news.leave.Range
}

// update returns an entity's Move and Change, either of which may be absent.
func (f *frame) update(e *Entity) link.Range {
	if e.news.update.frame != f.number {
		e.news.update = encoding{f.number, f.grownTo(e.appendChange(e.appendMove(f.data)))}
	}
	return e.news.update.Range
}

func (e *Entity) hasMove() bool {
	return e.shown.position != e.position || e.news.stopped || e.news.jumped
}

func (e *Entity) appendMove(dst []byte) []byte {
	if !e.hasMove() {
		return dst
	}
	return e.appendMoveFrom(dst, e.shown.position, e.news.stopped)
}

func (e *Entity) appendMoveFrom(dst []byte, from events.Position, stopped bool) []byte {
	to := e.position
	move := wire.Move{
		ID: e.ID, DX: to.X - from.X, DY: to.Y - from.Y, DZ: to.Z - from.Z, Facing: to.Facing,
		Stop: stopped, Jump: e.news.jumped,
	}
	return move.Append(dst)
}

func (e *Entity) appendChange(dst []byte) []byte {
	if !e.news.changed {
		return dst
	}
	change := wire.Change{ID: e.ID, Speed: e.speed, Properties: e.public.object(slices.Sorted(maps.Keys(e.news.keys)))}
	return change.Append(dst)
}

// beginFrame marks the cells in which viewers have something to find.
func (z *Zone) beginFrame() {
	f := &z.frame
	f.number++
	tick := wire.Tick{Number: z.tick()}
	f.tick = f.grownTo(tick.Append(f.data))
	f.clock = z.clockRecord()
	f.wallChanges = z.showWalls()
	f.anyThinned, f.thinned = f.thinned > 0, 0
	z.touchTrails()
	for i, e := range f.dirty {
		if prefetchAhead(f.dirty, i); e.cell != nil {
			e.cell.stirred = f.number
		}
		if old := e.shown.cell; old != nil && old != e.cell {
			old.stirred = f.number
			old.departed = append(old.departed, e)
		}
		// Only a flood of removed properties makes a Change this long.
		if len(e.news.keys) > 32 && len(e.appendChange(nil)) > events.MaxJSON {
			e.news.remade, e.news.changed = true, false
			if e.Player != nil {
				e.Player.wantsSnapshot = true
			}
		}
		if f.anyThinned {
			f.beginTrail(e)
		}
	}
}

func (z *Zone) endFrame() {
	f := &z.frame
	for _, e := range f.dirty {
		if old := e.shown.cell; old != nil {
			old.departed = emptied(old.departed)
		}
		if e.trail != nil {
			f.extendTrail(e)
		}
		e.shown = shown{e.position, !e.gone && !e.hidden, e.cell}
		e.news, e.dirty = news{actions: e.news.actions[:0]}, false
	}
	f.dirty = emptied(f.dirty)
	if f.data = f.data[:0]; cap(f.data) > 4<<20 {
		f.data = nil
	}
}

package zone

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// Entity is a player or an NPC. Its methods that return an error belong in a transaction.
type Entity struct {
	shown    shown // first, with position: every tick reads these for every viewer
	position events.Position
	hidden   bool
	gone     bool
	dirty    bool // it is in frame.dirty
	cell     *cell
	slot     int // its index in the cell

	ID     events.EntityID
	Kind   string
	Values Values
	Player *Player // nil for an NPC
	Script any     // for the Rules to use

	zone   *Zone
	name   string
	speed  float64
	public public
	news   news
	trail  *trail // nil for most
	tasks  map[*Task]struct{}
	npc    npc
	force  force

	revealed map[Audience]struct{} // who may know of it while it is hidden
}

// Name is what others see it called.
func (e *Entity) Name() string { return e.name }

// Position is where it is, or was last.
func (e *Entity) Position() events.Position { return e.position }

// Speed is in units a second.
func (e *Entity) Speed() float64 { return e.speed }

// Hidden reports whether others cannot see it.
func (e *Entity) Hidden() bool { return e.hidden }

// Valid reports whether it is still in the zone.
func (e *Entity) Valid() bool { return !e.gone }

func within(a, b events.Position, radius float64) bool {
	dx, dy := a.X-b.X, a.Y-b.Y
	return dx*dx+dy*dy <= radius*radius
}

// Footprint is roughly the memory that it and its values take, in bytes.
func (e *Entity) Footprint() int {
	const itself, perKey = 1 << 10, 64
	return itself + e.Values.bytes + e.public.bytes + perKey*(e.Values.Len()+len(e.public.values)+len(e.revealed))
}

func (e *Entity) errGone() error {
	return fmt.Errorf("%q has left the zone; check .valid after a wait, or before using an entity that you kept", e.name)
}

// change is Zone.charge for a change to this entity, and fails if it has left.
func (e *Entity) change(bytes int) error {
	if e.gone {
		return e.errGone()
	}
	return e.zone.charge(bytes)
}

// add puts a new entity in the zone.
func (z *Zone) add(e *Entity) {
	for {
		z.lastID = z.lastID%maxEntityID + 1
		if z.entities[z.lastID] == nil {
			break
		}
	}
	e.ID, e.zone = z.lastID, z
	e.Values.entity = e
	z.entities[e.ID] = e
	z.grid.insert(e)
	z.touch(e)
}

// remove takes an entity out for good.
func (z *Zone) remove(e *Entity) {
	e.gone = true
	delete(z.entities, e.ID)
	z.grid.remove(e)
	z.touch(e)
	for t := range e.tasks {
		t.end()
	}
}

func (e *Entity) moveTo(p events.Position) {
	e.position = p
	e.zone.grid.update(e)
	e.zone.touch(e)
}

// checkStanding refuses a position that is not free, as given or once rounded.
func (z *Zone) checkStanding(p events.Position) error {
	return cmp.Or(z.CheckFree(p), z.CheckFree(p.Rounded()))
}

// Teleport moves it at once. An NPC's walk ends.
func (e *Entity) Teleport(to events.Position) error {
	if err := e.change(0); err != nil {
		return err
	}
	z := e.zone
	if err := z.checkStanding(to); err != nil {
		return err
	}
	if e.Player != nil && z.txn.inArea {
		if err := e.Player.bounce(); err != nil {
			return err
		}
	}
	e.jump(to.Rounded())
	z.onApply(e.halt)
	return nil
}

// jump puts it on a free position in the transaction, and ends a push.
func (e *Entity) jump(to events.Position) {
	z, from := e.zone, e.position
	e.moveTo(to)
	z.onUndo(func() { e.moveTo(from) })
	z.onApply(func() {
		e.news.jumped, e.force.slide = true, nil
		if p := e.Player; p != nil {
			z.place(p, wire.CauseTeleport)
			z.followUp(func() { z.crossAreas(p, p.position) })
		}
	})
}

// Face turns it, in degrees. A player's next step turns them again.
func (e *Entity) Face(degrees float64) error {
	if err := e.change(0); err != nil {
		return err
	}
	from, to := e.position, e.position
	if to.Facing = degrees; !to.Valid() {
		return errors.New("facing must be a number of degrees")
	}
	e.moveTo(to.Rounded())
	e.zone.onUndo(func() { e.moveTo(from) })
	return nil
}

// SetSpeed changes how fast it may walk.
func (e *Entity) SetSpeed(speed float64) error {
	if err := e.change(0); err != nil {
		return err
	}
	if !(speed >= 0 && speed <= MaxSpeed) {
		return fmt.Errorf("speed must be from 0 to %d, not %g", MaxSpeed, speed)
	}
	old := e.speed
	if e.speed = math.Round(speed*1000) / 1000; e.speed == old {
		return nil
	}
	z := e.zone
	z.onUndo(func() { e.speed = old })
	z.onApply(func() {
		e.news.changed = true
		z.touch(e)
		if e.Player != nil {
			z.pace(e.Player)
		}
	})
	return nil
}

// Hide takes it out of everyone else's view, or puts it back.
func (e *Entity) Hide(hidden bool) error {
	if err := e.change(0); err != nil {
		return err
	}
	old := e.hidden
	e.hidden = hidden
	e.zone.touch(e)
	e.zone.onUndo(func() { e.hidden = old })
	return nil
}

// SayTo makes it talk to one player who sees it, or to all of them if to is nil.
func (e *Entity) SayTo(to *Player, text string) error {
	if err := e.change(len(text)); err != nil {
		return err
	}
	if err := CheckText(text); err != nil {
		return err
	}
	e.actFor(to, &wire.Talk{ID: e.ID, Text: text}, nil)
	return nil
}

// CheckText refuses a line of talk that cannot be sent.
func CheckText(text string) error {
	if len(text) > events.MaxText {
		return fmt.Errorf("the text has %d bytes; the limit is %d", len(text), events.MaxText)
	}
	if !utf8.ValidString(text) {
		return errors.New("the text is not UTF-8; string.sub counts bytes, and can cut a character in two")
	}
	return nil
}

// EmitTo sends a message to one player who sees it, or to all of them if to is nil.
func (e *Entity) EmitTo(to *Player, name, data string) error {
	if err := e.change(len(name) + len(data)); err != nil {
		return err
	}
	if err := checkNoticeName(name); err != nil {
		return err
	}
	e.actFor(to, &wire.Emit{ID: e.ID, Name: name, Data: data}, nil)
	return nil
}

package zone

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/superserver/superserver/events"
)

// npc is the part of an Entity that players lack.
type npc struct {
	senses  Senses
	motion  *motion
	prompts int // it stands still while it waits for answers
}

// Spawn adds an NPC.
func (z *Zone) Spawn(kind, name string, at events.Position, speed float64) (*Entity, error) {
	if err := z.charge(0); err != nil {
		return nil, err
	}
	if len(z.entities)-len(z.players) >= maxNPCs {
		return nil, fmt.Errorf("too many NPCs (the limit is %d in a zone)", maxNPCs)
	}
	if err := cmp.Or(z.checkStanding(at), CheckName(name)); err != nil {
		return nil, err
	}
	e := &Entity{Kind: kind, name: name, position: at.Rounded(), speed: speed}
	e.Values.load(z, nil, entityQuota)
	z.add(e)
	z.onUndo(func() { z.remove(e) })
	return e, nil
}

// CheckName refuses a name that cannot be sent.
func CheckName(name string) error {
	if len(name) > MaxEntityName || !utf8.ValidString(name) {
		return fmt.Errorf("a name must be UTF-8 text of at most %d bytes", MaxEntityName)
	}
	return nil
}

// Despawn removes an NPC. Its tasks end; the one that called runs on to its next wait.
func (e *Entity) Despawn() error {
	if err := e.change(0); err != nil {
		return err
	}
	z := e.zone
	e.gone = true
	z.onUndo(func() { e.gone = false })
	z.onApply(func() {
		e.halt()
		z.remove(e)
	})
	return nil
}

// Rename changes an NPC's name. Viewers see it leave and enter again.
func (e *Entity) Rename(name string) error {
	if e.Player != nil {
		return errors.New("a player's name cannot be changed")
	}
	if err := cmp.Or(e.change(len(name)), CheckName(name)); err != nil || name == e.name {
		return err
	}
	old := e.name
	e.name = name
	e.zone.onUndo(func() { e.name = old })
	e.zone.onApply(func() {
		e.news.remade = true
		e.zone.touch(e)
	})
	return nil
}

// NPCs returns the zone's NPCs, by id.
func (z *Zone) NPCs() []*Entity { return z.NPCsOf("") }

// NPCsOf is NPCs for one kind, or for all with "".
func (z *Zone) NPCsOf(kind string) []*Entity {
	var npcs []*Entity
	for _, e := range z.entities {
		if e.Player == nil && !e.gone && (kind == "" || e.Kind == kind) {
			npcs = append(npcs, e)
		}
	}
	slices.SortFunc(npcs, func(a, b *Entity) int { return cmp.Compare(a.ID, b.ID) })
	return npcs
}

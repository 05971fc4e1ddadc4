package zone

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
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

// Senses is what an NPC notices.
type Senses struct {
	Range   float64 // how near a player must be to be noticed, and to interact
	Hearing float64 // how far it hears talk; 0 if it does not listen
	Greets  bool    // it wants to know who comes in range
}

// noticing is how far around a player there may be an NPC that notices them.
type noticing struct{ reach, hearing float64 }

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

// SetSenses sets what an NPC notices.
func (e *Entity) SetSenses(s Senses) {
	e.npc.senses = s
	n := &e.zone.noticing
	n.hearing = max(n.hearing, s.Hearing)
	if s.Greets {
		n.reach = max(n.reach, s.Range)
	}
}

// NPCs returns the zone's NPCs, by id.
func (z *Zone) NPCs() []*Entity {
	var npcs []*Entity
	for _, e := range z.entities {
		if e.Player == nil && !e.gone {
			npcs = append(npcs, e)
		}
	}
	slices.SortFunc(npcs, func(a, b *Entity) int { return cmp.Compare(a.ID, b.ID) })
	return npcs
}

// npcsNear appends the NPCs around a player that pass a test.
func (z *Zone) npcsNear(found []*Entity, p *Player, radius float64, test func(*Entity) bool) []*Entity {
	if radius == 0 || p.hidden {
		return found
	}
	for c := range z.grid.in(z.grid.around(p.position, radius)) {
		if c.npcs == 0 {
			continue
		}
		for _, e := range c.members {
			if e.Player == nil && test(e) {
				found = append(found, e)
			}
		}
	}
	return found
}

// noticePlayers tells NPCs of the players who have come in range. Those that
// it has no time for are noticed at a later tick.
func (z *Zone) noticePlayers() {
	if z.noticing.reach == 0 {
		return
	}
	var scratch [8]*Entity
	for _, p := range z.players { // no player leaves before the zone settles
		maps.DeleteFunc(p.near, func(e *Entity, _ bool) bool { return !e.inReach(p, leeway) || p.hidden })
		fresh := z.npcsNear(scratch[:0], p, z.noticing.reach, func(e *Entity) bool {
			return e.npc.senses.Greets && e.inReach(p, 0) && !p.near[e]
		})
		for _, e := range fresh {
			if e.inReach(p, 0) && !p.hidden { // an earlier handler may have changed either
				if p.near == nil {
					p.near = map[*Entity]bool{}
				}
				p.near[e] = true
				z.approach(e, p)
			}
			if z.host.Overrun() {
				return
			}
		}
	}
}

func (z *Zone) approach(e *Entity, p *Player) {
	z.transact("on_approach", ifRoom, func() error { return z.rules.Approach(e, p) })
}

func (e *Entity) inReach(p *Player, extra float64) bool {
	return !e.gone && within(e.position, p.position, e.npc.senses.Range+extra)
}

// overhear tells the NPCs in earshot what a player said, each in its own transaction.
func (z *Zone) overhear(p *Player, text string) {
	listeners := z.npcsNear(nil, p, z.noticing.hearing, func(e *Entity) bool {
		return e.npc.senses.Hearing > 0 && within(e.position, p.position, e.npc.senses.Hearing)
	})
	var deaf []string // kinds that ran away on this line, as each of their crowd would
	for _, e := range listeners {
		z.followUp(func() {
			if e.gone || p.gone || slices.Contains(deaf, e.Kind) {
				return
			}
			z.transact("on_talk", ifRoom, func() error {
				err := z.rules.Hear(e, p, text)
				if err != nil && RanAway(err) {
					deaf = append(deaf, e.Kind)
				}
				return err
			})
		})
	}
}

package zone

import (
	"maps"
	"slices"
)

// Senses is what an NPC notices.
type Senses struct {
	Range   float64 // how near a player must be to be noticed, and to interact
	Hearing float64 // how far it hears talk; 0 if it does not listen
	Greets  bool    // it wants to know who comes in range
}

// noticing is how far around a player there may be an NPC that notices them.
type noticing struct{ reach, hearing float64 }

// SetSenses sets what an NPC notices.
func (e *Entity) SetSenses(s Senses) {
	e.npc.senses = s
	n := &e.zone.noticing
	n.hearing = max(n.hearing, s.Hearing)
	if s.Greets {
		n.reach = max(n.reach, s.Range)
	}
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
	for _, p := range z.players { // no player leaves before the follow-ups run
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
	var deaf []string // kinds whose on_talk ran away on this line; the rest of that kind are skipped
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

package zone

import "fmt"

// Audience is one character, or else everyone in a group. It is plain data.
type Audience struct {
	UID   uint64
	Group string
}

// Reveal lets an audience see, hear and target the entity while it is hidden, or ends that.
func (e *Entity) Reveal(to Audience, revealed bool) error {
	if err := e.change(len(to.Group)); err != nil {
		return err
	}
	if to.UID == 0 {
		if err := CheckGroupName(to.Group); err != nil {
			return err
		}
	}
	if _, was := e.revealed[to]; was == revealed {
		return nil
	}
	if revealed && len(e.revealed) >= maxRevealed {
		return fmt.Errorf("%q is revealed to %d players and groups already; reveal it to a group that they join", e.name, maxRevealed)
	}
	e.putRevealed(to, revealed)
	e.zone.touch(e)
	e.zone.onUndo(func() { e.putRevealed(to, !revealed) })
	return nil
}

func (e *Entity) putRevealed(to Audience, revealed bool) {
	if !revealed {
		delete(e.revealed, to)
		return
	}
	if e.revealed == nil {
		e.revealed = map[Audience]struct{}{}
	}
	e.revealed[to] = struct{}{}
}

// showsTo reports whether a player may know of it. For an NPC, p is nil.
func (e *Entity) showsTo(p *Player) bool { return !e.hidden || e.revealedTo(p) }

func (e *Entity) revealedTo(p *Player) bool {
	if p == nil || len(e.revealed) == 0 {
		return false
	}
	if _, ok := e.revealed[Audience{UID: p.UID}]; ok {
		return true
	}
	for group := range p.groups {
		if _, ok := e.revealed[Audience{Group: group}]; ok {
			return true
		}
	}
	return false
}

// witnesses lists the players in view of a hidden entity to whom it is revealed.
func (e *Entity) witnesses() (found []*Player) {
	if !e.hidden || len(e.revealed) == 0 {
		return nil
	}
	z := e.zone
	for c := range z.grid.in(z.grid.around(e.position, z.view)) {
		for _, other := range c.members {
			if e.revealedTo(other.Player) {
				found = append(found, other.Player)
			}
		}
	}
	return found
}

// secrets is the hidden entities that a player's client has in view. For any other entity, that follows from
// where both stood at the last tick. For a revealed one it does not, so it is recorded here.
type secrets map[*Entity]struct{}

// note records whether the client has a hidden entity from now on, and reports whether it had.
func (s *secrets) note(e *Entity, has bool) (had bool) {
	_, had = (*s)[e]
	switch {
	case has == had:
	case had:
		delete(*s, e)
	case *s == nil:
		*s = secrets{e: {}}
	default:
		(*s)[e] = struct{}{}
	}
	return had
}

package zone

import (
	"slices"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// action is a line of talk, a cast or an emit, with where it could be seen from.
type action struct {
	record   link.Range
	position events.Position
	hidden   bool
	limits   *limits // nil for most
}

// limits narrows who gets an action, beyond those in view of an entity that is not hidden.
type limits struct {
	to        *Player   // it is for this player alone
	witnesses []*Player // who may get it although the entity was hidden

	// If a cast's target is hidden, those who may not see it get untargeted: the same cast without a target.
	target     *Entity
	untargeted link.Range
}

type record interface{ Append([]byte) []byte }

// act shows a record to all who see the entity, if the transaction applies.
func (e *Entity) act(r record) { e.actFor(nil, r, nil) }

// actFor is act for one viewer only, or for all if to is nil. For a Cast, target is its target.
func (e *Entity) actFor(to *Player, r record, target *Entity) {
	position, hidden, witnesses := e.position, e.hidden, e.witnesses()
	e.zone.onApply(func() {
		f := &e.zone.frame
		a := action{record: f.grownTo(r.Append(f.data)), position: position, hidden: hidden}
		if secret := target != nil && !target.shown.visible; secret || to != nil || witnesses != nil {
			a.limits = &limits{to: to, witnesses: witnesses}
			if secret {
				cast := *r.(*wire.Cast)
				cast.Target = 0
				a.limits.target, a.limits.untargeted = target, f.grownTo(cast.Append(f.data))
			}
		}
		e.news.actions = append(e.news.actions, a)
		e.zone.touch(e)
	})
}

// recordFor returns what a player in view of an action gets, which may be nothing.
func (a *action) recordFor(p *Player, own bool) link.Range {
	l := a.limits
	switch {
	case a.hidden && !own && (l == nil || !slices.Contains(l.witnesses, p)), l != nil && l.to != nil && l.to != p:
		return link.Range{}
	case l != nil && l.target != nil && !own && l.target != &p.Entity && !l.target.showsTo(p):
		return l.untargeted
	}
	return a.record
}

package zone

import (
	"slices"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/tiled"
)

// crossing is a move that was checked for areas.
type crossing struct{ from, to events.Position }

// crossAreas runs the handlers of the areas that a player has left and entered on the way from a position. A
// portal is used only if the move began outside it, so arriving on one is safe.
func (z *Zone) crossAreas(p *Player, from events.Position) {
	if z.areas == nil || p.gone {
		return
	}
	to := p.position
	p.crossed = crossing{from, to}
	var scratch [8]*tiled.Object
	touched := slices.DeleteFunc(z.areas.Touched(scratch[:0], from, to), func(o *tiled.Object) bool {
		return slices.Contains(p.areas, o) || o.Class == layout.Portal && o.Contains(from.X, from.Y)
	})
	p.areas = slices.DeleteFunc(p.areas, func(o *tiled.Object) bool {
		left := !o.Contains(to.X, to.Y)
		if left {
			z.announceArea(p, o, false)
		}
		return left
	})
	for _, o := range touched {
		if o.Class == layout.Portal {
			z.usePortal(p, o)
			continue
		}
		z.announceArea(p, o, true)
		if o.Contains(to.X, to.Y) {
			p.areas = append(p.areas, o)
		} else {
			z.announceArea(p, o, false)
		}
	}
}

func (z *Zone) announceArea(p *Player, area *tiled.Object, entered bool) {
	z.followUp(func() {
		if !p.gone {
			z.areaHook(p, area, entered)
		}
	})
}

func (z *Zone) areaHook(p *Player, area *tiled.Object, entered bool) {
	what := "leave_area"
	if entered {
		what, p.announced = "enter_area", append(p.announced, area)
	} else {
		p.announced = slices.DeleteFunc(p.announced, func(o *tiled.Object) bool { return o == area })
	}
	z.transact(what, ifRoom, func() error {
		z.txn.inArea = true
		return z.rules.Area(p, area, entered)
	})
}

// leaveAreas pairs each enter_area with a leave_area when the player goes.
func (z *Zone) leaveAreas(p *Player) {
	areas := p.announced // only areas whose enter_area has run; the others get neither hook
	p.areas, p.announced = nil, nil
	for _, area := range areas {
		z.areaHook(p, area, false)
	}
}

func (z *Zone) usePortal(p *Player, portal *tiled.Object) {
	generation := p.generation
	z.followUp(func() {
		if p.gone || p.exit != nil || p.generation != generation {
			return // an area's handler has sent them elsewhere
		}
		z.transact("portal", always, func() error {
			to, at, err := z.Atlas.Through(z.Layout, portal, z.Random)
			if err != nil {
				return err
			}
			return p.Travel(to, at)
		})
	})
}

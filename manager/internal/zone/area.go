package zone

import (
	"math"
	"slices"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/tiled"
)

// areaIndex lists the areas and portals that reach into each cell of the grid.
type areaIndex struct {
	shape grid
	cells [][]*tiled.Object // nil in a zone with none
}

func newAreaIndex(l *layout.Layout) areaIndex {
	x := areaIndex{shape: newGrid(l.Bounds)}
	x.shape.cells = nil
	for _, o := range l.Objects {
		if o.Class != layout.Area && o.Class != layout.Portal {
			continue
		}
		if x.cells == nil {
			x.cells = make([][]*tiled.Object, x.shape.columns*x.shape.rows)
		}
		s := x.covering(o.Box())
		for row := s.top; row <= s.bottom; row++ {
			for column := s.left; column <= s.right; column++ {
				i := row*x.shape.columns + column
				x.cells[i] = append(x.cells[i], o)
			}
		}
	}
	return x
}

func (x *areaIndex) covering(minX, minY, maxX, maxY float64) span {
	a, b := x.shape.around(events.Position{X: minX, Y: minY}, 0), x.shape.around(events.Position{X: maxX, Y: maxY}, 0)
	return span{a.left, a.top, b.right, b.bottom}
}

// touched appends the areas and portals that a step meets.
func (x *areaIndex) touched(found []*tiled.Object, from, to events.Position) []*tiled.Object {
	s := x.covering(math.Min(from.X, to.X), math.Min(from.Y, to.Y), math.Max(from.X, to.X), math.Max(from.Y, to.Y))
	for row := s.top; row <= s.bottom; row++ {
		for _, cell := range x.cells[row*x.shape.columns+s.left : row*x.shape.columns+s.right+1] {
			for _, o := range cell {
				if o.Touches(from.X, from.Y, to.X, to.Y) && !slices.Contains(found, o) {
					found = append(found, o)
				}
			}
		}
	}
	return found
}

// crossAreas notes the areas that a player has left and entered by coming from
// a position. Only walking into a portal uses it, so arriving on one is safe.
func (z *Zone) crossAreas(p *Player, from events.Position) {
	if z.areas.cells == nil || p.gone {
		return
	}
	to := p.position
	var scratch [8]*tiled.Object
	touched := slices.DeleteFunc(z.areas.touched(scratch[:0], from, to), func(o *tiled.Object) bool {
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
	areas := p.announced // crossings that are still to be announced never will be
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

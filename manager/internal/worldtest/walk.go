package worldtest

import (
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/pathfind"
	"github.com/superserver/superserver/manager/internal/tiled"
	"github.com/superserver/superserver/manager/internal/zone"
)

// reach is how near an entity a walk to it ends.
const reach = 1

func step(from, to events.Position, stop bool) events.Event {
	to.Z, to.Facing = from.Z, math.Mod(math.Atan2(to.Y-from.Y, to.X-from.X)*180/math.Pi+360, 360)
	return events.Event{Kind: events.KindWalk, Position: to, Stop: stop}
}

func walkTo(c call) lua.LValue {
	p, to := c.client(), c.position(c.arg(1), c.homeSite()).Rounded()
	target, _ := unwrap[*handle](c.arg(1))
	c.check(p.present())
	return c.act(func() (lua.LValue, error) {
		arrived, err := p.walk(to, target)
		return lua.LBool(arrived), err
	})
}

// walk takes a step each tick, to a position or after a target.
func (c *client) walk(to events.Position, target *handle) (arrived bool, _ error) {
	e, z, l := c.handle.entity, c.handle.zone, c.handle.zone.Layout
	var path []pathfind.Point
	for range maxWalk / zone.TickInterval {
		from := e.Position()
		if target != nil {
			now := target.entity.Position()
			if !target.entity.Valid() || target.zone != z || from.Distance(now) <= reach {
				return target.entity.Valid() && target.zone == z, nil
			}
			if now.Distance(to) > reach/2.0 {
				to, path = now, nil
			}
		} else if from.Distance(to) == 0 {
			return true, nil
		}
		if len(path) == 0 {
			path = findPath(c.handle.zone, from, to)
		}
		if len(path) == 0 || e.Speed() == 0 {
			return false, nil
		}
		next := events.Position{X: path[0].X, Y: path[0].Y}
		if part := e.Speed() * zone.TickInterval.Seconds() / from.Distance(next); part < 1 {
			next.X, next.Y = from.X+(next.X-from.X)*part, from.Y+(next.Y-from.Y)*part
		} else {
			path = path[1:]
		}
		generation := c.placement.Generation
		stop := len(path) == 0 || target != nil && next.Distance(to) <= reach
		verdict, err := c.send(step(from, next, stop))
		if err != nil || !verdict.Accepted {
			return false, err
		}
		if c.closed != nil || c.placement.Generation != generation {
			// Being taken away by the portal or area that one was walking into is arriving.
			return stop || slices.ContainsFunc(l.Objects, func(o *tiled.Object) bool {
				return (o.Class == layout.Portal || o.Class == layout.Area) && o.Contains(to.X, to.Y) &&
					!o.Contains(from.X, from.Y) && o.Touches(from.X, from.Y, next.X, next.Y)
			}), nil
		}
	}
	return false, nil
}

func findPath(z *zone.Zone, from, to events.Position) (path []pathfind.Point) {
	if !z.Free(to) {
		return nil
	}
	finder, done := z.NewFinder(), false
	finder.Find(pathfind.Point{X: from.X, Y: from.Y}, pathfind.Point{X: to.X, Y: to.Y},
		func(found []pathfind.Point, _ bool) { path, done = found, true })
	for !done {
		finder.Work(math.MaxInt32)
	}
	return path
}

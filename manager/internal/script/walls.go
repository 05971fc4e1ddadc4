package script

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/tiled"
	"github.com/superserver/superserver/manager/internal/zone"
)

func block(c call, z *zone.Zone) int {
	at, next := c.where(1, events.Position{})
	blocked := c.switchedOn(next)
	tiles, looked, err := z.TilesOf(ObjectOf(z.Layout, c.arg(1), at), at)
	c.check(err)
	c.vm.Spend(looked)
	looked, err = z.Block(tiles, blocked)
	c.vm.Spend(looked / tilesPerStep)
	return c.done(err)
}

// ObjectOf returns the map object that a position argument names, either by a string or by a table from
// zone:place. It returns nil for any other position. at is the argument's coordinates.
func ObjectOf(l *layout.Layout, where lua.LValue, at events.Position) *tiled.Object {
	switch v := where.(type) {
	case lua.LString:
		return l.Find(string(v))
	case *lua.LTable:
		name, class := v.RawGetString("name"), v.RawGetString("class")
		if class == lua.LNil {
			return nil
		}
		for _, o := range l.Objects {
			if o.X == at.X && o.Y == at.Y && name == lua.LString(o.Name) && class == lua.LString(o.Class) {
				return o
			}
		}
	}
	return nil
}

func ray(c call, z *zone.Zone) int {
	from, next := c.where(1, events.Position{})
	to, _ := c.where(next, from)
	c.check(zone.CheckPoint(from))
	c.check(zone.CheckPoint(to))
	last, stopped := z.Ray(from, to)
	c.vm.Spend(int(from.Distance(last)))
	return c.give(c.position(last), lua.LBool(stopped))
}

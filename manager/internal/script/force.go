package script

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/zone"
)

func push(c call, e *zone.Entity) int {
	to, next := c.where(1, e.Position())
	seconds := c.toNumberIn(c.arg(next), "the time", zone.DefaultPush.Seconds(), 0, zone.MaxPush.Seconds())
	return c.done(e.Push(to, c.toDuration(lua.LNumber(seconds), "the time")))
}

func root(c call, e *zone.Entity) int { return c.done(e.Root(c.toDuration(c.arg(1), "the time"))) }

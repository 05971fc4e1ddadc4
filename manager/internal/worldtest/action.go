package worldtest

import (
	"maps"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/script"
	"github.com/superserver/superserver/manager/internal/zone"
)

// withForces adds to an entity's members those that hide, reveal, push and root it.
func withForces(m members) members {
	m.fields["hidden"] = func(c call) lua.LValue { return lua.LBool(c.entity().Hidden()) }
	m.fields["rooted"] = func(c call) lua.LValue { return lua.LBool(c.entity().Rooted()) }
	maps.Copy(m.methods, map[string]function{
		"hide": func(c call) lua.LValue {
			hidden := c.switchedOn(1)
			return c.change(func(e *zone.Entity) error { return e.Hide(hidden) })
		},
		"reveal": func(c call) lua.LValue {
			to, revealed := c.audience(), c.switchedOn(2)
			return c.change(func(e *zone.Entity) error { return e.Reveal(to, revealed) })
		},
		"push": func(c call) lua.LValue {
			to, takes := c.position(c.arg(1), c.homeSite()), zone.DefaultPush
			if c.arg(2) != lua.LNil {
				takes = c.seconds(2, zone.MaxPush)
			}
			return c.change(func(e *zone.Entity) error { return e.Push(to, takes) })
		},
		"root": func(c call) lua.LValue {
			lasts := c.seconds(1, maxGameTime)
			return c.change(func(e *zone.Entity) error { return e.Root(lasts) })
		},
	})
	return m
}

// withWalls adds to a zone's members those about its walls.
func withWalls(m members) members {
	m.methods["is_free"] = func(c call) lua.LValue {
		z := c.zoneAt(c.ownSite())
		return lua.LBool(z.Free(c.position(c.arg(1), siteOf(z)).Rounded()))
	}
	m.methods["block"] = func(c call) lua.LValue {
		z := c.zoneAt(c.ownSite())
		at, blocked := c.position(c.arg(1), siteOf(z)), c.switchedOn(2)
		tiles, _, err := z.TilesOf(script.ObjectOf(z.Layout, c.arg(1), at), at)
		c.check(err)
		return c.do(func() error {
			return c.thenTick(c.atomically(z, func() error {
				_, err := z.Block(tiles, blocked)
				return err
			}))
		})
	}
	return m
}

// switchedOn reads a last argument that is true when left out.
func (c call) switchedOn(n int) bool {
	return c.L.GetTop() <= n || c.arg(n) != lua.LNil && bool(as[lua.LBool](c, c.arg(n), "the last argument", "true or false"))
}

func (c call) seconds(n int, most time.Duration) time.Duration {
	seconds := c.number(c.arg(n), "the time")
	if seconds < 0 || seconds > most.Seconds() {
		c.fail("the time must be from 0 to %.0f seconds, not %g", most.Seconds(), seconds)
	}
	return time.Duration(seconds * float64(time.Second))
}

// audience reads the first argument of reveal.
func (c call) audience() zone.Audience {
	if group, ok := c.arg(1).(lua.LString); ok {
		return zone.Audience{Group: string(group)}
	}
	h := c.other()
	if h.client == nil {
		c.fail("%s is an NPC, and only a player can be shown something", h.entity.Name())
	}
	return zone.Audience{UID: h.client.uid}
}

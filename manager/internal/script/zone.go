package script

import (
	"maps"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/manager/internal/tiled"
	"github.com/superserver/superserver/manager/internal/zone"
)

func zoneMembers() members[*zone.Zone] {
	m := members[*zone.Zone]{
		"name":       field(func(_ *Scripts, z *zone.Zone) lua.LValue { return lua.LString(z.Layout.Name) }),
		"properties": field(func(s *Scripts, z *zone.Zone) lua.LValue { return s.properties(z.Layout.Properties) }),
		"state": {
			get: func(s *Scripts, _ *zone.Zone) lua.LValue { return s.zoneState },
			set: func(c call, _ *zone.Zone) { c.zoneState = c.toTable(c.arg(1), "it") },
		},
		"instance": field(func(_ *Scripts, z *zone.Zone) lua.LValue { return textOrNil(z.Instance) }),
		"close":    method(func(c call, z *zone.Zone) int { return c.done(z.Close()) }),

		"spawn":  method(spawnNPC),
		"entity": method(findEntity),
		"npcs":   method(listNPCs),
		"block":  method(block),
		"ray":    method(ray),
		"players": method(func(c call, z *zone.Zone) int {
			return c.give(list(c.Scripts, z.Players(), func(p *zone.Player) lua.LValue { return c.entity(&p.Entity) }))
		}),
		"nearby": method(func(c call, _ *zone.Zone) int {
			at, next := c.where(1, events.Position{})
			return c.nearby(at, next, nil)
		}),
		"place": method(func(c call, z *zone.Zone) int {
			if place := z.Layout.Find(c.toString(c.arg(1), "the name")); place != nil {
				return c.give(c.place(place))
			}
			return c.give(lua.LNil)
		}),
		"places": method(func(c call, z *zone.Zone) int { return c.give(list(c.Scripts, z.Layout.Objects, c.place)) }),
		"is_free": method(func(c call, z *zone.Zone) int {
			at, _ := c.where(1, events.Position{})
			return c.give(lua.LBool(at.Valid() && z.Free(at.Rounded())))
		}),
		"emit": method(func(c call, z *zone.Zone) int {
			name, data := c.message()
			return c.done(z.Send(name, data, z.Players()...))
		}),
	}
	maps.Copy(m, valueMembers(func(z *zone.Zone) *zone.Values { return &z.Values }))
	return m
}

func spawnNPC(c call, _ *zone.Zone) int {
	kind := c.toString(c.arg(1), "the kind")
	at, next := c.where(2, events.Position{})
	var properties *lua.LTable
	if c.arg(next) != lua.LNil {
		properties = c.toTable(c.arg(next), "the properties")
	}
	e, err := c.spawn(kind, "", at, properties)
	if e != nil && err != nil { // its behave or on_spawn failed, and no pcall may keep half an NPC
		c.vm.Abort(c.L, err)
	}
	c.check(err)
	return c.give(c.entity(e))
}

func findEntity(c call, z *zone.Zone) int {
	if c.arg(1) == lua.LNil {
		return c.give(lua.LNil)
	}
	id := c.toNumber(c.arg(1), "the id")
	if id < 1 || id > math.MaxUint32 || id != math.Trunc(id) {
		return c.give(lua.LNil)
	}
	return c.give(c.entity(z.Entity(events.EntityID(id))))
}

// place copies a map's object.
func (s *Scripts) place(o *tiled.Object) lua.LValue {
	t := s.vm.L.CreateTable(0, 5)
	t.RawSetString("name", lua.LString(o.Name))
	t.RawSetString("class", lua.LString(o.Class))
	t.RawSetString("x", lua.LNumber(o.X))
	t.RawSetString("y", lua.LNumber(o.Y))
	t.RawSetString("properties", s.properties(o.Properties))
	return t
}

// properties copies a map's custom properties.
func (s *Scripts) properties(values map[string]any) *lua.LTable {
	s.vm.Spend(tableSteps + len(values)*sortSteps)
	t := s.vm.L.CreateTable(0, max(len(values), 1))
	for _, key := range slices.Sorted(maps.Keys(values)) {
		t.RawSetString(key, s.plain(values[key]))
	}
	return t
}

// plain converts a value from a map or from the database.
func (s *Scripts) plain(value any) lua.LValue {
	switch v := value.(type) {
	case string:
		return lua.LString(v)
	case float64:
		return lua.LNumber(v)
	case int64:
		return lua.LNumber(v)
	case bool:
		return lua.LBool(v)
	case map[string]any:
		return s.properties(v)
	case []any:
		return list(s, v, s.plain)
	}
	return lua.LNil
}

package worldtest

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/zone"
)

// handle is a test's hold on an entity. A player's follows them from zone to zone.
type handle struct {
	object *lua.LUserData
	zone   *zone.Zone
	entity *zone.Entity // nil for a player whose login was refused
	client *client      // nil for an NPC
}

func (t *test) npcHandle(z *zone.Zone, e *zone.Entity) *handle {
	h := t.handles[e]
	if h == nil {
		h = &handle{zone: z, entity: e}
		h.object, t.handles[e] = t.object(h, "npc"), h
	}
	return h
}

func (c call) self() *handle {
	h, _ := unwrap[*handle](c.L.Get(1))
	return h
}

func (c call) entered(h *handle) *zone.Entity {
	if h.entity == nil {
		c.fail("%s never entered the world; see .closed and .closed_text", h.client.name)
	}
	return h.entity
}

func (c call) entity() *zone.Entity { return c.entered(c.self()) }

// home is the zone of the call's own entity.
func (c call) home() *zone.Zone {
	c.entity()
	return c.self().zone
}

// neighbour returns an entity of one zone: elsewhere its id and position mean something else.
func (c call) neighbour(h *handle, in *zone.Zone) *zone.Entity {
	if c.entered(h); h.zone != in {
		c.fail("%s is in the zone %q, not in %q", h.entity.Name(), h.zone.Layout.Name, in.Layout.Name)
	}
	return h.entity
}

// arrival reads where something is to stand; for nil, at a spawn.
func (c call) arrival(at lua.LValue, z *zone.Zone) events.Position {
	if at == lua.LNil {
		return z.Layout.Spawn(z.Random)
	}
	p := c.position(at, z)
	c.check(z.CheckFree(p))
	return p
}

func (c call) key(v lua.LValue) string {
	if _, ok := v.(lua.LNumber); ok {
		return c.encode(v, store.MaxKey)
	}
	return string(as[lua.LString](c, v, "the key", "a string"))
}

func entityMembers() members {
	return withForces(members{
		fields: map[string]function{
			"id":    func(c call) lua.LValue { return lua.LNumber(c.entity().ID) },
			"kind":  func(c call) lua.LValue { return lua.LString(c.entity().Kind) },
			"name":  func(c call) lua.LValue { return lua.LString(c.entity().Name()) },
			"x":     func(c call) lua.LValue { return lua.LNumber(c.entity().Position().X) },
			"y":     func(c call) lua.LValue { return lua.LNumber(c.entity().Position().Y) },
			"speed": func(c call) lua.LValue { return lua.LNumber(c.entity().Speed()) },
			"zone":  func(c call) lua.LValue { return lua.LString(c.home().Layout.Name) },
			"valid": func(c call) lua.LValue { return lua.LBool(c.self().entity != nil && c.entity().Valid()) },
		},
		methods: map[string]function{
			"get":   func(c call) lua.LValue { return c.get(&c.entity().Values) },
			"set":   func(c call) lua.LValue { return c.set(c.home(), &c.entity().Values) },
			"shown": func(c call) lua.LValue { return c.decode(c.entity().Shown(c.key(c.arg(1))), c.arg(2)) },
			"show": func(c call) lua.LValue {
				key, value := c.key(c.arg(1)), c.encode(c.arg(2), events.MaxJSON)
				return c.change(func(e *zone.Entity) error { return e.Show(key, value) })
			},
			"teleport": func(c call) lua.LValue {
				to := c.position(c.arg(1), c.home())
				return c.change(func(e *zone.Entity) error { return e.Teleport(to) })
			},
		},
	})
}

// change changes the call's own entity, and has that sent.
func (c call) change(fn func(*zone.Entity) error) lua.LValue {
	z, e := c.home(), c.entity()
	return c.do(func() error { return c.thenTick(c.atomically(z, func() error { return fn(e) })) })
}

func (c call) get(values *zone.Values) lua.LValue {
	return c.decode(values.Get(c.key(c.arg(1))), c.arg(2))
}

func (c call) set(z *zone.Zone, values *zone.Values) lua.LValue {
	key, value := c.key(c.arg(1)), c.encode(c.arg(2), store.MaxValue)
	return c.do(func() error { return c.atomically(z, func() error { return values.Set(key, value) }) })
}

func zoneMembers() members {
	self := func(c call) *zone.Zone {
		z, _ := unwrap[*zone.Zone](c.L.Get(1))
		return z
	}
	return withWalls(members{
		fields: map[string]function{"name": func(c call) lua.LValue { return lua.LString(self(c).Layout.Name) }},
		methods: map[string]function{
			"get": func(c call) lua.LValue { return c.get(&self(c).Values) },
			"set": func(c call) lua.LValue { return c.set(self(c), &self(c).Values) },
		},
	})
}

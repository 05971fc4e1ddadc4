package worldtest

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/zone"
)

// handle is a test's reference to an entity. A player's handle follows them from zone to zone.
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

// homeSite is the site of the call's own entity.
func (c call) homeSite() site { return siteOf(c.home()) }

// neighbour returns a handle's entity, and fails unless it is in the given zone. In
// another zone, its id and position would mean something else.
func (c call) neighbour(h *handle, in site) *zone.Entity {
	if c.entered(h); !in.matches(h.zone) {
		c.fail("%s is in the zone %v, not in %v", h.entity.Name(), siteOf(h.zone), in)
	}
	return h.entity
}

// arrival reads where something is to stand; for nil, at a spawn.
func (c call) arrival(at lua.LValue, in site) events.Position {
	if at == lua.LNil {
		z := append(c.zonesAt(in), c.startZone())[0] // an instance may not be running yet
		return in.layout.Spawn(z.Random)
	}
	p, checkFree := c.position(at, in), in.layout.CheckFree
	if running := c.zonesAt(in); len(running) == 1 {
		checkFree = running[0].CheckFree
	}
	c.check(checkFree(p))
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
			"valid": func(c call) lua.LValue {
				return lua.LBool(c.self().entity != nil && c.entity().Valid() && c.running(c.home()))
			},
			"instance": func(c call) lua.LValue { return orNil(c.home().Instance) },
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
				to := c.position(c.arg(1), c.homeSite())
				return c.change(func(e *zone.Entity) error { return e.Teleport(to) })
			},
		},
	})
}

// change changes the call's own entity, and runs a tick so that players are told.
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

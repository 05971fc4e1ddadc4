package script

import (
	"maps"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/prefetch"
	"github.com/superserver/superserver/manager/internal/zone"
)

// binding is what Lua keeps with an entity.
type binding struct {
	object *lua.LUserData
	state  *lua.LTable // nil until it is used

	home       events.Position // the rest are an NPC's
	properties *lua.LTable
	behave     *zone.Task
}

func (s *Scripts) binding(e *zone.Entity) *binding {
	b, ok := e.Script.(*binding)
	if !ok {
		metatable := s.npcType
		if e.Player != nil {
			metatable = s.playerType
		}
		b = &binding{object: s.object(e, metatable)}
		e.Script = b
	}
	return b
}

// Prefetch implements zone.Rules.
func (s *Scripts) Prefetch(p *zone.Player, level int) {
	if b, ok := p.Script.(*binding); ok && level == 0 {
		prefetch.Value(b)
	} else if ok {
		prefetch.Value(b.object)
	}
}

// entity returns an entity's one Lua object, so that == and table keys work.
func (s *Scripts) entity(e *zone.Entity) lua.LValue {
	if e == nil {
		return lua.LNil
	}
	return s.binding(e).object
}

func (s *Scripts) position(p events.Position) *lua.LTable {
	t := s.vm.L.CreateTable(0, 3)
	t.RawSetString("x", lua.LNumber(p.X))
	t.RawSetString("y", lua.LNumber(p.Y))
	t.RawSetString("z", lua.LNumber(p.Z))
	return t
}

type entityMembers = members[*zone.Entity]

func commonMembers() entityMembers {
	m := entityMembers{
		"id":        field(func(_ *Scripts, e *zone.Entity) lua.LValue { return lua.LNumber(e.ID) }),
		"kind":      field(func(_ *Scripts, e *zone.Entity) lua.LValue { return lua.LString(e.Kind) }),
		"is_player": field(func(_ *Scripts, e *zone.Entity) lua.LValue { return lua.LBool(e.Player != nil) }),
		"valid":     field(func(_ *Scripts, e *zone.Entity) lua.LValue { return lua.LBool(e.Valid()) }),
		"hidden":    field(func(_ *Scripts, e *zone.Entity) lua.LValue { return lua.LBool(e.Hidden()) }),
		"rooted":    field(func(_ *Scripts, e *zone.Entity) lua.LValue { return lua.LBool(e.Rooted()) }),
		"x":         field(func(_ *Scripts, e *zone.Entity) lua.LValue { return lua.LNumber(e.Position().X) }),
		"y":         field(func(_ *Scripts, e *zone.Entity) lua.LValue { return lua.LNumber(e.Position().Y) }),
		"z":         field(func(_ *Scripts, e *zone.Entity) lua.LValue { return lua.LNumber(e.Position().Z) }),
		"name": {
			get: func(_ *Scripts, e *zone.Entity) lua.LValue { return lua.LString(e.Name()) },
			set: func(c call, e *zone.Entity) { c.check(e.Rename(c.toString(c.arg(1), "it"))) },
		},
		"facing": {
			get: func(_ *Scripts, e *zone.Entity) lua.LValue { return lua.LNumber(e.Position().Facing) },
			set: func(c call, e *zone.Entity) { c.check(e.Face(c.toNumber(c.arg(1), "it"))) },
		},
		"speed": {
			get: func(_ *Scripts, e *zone.Entity) lua.LValue { return lua.LNumber(e.Speed()) },
			set: func(c call, e *zone.Entity) { c.check(e.SetSpeed(c.toNumber(c.arg(1), "it"))) },
		},
		"state": {
			get: entityState,
			set: func(c call, e *zone.Entity) { c.binding(e).state = c.toTable(c.arg(1), "it") },
		},

		"show": method(func(c call, e *zone.Entity) int {
			key := c.key()
			return c.done(e.Show(key, c.encode(c.arg(2), key, events.MaxJSON)))
		}),
		"shown": method(func(c call, e *zone.Entity) int { return c.give(c.decode(e.Shown(c.key()), c.arg(2))) }),
		"say": method(func(c call, e *zone.Entity) int {
			return c.done(e.SayTo(c.listener(2), c.toText(c.arg(1), "the text")))
		}),
		"emit": method(func(c call, e *zone.Entity) int {
			name, data := c.message()
			return c.done(e.EmitTo(c.listener(3), name, data))
		}),
		"hide": method(func(c call, e *zone.Entity) int {
			return c.done(e.Hide(c.L.GetTop() == c.skip || lua.LVAsBool(c.arg(1))))
		}),
		"teleport": method(func(c call, e *zone.Entity) int {
			to, _ := c.where(1, e.Position())
			return c.done(e.Teleport(to))
		}),
		"distance": method(func(c call, e *zone.Entity) int {
			to, _ := c.where(1, e.Position())
			return c.give(lua.LNumber(e.Position().Distance(to)))
		}),
		"can_see": method(canSee),
		"reveal":  method(reveal),
		"push":    method(push),
		"root":    method(root),
		"nearby":  method(func(c call, e *zone.Entity) int { return c.nearby(e.Position(), 1, e) }),
		"task":    method(startTask),
		"after":   method(startAfter),
		"every":   method(startEvery),
	}
	maps.Copy(m, valueMembers(func(e *zone.Entity) *zone.Values { return &e.Values }))
	return m
}

func entityState(s *Scripts, e *zone.Entity) lua.LValue {
	b := s.binding(e)
	if b.state == nil {
		b.state = s.table()
	}
	return b.state
}

// message reads the name and the data of a notice.
func (c call) message() (name, data string) {
	return c.toString(c.arg(1), "the name"), c.encode(c.arg(2), "the data", events.MaxJSON)
}

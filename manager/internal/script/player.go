package script

import (
	"errors"
	"maps"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/manager/internal/luavm"
	"github.com/superserver/superserver/manager/internal/plain"
	"github.com/superserver/superserver/manager/internal/slip"
	"github.com/superserver/superserver/manager/internal/zone"
)

func playerMembers() entityMembers {
	m := commonMembers()
	playerMethod := func(fn func(call, *zone.Player) int) member[*zone.Entity] {
		return method(func(c call, e *zone.Entity) int { return fn(c, c.toPlayer(c.L.Get(1), "its object")) })
	}
	maps.Copy(m, entityMembers{
		"uid":     field(func(_ *Scripts, e *zone.Entity) lua.LValue { return lua.LNumber(e.Player.UID) }),
		"account": field(func(_ *Scripts, e *zone.Entity) lua.LValue { return lua.LNumber(e.Player.Account) }),
		"role":    field(func(_ *Scripts, e *zone.Entity) lua.LValue { return lua.LString(e.Player.Role) }),
		"send": playerMethod(func(c call, p *zone.Player) int {
			name, data := c.message()
			return c.done(c.zone.Send(name, data, p))
		}),
		"ask":    playerMethod(func(c call, p *zone.Player) int { return c.ask(nil, p, 1) }),
		"kick":   playerMethod(kick),
		"travel": playerMethod(travel),

		"travel_back": playerMethod(func(c call, p *zone.Player) int { return c.done(p.TravelBack()) }),
		"join_group":  playerMethod(func(c call, p *zone.Player) int { return c.done(p.SetGroup(c.toText(c.arg(1), "the group"), true)) }),
		"leave_group": playerMethod(func(c call, p *zone.Player) int { return c.done(p.SetGroup(c.toText(c.arg(1), "the group"), false)) }),
	})
	return m
}

func (c call) toPlayer(v lua.LValue, what string) *zone.Player {
	e, ok := unwrap[*zone.Entity](v)
	if !ok || e.Player == nil {
		c.fail("%s must be a player, not %s", what, describe(v))
	}
	return e.Player
}

func kick(c call, p *zone.Player) int {
	text := ""
	if c.arg(1) != lua.LNil {
		text = c.toText(c.arg(1), "the reason")
	}
	return c.done(p.Kick(text))
}

func travel(c call, p *zone.Player) int {
	name, named := c.arg(2).(lua.LString)
	to, at, err := c.zone.Atlas.Locate(c.toString(c.arg(1), "the zone"), string(name), c.zone.Random)
	c.check(err)
	next := 3
	if t, ok := c.arg(2).(*lua.LTable); ok && t.RawGetString("x") == lua.LNil && t.RawGetInt(1) == lua.LNil {
		next = 2 // travel(zone, options); { instance = nil } is an empty table, and counts too
	} else if !named && c.arg(2) != lua.LNil {
		at, next = c.where(2, events.Position{})
	}
	key := ""
	// The first release ignored this argument. So it is checked as options only where it
	// clearly is those, and any other table there gets just a warning.
	if t, ok := c.arg(next).(*lua.LTable); to.Instanced() || next == 2 || ok && t.RawGetString("instance") != lua.LNil {
		if v := c.options(next, TravelFields()).RawGetString("instance"); v != lua.LNil {
			if key = c.toText(v, "instance"); key == "" {
				c.fail("instance cannot be empty")
			}
		}
	} else if ok {
		if first, _ := t.Next(lua.LNil); first != lua.LNil {
			c.warnOnce(slip.TravelOptions.String)
		}
	}
	if t, ok := c.arg(2).(*lua.LTable); ok && key == "" && t.RawGetString("instance") != lua.LNil {
		c.warnOnce(slip.InstanceInPosition.String)
	}
	err = p.TravelUnder(to, at, key)
	if busy, ok := errors.AsType[*zone.Rejection](err); ok {
		c.vm.Abort(c.L, busy)
	}
	return c.done(err)
}

// TravelFields are the options of travel.
func TravelFields() []string { return []string{"instance"} }

// ask puts the question that begins at argument n.
func (c call) ask(npc *zone.Entity, p *zone.Player, n int) int {
	c.mustBeInTask()
	text, choices := c.toText(c.arg(n), "the question"), []string{"Continue"}
	if c.arg(n+1) != lua.LNil {
		choices = c.toTexts(c.toTable(c.arg(n+1), "the choices"), "choices", zone.MaxChoices)
	}
	return c.suspend(c.zone.Ask(npc, p, text, choices))
}

// Pack implements zone.Rules.
func (s *Scripts) Pack(p *zone.Player) plain.Value {
	state := s.binding(&p.Entity).state
	if state == nil {
		return plain.Value{}
	}
	packed := luavm.Export(state)
	if packed.Truncated {
		s.log("travel", "a player's state is too large to travel whole; some of it was left behind")
	}
	return packed.Value
}

// Unpack implements zone.Rules.
func (s *Scripts) Unpack(p *zone.Player, state plain.Value) {
	s.binding(&p.Entity).state, _ = s.vm.Import(state).(*lua.LTable)
}

package worldtest

import (
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/zone"
)

func (c call) client() *client { return c.self().client }

func playerMembers() members {
	m := entityMembers()
	closed := func(part func(*link.Closed) string) function {
		return func(c call) lua.LValue {
			if c.client().closed == nil {
				return lua.LNil
			}
			return orNil(part(c.client().closed))
		}
	}
	maps.Copy(m.fields, map[string]function{
		"uid":         func(c call) lua.LValue { return lua.LNumber(c.client().uid) },
		"closed":      closed(func(end *link.Closed) string { return end.Reason.String() }),
		"closed_text": closed(func(end *link.Closed) string { return end.Text }),
	})
	maps.Copy(m.methods, map[string]function{
		"cast": cast, "answer": answer, "walk_to": walkTo,
		"prompt": prompt, "heard": heard, "notices": notices, "notice": newestNotice,
		"event": func(c call) lua.LValue {
			return c.send(events.Event{Kind: events.KindGame, Name: c.text(1, "the event's name"), Args: c.encode(c.arg(2), store.MaxValue)})
		},
		"talk": func(c call) lua.LValue {
			return c.send(events.Event{Kind: events.KindTalk, Text: c.text(1, "the text")})
		},
		"interact": func(c call) lua.LValue {
			return c.send(events.Event{Kind: events.KindInteract, Target: c.neighbour(c.other(), c.homeSite()).ID})
		},
		"step": func(c call) lua.LValue {
			to := events.Position{X: c.number(c.arg(1), "x"), Y: c.number(c.arg(2), "y")}
			return c.send(step(c.entity().Position(), to, true))
		},
		"travel": func(c call) lua.LValue {
			if c.arg(1) == lua.LNil {
				c.fail("the zone must be given")
			}
			to := c.siteFor(c.arg(1), c.arg(2))
			at := c.arrival(c.arg(2), to)
			return c.change(func(e *zone.Entity) error { return travel(e, to, at) })
		},
		"logout": func(c call) lua.LValue {
			in := link.Input{Kind: link.Leave, Session: c.client().session}
			return c.do(func() error {
				c.input(in)
				return c.tick()
			})
		},
		"sees": func(c call) lua.LValue {
			other := c.other()
			return lua.LBool(other.entity != nil && other.zone == c.self().zone && c.client().visible[other.entity.ID])
		},
	})
	return m
}

func travel(e *zone.Entity, to site, at events.Position) error {
	e.Player.Acted()
	return e.Player.TravelUnder(to.layout, at, to.key)
}

// other reads the entity that is the first argument.
func (c call) other() *handle {
	h, ok := unwrap[*handle](c.arg(1))
	if !ok {
		c.fail("expected an entity, such as t:npc(…) returns, not %s", show(c.arg(1)))
	}
	return h
}

func (c call) send(e events.Event) lua.LValue {
	p, where := c.client(), c.here()
	return c.act(func() (lua.LValue, error) {
		v, err := p.send(e)
		if v.Reason == events.ReasonUnknownEvent || v.Reason == events.ReasonBadArgs { // often a typo in the test
			c.print(where, "[test] rejected as "+v.Reason+": "+v.Detail)
		}
		return c.verdict(v), err
	})
}

func (t *test) verdict(v wire.Verdict) lua.LValue {
	return t.record(fields{
		"ok": lua.LBool(v.Accepted), "reason": orNil(v.Reason), "detail": orNil(v.Detail), "reply": t.decode(v.Reply, lua.LNil),
	})
}

func cast(c call) lua.LValue {
	e := events.Event{Kind: events.KindCast, Name: c.text(1, "the spell")}
	if target, ok := unwrap[*handle](c.arg(2)); ok {
		e.Target = c.neighbour(target, c.homeSite()).ID
	} else if e.AtPoint = c.arg(2) != lua.LNil; e.AtPoint {
		e.Position = c.position(c.arg(2), c.homeSite())
	}
	return c.send(e)
}

func answer(c call) lua.LValue {
	p := c.client()
	e := events.Event{Kind: events.KindAnswer}
	if p.prompt == nil {
		return c.send(e)
	}
	e.Prompt = p.prompt.ID
	if text, ok := c.arg(1).(lua.LString); ok {
		if e.Choice = uint32(slices.Index(p.prompt.Choices, string(text)) + 1); e.Choice == 0 {
			c.fail("%q has no choice %q, only %q", p.prompt.Text, text, p.prompt.Choices)
		}
	} else {
		n := c.number(c.arg(1), "a choice that is no string")
		if e.Choice = uint32(n); float64(e.Choice) != n {
			c.fail("choices count from 1, and 0 dismisses the prompt; there is no choice %v", n)
		}
	}
	if int64(e.Choice) <= int64(len(p.prompt.Choices)) {
		p.prompt = nil
	}
	return c.send(e)
}

func prompt(c call) lua.LValue {
	p := c.client().prompt
	if p == nil {
		return lua.LNil
	}
	choices := list(c.test, p.Choices, func(choice string) lua.LValue { return lua.LString(choice) })
	return c.record(fields{"text": lua.LString(p.Text), "name": orNil(p.Name), "choices": choices})
}

func heard(c call) lua.LValue {
	lines := c.client().heard
	c.client().heard = nil
	return list(c.test, lines, func(l line) lua.LValue {
		return c.record(fields{"name": lua.LString(l.name), "text": lua.LString(l.Text), "id": lua.LNumber(l.ID)})
	})
}

func notices(c call) lua.LValue {
	p, name := c.client(), c.optional(c.arg(1), "the name")
	fresh := slices.DeleteFunc(slices.Clone(p.notices[p.taken[name]:]), func(n wire.Emit) bool { return name != "" && n.Name != name })
	p.taken[name] = len(p.notices)
	return list(c.test, fresh, func(n wire.Emit) lua.LValue {
		f := fields{"name": lua.LString(n.Name), "data": c.decode(n.Data, lua.LNil)}
		if n.ID != 0 {
			f["id"] = lua.LNumber(n.ID)
		}
		return c.record(f)
	})
}

func newestNotice(c call) lua.LValue {
	name := c.text(1, "the name")
	for _, n := range slices.Backward(c.client().notices) {
		if n.Name == name {
			return c.decode(n.Data, lua.LTrue)
		}
	}
	return lua.LNil
}

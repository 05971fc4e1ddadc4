package worldtest

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/internal/text/names"
	"github.com/superserver/superserver/internal/text/suggest"
	"github.com/superserver/superserver/manager/internal/zone"
)

func testMembers() members {
	return members{methods: map[string]function{
		"equal": assertEqual, "ok": assertOK, "near": assertNear, "contains": assertContains,
		"join": join, "npc": findNPC, "spawn": spawn, "query": query,
		"advance": func(c call) lua.LValue {
			seconds := c.number(c.arg(1), "the time")
			if seconds < 0 {
				c.fail("time cannot run back")
			}
			seconds = min(seconds, 2*maxGameTime.Seconds())
			return c.do(func() error { return c.advance(time.Duration(math.Round(seconds * float64(time.Second)))) })
		},
		"npcs": func(c call) lua.LValue {
			kind := c.optional(c.arg(1), "the kind")
			found := slices.DeleteFunc(c.npcs(c.arg(2)), func(h *handle) bool { return kind != "" && h.entity.Kind != kind })
			return list(c.test, found, func(h *handle) lua.LValue { return h.object })
		},
		"zone": func(c call) lua.LValue { return c.object(c.zoneNamed(c.arg(1)), "zone") },
		"reload": func(c call) lua.LValue {
			return c.do(func() error { return c.thenTick(c.realm.Reload(c.ctx, c.world)) })
		},
		"errors": func(c call) lua.LValue {
			taken := c.mistakes
			c.mistakes = nil
			return list(c.test, taken, func(m mistake) lua.LValue { return lua.LString(m.err.Error()) })
		},
	}}
}

// thenTick has a change sent, if it was made.
func (s *stage) thenTick(err error) error {
	if err != nil {
		return err
	}
	return s.tick()
}

func join(c call) lua.LValue {
	name, err := names.Clean(c.text(1, "the name"))
	c.check(err)
	change := store.CharacterChange{Values: map[string]string{}}
	if c.arg(2) != lua.LNil {
		as[*lua.LTable](c, c.arg(2), "the values", "a table").ForEach(func(key, value lua.LValue) {
			change.Values[c.key(key)] = c.encode(value, store.MaxValue)
		})
	}
	role := ""
	if c.arg(3) != lua.LNil {
		change.Location, role = c.joinOptions(as[*lua.LTable](c, c.arg(3), "the options", "a table"))
	}
	return c.act(func() (_ lua.LValue, err error) {
		if change.ID, err = c.store.EnsureCharacter(c.ctx, name); err == nil && role != "" {
			err = c.store.SetAccountRole(c.ctx, names.Key(name), role)
		}
		if err != nil {
			return nil, err
		}
		p := &client{stage: &c.stage, session: link.Session(len(c.clients) + 1), uid: change.ID, name: name, taken: map[string]int{}}
		p.handle = &handle{client: p}
		p.handle.object = c.object(p.handle, "player")
		c.clients, c.lease.next = append(c.clients, p), &change
		c.input(link.Input{Kind: link.Join, Session: p.session, Character: p.uid})
		err = c.tick()
		return p.handle.object, cmp.Or(c.lease.err, err)
	})
}

func (c call) joinOptions(options *lua.LTable) (_ store.Location, role string) {
	known := []string{"at", "role", "zone"}
	options.ForEach(func(key, _ lua.LValue) {
		if !slices.Contains(known, key.String()) {
			c.fail("there is no option %q%s", key.String(), suggest.Hint(key.String(), known))
		}
	})
	role = c.optional(options.RawGetString("role"), "the role")
	in, at := options.RawGetString("zone"), options.RawGetString("at")
	if in == lua.LNil && at == lua.LNil {
		return store.Location{}, role
	}
	z := c.zoneFor(in, at)
	p := c.arrival(at, z)
	return store.Location{Zone: z.Layout.Name, X: p.X, Y: p.Y}, role
}

// zoneFor is zoneNamed, but an entity as the position implies its zone.
func (c call) zoneFor(name, at lua.LValue) *zone.Zone {
	if h, ok := unwrap[*handle](at); ok && name == lua.LNil && h.zone != nil {
		return h.zone
	}
	return c.zoneNamed(name)
}

// npcs lists the NPCs of a zone or, for nil, of all.
func (c call) npcs(zoneName lua.LValue) (found []*handle) {
	zones := c.zones()
	if zoneName != lua.LNil {
		zones = []*zone.Zone{c.zoneNamed(zoneName)}
	}
	for _, z := range zones {
		for _, e := range z.NPCs() {
			found = append(found, c.npcHandle(z, e))
		}
	}
	return found
}

func findNPC(c call) lua.LValue {
	wanted := c.text(1, "the kind or name")
	var known []string
	for _, h := range c.npcs(c.arg(2)) {
		if h.entity.Kind == wanted || h.entity.Name() == wanted {
			return h.object
		}
		known = append(known, h.entity.Kind, h.entity.Name())
	}
	c.fail("there is no NPC of the kind or name %q%s", wanted, cmp.Or(suggest.Hint(wanted, known), "; t:spawn adds one"))
	return nil
}

func spawn(c call) lua.LValue {
	kind, z := c.text(1, "the kind"), c.zoneFor(c.arg(3), c.arg(2))
	at := c.arrival(c.arg(2), z)
	return c.act(func() (lua.LValue, error) {
		var e *zone.Entity
		err := c.thenTick(c.atomically(z, func() (err error) {
			e, err = c.realm.Scripts(z.Layout.Name).Spawn(kind, at)
			return err
		}))
		if err != nil {
			return nil, err
		}
		return c.npcHandle(z, e).object, nil
	})
}

func query(c call) lua.LValue {
	text := c.text(1, "the SQL")
	var args []any
	for n := 2; n < c.L.GetTop(); n++ {
		switch v := c.arg(n).(type) {
		case *lua.LNilType:
			args = append(args, nil)
		case lua.LBool:
			args = append(args, bool(v))
		case lua.LString:
			args = append(args, string(v))
		default:
			if n := c.number(v, "a parameter that is no string"); n == float64(int64(n)) {
				args = append(args, int64(n))
			} else {
				args = append(args, n)
			}
		}
	}
	return c.act(func() (lua.LValue, error) {
		var columns []string
		var rows [][]any
		var err error
		if writes(text) {
			_, _, err = c.lease.Exec(c.ctx, text, args)
		} else {
			columns, rows, err = c.lease.Query(c.ctx, text, args)
		}
		return list(c.test, rows, func(values []any) lua.LValue {
			row := fields{}
			for i, value := range values {
				row[columns[i]] = cell(value)
			}
			return c.record(row)
		}), err
	})
}

func writes(sql string) bool {
	words := strings.Fields(strings.ToUpper(sql))
	return len(words) > 0 && slices.Contains([]string{"INSERT", "UPDATE", "DELETE", "REPLACE"}, words[0])
}

func cell(value any) lua.LValue {
	switch v := value.(type) {
	case string:
		return lua.LString(v)
	case int64:
		return lua.LNumber(v)
	case float64:
		return lua.LNumber(v)
	case bool:
		return lua.LBool(v)
	}
	return lua.LNil
}

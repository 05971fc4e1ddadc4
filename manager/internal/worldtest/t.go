package worldtest

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/internal/text/names"
	"github.com/superserver/superserver/internal/text/suggest"
	"github.com/superserver/superserver/manager/internal/zone"
)

func testMembers() members {
	return members{methods: map[string]function{
		"equal": assertEqual, "ok": assertOK, "near": assertNear, "contains": assertContains,
		"join": join, "npc": findNPC, "spawn": spawn, "query": query,
		"set_time": setTime, "shared": sharedObject, "job": runJob, "http": standInFor,
		"restart": func(c call) lua.LValue { return c.do(c.restart) },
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
		"zone": func(c call) lua.LValue { return c.object(siteOf(c.zoneAt(c.site(c.arg(1)))), "zone") },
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

// thenTick runs a tick, so that players are told of a change, unless err says that the change failed.
func (s *stage) thenTick(err error) error {
	if err != nil {
		return err
	}
	return s.tick()
}

func setTime(c call) lua.LValue {
	seconds := c.number(c.arg(1), "the time")
	if seconds > lastTime {
		c.fail("%s is after the year 2099; give seconds, as in now() + 3600", show(c.arg(1)))
	}
	to := time.UnixMicro(int64(math.Round(max(seconds, 0) * 1e6)))
	if to.Before(c.realm.Now().Truncate(time.Microsecond)) {
		c.fail("time cannot run back; give a time and not a delay, as in now() + 3600")
	}
	return c.do(func() error {
		c.realm.SetTime(to)
		return c.tick()
	})
}

func runJob(c call) lua.LValue {
	name, args := c.text(1, "the job's name"), c.encode(c.arg(2), events.MaxJSON)
	return c.act(func() (lua.LValue, error) {
		verdict, decided := wire.Verdict{Reason: events.ReasonUnknown}, false
		c.startZone().RunJob(name, args, func(reply string, rejection *zone.Rejection) {
			if verdict, decided = (wire.Verdict{Accepted: true, Reply: reply}), true; rejection != nil {
				verdict = wire.Verdict{Reason: rejection.Reason, Detail: rejection.Detail}
			}
		})
		err := c.tickUntil(zone.MaxJobTime, func() bool { return decided })
		return c.verdict(verdict), err
	})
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
	role, to, at := c.joinOptions(c.arg(3))
	// Only travel opens an instance, so a player logs in elsewhere first.
	travels := to.layout != nil && to.layout.Instanced()
	if to.layout != nil && !travels {
		change.Location = store.Location{Zone: to.layout.Name, X: at.X, Y: at.Y}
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
		if err = c.tick(); err == nil && travels && p.closed == nil {
			err = c.thenTick(c.atomically(p.handle.zone, func() error { return travel(p.handle.entity, to, at) }))
		}
		return p.handle.object, cmp.Or(c.lease.err, err)
	})
}

// joinOptions returns a site with no layout if the options name no place.
func (c call) joinOptions(v lua.LValue) (role string, to site, at events.Position) {
	if v == lua.LNil {
		return "", to, at
	}
	options := as[*lua.LTable](c, v, "the options", "a table")
	c.onlyKeys(options, "option", "at", "role", "zone")
	if in, position := options.RawGetString("zone"), options.RawGetString("at"); in != lua.LNil || position != lua.LNil {
		to = c.siteFor(in, position)
		at = c.arrival(position, to)
	}
	return c.optional(options.RawGetString("role"), "the role"), to, at
}

// npcs lists the NPCs of a zone or, for nil, of all.
func (c call) npcs(zoneName lua.LValue) (found []*handle) {
	zones := c.zones()
	if zoneName != lua.LNil {
		zones = c.zonesAt(c.site(zoneName))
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
	kind, z := c.text(1, "the kind"), c.zoneAt(c.siteFor(c.arg(3), c.arg(2)))
	at := c.arrival(c.arg(2), siteOf(z))
	return c.act(func() (lua.LValue, error) {
		var e *zone.Entity
		err := c.thenTick(c.atomically(z, func() (err error) {
			e, err = c.realm.Scripts(z.ID).Spawn(kind, at)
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

package script

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/internal/text/names"
	"github.com/superserver/superserver/manager/internal/world"
	"github.com/superserver/superserver/manager/internal/zone"
)

func globals() map[string]func(call) int {
	return map[string]func(call) int{
		"event":     func(c call) int { return c.declaration(declareEvent) },
		"npc":       func(c call) int { return c.declaration(declareNPC) },
		"job":       func(c call) int { return c.declaration(declareJob) },
		"schedule":  schedule,
		"notify":    notify,
		"on":        declareHook,
		"subscribe": subscribe,
		"publish":   publish,
		"post":      post,
		"reject":    reject,
		"task":      func(c call) int { return startTask(c, nil) },
		"after":     func(c call) int { return startAfter(c, nil) },
		"every":     func(c call) int { return startEvery(c, nil) },
		"wait":      wait,
		"log":       log,
		"name_key":  func(c call) int { return c.give(lua.LString(names.Key(c.toString(c.arg(1), "the name")))) },
		"now":       func(c call) int { return c.give(lua.LNumber(float64(c.zone.Now().UnixMicro()) / 1e6)) },
	}
}

// AddedGlobals lists the globals that came after the first release. A world may have its own of the same names.
func AddedGlobals() []string {
	return []string{"bit", "characters", "http", "job", "notify", "os", "schedule", "shared", "utf8"}
}

// modules are the global tables of functions.
func modules() map[string]map[string]func(call) int {
	return map[string]map[string]func(call) int{"db": dbFunctions(), "shared": sharedFunctions(), "characters": characterFunctions(), "http": httpFunctions()}
}

func (s *Scripts) addGlobals(env *lua.LTable, w *world.World) {
	for name, fn := range globals() {
		env.RawSetString(name, s.function(name, fn))
	}
	for module, functions := range modules() {
		t := s.table()
		for name, fn := range functions {
			t.RawSetString(name, s.function(module+"."+name, func(c call) int {
				if c.arg(1) == t {
					c.fail("call it with a dot, as in %s(…)", c.name)
				}
				return fn(c)
			}))
		}
		env.RawSetString(module, t)
	}
	env.RawSetString("zone", s.zoneObject)
	env.RawSetString("require", Require(s.vm, env, w, w.Scripts...))
}

func reject(c call) int {
	if c.loading != nil {
		c.fail("there is nothing to reject while the scripts load; use error()")
	}
	r := &zone.Rejection{Reason: "rejected", Own: true}
	if c.arg(1) != lua.LNil {
		r.Reason = c.toString(c.arg(1), "the reason")
	}
	if c.arg(2) != lua.LNil {
		r.Detail = c.toText(c.arg(2), "the detail")
	}
	if r.Reason == "" || r.Reason == events.ReasonUnknown {
		c.fail("the reason %q would tell the client that the outcome is not known; choose another", r.Reason)
	}
	c.check(zone.CheckText(r.Reason))
	c.check(zone.CheckText(r.Detail))
	c.vm.Abort(c.L, r)
	return 0
}

func subscribe(c call) int {
	p, topic := c.declaring(), c.toString(c.arg(1), "the topic")
	p.subscribers[topic] = append(p.subscribers[topic], c.toFunction(c.arg(2), "the handler"))
	return 0
}

func publish(c call) int {
	return c.done(c.zone.Publish(c.toString(c.arg(1), "the topic"), c.encode(c.arg(2), "the data", store.MaxValue)))
}

func post(c call) int {
	return c.done(c.zone.Post(c.toUID(c.arg(1), "the recipient"), c.toString(c.arg(2), "the topic"), c.encode(c.arg(3), "the data", zone.MaxPost)))
}

// log is print, with tables shown as JSON.
func log(c call) int {
	var line strings.Builder
	for n := 1; n <= c.L.GetTop() && line.Len() < maxLogBytes; n++ {
		if n > 1 {
			line.WriteByte(' ')
		}
		if text, ok := c.arg(n).(lua.LString); ok {
			line.WriteString(string(text[:min(len(text), maxLogBytes)]))
		} else if text, err := c.vm.Encode(c.arg(n), maxLogBytes); err == nil && c.arg(n) != lua.LNil {
			line.WriteString(text)
		} else {
			line.WriteString(describe(c.arg(n)))
		}
	}
	c.log(c.here(), line.String())
	return 0
}

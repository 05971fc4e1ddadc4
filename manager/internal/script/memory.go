package script

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/luavm"
	"github.com/superserver/superserver/manager/internal/zone"
)

// Allocated is about how many bytes the scripts have allocated so far, garbage included.
func (s *Scripts) Allocated() int64 { return s.vm.Allocated() }

// Runs grows whenever a script has run.
func (s *Scripts) Runs() uint64 { return s.vm.Runs() }

// Census begins a count of all that the scripts keep.
func (s *Scripts) Census() *luavm.Census {
	c, p := luavm.NewCensus(), s.program
	c.Weigh = s.weigh
	c.AddGlobals(p.env)
	c.Add("zone.state", s.zoneState)
	for _, fn := range p.handlers() {
		c.Add("handlers", fn)
	}
	for e := range s.zone.Entities() {
		for _, t := range tablesOf(e) {
			c.Add("entities' state and properties", t)
		}
	}
	for t := range s.zone.Tasks() {
		if fn, ok := t.Script.(*lua.LFunction); ok {
			c.Add("timers", fn)
		}
		if b, ok := t.Running().(*body); ok {
			c.AddTask(b.task)
		}
	}
	return c
}

// keptTimer is roughly what the handle of a task keeps, in bytes.
const keptTimer = 500

// weigh returns the memory that stays alive only because a script still refers to
// an entity that has left, or to a task that has ended.
func (s *Scripts) weigh(object any) (bytes int, held []lua.LValue) {
	switch o := object.(type) {
	case *zone.Entity:
		if !o.Valid() {
			return o.Footprint(), tablesOf(o)
		}
	case *timer:
		if o.task != nil && !o.task.Active() {
			return keptTimer, []lua.LValue{s.entity(o.task.Owner)}
		}
	}
	return 0, nil
}

func tablesOf(e *zone.Entity) (tables []lua.LValue) {
	if b, ok := e.Script.(*binding); ok {
		for _, t := range [...]*lua.LTable{b.state, b.properties} {
			if t != nil {
				tables = append(tables, t)
			}
		}
	}
	return tables
}

func (p *Program) handlers() (all []*lua.LFunction) {
	for _, lists := range [...]map[string][]*lua.LFunction{p.hooks, p.subscribers} {
		for _, list := range lists {
			all = append(all, list...)
		}
	}
	for _, e := range p.events {
		all = append(all, e.run)
	}
	for _, j := range p.jobs {
		all = append(all, j.run)
	}
	for _, k := range p.kinds {
		all = append(all, k.behave, k.dialogue, k.onSpawn, k.onApproach, k.onTalk, k.onInteract)
	}
	return slices.DeleteFunc(all, func(fn *lua.LFunction) bool { return fn == nil })
}

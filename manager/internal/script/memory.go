package script

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/luavm"
)

// Allocated is about how many bytes the scripts have allocated so far, garbage included.
func (s *Scripts) Allocated() int64 { return s.vm.Allocated() }

// Census begins a count of all that the scripts keep.
func (s *Scripts) Census() *luavm.Census {
	c, p := luavm.NewCensus(), s.program
	c.AddGlobals(p.env)
	c.Add("zone.state", s.zoneState)
	for _, fn := range p.handlers() {
		c.Add("handlers", fn)
	}
	for e := range s.zone.Entities() {
		if b, ok := e.Script.(*binding); ok {
			for _, t := range [...]*lua.LTable{b.state, b.properties} {
				if t != nil {
					c.Add("entities' state and properties", t)
				}
			}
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

func (p *Program) handlers() (all []*lua.LFunction) {
	for _, lists := range [...]map[string][]*lua.LFunction{p.hooks, p.subscribers} {
		for _, list := range lists {
			all = append(all, list...)
		}
	}
	for _, e := range p.events {
		all = append(all, e.run)
	}
	for _, k := range p.kinds {
		all = append(all, k.behave, k.dialogue, k.onSpawn, k.onApproach, k.onTalk, k.onInteract)
	}
	return slices.DeleteFunc(all, func(fn *lua.LFunction) bool { return fn == nil })
}

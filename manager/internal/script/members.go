package script

import (
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/internal/text/suggest"
	"github.com/superserver/superserver/manager/internal/slip"
)

// call is one call from Lua into the API, with readers for its arguments.
type call struct {
	*Scripts
	L    *lua.LState
	name string // the function's, for errors
	skip int    // 1 in a method, whose first argument is its object
}

// member is a method or a field of a Lua type that wraps a T.
type member[T any] struct {
	method func(c call, self T) int
	get    func(s *Scripts, self T) lua.LValue
	set    func(c call, self T) // the value is argument 1
}

type members[T any] map[string]member[T]

func method[T any](fn func(c call, self T) int) member[T] { return member[T]{method: fn} }

func field[T any](get func(s *Scripts, self T) lua.LValue) member[T] { return member[T]{get: get} }

func (m members[T]) names() []string { return slices.Sorted(maps.Keys(m)) }

// newType makes the metatable of a type. An unknown member is an error, so
// that a misspelt name does not pass as nil.
func newType[T any](s *Scripts, typeName string, all members[T]) *lua.LTable {
	getters := map[lua.LString]func(*Scripts, T) lua.LValue{}
	for name, m := range all {
		getters[lua.LString(name)] = m.get
		if m.method != nil {
			signature := slip.Method(typeName, name, false)
			fn := s.vm.L.NewFunction(func(L *lua.LState) int {
				self, ok := unwrap[T](L.Get(1))
				if !ok {
					L.RaiseError("%s is a method: call it with a colon, as in x:%s()", name, name)
				}
				c := call{s, L, name, 1}
				c.noteSlip(signature)
				return c.noteChange(m.method(c, self))
			})
			getters[lua.LString(name)] = func(*Scripts, T) lua.LValue { return fn }
		}
	}
	t := s.table()
	t.RawSetString("__metatable", lua.LString(typeName))
	t.RawSetString("__index", s.vm.L.NewFunction(func(L *lua.LState) int {
		self, _ := unwrap[T](L.Get(1))
		name, _ := L.Get(2).(lua.LString)
		get := getters[name]
		if get == nil {
			L.RaiseError("this %s has no member %q%s", typeName, L.Get(2).String(), MemberHint(typeName == "NPC", string(name), all.names()))
		}
		L.Push(get(s, self))
		return 1
	}))
	t.RawSetString("__newindex", s.vm.L.NewFunction(func(L *lua.LState) int {
		self, _ := unwrap[T](L.Get(1))
		name := L.Get(2).String()
		m, known := all[name]
		switch {
		case !known && all["state"].get == nil && all["set"].method != nil:
			L.RaiseError("this %s has no member %q; keep your own values with :set and :get", typeName, name)
		case !known:
			L.RaiseError("this %s has no member %q; keep your own values with :set, :show or in .state", typeName, name)
		case m.set == nil:
			L.RaiseError("this %s's %s cannot be assigned", typeName, name)
		}
		c := call{s, L, name, 2}
		m.set(c, self)
		return c.noteChange(0)
	}))
	t.RawSetString("__tostring", s.vm.L.NewFunction(func(L *lua.LState) int {
		L.Push(lua.LString(describe(L.Get(1))))
		return 1
	}))
	return t
}

// MemberHint ends the error about an unknown member of a type that has the known ones.
func MemberHint(ofNPC bool, name string, known []string) string {
	if _, isPlayers := playerMembers()[name]; ofNPC && isPlayers {
		return "; only a player has it, and an NPC's handlers get the NPC first: function(self, player)"
	}
	hint := suggest.Hint(name, known)
	switch {
	case hint != "":
	case slices.Contains(known, "state"):
		hint = "; keep your own values with :set and :get, or in .state"
	case slices.Contains(known, "set"):
		hint = "; keep your own values with :set and :get"
	}
	return hint
}

func unwrap[T any](v lua.LValue) (self T, ok bool) {
	if object, isObject := v.(*lua.LUserData); isObject {
		self, ok = object.Value.(T)
	}
	return self, ok
}

func (s *Scripts) function(name string, fn func(call) int) *lua.LFunction {
	signature := slip.Function(name)
	return s.vm.L.NewFunction(func(L *lua.LState) int {
		c := call{s, L, name, 0}
		c.noteSlip(signature)
		return c.noteChange(fn(c))
	})
}

// API lists the names that scripts can use, for the checker and for tests. Its keys are:
//
//   - "": the global functions
//   - "db", "http", "shared", "characters": the functions of those tables
//   - "player", "npc", "zone", "task", "object": the members of those types; an object is a shared object
//   - "event {}", "npc {}", "job {}", "argument {}": the fields of those declarations
//   - "hook", "type": the names of the hooks, and of the arguments' types
func API() map[string][]string {
	return map[string][]string{
		"":            slices.Sorted(maps.Keys(globals())),
		"db":          slices.Sorted(maps.Keys(dbFunctions())),
		"shared":      slices.Sorted(maps.Keys(sharedFunctions())),
		"characters":  slices.Sorted(maps.Keys(characterFunctions())),
		"http":        slices.Sorted(maps.Keys(httpFunctions())),
		"object":      objectMembers().names(),
		"job {}":      jobFields(),
		"player":      playerMembers().names(),
		"npc":         npcMembers().names(),
		"zone":        zoneMembers().names(),
		"task":        taskMembers().names(),
		"hook":        hookNames(),
		"event {}":    eventFields(),
		"npc {}":      npcFields(),
		"argument {}": argumentFields(),
		"type":        argumentTypes(),
	}
}

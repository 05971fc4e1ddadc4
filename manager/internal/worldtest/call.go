package worldtest

import (
	"fmt"
	"maps"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/text/suggest"
	"github.com/superserver/superserver/manager/internal/layout"
)

// call is one call from a test into the API, with readers for its arguments.
type call struct {
	*test
	L    *lua.LState
	name string
	skip int // 1 in a member, whose first argument is its object
}

// function returns nil for no result.
type function func(call) lua.LValue

// members are a Lua type's.
type members struct{ fields, methods map[string]function }

func (m members) names() []string {
	return slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(m.fields)), maps.Keys(m.methods))))
}

func types() map[string]members {
	return map[string]members{
		"t": testMembers(), "zone": zoneMembers(), "npc": entityMembers(), "player": playerMembers(), "shared": sharedMembers(),
	}
}

// API lists what tests can use, for checkers: the global functions under "",
// and the members of "t" and of the handles "player", "npc", "zone" and "shared".
func API() map[string][]string {
	api := map[string][]string{"": slices.Sorted(maps.Keys(globals()))}
	for name, m := range types() {
		api[name] = m.names()
	}
	return api
}

// object wraps a value as one of the types. An unknown member is an error, so
// that a misspelt name cannot make a test pass.
func (t *test) object(value any, typeName string) *lua.LUserData {
	if t.types[typeName] == nil {
		t.types[typeName] = t.newType(typeName, types()[typeName])
	}
	return &lua.LUserData{Value: value, Metatable: t.types[typeName]}
}

func (t *test) newType(typeName string, m members) *lua.LTable {
	meta := t.vm.L.CreateTable(0, 4)
	methods := map[string]*lua.LFunction{}
	for name, fn := range m.methods {
		methods[name] = t.vm.L.NewFunction(func(L *lua.LState) int {
			if self, ok := L.Get(1).(*lua.LUserData); !ok || self.Metatable != meta {
				L.RaiseError("%s is a method: call it with a colon, as in %s:%s()", name, typeName, name)
			}
			return call{t, L, name, 1}.give(fn)
		})
	}
	define := func(event string, fn function) {
		meta.RawSetString(event, t.vm.L.NewFunction(func(L *lua.LState) int { return call{t, L, typeName, 1}.give(fn) }))
	}
	meta.RawSetString("__metatable", lua.LString(typeName))
	define("__index", func(c call) lua.LValue {
		name := c.arg(1).String()
		if method := methods[name]; method != nil {
			return method
		}
		if m.fields[name] == nil {
			c.fail("in a test, it has no member %q%s", name, suggest.Hint(name, m.names()))
		}
		return m.fields[name](c)
	})
	define("__newindex", func(c call) lua.LValue {
		c.fail("a test cannot assign %s", c.arg(1).String())
		return nil
	})
	define("__tostring", func(c call) lua.LValue { return lua.LString(show(c.L.Get(1))) })
	return meta
}

func (c call) give(fn function) int {
	result := fn(c)
	if result == nil {
		return 0
	}
	c.L.Push(result)
	return 1
}

func unwrap[T any](v lua.LValue) (value T, ok bool) {
	if object, isObject := v.(*lua.LUserData); isObject {
		value, ok = object.Value.(T)
	}
	return value, ok
}

func (c call) arg(n int) lua.LValue { return c.L.Get(n + c.skip) }

func (c call) here() string {
	file, line := c.vm.Where(c.L)
	return fmt.Sprintf("%s:%d", file, line)
}

func (c call) fail(format string, args ...any) {
	c.L.RaiseError("%s: %s", c.name, fmt.Sprintf(format, args...))
}

func (c call) check(err error) {
	if err != nil {
		c.fail("%v", err)
	}
}

func as[T lua.LValue](c call, v lua.LValue, what, want string) T {
	value, ok := v.(T)
	if !ok {
		c.fail("%s must be %s, not %s", what, want, show(v))
	}
	return value
}

func (c call) text(n int, what string) string {
	return string(as[lua.LString](c, c.arg(n), what, "a string"))
}

// optional reads a string that may be left out, as "".
func (c call) optional(v lua.LValue, what string) string {
	if v == lua.LNil {
		return ""
	}
	return string(as[lua.LString](c, v, what, "a string"))
}

func (c call) number(v lua.LValue, what string) float64 {
	n := float64(as[lua.LNumber](c, v, what, "a number"))
	if math.IsNaN(n) || math.IsInf(n, 0) {
		c.fail("%s must be a finite number, not %v", what, n)
	}
	return n
}

// onlyKeys refuses a table's unknown keys. what is the word for a key.
func (c call) onlyKeys(t *lua.LTable, what string, known ...string) {
	t.ForEach(func(key, _ lua.LValue) {
		if !slices.Contains(known, key.String()) {
			c.fail("there is no %s %q%s", what, key.String(), suggest.Hint(key.String(), known))
		}
	})
}

// position reads a place's name, an entity or a table with x and y.
func (c call) position(v lua.LValue, in site) events.Position {
	switch v := v.(type) {
	case lua.LString:
		place, err := in.layout.Place(string(v))
		c.check(err)
		return layout.At(place)
	case *lua.LTable:
		x, y := v.RawGetString("x"), v.RawGetString("y")
		if x == lua.LNil {
			x, y = v.RawGetInt(1), v.RawGetInt(2)
		}
		return events.Position{X: c.number(x, "the position's x"), Y: c.number(y, "the position's y")}
	}
	h, ok := unwrap[*handle](v)
	if !ok {
		c.fail("expected a place's name, an entity or a position {x = …, y = …}, not %s", show(v))
	}
	return c.neighbour(h, in).Position()
}

// encode turns a value into JSON, with ids for entities; nil into "".
func (c call) encode(v lua.LValue, limit int) string {
	if v == lua.LNil {
		return ""
	}
	room := limit
	text, err := c.vm.Encode(c.withIDs(v, 0, &room), limit)
	c.check(err)
	if text == "null" {
		return ""
	}
	return text
}

// withIDs copies a value, with ids in place of entities. It stops at the limits of
// size and depth, where Encode will refuse the value anyway.
func (c call) withIDs(v lua.LValue, depth int, room *int) lua.LValue {
	if h, ok := unwrap[*handle](v); ok {
		return lua.LNumber(c.entered(h).ID)
	}
	t, ok := v.(*lua.LTable)
	if *room--; !ok || depth > maxDepth || *room < 0 {
		return v
	}
	copied := c.vm.L.CreateTable(0, 1)
	copied.Metatable = t.Metatable
	t.ForEach(func(key, value lua.LValue) {
		value = c.withIDs(value, depth+1, room)
		if key == lua.LNumber(copied.Len()+1) {
			copied.Append(value)
		} else {
			copied.RawSetH(key, value)
		}
	})
	return copied
}

// decode is the reverse of encode, with a fallback for "".
func (t *test) decode(text string, fallback lua.LValue) lua.LValue {
	if text == "" {
		return fallback
	}
	v, err := t.vm.Decode(text)
	must(err)
	return v
}

type fields map[string]lua.LValue

// record makes a table whose keys are in the same order on every run.
func (t *test) record(f fields) *lua.LTable {
	table := t.vm.L.CreateTable(0, len(f)+1)
	for _, key := range slices.Sorted(maps.Keys(f)) {
		table.RawSetString(key, f[key])
	}
	return table
}

func list[T any](t *test, items []T, convert func(T) lua.LValue) *lua.LTable {
	table := t.decode("[]", nil).(*lua.LTable)
	for _, item := range items {
		table.Append(convert(item))
	}
	return table
}

// orNil is a string, or nil if it is empty.
func orNil(text string) lua.LValue {
	if text == "" {
		return lua.LNil
	}
	return lua.LString(text)
}

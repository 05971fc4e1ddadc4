package luavm

import (
	"fmt"
	"maps"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/luavm/internals"
)

// call is a running library function: its thread, with Lua's argument rules.
type call struct{ *thread }

type library map[string]func(call) int

func function(fn func(call) int) *lua.LFunction {
	return &lua.LFunction{IsG: true, GFunction: func(L *lua.LState) int { return fn(call{threadOf(L)}) }}
}

func (vm *VM) open(lib library) *lua.LTable {
	t := internals.NewTable(vm.L, 0, len(lib))
	for _, name := range slices.Sorted(maps.Keys(lib)) {
		t.RawSetString(name, function(lib[name]))
	}
	return t
}

// raise blames the function's caller.
func (c call) raise(message string) { c.raiseFor(c.stack.Top().Parent, message) }

func (c call) result(v lua.LValue) int {
	c.L.Push(v)
	return 1
}

func (c call) results(values ...lua.LValue) int {
	c.push(values)
	return len(values)
}

func (c call) count(n int) int { return c.result(lua.LNumber(n)) }

// text returns a string that the function has made.
func (c call) text(s string) int {
	c.vm.checkLength(len(s))
	c.vm.allocate(len(s) + 32)
	return c.result(lua.LString(s))
}

func (c call) badArgument(n int, why string) {
	fn := calledAs(c.stack.Top())
	if fn.Name == "" {
		fn.Name = "?"
	}
	if fn.Kind == "method" {
		if n--; n == 0 {
			c.raise(fmt.Sprintf("calling '%s' on bad self (%s)", fn.Name, why))
		}
	}
	c.raise(fmt.Sprintf("bad argument #%d to '%s' (%s)", n, fn.Name, why))
}

func (c call) badType(n int, want string) {
	got := "no value"
	if n <= c.L.GetTop() {
		got = c.L.Get(n).Type().String()
	}
	c.badArgument(n, want+" expected, got "+got)
}

func (c call) given(n int) bool { return c.L.Get(n) != lua.LNil }

func (c call) value(n int) lua.LValue {
	if n > c.L.GetTop() {
		c.badArgument(n, "value expected")
	}
	return c.L.Get(n)
}

func (c call) table(n int) *lua.LTable {
	t, ok := c.L.Get(n).(*lua.LTable)
	if !ok {
		c.badType(n, "table")
	}
	return t
}

func (c call) function(n int) *lua.LFunction {
	fn, ok := c.L.Get(n).(*lua.LFunction)
	if !ok {
		c.badType(n, "function")
	}
	return fn
}

func (c call) string(n int) string {
	s, ok := asString(c.L.Get(n))
	if !ok {
		c.badType(n, "string")
	}
	return s
}

func (c call) number(n int) float64 {
	x, ok := asNumber(c.L.Get(n))
	if !ok {
		c.badType(n, "number")
	}
	return x
}

// integer truncates, and clamps so that sums of a few results cannot overflow.
func (c call) integer(n int) int {
	const limit = min(maxExact, math.MaxInt/4)
	x := c.number(n)
	if math.IsNaN(x) {
		return 0
	}
	return int(max(-limit, min(x, limit)))
}

func (c call) integerOr(n, absent int) int {
	if !c.given(n) {
		return absent
	}
	return c.integer(n)
}

// invoke calls fn, which cannot pause, and returns its first result.
func (c call) invoke(fn lua.LValue, args ...lua.LValue) lua.LValue {
	c.vm.spend(6)
	c.L.Push(fn)
	c.push(args)
	c.L.Call(len(args), 1)
	v := c.L.Get(-1)
	c.L.Pop(1)
	return v
}

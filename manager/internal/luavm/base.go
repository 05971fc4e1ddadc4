package luavm

import (
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/luavm/internals"
)

// printSteps makes a runaway loop stop before it floods the log.
const printSteps = 1000

// NewEnv returns fresh globals with the standard libraries. Only functions loaded
// into it keep it alive.
func (vm *VM) NewEnv() *lua.LTable {
	vm.idle = nil // their dead frames still point to functions of older globals

	env := vm.open(baseLibrary())
	env.RawSetString("_G", env)
	env.RawSetString("_VERSION", lua.LString("Lua 5.1"))
	env.RawSetString("pcall", vm.pcall)
	env.RawSetString("xpcall", vm.xpcall)
	env.RawSetString("pairs", iteration(env.RawGetString("next"), lua.LNil))
	env.RawSetString("ipairs", iteration(function(nextItem), lua.LNumber(0)))
	add := func(name string, lib library) *lua.LTable {
		t := vm.open(lib)
		env.RawSetString(name, t)
		return t
	}
	add("bit", bitLibrary())
	add("coroutine", coroutineLibrary())
	add("json", jsonLibrary()).RawSetString("null", vm.null)
	numbers := add("math", mathLibrary())
	numbers.RawSetString("huge", lua.LNumber(math.Inf(1)))
	numbers.RawSetString("pi", lua.LNumber(math.Pi))
	add("os", osLibrary())
	add("string", stringLibrary())
	add("table", tableLibrary())
	add("utf8", utf8Library()).RawSetString("charpattern", lua.LString(charPattern))
	return env
}

func baseLibrary() library {
	return library{
		"assert":       assert,
		"error":        raiseValue,
		"getmetatable": getMetatable,
		"next":         next,
		"print":        printValues,
		"rawequal":     func(c call) int { return c.result(lua.LBool(c.value(1) == c.value(2))) },
		"rawget":       func(c call) int { return c.result(internals.Get(c.table(1), c.value(2))) },
		"rawset": func(c call) int {
			c.rawSet(c.table(1), c.value(2), c.value(3))
			return c.result(c.L.Get(1))
		},
		"select":       selectValues,
		"setmetatable": setMetatable,
		"tonumber":     toNumber,
		"tostring":     func(c call) int { return c.result(c.toString(c.value(1))) },
		"type":         func(c call) int { return c.result(lua.LString(c.value(1).Type().String())) },
		"unpack":       unpack,
	}
}

func assert(c call) int {
	if lua.LVAsBool(c.value(1)) {
		return c.L.GetTop()
	}
	if !c.given(2) {
		c.raise("assertion failed!")
	}
	if message, ok := asString(c.L.Get(2)); ok {
		c.raise(message)
	}
	panic(&thrown{value: c.L.Get(2)})
}

func raiseValue(c call) int {
	value, level := c.L.Get(1), c.integerOr(2, 1)
	if message, ok := asString(value); ok && level > 0 {
		f := c.stack.Top()
		for ; f != nil && level > 0; f = f.Parent {
			level -= 1 + f.TailCall
		}
		if f != nil && level == 0 && !f.Fn.IsG {
			message = position(f.Fn.Proto.SourceName, f.Line()) + ": " + message
		}
		c.vm.checkLength(len(message))
		c.vm.allocate(len(message))
		value = lua.LString(message)
	}
	panic(&thrown{value: value})
}

func getMetatable(c call) int {
	if shown := c.metamethod(c.value(1), "__metatable"); shown != lua.LNil {
		return c.result(shown)
	}
	return c.result(c.metatable(c.value(1)))
}

func setMetatable(c call) int {
	t, meta := c.table(1), c.L.Get(2)
	if meta.Type() != lua.LTTable && (meta != lua.LNil || c.L.GetTop() < 2) {
		c.badArgument(2, "nil or table expected")
	}
	if c.metamethod(t, "__metatable") != lua.LNil {
		c.raise("cannot change a protected metatable")
	}
	t.Metatable = meta
	return c.result(t)
}

func iteration(step, start lua.LValue) *lua.LFunction {
	return function(func(c call) int { return c.results(step, c.table(1), start) })
}

func next(c call) int {
	k, v, skipped := internals.Next(c.table(1), c.L.Get(2))
	if skipped < 0 {
		c.raise("invalid key to 'next'")
	}
	c.vm.spend(2 + skipped)
	if k == lua.LNil {
		return c.result(k)
	}
	return c.results(k, v)
}

func nextItem(c call) int {
	i := c.integer(2) + 1
	v := internals.At(c.table(1), i)
	if v == lua.LNil {
		return 0
	}
	return c.results(lua.LNumber(i), v)
}

func selectValues(c call) int {
	count := c.L.GetTop() - 1
	if c.L.Get(1) == lua.LString("#") {
		return c.count(count)
	}
	n := c.integer(1)
	if n < 0 {
		n += count + 1
	}
	if n < 1 {
		c.badArgument(1, "index out of range")
	}
	return max(count-n+1, 0)
}

func unpack(c call) int {
	t := c.table(1)
	first, last := c.integerOr(2, 1), c.integerOr(3, internals.Len(t))
	n := max(last-first+1, 0)
	if n > maxResults {
		c.raise("too many results to unpack: the limit is " + strconv.Itoa(maxResults))
	}
	c.vm.spend(n)
	for i := range n {
		c.L.Push(internals.At(t, first+i))
	}
	return n
}

func toNumber(c call) int {
	base := c.integerOr(2, 10)
	if base == 10 {
		c.vm.spend(8)
		if x, ok := asNumber(c.value(1)); ok {
			return c.result(lua.LNumber(x))
		}
		return c.result(lua.LNil)
	}
	digits := strings.ToLower(strings.TrimSpace(c.string(1)))
	c.vm.allocate(4 * len(digits))
	if base < 2 || base > 36 {
		c.badArgument(2, "base out of range")
	}
	sign := lua.LNumber(1)
	if rest, negative := strings.CutPrefix(digits, "-"); negative {
		sign, digits = -1, rest
	} else {
		digits = strings.TrimPrefix(digits, "+")
	}
	if base == 16 {
		digits = strings.TrimPrefix(digits, "0x")
	}
	n, err := strconv.ParseUint(digits, base, 64)
	if err != nil {
		return c.result(lua.LNil)
	}
	return c.result(sign * lua.LNumber(n))
}

func (c call) toString(v lua.LValue) lua.LValue {
	if handler := c.metamethod(v, "__tostring"); handler != lua.LNil {
		return c.invoke(handler, v)
	}
	if lua.LVCanConvToString(v) {
		return lua.LString(c.asText(v))
	}
	c.vm.spend(16)
	return lua.LString(v.String())
}

func printValues(c call) int {
	for n := 1; n <= c.L.GetTop(); n++ {
		text := c.toString(c.L.Get(n))
		if !lua.LVCanConvToString(text) {
			c.raise("'tostring' must return a string to 'print'")
		}
		c.L.Replace(n, text)
	}
	text := c.join(c.stack.Values(), "\t")
	c.vm.spend(printSteps + len(text))
	if c.vm.print != nil {
		c.vm.print(position(c.where()), string(text))
	}
	return 0
}

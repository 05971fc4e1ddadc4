package luavm

import (
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/luavm/codegen"
	"github.com/superserver/superserver/manager/internal/luavm/internals"
)

// operators become constants of a Chunk, so they hold no VM.
func operators() codegen.Operators {
	return codegen.Operators{
		Index: function(func(c call) int {
			return c.result(c.index(c.L.Get(1), c.L.Get(2), true))
		}),
		SetIndex: function(setIndex),
		Length:   function(length),
		Concat:   function(concat),
		Modulo:   function(modulo),
		ForRange: function(forRange),
		MergeList: function(func(c call) int {
			t := c.table(1)
			c.vm.spend(internals.Fields(t))
			internals.MergeList(t)
			return 0
		}),
	}
}

// source names where argument n of an operator came from.
func (c call) source(n int) codegen.Variable { return operand(c.stack.Top().Parent, n) }

func (c call) metatable(v lua.LValue) lua.LValue {
	switch v := v.(type) {
	case *lua.LTable:
		return v.Metatable
	case *lua.LUserData:
		return v.Metatable
	case lua.LString:
		return c.vm.stringMeta
	}
	return lua.LNil
}

func (c call) metamethod(v lua.LValue, event string) lua.LValue {
	if meta, ok := c.metatable(v).(*lua.LTable); ok {
		return meta.RawGetString(event)
	}
	return lua.LNil
}

// either returns a's metamethod, or else b's.
func (c call) either(a, b lua.LValue, event string) lua.LValue {
	if handler := c.metamethod(a, event); handler != lua.LNil {
		return handler
	}
	return c.metamethod(b, event)
}

// index is object[key]; named says that object is the operator's first operand.
func (c call) index(object, key lua.LValue, named bool) lua.LValue {
	for range maxMetaChain {
		t, isTable := object.(*lua.LTable)
		if isTable {
			if v := internals.Get(t, key); v != lua.LNil {
				return v
			}
		}
		switch handler := c.metamethod(object, "__index"); {
		case handler.Type() == lua.LTFunction:
			return c.invoke(handler, object, key)
		case handler != lua.LNil:
			object, named = handler, false
		case isTable:
			return lua.LNil
		default:
			c.badIndex(object, named)
		}
		c.vm.spend(4)
	}
	c.raise("loop in gettable")
	return nil
}

func (c call) badIndex(object lua.LValue, named bool) {
	var name codegen.Variable
	if named {
		name = c.source(1)
	}
	c.raise(misuse("index", object, name))
}

func setIndex(c call) int {
	object, key, value := c.L.Get(1), c.L.Get(2), c.L.Get(3)
	for step := range maxMetaChain {
		t, isTable := object.(*lua.LTable)
		switch handler := c.metamethod(object, "__newindex"); {
		case isTable && (handler == lua.LNil || internals.Get(t, key) != lua.LNil):
			c.rawSet(t, key, value)
			return 0
		case handler.Type() == lua.LTFunction:
			c.invoke(handler, object, key, value)
			return 0
		case handler == lua.LNil:
			c.badIndex(object, step == 0)
		default:
			object = handler
		}
		c.vm.spend(4)
	}
	c.raise("loop in settable")
	return 0
}

func (c call) rawSet(t *lua.LTable, key, value lua.LValue) {
	if key == lua.LNil {
		c.raise("table index is nil")
	}
	if n, ok := key.(lua.LNumber); ok && math.IsNaN(float64(n)) {
		c.raise("table index is NaN")
	}
	c.vm.allocate(internals.Set(t, key, value))
}

func length(c call) int {
	switch v := c.L.Get(1).(type) {
	case lua.LString:
		return c.count(len(v))
	case *lua.LTable:
		return c.count(internals.Len(v))
	default:
		handler := c.metamethod(v, "__len")
		if handler == lua.LNil {
			c.raise(misuse("get length of", v, c.source(1)))
		}
		return c.result(c.invoke(handler, v))
	}
}

// concat works from the right, joining each run of strings and numbers at once.
func concat(c call) int {
	for last := c.L.GetTop(); last > 1; {
		first := last + 1
		for first > 1 && lua.LVCanConvToString(c.L.Get(first-1)) {
			first--
		}
		if first < last {
			c.L.Replace(first, c.join(c.stack.Values()[first-1:last], ""))
			last = first
			continue
		}
		a, b := c.L.Get(last-1), c.L.Get(last)
		handler := c.either(a, b, "__concat")
		if handler == lua.LNil {
			if !lua.LVCanConvToString(a) {
				last--
			}
			c.raise(misuse("concatenate", c.L.Get(last), c.source(last)))
		}
		last--
		c.L.Replace(last, c.invoke(handler, a, b))
	}
	c.L.SetTop(1)
	return 1
}

// join concatenates strings and numbers.
func (c call) join(values []lua.LValue, separator string) lua.LString {
	parts, size := make([]string, 0, 8), -len(separator)
	for _, v := range values {
		s := c.asText(v)
		size += len(s) + len(separator)
		c.vm.checkLength(size)
		parts = append(parts, s)
	}
	c.vm.allocate(max(size, 0) + 64*len(values))
	return lua.LString(strings.Join(parts, separator))
}

// asText converts a string or a number.
func (c call) asText(v lua.LValue) string {
	if v.Type() == lua.LTNumber {
		c.vm.spend(8)
	}
	s, _ := asString(v)
	return s
}

func modulo(c call) int {
	return c.arithmetic("__mod", 1, func(a, b float64) float64 {
		return a - float64(math.Floor(a/b)*b) // the conversion forbids a fused multiply
	})
}

// arithmetic applies an operator to arguments 1 and 2, whose names are the
// calling instruction's operands from first on.
func (c call) arithmetic(event string, first int, apply func(a, b float64) float64) int {
	a, b := c.L.Get(1), c.L.Get(2)
	x, okA := asNumber(a)
	y, okB := asNumber(b)
	if okA && okB {
		return c.result(lua.LNumber(apply(x, y)))
	}
	for _, v := range [...]lua.LValue{a, b} {
		if handler := c.metamethod(v, event); handler != lua.LNil && v.Type() != lua.LTString {
			return c.result(c.invoke(handler, a, b))
		}
	}
	c.raise(badArithmetic(a, b, c.source(first), c.source(first+1)))
	return 0
}

// stringArithmetic are the metamethods of strings. The interpreter tries them
// before its own conversion, which reads "010" as octal.
func stringArithmetic() library {
	lib := library{"__unm": func(c call) int {
		c.L.SetTop(1)
		c.L.Push(lua.LNumber(-1))
		return c.arithmetic("__unm", 0, func(a, _ float64) float64 { return -a })
	}}
	for event, apply := range map[string]func(a, b float64) float64{
		"__add": func(a, b float64) float64 { return a + b },
		"__sub": func(a, b float64) float64 { return a - b },
		"__mul": func(a, b float64) float64 { return a * b },
		"__div": func(a, b float64) float64 { return a / b },
		"__pow": math.Pow,
	} {
		lib[event] = func(c call) int { return c.arithmetic(event, 0, apply) }
	}
	return lib
}

func forRange(c call) int {
	for i, what := range [...]string{"initial value", "limit", "step"} {
		if v := c.L.Get(i + 1); v.Type() != lua.LTNumber {
			x, ok := asNumber(v)
			if !ok {
				c.raise("'for' " + what + " must be a number")
			}
			c.L.Replace(i+1, lua.LNumber(x))
		}
	}
	return 3
}

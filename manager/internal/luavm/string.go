package luavm

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

func stringLibrary() library {
	return library{
		"byte":    stringByte,
		"char":    stringChar,
		"find":    stringFind,
		"format":  stringFormat,
		"gmatch":  stringGmatch,
		"gsub":    stringGsub,
		"len":     func(c call) int { return c.count(len(c.string(1))) },
		"lower":   rewriting(func(b []byte) { flipCase(b, 'A', 'Z') }),
		"match":   stringMatch,
		"rep":     stringRep,
		"reverse": rewriting(slices.Reverse[[]byte]),
		"sub":     stringSub,
		"upper":   rewriting(func(b []byte) { flipCase(b, 'a', 'z') }),
	}
}

// makeStringMetatable gives strings their methods. The metatable outlives every
// env, so scripts cannot reach it, and a method that a script adds to its string
// table is looked up in the globals of the function that uses it.
func (vm *VM) makeStringMetatable() {
	methods := vm.open(stringLibrary())
	methods.Metatable = vm.open(library{"__index": func(c call) int {
		for f := c.stack.Top(); f != nil; f = f.Parent {
			if f.Fn.IsG {
				continue
			}
			if own, ok := f.Fn.Env.RawGetString("string").(*lua.LTable); ok {
				return c.result(own.RawGet(c.L.Get(2)))
			}
			break
		}
		return 0
	}})
	vm.stringMeta = vm.open(stringArithmetic())
	vm.stringMeta.RawSetString("__index", methods)
	vm.stringMeta.RawSetString("__metatable", lua.LFalse)
	vm.L.SetMetatable(lua.LString(""), vm.stringMeta)
}

// fromEnd turns a position that may count from the end into one from the start.
func fromEnd(i int, s string) int {
	if i < 0 {
		return max(i+len(s)+1, 0)
	}
	return i
}

func substring(s string, first, last int) string {
	first, last = max(fromEnd(first, s), 1), min(fromEnd(last, s), len(s))
	if first > last {
		return ""
	}
	return s[first-1 : last]
}

// part returns a piece of whole. A small piece is copied, so that keeping it does
// not keep a large string alive.
func (c call) part(piece, whole string) lua.LString {
	if len(whole) > 64 && len(piece) < len(whole)/2 {
		c.vm.allocate(len(piece))
		piece = strings.Clone(piece)
	}
	c.vm.allocate(64)
	return lua.LString(piece)
}

func stringSub(c call) int {
	s := c.string(1)
	return c.result(c.part(substring(s, c.integer(2), c.integerOr(3, -1)), s))
}

func stringByte(c call) int {
	s := c.string(1)
	first := fromEnd(c.integerOr(2, 1), s)
	s = substring(s, first, c.integerOr(3, first))
	if len(s) > maxResults {
		c.raise("string slice too long")
	}
	c.vm.spend(2 * len(s))
	for i := range len(s) {
		c.count(int(s[i]))
	}
	return len(s)
}

func stringChar(c call) int {
	out := make([]byte, c.L.GetTop())
	for i := range out {
		code := c.integer(i + 1)
		if code < 0 || code > 255 {
			c.badArgument(i+1, "invalid value")
		}
		out[i] = byte(code)
	}
	return c.text(string(out))
}

func stringRep(c call) int {
	s, n := c.string(1), min(max(c.integer(2), 0), maxString+1)
	c.vm.checkLength(int(min(int64(len(s))*int64(n), maxString+1)))
	return c.text(strings.Repeat(s, n))
}

func rewriting(change func([]byte)) func(call) int {
	return func(c call) int {
		b := []byte(c.string(1))
		c.vm.spend(len(b) / 8)
		change(b)
		return c.text(string(b))
	}
}

// flipCase leaves bytes outside ASCII alone, so UTF-8 stays valid.
func flipCase(text []byte, from, to byte) {
	for i, b := range text {
		if b >= from && b <= to {
			text[i] ^= 'a' - 'A'
		}
	}
}

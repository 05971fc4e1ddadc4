package luavm

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/luavm/internals"
)

// Decode returns the Lua value of a JSON text, which need not be trusted. pairs
// visits an object's fields in the text's order. null is nil, except in an array,
// where it is json.null and so keeps its place.
func (vm *VM) Decode(text string) (lua.LValue, error) {
	if len(text) > MaxJSONText {
		return lua.LNil, fmt.Errorf("JSON is too large: the limit is %d bytes", MaxJSONText)
	}
	if !utf8.ValidString(text) {
		return lua.LNil, errors.New("JSON is not valid UTF-8")
	}
	if !json.Valid([]byte(text)) {
		return lua.LNil, fmt.Errorf("invalid JSON: %w", json.Unmarshal([]byte(text), new(json.RawMessage)))
	}
	d := decoder{vm: vm, rest: text}
	v := d.value(0)
	vm.budget.bytes -= d.bytes
	vm.budget.fuel -= d.bytes/bytesPerStep + len(text)
	if d.err != nil {
		return lua.LNil, d.err
	}
	return v, nil
}

// decoder walks text that encoding/json has found well formed. That package's own
// decoding loses the order of fields, and builds a second tree.
type decoder struct {
	vm    *VM
	rest  string
	bytes int
	err   error
}

// peek skips white space and separators.
func (d *decoder) peek() byte {
	for d.rest[0] <= ' ' || d.rest[0] == ',' || d.rest[0] == ':' {
		d.rest = d.rest[1:]
	}
	return d.rest[0]
}

func (d *decoder) take(n int) (token string) {
	token, d.rest = d.rest[:n], d.rest[n:]
	return token
}

func (d *decoder) value(depth int) lua.LValue {
	switch d.peek() {
	case '{', '[':
		return d.table(depth + 1)
	case '"':
		return d.string()
	case 't':
		d.take(len("true"))
		return lua.LTrue
	case 'f':
		d.take(len("false"))
		return lua.LFalse
	case 'n':
		d.take(len("null"))
		return lua.LNil
	}
	return d.number()
}

func (d *decoder) table(depth int) lua.LValue {
	if depth > maxJSONDepth {
		d.err = fmt.Errorf("JSON is nested too deeply: the limit is a depth of %d", maxJSONDepth)
		return lua.LNil
	}
	t := internals.NewTable(d.vm.L, 0, 0)
	d.bytes += tableBytes
	array := d.take(1) == "["
	if array {
		t.Metatable = d.vm.arrayMark
	}
	for n := 1; d.err == nil; n++ {
		if b := d.peek(); b == ']' || b == '}' {
			d.take(1)
			break
		}
		if !array {
			key := d.string()
			d.bytes += internals.Set(t, key, d.value(depth))
		} else if v := d.value(depth); v == lua.LNil {
			d.bytes += internals.SetAt(t, n, d.vm.null)
		} else {
			d.bytes += internals.SetAt(t, n, v)
		}
		if d.bytes > maxAllocated {
			d.err = errors.New("JSON is too large: it has too many values")
		}
	}
	return t
}

func (d *decoder) string() lua.LString {
	end, escaped := 1, false
	for ; d.rest[end] != '"'; end++ {
		if d.rest[end] == '\\' {
			escaped = true
			end++
		}
	}
	token := d.take(end + 1)
	d.bytes += len(token)
	if !escaped {
		return lua.LString(strings.Clone(token[1:end])) // or it would keep the whole text alive
	}
	var s string
	if err := json.Unmarshal([]byte(token), &s); err != nil {
		d.err = err
	}
	return lua.LString(s)
}

func (d *decoder) number() lua.LValue {
	token := d.take(len(d.rest) - len(strings.TrimLeft(d.rest, "+-.0123456789eE")))
	x, err := strconv.ParseFloat(token, 64)
	if err != nil {
		d.err = fmt.Errorf("JSON number %.40s is too large", token)
	} else if math.Abs(x) >= maxExact && !strings.ContainsAny(token, ".eE") && strings.TrimPrefix(token, "-") != "9007199254740992" {
		d.err = fmt.Errorf("JSON integer %.40s is too large to keep exactly: send one above 2^53 as a string", token)
	}
	return lua.LNumber(x)
}

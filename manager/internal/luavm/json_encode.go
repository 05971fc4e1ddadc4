package luavm

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/luavm/internals"
)

// Encode returns v as compact JSON with sorted keys, in at most maxBytes (16 MiB
// if that is not positive). It runs no metamethod. An error starts with the path
// to the value at fault.
func (vm *VM) Encode(v lua.LValue, maxBytes int) (string, error) {
	if maxBytes <= 0 {
		maxBytes = MaxJSONText
	}
	e := encoder{vm: vm, limit: maxBytes, out: make([]byte, 0, 64)}
	err := e.value(v)
	vm.budget.fuel -= len(e.out) / 2
	if err == nil {
		return string(e.out), nil
	}
	if len(e.path) == 0 {
		return "", err
	}
	slices.Reverse(e.path)
	return "", fmt.Errorf("%s: %w", strings.TrimPrefix(strings.Join(e.path, ""), "."), err)
}

type encoder struct {
	vm    *VM
	limit int
	out   []byte
	open  [maxJSONDepth]*lua.LTable
	depth int
	path  []string // filled after an error, innermost first
}

func (e *encoder) room(n int) error {
	if len(e.out)+n > e.limit {
		return fmt.Errorf("value is too large: the limit is %d bytes of JSON", e.limit)
	}
	return nil
}

func (e *encoder) value(v lua.LValue) (err error) {
	switch v := v.(type) {
	case nil, *lua.LNilType:
		e.out = append(e.out, "null"...)
	case lua.LBool:
		e.out = strconv.AppendBool(e.out, bool(v))
	case lua.LNumber:
		err = e.number(float64(v))
	case lua.LString:
		err = e.string(string(v))
	case *lua.LTable:
		err = e.table(v)
	default:
		if v != e.vm.null {
			if v.Type() == lua.LTUserData {
				return errors.New("userdata, such as an entity or a task, is not plain data: keep a player's uid, an entity's id or a shared object's name")
			}
			return fmt.Errorf("a %s is not plain data: use numbers, strings, booleans and tables, such as an id", v.Type())
		}
		e.out = append(e.out, "null"...)
	}
	if err != nil {
		return err
	}
	return e.room(0)
}

func (e *encoder) number(x float64) error {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return errors.New("NaN is not a JSON number: look for 0/0")
	case math.IsInf(x, 0):
		return errors.New("infinity is not a JSON number: look for math.huge or a division by zero")
	case size > maxExact || size != 0 && size < 1e-6:
		e.out = strconv.AppendFloat(e.out, x, 'e', -1, 64)
	case x == 0 && math.Signbit(x):
		e.out = append(e.out, "-0"...)
	case isExact(x):
		e.out = strconv.AppendInt(e.out, int64(x), 10)
	default:
		e.out = strconv.AppendFloat(e.out, x, 'f', -1, 64)
	}
	return nil
}

func (e *encoder) string(s string) error {
	if err := e.room(len(s)); err != nil {
		return err
	}
	if !utf8.ValidString(s) {
		return errors.New("string is not valid UTF-8: string.sub counts bytes and can cut a character in two")
	}
	e.out = append(e.out, '"')
	for i := range len(s) {
		switch b := s[i]; {
		case b == '"' || b == '\\':
			e.out = append(e.out, '\\', b)
		case b >= ' ':
			e.out = append(e.out, b)
		case b == '\n' || b == '\r' || b == '\t':
			e.out = append(e.out, '\\', "tn..r"[b-'\t'])
		default:
			e.out = append(e.out, '\\', 'u', '0', '0', '0'+b>>4, "0123456789abcdef"[b&15])
		}
	}
	e.out = append(e.out, '"')
	return nil
}

func (e *encoder) table(t *lua.LTable) (err error) {
	if slices.Contains(e.open[:e.depth], t) {
		return errors.New("table contains itself (a cycle): refer to it by an id instead")
	}
	if e.depth == maxJSONDepth {
		return fmt.Errorf("tables are nested too deeply: the limit is a depth of %d", maxJSONDepth)
	}
	e.open[e.depth] = t
	e.depth++
	list := internals.List(t)
	if internals.Fields(t) == 0 && (len(list) > 0 || t.Metatable == e.vm.arrayMark) {
		err = e.array(list)
	} else {
		err = e.object(t)
	}
	e.depth--
	return err
}

func sparse(missing int) error {
	return fmt.Errorf("list is sparse, with no item %d: close the gap with table.remove, or use string keys, as in t[tostring(id)]", missing)
}

func (e *encoder) array(list []lua.LValue) error {
	e.out = append(e.out, '[')
	for i, v := range list {
		if v == lua.LNil {
			return sparse(i + 1)
		}
		if i > 0 {
			e.out = append(e.out, ',')
		}
		if err := e.value(v); err != nil {
			e.path = append(e.path, fmt.Sprintf("[%d]", i+1))
			return err
		}
	}
	e.out = append(e.out, ']')
	return nil
}

func (e *encoder) object(t *lua.LTable) error {
	if err := e.room(internals.Fields(t)); err != nil {
		return err
	}
	keys, err := objectKeys(t)
	if err != nil {
		return err
	}
	e.out = append(e.out, '{')
	for i, key := range keys {
		if i > 0 {
			e.out = append(e.out, ',')
		}
		if err = e.string(key); err == nil {
			e.out = append(e.out, ':')
			err = e.value(t.RawGetString(key))
		}
		if err != nil {
			e.path = append(e.path, pathStep(key))
			return err
		}
	}
	e.out = append(e.out, '}')
	return nil
}

func objectKeys(t *lua.LTable) ([]string, error) {
	keys := make([]string, 0, internals.Fields(t))
	numbered := false
	for k := range internals.All(t) {
		switch k := k.(type) {
		case lua.LString:
			keys = append(keys, string(k))
		case lua.LNumber:
			if k < 1 || !isExact(float64(k)) {
				return nil, fmt.Errorf("key %s is neither a string nor a list position: use tostring(key)", formatNumber(float64(k)))
			}
			numbered = true
		default:
			return nil, fmt.Errorf("a %s cannot be a key: use string keys", k.Type())
		}
		if numbered && len(keys) > 0 {
			return nil, fmt.Errorf("table has mixed keys, numbers and %.40q: move the list into a field of its own, or use tostring(key)", keys[0])
		}
	}
	if numbered {
		missing := 1
		for internals.At(t, missing) != lua.LNil {
			missing++
		}
		return nil, sparse(missing)
	}
	slices.Sort(keys)
	return keys, nil
}

func pathStep(key string) string {
	if len(key) > 0 && len(key) <= 40 && !isDigit(key[0]) && !strings.ContainsFunc(key, func(r rune) bool { return r > 127 || !isWord(byte(r)) }) {
		return "." + key
	}
	return fmt.Sprintf("[%.40q]", key)
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }
func isWord(b byte) bool  { return b == '_' || isDigit(b) || b|0x20 >= 'a' && b|0x20 <= 'z' }

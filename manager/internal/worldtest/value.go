package worldtest

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// contents are a table's keys and values.
type contents map[lua.LValue]lua.LValue

func entries(t *lua.LTable) contents {
	all := contents{}
	t.ForEach(func(key, value lua.LValue) { all[key] = value })
	return all
}

func (c contents) get(key lua.LValue) lua.LValue { return cmp.Or(c[key], lua.LNil) }

// keys are sorted: numbers first, then strings.
func (c contents) keys() []lua.LValue {
	return slices.SortedFunc(maps.Keys(c), func(a, b lua.LValue) int {
		x, _ := a.(lua.LNumber)
		y, _ := b.(lua.LNumber)
		return cmp.Or(cmp.Compare(a.Type(), b.Type()), cmp.Compare(x, y), cmp.Compare(brief(a), brief(b)))
	})
}

// difference is the first place where two values differ.
type difference struct {
	path      string
	got, want lua.LValue
}

// compare returns nil if two values are equal, however deep.
func compare(got, want lua.LValue) *difference {
	type pair struct{ got, want *lua.LTable }
	seen := map[pair]bool{}
	var walk func(got, want lua.LValue, depth int) *difference
	walk = func(got, want lua.LValue, depth int) *difference {
		a, isTable := got.(*lua.LTable)
		b, wantsTable := want.(*lua.LTable)
		if got == want || seen[pair{a, b}] {
			return nil
		}
		if !isTable || !wantsTable || depth > maxDepth*maxDepth {
			return &difference{got: got, want: want}
		}
		seen[pair{a, b}] = true
		have, need, both := entries(a), entries(b), entries(a)
		maps.Copy(both, need)
		for _, key := range both.keys() {
			if d := walk(have.get(key), need.get(key), depth+1); d != nil {
				if name := keyText(key); name[0] == '[' {
					d.path = name + d.path
				} else {
					d.path = "." + name + d.path
				}
				return d
			}
		}
		return nil
	}
	return walk(got, want, 0)
}

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func keyText(key lua.LValue) string {
	if name, ok := key.(lua.LString); ok && identifier.MatchString(string(name)) {
		return string(name)
	}
	return "[" + brief(key) + "]"
}

// show writes a value as Lua source, the same on every run.
func show(v lua.LValue) string {
	var b strings.Builder
	write(&b, v, 0)
	if b.Len() > maxShown {
		return strings.ToValidUTF8(b.String()[:maxShown], "") + "…"
	}
	return b.String()
}

func write(b *strings.Builder, v lua.LValue, depth int) {
	t, ok := v.(*lua.LTable)
	if !ok || depth > maxDepth {
		b.WriteString(brief(v))
		return
	}
	all := entries(t)
	b.WriteByte('{')
	for i, key := range all.keys() {
		if b.Len() > maxShown {
			return
		}
		if i > 0 {
			b.WriteString(", ")
		}
		if key != lua.LNumber(i+1) {
			b.WriteString(keyText(key) + " = ")
		}
		write(b, all[key], depth+1)
	}
	b.WriteByte('}')
}

// brief is show without a table's contents.
func brief(v lua.LValue) string {
	switch v := v.(type) {
	case lua.LString:
		return strconv.Quote(string(v))
	case lua.LNumber:
		if float64(v) == float64(int64(v)) {
			return strconv.FormatInt(int64(v), 10)
		}
		return strconv.FormatFloat(float64(v), 'g', -1, 64)
	case lua.LBool, *lua.LNilType:
		return v.String()
	case *lua.LUserData:
		switch value := v.Value.(type) {
		case *handle:
			if value.client != nil {
				return fmt.Sprintf("<player %q>", value.client.name)
			}
			return fmt.Sprintf("<%s %q, id %d>", value.entity.Kind, value.entity.Name(), value.entity.ID)
		case site:
			return fmt.Sprintf("<zone %v>", value)
		case objectName:
			return fmt.Sprintf("<shared %q>", value)
		case *test:
			return "<t>"
		}
		return "json.null"
	}
	return "<" + v.Type().String() + ">"
}

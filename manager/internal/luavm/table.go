package luavm

import (
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/luavm/internals"
)

// movesPerStep is how many list items are shifted in the time of an instruction.
const movesPerStep = 16

func tableLibrary() library {
	return library{
		"concat": tableConcat,
		"getn":   func(c call) int { return c.count(internals.Len(c.table(1))) },
		"insert": tableInsert,
		"maxn":   tableMaxN,
		"remove": tableRemove,
		"sort":   tableSort,
		"unpack": unpack,
	}
}

func tableConcat(c call) int {
	t, separator := c.table(1), ""
	if c.given(2) {
		separator = c.string(2)
	}
	var items []lua.LValue
	for i, last := c.integerOr(3, 1), c.integerOr(4, internals.Len(t)); i <= last; i++ {
		v := internals.At(t, i)
		if !lua.LVCanConvToString(v) {
			c.raise(fmt.Sprintf("invalid value (%s) at index %d in table for 'concat'", v.Type(), i))
		}
		c.vm.allocate(64)
		items = append(items, v)
	}
	return c.result(c.join(items, separator))
}

func tableInsert(c call) int {
	t := c.table(1)
	end := internals.Len(t) + 1
	at := end
	switch c.L.GetTop() {
	case 2:
	case 3:
		at = c.integer(2)
	default:
		c.raise("wrong number of arguments to 'insert'")
	}
	if at < 1 {
		c.badArgument(2, "position out of bounds")
	}
	if at < end {
		c.vm.spend((end - at) / movesPerStep)
		c.vm.allocate(internals.Shift(t, at))
	}
	c.vm.allocate(internals.SetAt(t, at, c.L.Get(-1)))
	return 0
}

func tableRemove(c call) int {
	list := internals.List(c.table(1))
	at := c.integerOr(2, len(list))
	if at < 1 || at > len(list) {
		return 0
	}
	c.vm.spend((len(list) - at) / movesPerStep)
	removed := list[at-1]
	copy(list[at-1:], list[at:])
	list[len(list)-1] = lua.LNil
	return c.result(removed)
}

func tableMaxN(c call) int {
	var highest lua.LNumber
	for k := range internals.All(c.table(1)) {
		c.vm.spend(4)
		if n, ok := k.(lua.LNumber); ok {
			highest = max(highest, n)
		}
	}
	return c.result(highest)
}

// tableSort is stable, and sorts a copy so that an error leaves the table as it was.
func tableSort(c call) int {
	t, less := c.table(1), c.lessThan
	if c.given(2) {
		fn := c.function(2)
		less = func(a, b lua.LValue) bool { return lua.LVAsBool(c.invoke(fn, a, b)) }
	}
	c.vm.allocate(16 * internals.Len(t))
	items := slices.Clone(internals.List(t))
	slices.SortStableFunc(items, func(a, b lua.LValue) int {
		if c.vm.spend(3); less(a, b) {
			return -1
		}
		return 0 // the sort asks only whether the result is negative
	})
	for i, v := range items {
		internals.SetAt(t, i+1, v)
	}
	return 0
}

func (c call) lessThan(a, b lua.LValue) bool {
	if a.Type() == b.Type() {
		switch x := a.(type) {
		case lua.LNumber:
			return x < b.(lua.LNumber)
		case lua.LString:
			return x < b.(lua.LString)
		}
		if handler := c.metamethod(a, "__lt"); handler != lua.LNil && handler == c.metamethod(b, "__lt") {
			return lua.LVAsBool(c.invoke(handler, a, b))
		}
	}
	c.raise(badComparison(a, b))
	return false
}

package luavm

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/luavm/internals"
)

// arrayField tells the array mark of any VM from other metatables.
const arrayField = "__jsonarray"

func (vm *VM) makeJSONMarks() {
	vm.arrayMark = internals.NewTable(vm.L, 0, 0)
	vm.arrayMark.RawSetString(arrayField, lua.LTrue)
	meta := vm.open(library{"__tostring": func(c call) int { return c.result(lua.LString("null")) }})
	meta.RawSetString("__metatable", lua.LFalse)
	vm.null = &lua.LUserData{Value: jsonNull{}, Metatable: meta}
}

func jsonLibrary() library {
	return library{
		"array": func(c call) int {
			var t *lua.LTable
			if c.given(1) {
				t = c.table(1)
			} else {
				c.vm.allocate(tableBytes)
				t = internals.NewTable(c.L, 0, 0)
			}
			if t.Metatable != lua.LNil && t.Metatable != c.vm.arrayMark {
				c.badArgument(1, "table has a metatable")
			}
			t.Metatable = c.vm.arrayMark
			return c.result(t)
		},
		"decode": func(c call) int {
			v, err := c.vm.Decode(c.string(1))
			if err != nil {
				c.raise("json.decode: " + err.Error())
			}
			return c.result(v)
		},
		"encode": func(c call) int {
			s, err := c.vm.Encode(c.value(1), maxString)
			if err != nil {
				c.raise("json.encode: " + err.Error())
			}
			return c.text(s)
		},
	}
}

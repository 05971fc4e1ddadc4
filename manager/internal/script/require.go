package script

import (
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/internal/text/suggest"
	"github.com/superserver/superserver/manager/internal/luavm"
	"github.com/superserver/superserver/manager/internal/world"
)

// Library finds what require would load for a name.
func Library(w *world.World, name string) (_ world.Script, problem string) {
	module := world.ModuleName(name)
	for _, candidate := range []string{module, module + ".init", strings.TrimPrefix(module, "lib.")} {
		if script, ok := w.Libraries[candidate]; ok {
			return script, ""
		}
	}
	return world.Script{}, "there is no lib/" + strings.ReplaceAll(module, ".", "/") + ".lua" +
		suggest.Hint(module, slices.Sorted(maps.Keys(w.Libraries)))
}

// Require returns the function `require` for one set of globals.
func Require(vm *luavm.VM, env *lua.LTable, w *world.World) *lua.LFunction {
	loaded := vm.L.NewTable() // by path; it holds itself for a file that is running
	return luavm.Keeping(loaded, vm.L.NewFunction(func(L *lua.LState) int {
		name := L.CheckString(1)
		script, problem := Library(w, name)
		if problem != "" {
			L.RaiseError("require: %s", problem)
		}
		value := loaded.RawGetString(script.Path)
		if value == loaded {
			L.RaiseError("require: %s is still loading; two libraries cannot require each other at their tops", script.Path)
		}
		if value == lua.LNil {
			loaded.RawSetString(script.Path, loaded)
			defer func() { loaded.RawSetString(script.Path, value) }() // still nil after an error
			L.Push(vm.Load(script.Chunk, env))
			L.Push(lua.LString(name))
			L.Call(1, 1)
			if value = L.Get(-1); value == lua.LNil {
				value = lua.LTrue
			}
		}
		L.Push(value)
		return 1
	}))
}

package script

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/luavm"
	"github.com/superserver/superserver/manager/internal/world"
)

// StandardLibraries lists the names that require knows without a file.
func StandardLibraries() []string {
	return []string{"bit", "coroutine", "json", "math", "os", "string", "table", "utf8"}
}

// yieldGlobals removes each of the AddedGlobals that the world assigns itself. The first release had none
// of them, so `bit = bit or require("mybit")` must still get the world's own.
func yieldGlobals(env *lua.LTable, w *world.World, files []world.Script) {
	files = slices.Clone(files)
	for _, library := range w.Required(files...) {
		files = append(files, library.Script)
	}
	for _, name := range AddedGlobals() {
		if slices.ContainsFunc(files, func(file world.Script) bool { return file.Chunk != nil && file.Chunk.Assigned[name] }) {
			env.RawSetString(name, lua.LNil)
		}
	}
}

// Require returns the Lua function `require` for env, the globals in which files will run.
// It looks in lib/ first, and then among the StandardLibraries.
func Require(vm *luavm.VM, env *lua.LTable, w *world.World, files ...world.Script) *lua.LFunction {
	standard := map[string]lua.LValue{}
	for _, name := range StandardLibraries() {
		standard[name] = env.RawGetString(name)
	}
	yieldGlobals(env, w, files)
	loaded := vm.L.NewTable() // results by path; a file that is still loading has this table as its mark
	return luavm.Keeping(loaded, vm.L.NewFunction(func(L *lua.LState) int {
		name := L.CheckString(1)
		script := w.Library(name)
		if script == nil && standard[name] != nil {
			L.Push(standard[name])
			return 1
		}
		if script == nil {
			L.RaiseError("require: %s", w.NoLibrary(name))
			return 0
		}
		if err := script.Err(); err != nil {
			L.RaiseError("require: %v", err)
		}
		value := loaded.RawGetString(script.Path)
		if value == loaded {
			L.RaiseError("require: %s is still loading; two libraries cannot require each other at their tops", script.Path)
		}
		if value == lua.LNil {
			loaded.RawSetString(script.Path, loaded)
			defer func() { loaded.RawSetString(script.Path, value) }() // still nil after an error
			if script.Data != nil {
				L.Push(decodeData(vm, L, script))
			} else {
				L.Push(vm.Load(script.Chunk, env))
				L.Push(lua.LString(name))
				L.Call(1, 1)
			}
			if value = L.Get(-1); value == lua.LNil {
				value = lua.LTrue
			}
		}
		L.Push(value)
		return 1
	}))
}

// decodeData gives this VM its own copy of a data file's value, at the caller's expense.
func decodeData(vm *luavm.VM, L *lua.LState, file *world.Library) lua.LValue {
	data, _ := file.Data() // Err has seen the error
	value, err := vm.Decode(data.JSON)
	if err != nil {
		L.RaiseError("require: %s: %v", file.Path, err)
	}
	return value
}

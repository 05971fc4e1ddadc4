package luavm

import (
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

func (vm *VM) makeStringMetatable() {
	lua.OpenBase(vm.L)
	lua.OpenString(vm.L)
	lua.OpenTable(vm.L)
	lua.OpenMath(vm.L)
	vm.L.SetTop(0)
}

// NewEnv returns fresh globals with the standard libraries.
func (vm *VM) NewEnv() *lua.LTable {
	env := vm.L.NewTable()
	for _, name := range strings.Fields("assert error getmetatable ipairs next pairs rawequal rawget rawset select setmetatable tonumber tostring type unpack string table math") {
		env.RawSetString(name, vm.L.GetGlobal(name))
	}
	env.RawSetString("print", vm.function(func(c call) int {
		if file, line := c.where(); vm.print != nil {
			vm.print(file+":"+strconv.Itoa(line), c.L.Get(1).String())
		}
		return 0
	}))
	env.RawSetString("_G", env)
	env.RawSetString("pcall", vm.pcall)
	env.RawSetString("xpcall", vm.xpcall)
	env.RawSetString("coroutine", vm.open(coroutineLibrary()))
	json := vm.open(jsonLibrary())
	json.RawSetString("null", vm.null)
	env.RawSetString("json", json)
	return env
}

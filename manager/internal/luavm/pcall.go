package luavm

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/luavm/internals"
)

// A guard is the frame of a pcall or xpcall. Its first value is the error handler
// or nil, its second is true, and the function's results follow.

func (th *thread) isGuard(f *internals.Frame) bool {
	return f.Fn == th.vm.pcall || f.Fn == th.vm.xpcall
}

func pcall(L *lua.LState) int {
	th := threadOf(L)
	if L.GetTop() == 0 {
		th.raiseOutside("bad argument #1 to 'pcall' (value expected)")
	}
	L.Insert(lua.LTrue, 1)
	L.Insert(lua.LNil, 1)
	return th.guard()
}

func xpcall(L *lua.LState) int {
	th := threadOf(L)
	handler, ok := L.Get(2).(*lua.LFunction)
	if !ok {
		th.raiseOutside("bad argument #2 to 'xpcall' (function expected)")
	}
	L.Replace(2, L.Get(1))
	L.Replace(1, lua.LTrue)
	L.Insert(handler, 1)
	return th.guard()
}

// raiseOutside raises an error that the top frame, a guard, must not catch.
func (th *thread) raiseOutside(message string) {
	th.stack.Top().Fn = th.vm.spentGuard
	th.raise(message)
}

func (th *thread) guard() int {
	frame := th.stack.Top()
	if failure := th.try(th.L.GetTop() - 3); failure != nil {
		th.stack.Unwind(frame, 1)
		return th.deliver(failure)
	}
	return th.L.GetTop() - 1
}

// try is L.Call that returns a Lua error and lets signals pass.
func (th *thread) try(args int) (failure *thrown) {
	defer func() {
		if th.vm.signal != signalNone {
			return
		}
		if r := recover(); r != nil {
			if failure = th.classify(r); failure == nil {
				panic(th.vm.signal)
			}
		}
	}()
	th.L.Call(args, lua.MultRet)
	return nil
}

// unwindToGuard finds the guard for an error that reached run, which happens
// when the thread has paused since the guard was called.
func (th *thread) unwindToGuard() bool {
	for f := th.stack.Top(); f != nil; f = f.Parent {
		if th.isGuard(f) {
			th.stack.Unwind(f, 1)
			return true
		}
	}
	return false
}

// deliver pushes the results of the top frame, a guard that caught failure.
func (th *thread) deliver(failure *thrown) int {
	L, frame, value := th.L, th.stack.Top(), failure.value
	th.vm.spend(100)
	// The guard is spent: it neither catches again nor lets the handler pause.
	frame.Fn = th.vm.spentGuard
	if handler := L.Get(1); handler != lua.LNil {
		L.Push(handler)
		L.Push(value)
		if th.try(1) == nil {
			value = L.Get(2)
		} else {
			value = lua.LString("error in error handling")
		}
		th.stack.Unwind(frame, 1)
	}
	L.Push(lua.LFalse)
	L.Push(value)
	return 2
}

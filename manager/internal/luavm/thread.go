package luavm

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/luavm/internals"
)

// A thread pauses by unwinding Go's stack with a panic, while its Lua frames stay as they are. Any Go function
// among those frames loses its Go stack. So a thread may pause only if run can finish each such function
// without it: pcall, xpcall, and the function on top that asked for the pause.

// signal says why Go's stack is unwinding, when it is not for a Lua error.
type signal uint8

const (
	signalNone    signal = iota
	signalYield          // to the resumer of this coroutine
	signalSuspend        // to Task.Resume
	signalHalt           // to the innermost Call or Resume
)

func (vm *VM) unwind(s signal) {
	vm.signal = s
	panic(s)
}

type role uint8

const (
	roleCall role = iota
	roleTask
	roleCoroutine
)

// thread is a Lua call stack. It is also its LState's context.
type thread struct {
	vm    *VM
	L     *lua.LState
	stack internals.Stack
	role  role

	start   *lua.LFunction // to call on the next run
	file    string         // of the function that Go gave it
	resumer *thread        // while it is running
	inner   *thread        // the coroutine in which its task is suspended
	busy    bool           // it is running, or is another's inner
	wrapped bool           // a coroutine whose errors pass to its resumer
	dead    bool
}

func (vm *VM) newThread(r role) *thread {
	L, _ := vm.L.NewThread() // no cancel function, since vm.L has no context
	th := &thread{vm: vm, L: L, stack: internals.Open(L), role: r}
	L.SetContext(th)
	L.Panic = throwTop
	return th
}

func threadOf(L *lua.LState) *thread { return L.Context().(*thread) }

// entry says how to resume a thread with an error in place of values. The zero entry resumes it normally.
type entry struct {
	fail    bool // raise message where it paused
	message string
	caught  *thrown // for the pcall that is now the top frame
}

// begin gives the thread the function to call on its next run.
func (th *thread) begin(fn *lua.LFunction) {
	if th.start, th.file = fn, ""; !fn.IsG {
		th.file = fn.Proto.SourceName
	}
}

// run starts or continues the thread until it returns, fails, or a signal is set.
// After a failure the frames are still there, for the traceback.
func (th *thread) run(args []lua.LValue, how entry) *thrown {
	vm := th.vm
	if vm.nesting >= maxNesting {
		return vm.running.located("stack overflow: coroutines or handlers are nested too deeply")
	}
	vm.nesting++
	th.resumer, vm.running, th.busy = vm.running, th, true
	slots := th.stack.Slots()
	failure := th.attempt(args, how)
	for failure != nil && th.unwindToGuard() {
		failure = th.attempt(nil, entry{caught: failure})
	}
	vm.budget.bytes -= 16 * (th.stack.Slots() - slots)
	vm.running, th.resumer, th.busy = th.resumer, nil, false
	vm.nesting--
	return failure
}

func (th *thread) attempt(args []lua.LValue, how entry) (failure *thrown) {
	defer func() {
		if r := recover(); r != nil {
			failure = th.classify(r)
		}
	}()
	switch {
	case how.caught != nil:
		th.stack.Return(th.deliver(how.caught))
	case th.inner != nil:
		inner := th.inner
		th.inner = nil
		th.stack.Return(th.resume(inner, args, how))
	case how.fail:
		th.raise(how.message)
	case th.start != nil:
		th.L.Push(th.start)
		th.start = nil
		th.push(args)
		th.L.Call(len(args), lua.MultRet)
	default:
		th.push(args)
		th.stack.Return(len(args))
	}
	for f := th.stack.Top(); f != nil; f = th.stack.Top() {
		if f.Fn.IsG {
			th.stack.Return(th.L.GetTop() - 1) // a guard, whose function has returned
		} else {
			th.stack.Continue()
		}
	}
	return nil
}

func (th *thread) push(values []lua.LValue) {
	for _, v := range values {
		if v == nil {
			v = lua.LNil
		}
		th.L.Push(v)
	}
}

// canPause reports whether everything under the top frame can be continued.
func (th *thread) canPause() bool {
	for f := th.stack.Top().Parent; f != nil; f = f.Parent {
		if f.Fn.IsG {
			if !th.isGuard(f) {
				return false
			}
		} else if !isCalling(f) {
			return false // in a metamethod
		}
	}
	return true
}

func isCalling(f *internals.Frame) bool {
	op := int(f.Instruction() >> 26)
	return op == lua.OP_CALL || op == lua.OP_TAILCALL
}

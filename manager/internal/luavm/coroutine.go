package luavm

import (
	lua "github.com/yuin/gopher-lua"
)

func coroutineLibrary() library {
	return library{
		"create": func(c call) int { return c.result(c.newCoroutine().L) },
		"resume": func(c call) int { return c.resumeChecked(c.coroutine(1), c.stack.Values()[1:]) },
		"running": func(c call) int {
			if c.role != roleCoroutine {
				return c.result(lua.LNil)
			}
			return c.result(c.L)
		},
		"status": func(c call) int { return c.result(lua.LString(c.statusOf(c.coroutine(1)))) },
		"wrap":   coroutineWrap,
		"yield":  coroutineYield,
	}
}

func (c call) newCoroutine() *thread {
	fn := c.function(1)
	c.vm.allocate(threadBytes)
	co := c.vm.newThread(roleCoroutine)
	co.start = fn
	return co
}

func (c call) coroutine(n int) *thread {
	L, ok := c.L.Get(n).(*lua.LState)
	if !ok {
		c.badArgument(n, "coroutine expected")
	}
	return threadOf(L)
}

func coroutineWrap(c call) int {
	co := c.newCoroutine()
	co.wrapped = true
	return c.result(Keeping(co.L, function(func(c call) int { return c.resumeChecked(co, c.stack.Values()) })))
}

func coroutineYield(c call) int {
	if c.role != roleCoroutine {
		c.raise("attempt to yield from outside a coroutine")
	}
	if !c.canPause() {
		c.raise("attempt to yield across metamethod/C-call boundary")
	}
	c.vm.unwind(signalYield)
	return 0
}

func (th *thread) statusOf(co *thread) string {
	switch {
	case co == th:
		return "running"
	case co.dead:
		return "dead"
	case co.busy:
		return "normal"
	}
	return "suspended"
}

func (th *thread) resumeChecked(co *thread, args []lua.LValue) int {
	if status := th.statusOf(co); status != "suspended" {
		return th.resumeFailed(co, &thrown{value: lua.LString("cannot resume " + status + " coroutine")})
	}
	return th.resume(co, args, entry{})
}

// resume runs co and pushes what the Go function that resumed it returns.
func (th *thread) resume(co *thread, args []lua.LValue, how entry) int {
	vm := th.vm
	vm.spend(40 + len(args))
	failure := co.run(args, how)
	switch {
	case vm.signal == signalSuspend:
		th.inner, co.busy = co, true
		vm.unwind(signalSuspend)
	case vm.signal == signalHalt:
		co.kill()
		vm.unwind(signalHalt)
	case failure != nil:
		if co.wrapped {
			failure.trace = co.frames(failure.trace)
		}
		co.kill()
		return th.resumeFailed(co, failure)
	}
	if vm.signal == signalNone {
		defer co.kill()
	}
	vm.signal = signalNone
	values := co.stack.Values()
	vm.spend(len(values))
	th.L.Push(lua.LTrue)
	th.push(values)
	if co.wrapped {
		return len(values)
	}
	return len(values) + 1
}

func (th *thread) resumeFailed(co *thread, failure *thrown) int {
	if co.wrapped {
		panic(failure)
	}
	th.L.Push(lua.LFalse)
	th.L.Push(failure.value)
	return 2
}

func (th *thread) kill() {
	th.dead = true
	th.stack.Reset()
}

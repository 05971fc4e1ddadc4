package luavm

import (
	"errors"

	lua "github.com/yuin/gopher-lua"
)

// Task is a function that Go functions can suspend. A dropped Task is garbage.
type Task struct {
	th     *thread    // nil once it has ended
	result lua.LValue // what it returned first
}

// NewTask returns a task that calls fn on its first Resume.
func (vm *VM) NewTask(fn *lua.LFunction) *Task {
	th := vm.newThread(roleTask)
	th.begin(fn)
	vm.budget.bytes -= threadBytes
	vm.budget.fuel -= threadBytes / bytesPerStep
	return &Task{th, lua.LNil}
}

// Resume runs the task, with a budget and errors as for Call, until it is suspended
// or done. args go to its function at first, then become the results of the Go
// function that suspended it. A task that fails is done.
func (t *Task) Resume(args ...lua.LValue) (done bool, err error) {
	return t.run(args, entry{})
}

// Fail resumes the task by raising a Lua error where it waits.
func (t *Task) Fail(message string) (done bool, err error) {
	return t.run(nil, entry{fail: true, message: message})
}

func (t *Task) run(args []lua.LValue, how entry) (done bool, err error) {
	th := t.th
	if th == nil {
		return true, &Error{Message: "cannot resume a task that has ended"}
	}
	if th.busy {
		return false, th.vm.running.report("cannot resume a task that is running")
	}
	err = th.vm.enter(th, th.vm.limit, args, how)
	if err == nil && th.stack.Top() != nil {
		return false, nil
	}
	if values := th.stack.Values(); err == nil && len(values) > 0 {
		t.result = values[0]
	}
	th.stack.Reset()
	t.th = nil
	return true, err
}

// Result is the first value that the task's function has returned, or nil.
func (t *Task) Result() lua.LValue { return t.result }

// Where returns where the task waits, or will start; "" and 0 once it has ended.
func (t *Task) Where() (file string, line int) {
	if t.th != nil && t.th.start != nil && !t.th.start.IsG {
		return t.th.start.Proto.SourceName, t.th.start.Proto.LineDefined
	}
	for th := t.th; th != nil; th = th.inner {
		if f, l := th.where(); f != "" {
			file, line = f, l
		}
	}
	return file, line
}

// Suspend pauses the running Task: write `return vm.Suspend(L)`. Where CanSuspend
// is false it raises an error instead.
func (vm *VM) Suspend(*lua.LState) int {
	if err := vm.running.suspendable(); err != nil {
		vm.running.raise(err.Error())
	}
	vm.unwind(signalSuspend)
	return 0
}

// CanSuspend reports whether the running Go function may call Suspend.
func (vm *VM) CanSuspend(*lua.LState) bool { return vm.running.suspendable() == nil }

var (
	errNoTask  = errors.New("cannot wait here: only a task can wait")
	errNoPause = errors.New("cannot wait inside a metamethod, a sort comparator, a gsub callback or an error handler")
)

func (th *thread) suspendable() error {
	for ; th != nil && th.role != roleCall; th = th.resumer {
		if !th.canPause() {
			return errNoPause
		}
		if th.role == roleTask {
			return nil
		}
	}
	return errNoTask
}

package internals

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// Stack is the call stack and the registers of one thread.
type Stack struct {
	s      *state
	frames frameStack
}

type frameStack interface {
	Sp() int
	SetSp(int)
}

// Open takes over the unwinding of L: from now on, an error leaves its frames
// and upvalues as they are until Unwind or Reset.
func Open(L *lua.LState) Stack {
	s := (*state)(unsafe.Pointer(L))
	s.hasErrorFunc = true // or an error closes the upvalues of functions that will go on
	return Stack{s, field(L, "stack").Interface().(frameStack)}
}

// Top returns the running function's frame, or nil.
func (st Stack) Top() *Frame { return st.s.currentFrame }

// Instruction returns what the frame's Lua function is executing.
func (f *Frame) Instruction() uint32 { return f.Fn.Proto.Code[max(f.Pc-1, 0)] }

// Line returns the source line of Instruction.
func (f *Frame) Line() int { return f.Fn.Proto.DbgSourcePositions[max(f.Pc-1, 0)] }

// Operand returns the register or constant of f that an instruction's field names.
func (st Stack) Operand(f *Frame, field int) lua.LValue {
	if field > 0xff {
		return f.Fn.Proto.Constants[field&0xff]
	}
	return st.s.reg.array[f.LocalBase+field]
}

// Slots returns how many registers the thread has allocated.
func (st Stack) Slots() int { return len(st.s.reg.array) }

// Registers returns the values of every frame. Some may be nil.
func (st Stack) Registers() []lua.LValue { return st.s.reg.array[:st.s.reg.top] }

// Values returns the top frame's values, or the results when there is no frame.
// The slice is valid until the thread next changes.
func (st Stack) Values() []lua.LValue {
	base := 0
	if f := st.Top(); f != nil {
		base = f.LocalBase
	}
	return st.s.reg.array[base:st.s.reg.top]
}

// Continue runs the top frame, a Lua function, until control returns to a Go
// function's frame or the stack is empty.
func (st Stack) Continue() { st.s.mainLoop((*lua.LState)(unsafe.Pointer(st.s)), nil) }

// Unwind makes f the top frame and keeps its first n values.
func (st Stack) Unwind(f *Frame, n int) {
	st.popTo(f)
	st.cut(f.LocalBase + n)
}

// Reset empties the thread.
func (st Stack) Reset() {
	st.popTo(nil)
	st.cut(0)
}

// Return ends the top frame, a Go function that is no longer on Go's stack, with
// its last n values as the results.
func (st Stack) Return(n int) {
	f, L := *st.Top(), (*lua.LState)(unsafe.Pointer(st.s))
	caller := f.Parent
	if f.ReturnBase != f.Base { // a tail call, which also ends its caller
		caller = caller.Parent
	}
	reg := st.s.reg
	copy(reg.array[f.ReturnBase:], reg.array[reg.top-n:reg.top])
	if f.NRet != lua.MultRet {
		n = min(n, f.NRet)
	}
	st.popTo(caller)
	st.cut(f.ReturnBase + n)
	for ; n < f.NRet; n++ {
		L.Push(lua.LNil)
	}
}

func (st Stack) popTo(f *Frame) {
	depth := 0
	if f != nil {
		depth = f.Idx + 1
	}
	// SetSp to the present depth loses eight frames at a segment's boundary.
	if depth < st.frames.Sp() {
		st.frames.SetSp(depth)
	}
	st.s.currentFrame = f
}

// cut drops the registers from top on, closing the upvalues among them.
func (st Stack) cut(top int) {
	reg := st.s.reg
	link := &st.s.uvcache
	for *link != nil && (*link).index < top {
		link = &(*link).next
	}
	for uv := *link; uv != nil; uv = uv.next {
		uv.value, uv.closed = reg.array[uv.index], true
		if uv.value == nil {
			uv.value = lua.LNil
		}
	}
	*link = nil
	if top < reg.top {
		clear(reg.array[top:reg.top])
	}
	reg.top = top
}

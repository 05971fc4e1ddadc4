package luavm

import (
	"fmt"
	"runtime/debug"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/luavm/codegen"
	"github.com/superserver/superserver/manager/internal/luavm/internals"
)

// Error is a mistake in a script. File is empty if no Lua was running.
type Error struct {
	File      string
	Line      int
	Message   string
	Traceback string

	ranAway bool
}

// RanAway reports whether the script was stopped for exceeding its budget.
func (e *Error) RanAway() bool { return e.ranAway }

// Error returns "file:line: message" on one line.
func (e *Error) Error() string {
	switch {
	case e.File == "":
		return oneLine(e.Message)
	case e.Line == 0:
		return e.File + ": " + oneLine(e.Message)
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, oneLine(e.Message))
}

// oneLine escapes what could break or forge a log line, since messages quote
// players' text, and shortens the rest.
func oneLine(s string) string {
	var b strings.Builder
	for len(s) > 0 {
		if b.Len() >= maxMessage {
			return b.String() + "..."
		}
		r, size := utf8.DecodeRuneInString(s)
		if unicode.IsGraphic(r) && r != utf8.RuneError {
			b.WriteRune(r)
		} else {
			quoted := strconv.Quote(s[:size])
			b.WriteString(quoted[1 : len(quoted)-1])
		}
		s = s[size:]
	}
	return b.String()
}

// thrown is a Lua error on its way up.
type thrown struct {
	value lua.LValue
	trace []string // of the coroutines that it has already ended
}

func position(file string, line int) string { return file + ":" + strconv.Itoa(line) }

func (th *thread) raise(message string) { panic(th.located(message)) }

// raiseFor raises an error that a frame is to blame for. If that is pcall itself, as in
// pcall(nil) or pcall(string.rep), the error has no position, as in Lua.
func (th *thread) raiseFor(culprit *internals.Frame, message string) {
	if culprit != nil && th.isGuard(culprit) {
		th.vm.budget.bytes -= len(message)
		panic(&thrown{value: lua.LString(message)})
	}
	th.raise(message)
}

func (th *thread) located(message string) *thrown {
	if file, line := th.where(); file != "" {
		message = position(file, line) + ": " + message
	}
	th.vm.budget.bytes -= len(message)
	return &thrown{value: lua.LString(message)}
}

// throwTop is how gopher-lua raises its own errors and those of L.RaiseError.
func throwTop(L *lua.LState) {
	th, value := threadOf(L), L.Get(-1)
	if text, ok := value.(lua.LString); ok {
		if message := th.reword(string(text)); message != "" {
			th.raiseFor(th.stack.Top(), message)
		}
	}
	panic(&thrown{value: value})
}

// classify turns what was recovered into a Lua error, or nil for a signal.
func (th *thread) classify(r any) *thrown {
	vm := th.vm
	switch r := r.(type) {
	case signal:
		return nil
	case *thrown:
		return r
	case *lua.ApiError: // raised on vm.L
		vm.L.SetTop(0)
		return th.located(strings.TrimSpace(r.Object.String()))
	}
	// gopher-lua's own report fails when a tail call is what overflows.
	if f := th.stack.Top(); r == "lua callstack overflow" || f != nil && !f.Fn.IsG && f.Pc == 0 {
		vm.budget.fuel -= maxCallDepth
		return th.located("stack overflow")
	}
	// The Go function may have left things half done, so Lua must not carry on.
	err := th.report(fmt.Sprint("internal error: ", r))
	err.Traceback += "\n" + string(debug.Stack())
	vm.signal, vm.halted = signalHalt, err
	return nil
}

// where returns the position of the nearest Lua function. th may be nil.
func (th *thread) where() (file string, line int) {
	for ; th != nil; th = th.resumer {
		for f := th.stack.Top(); f != nil; f = f.Parent {
			if !f.Fn.IsG {
				return f.Fn.Proto.SourceName, f.Line()
			}
		}
	}
	return "", 0
}

// report returns an error at the present position. th may be nil.
func (th *thread) report(message string) *Error {
	file, line := th.where()
	return &Error{File: file, Line: line, Message: message, Traceback: th.traceback(nil)}
}

// explain describes an error that ended th.
func (th *thread) explain(failure *thrown) *Error {
	vm := th.vm
	th.resumer = vm.running
	defer func() { th.resumer = nil }()
	e := &Error{Message: vm.errorText(failure.value), Traceback: th.traceback(failure.trace)}
	e.File, e.Line = th.where()
	// A position in the text wins: error(text, 2) and rethrown errors put it there.
	for {
		file, rest, _ := strings.Cut(e.Message, ":")
		if len(file) == 1 && !vm.files[file] { // a Windows drive
			var path string
			path, rest, _ = strings.Cut(rest, ":")
			file += ":" + path
		}
		number, rest, found := strings.Cut(rest, ": ")
		line, err := strconv.Atoi(number)
		if !found || err != nil || !vm.files[file] {
			break
		}
		e.File, e.Line, e.Message = file, line, rest
	}
	e.Message = oneLine(e.Message)
	return e
}

// errorText runs no metamethod: the script has ended.
func (vm *VM) errorText(v lua.LValue) string {
	if s, ok := asString(v); ok {
		return s
	}
	if t, ok := v.(*lua.LTable); ok {
		if s, ok := t.RawGetString("message").(lua.LString); ok {
			return string(s)
		}
		if s, err := vm.Encode(t, maxMessage); err == nil {
			return s
		}
	}
	return "error raised with a " + v.Type().String() + " value"
}

// traceEnds is how many lines each end of a long traceback keeps.
const traceEnds = 10

func (th *thread) traceback(lines []string) string {
	for ; th != nil; th = th.resumer {
		lines = th.frames(lines)
	}
	return strings.Join(append([]string{"stack traceback:"}, lines...), "\n\t")
}

// frames appends a line for each of the thread's functions, innermost first.
func (th *thread) frames(lines []string) []string {
	depth := 0
	for f := th.stack.Top(); f != nil; f = f.Parent {
		if depth++; depth <= traceEnds || f.Idx < traceEnds {
			if line := describeFrame(f); line != "" {
				lines = append(lines, line)
			}
		} else if depth == traceEnds+1 {
			lines = append(lines, "...")
		}
	}
	if len(lines) > 3*traceEnds {
		lines = append(append(lines[:traceEnds:traceEnds], "..."), lines[len(lines)-traceEnds:]...)
	}
	return lines
}

func describeFrame(f *internals.Frame) string {
	name := calledAs(f).Name
	if f.Fn.IsG {
		if name == "" {
			return "" // an operator, or nothing that the script named
		}
		return "[Go]: in function '" + name + "'"
	}
	p := f.Fn.Proto
	what := fmt.Sprintf("function <%s:%d>", p.SourceName, p.LineDefined)
	if p.LineDefined == 0 {
		what = "main chunk"
	} else if name != "" {
		what = "function '" + name + "'"
	}
	return fmt.Sprintf("%s:%d: in %s", p.SourceName, f.Line(), what)
}

// calledAs returns the variable through which f's function was called, if known.
func calledAs(f *internals.Frame) codegen.Variable {
	if f.TailCall > 0 || f.Parent == nil || f.Parent.Fn.IsG || !isCalling(f.Parent) {
		return codegen.Variable{}
	}
	return operand(f.Parent, 0)
}

// operand names operand i of the instruction that f is executing.
func operand(f *internals.Frame, i int) codegen.Variable {
	if f == nil || f.Fn.IsG {
		return codegen.Variable{}
	}
	return codegen.Operand(f.Fn.Proto, f.Pc-1, i)
}

// misuse words an operation on a value of the wrong type, as Lua does.
func misuse(verb string, v lua.LValue, name codegen.Variable) string {
	if name.Name == "" {
		return fmt.Sprintf("attempt to %s a %s value", verb, v.Type())
	}
	return fmt.Sprintf("attempt to %s %s '%s' (a %s value)", verb, name.Kind, name.Name, v.Type())
}

// reword returns Lua's message for one of the interpreter's, or "" to keep it.
func (th *thread) reword(text string) string {
	f := th.stack.Top()
	if strings.HasSuffix(text, " registry overflow") {
		th.vm.budget.fuel -= maxRegisters
		return "stack overflow"
	}
	if f == nil || f.Fn.IsG {
		if strings.HasSuffix(text, " attempt to call a non-function object") && f != nil && th.isGuard(f) {
			return misuse("call", th.L.Get(3), codegen.Variable{})
		}
		return ""
	}
	in := f.Instruction()
	a, b, c := int(in>>18&0xff), int(in&0x1ff), int(in>>9&0x1ff)
	value := func(field int) lua.LValue { return th.stack.Operand(f, field) }
	switch op := int(in >> 26); {
	case strings.Contains(text, " too many recursions in "):
		return "loop in " + text[strings.LastIndexByte(text, ' ')+1:]
	case op == lua.OP_GETTABLEKS, op == lua.OP_SELF:
		return misuse("index", value(b), operand(f, 0))
	case op == lua.OP_SETTABLEKS:
		return misuse("index", value(a), operand(f, 0))
	case op == lua.OP_CALL && operand(f, 0).Name == codegen.Iterator:
		return misuse("call", value(a), codegen.Variable{}) + ": a for loop needs pairs(t) or ipairs(t)"
	case op == lua.OP_CALL, op == lua.OP_TAILCALL:
		return misuse("call", value(a), operand(f, 0))
	case op == lua.OP_UNM:
		return misuse("perform arithmetic on", value(b), operand(f, 0))
	case op >= lua.OP_ADD && op <= lua.OP_POW:
		return badArithmetic(value(b), value(c), operand(f, 0), operand(f, 1))
	case op == lua.OP_LT, op == lua.OP_LE:
		return badComparison(value(b), value(c))
	}
	return ""
}

func badArithmetic(a, b lua.LValue, nameA, nameB codegen.Variable) string {
	if _, ok := asNumber(a); ok {
		a, nameA = b, nameB
	}
	return misuse("perform arithmetic on", a, nameA)
}

func badComparison(a, b lua.LValue) string {
	if a.Type() == b.Type() {
		return fmt.Sprintf("attempt to compare two %s values", a.Type())
	}
	return fmt.Sprintf("attempt to compare %s with %s", a.Type(), b.Type())
}

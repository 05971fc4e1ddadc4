// Package codegen turns gopher-lua's syntax tree into its bytecode, in place of
// lua.Compile. It owns no state beyond one call of Generate.
//
// lua.Compile overwrites registers that are still needed and leaves upvalues open.
// This generator cannot: every value is built in a fresh register on top of a
// stack, and every way out of a scope closes it. Operators that the interpreter
// gets wrong, or runs without bound, become calls of Go functions.
package codegen

import (
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/superserver/superserver/manager/internal/luavm/internals"
)

// The first five follow from the instruction format.
const (
	maxRegisters = 250
	maxUpvalues  = 255
	maxIndex     = 1<<18 - 1 // of a constant or an inner function
	maxJump      = maxIndex >> 1
	constantBit  = 1 << 8 // marks an operand that is one of the first 256 constants
	maxLocals    = 200    // as in Lua
	maxDepth     = 2000   // of the tree, which bounds Go's stack
)

// Operators are the Go functions that generated code calls.
type Operators struct {
	Index     *lua.LFunction // (t, key) for a key that is not a literal string
	SetIndex  *lua.LFunction // (t, key, value), likewise
	Length    *lua.LFunction // (v)
	Concat    *lua.LFunction // (a, b, ...)
	Modulo    *lua.LFunction // (a, b)
	ForRange  *lua.LFunction // (first, last, step), returning them as numbers
	MergeList *lua.LFunction // (t), after list items joined computed keys in a constructor
}

// Error is a program that parses but cannot be compiled.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Names is what a file's text shows of its ties to other files.
type Names struct {
	Required map[string]bool // the strings written in calls such as require("x")
	Assigned map[string]bool // globals
}

// Generate compiles a file. It does not change the tree. The error is an *Error.
func Generate(name string, tree []ast.Stmt, ops Operators) (proto *lua.FunctionProto, names Names, err error) {
	defer func() {
		if r := recover(); r != nil {
			e, ok := r.(*Error)
			if !ok {
				panic(r)
			}
			err = e
		}
	}()
	names = Names{Required: map[string]bool{}, Assigned: map[string]bool{}}
	f := &function{file: &file{name: name, ops: ops, names: names, line: 1}}
	return f.generate(&ast.FunctionExpr{ParList: &ast.ParList{HasVargs: true}, Stmts: tree}, nil), names, nil
}

type file struct {
	name  string
	ops   Operators
	names Names
	line  int // of the code being generated
	depth int
}

// function generates one function. Local i lives in register i, and temporaries
// lie above the locals. The interpreter discards the registers above a call's
// results, so a call is always made at the top.
type function struct {
	*file
	parent    *function
	proto     *lua.FunctionProto
	constants map[lua.LValue]int
	locals    []local
	upvalues  []upvalue
	scope     *scope
	free      int // the first unused register
}

type local struct {
	name     string
	captured bool
}

// upvalue is a variable of the parent: its register, or its own upvalue.
type upvalue struct {
	name string
	from place
}

// place is where a name lives.
type place struct {
	kind  string
	index int
}

const (
	kindLocal   = "local"
	kindUpvalue = "upvalue"
	kindGlobal  = "global"
)

func (f *function) generate(e *ast.FunctionExpr, implicit []string) *lua.FunctionProto {
	p := &lua.FunctionProto{SourceName: f.name, LineDefined: e.Line(), LastLineDefined: e.LastLine(), NumUsedRegisters: 2}
	f.proto, f.constants = p, map[lua.LValue]int{}
	if e.ParList.HasVargs {
		p.IsVarArg = lua.VarArgIsVarArg
	}
	f.open()
	f.declare(append(implicit, e.ParList.Names...)...)
	p.NumParameters = uint8(len(f.locals))
	f.statements(e.Stmts, true)
	f.line = max(f.line, e.LastLine())
	f.emit(lua.OP_RETURN, 0, 1, 0)
	for _, g := range f.scope.gotos {
		f.line = g.line
		f.fail("no visible label '%s' for goto", g.label)
	}
	p.NumUpvalues = uint8(len(f.upvalues))
	for _, u := range f.upvalues {
		p.DbgUpvalues = append(p.DbgUpvalues, u.name)
	}
	internals.IndexStrings(p)
	return p
}

func (f *function) closure(e *ast.FunctionExpr, implicit ...string) {
	inner := &function{file: f.file, parent: f}
	f.proto.FunctionPrototypes = append(f.proto.FunctionPrototypes, inner.generate(e, implicit))
	f.line = e.Line()
	f.emitIndex(lua.OP_CLOSURE, f.reserve(1), len(f.proto.FunctionPrototypes)-1)
	for _, u := range inner.upvalues {
		if u.from.kind == kindLocal {
			f.emit(lua.OP_MOVE, 0, u.from.index, 0)
		} else {
			f.emit(lua.OP_GETUPVAL, 0, u.from.index, 0)
		}
	}
}

func (f *function) fail(format string, args ...any) {
	panic(&Error{Line: f.line, Message: fmt.Sprintf(format, args...)})
}

// descend enters a node; the caller defers ascend.
func (f *function) descend(node ast.PositionHolder) {
	f.line = node.Line()
	if f.depth++; f.depth > maxDepth {
		f.fail("code is nested more than %d levels deep: split it up", maxDepth)
	}
}

func (f *function) ascend() { f.depth-- }

// reserve takes n registers and returns the first.
func (f *function) reserve(n int) int {
	if f.free += n; f.free > maxRegisters {
		f.fail("function or expression too complex: it needs more than %d values at once; use a table", maxRegisters)
	}
	// One to spare, since a tail call copies one register too few.
	f.proto.NumUsedRegisters = max(f.proto.NumUsedRegisters, uint8(f.free+1))
	return f.free - n
}

// declare names the registers just above the locals.
func (f *function) declare(names ...string) {
	for _, name := range names {
		f.locals = append(f.locals, local{name: name})
	}
	if len(f.locals) > maxLocals {
		f.fail("function has more than %d local variables: keep some in a table", maxLocals)
	}
	f.reserve(len(f.locals) - f.free)
}

func (f *function) resolve(name string) place {
	for i, l := range slices.Backward(f.locals) {
		if l.name == name {
			return place{kindLocal, i}
		}
	}
	if i := slices.IndexFunc(f.upvalues, func(u upvalue) bool { return u.name == name }); i >= 0 {
		return place{kindUpvalue, i}
	}
	if f.parent == nil {
		return place{kind: kindGlobal}
	}
	from := f.parent.resolve(name)
	switch from.kind {
	case kindGlobal:
		return from
	case kindLocal:
		f.parent.locals[from.index].captured = true
	}
	if len(f.upvalues) == maxUpvalues {
		f.fail("function uses more than %d outer local variables: keep some in a table", maxUpvalues)
	}
	f.upvalues = append(f.upvalues, upvalue{name, from})
	return place{kindUpvalue, len(f.upvalues) - 1}
}

func (f *function) constant(v lua.LValue) int {
	i, ok := f.constants[v]
	if !ok {
		i = len(f.proto.Constants)
		f.constants[v] = i
		f.proto.Constants = append(f.proto.Constants, v)
	}
	return i
}

func (f *function) here() int { return len(f.proto.Code) }

func (f *function) word(w uint32) int {
	f.proto.Code = append(f.proto.Code, w)
	f.proto.DbgSourcePositions = append(f.proto.DbgSourcePositions, f.line)
	return f.here() - 1
}

func encode(op, a, b, c int) uint32 { return uint32(op)<<26 | uint32(a<<18|c<<9|b) }

// emit adds an instruction, with the names that its errors may need.
func (f *function) emit(op, a, b, c int, operands ...Variable) int {
	pc := f.word(encode(op, a, b, c))
	for _, v := range operands {
		f.proto.DbgCalls = append(f.proto.DbgCalls, lua.DbgCall{Name: v.Name, Pc: pc}, lua.DbgCall{Name: v.Kind, Pc: pc})
	}
	return pc
}

func (f *function) emitIndex(op, a, index int) {
	if index > maxIndex {
		f.fail("function has more than %d constants or inner functions: split it up", maxIndex)
	}
	f.emit(op, a, index, 0)
}

// jump adds a jump that is yet to be aimed.
func (f *function) jump() int { return f.emit(lua.OP_JMP, 0, 0, 0) }

func (f *function) aim(target int, jumps ...int) {
	for _, pc := range jumps {
		offset := target - pc - 1
		if offset > maxJump || offset < -maxJump {
			f.fail("control structure too long: move some of it into functions")
		}
		f.proto.Code[pc] |= uint32(offset + maxJump)
	}
}

// land aims jumps at the next instruction.
func (f *function) land(jumps ...int) { f.aim(f.here(), jumps...) }

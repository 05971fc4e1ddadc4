package codegen

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// isMultiple reports whether e gives any number of values at the end of a list.
func isMultiple(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.FuncCallExpr:
		return !e.AdjustRet
	case *ast.Comma3Expr:
		return !e.AdjustRet
	}
	return false
}

// pushMultiple pushes n values of a call or "...", or all of them for lua.MultRet.
func (f *function) pushMultiple(e ast.Expr, n int) {
	f.descend(e)
	defer f.ascend()
	if call, ok := e.(*ast.FuncCallExpr); ok {
		f.call(call, lua.OP_CALL, n)
		return
	}
	if f.proto.IsVarArg == 0 {
		f.fail("cannot use '...' outside a vararg function")
	}
	f.emit(lua.OP_VARARG, f.reserve(max(n, 0)), n+1, 0)
}

// pushAll pushes every value, and returns their number plus before, or
// lua.MultRet if that is known only at run time.
func (f *function) pushAll(values []ast.Expr, before int) int {
	for i, e := range values {
		if i == len(values)-1 && isMultiple(e) {
			f.pushMultiple(e, lua.MultRet)
			return lua.MultRet
		}
		f.push(e)
	}
	return before + len(values)
}

// pushExactly evaluates every value and leaves n of them, padded with nil.
func (f *function) pushExactly(values []ast.Expr, n int) {
	end := f.free + n
	for i, e := range values {
		if i == len(values)-1 && i < n && isMultiple(e) {
			f.pushMultiple(e, n-i)
		} else {
			f.push(e)
		}
	}
	if f.free < end {
		f.emit(lua.OP_LOADNIL, f.reserve(end-f.free), end-1, 0)
	}
	f.free = end
}

func (f *function) call(e *ast.FuncCallExpr, op, results int) {
	base, self, name := f.free, 0, Variable{"method", e.Method}
	if e.Func != nil {
		f.push(e.Func)
		name = f.variable(e.Func)
		if name.Name == "require" && name.Kind != "field" && len(e.Args) > 0 {
			if library, ok := e.Args[0].(*ast.StringExpr); ok {
				f.names.Required[library.Value] = true
			}
		}
	} else {
		object, key := f.register(e.Receiver), f.constantOperand(lua.LString(e.Method))
		f.line = e.Line()
		f.emit(lua.OP_SELF, base, object, key, f.variable(e.Receiver))
		f.free, self = base, 1
		f.reserve(2)
	}
	args := f.pushAll(e.Args, self)
	f.line = e.Line()
	f.emit(op, base, args+1, results+1, name)
	f.free = base
	f.reserve(max(results, 0))
}

// operate calls one of the Operators with one value of each operand.
func (f *function) operate(operator *lua.LFunction, results, line int, operands ...ast.Expr) {
	base := f.pushConstant(operator)
	names := make([]Variable, len(operands))
	for i, e := range operands {
		f.push(e)
		names[i] = f.variable(e)
	}
	f.line = line
	f.finishOperator(base, results, names...)
}

func (f *function) finishOperator(base, results int, names ...Variable) {
	f.emit(lua.OP_CALL, base, f.free-base, results+1, append([]Variable{{}}, names...)...)
	f.free = base
	f.reserve(results)
}

// maxField is the largest value of an instruction's B and C.
const maxField = 1<<9 - 1

func (f *function) table(e *ast.TableExpr) {
	items := 0
	for _, field := range e.Fields {
		items += bit(field.Key == nil)
	}
	computed := slices.ContainsFunc(e.Fields, func(x *ast.Field) bool { return x.Key != nil && !isField(x.Key) })
	t := f.reserve(1)
	// A size of 0 would mean room for 32 on the first write, which is 2.8 KB.
	f.emit(lua.OP_NEWTABLE, t, min(max(items, 1), maxField), min(max(len(e.Fields)-items, 1), maxField))

	pending, batch := 0, 1
	flush := func(count int) {
		if batch <= maxField {
			f.emit(lua.OP_SETLIST, t, count, batch)
		} else {
			f.emit(lua.OP_SETLIST, t, count, 0)
			f.word(uint32(batch))
		}
		pending, batch, f.free = 0, batch+1, t+1
		if computed {
			base := f.pushConstant(f.ops.MergeList)
			f.pushCopies(t)
			f.finishOperator(base, 0)
		}
	}
	for i, field := range e.Fields {
		switch {
		case field.Key != nil:
			f.keyedField(t, field)
		case i == len(e.Fields)-1 && isMultiple(field.Value):
			f.pushMultiple(field.Value, lua.MultRet)
			flush(0)
		default:
			f.push(field.Value)
			if pending++; pending == lua.FieldsPerFlush {
				flush(pending)
			}
		}
	}
	if pending > 0 {
		flush(pending)
	}
}

func (f *function) keyedField(t int, field *ast.Field) {
	base := f.free
	if isField(field.Key) {
		f.emit(lua.OP_SETTABLEKS, t, f.operand(field.Key), f.operand(field.Value))
		f.free = base
		return
	}
	f.pushConstant(f.ops.SetIndex)
	f.pushCopies(t)
	f.push(field.Key)
	f.push(field.Value)
	f.line = field.Key.Line()
	f.finishOperator(base, 0)
}

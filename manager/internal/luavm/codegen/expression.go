package codegen

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// literal returns the value of a constant expression, or nil.
func (f *function) literal(e ast.Expr) lua.LValue {
	switch e := e.(type) {
	case *ast.NilExpr:
		return lua.LNil
	case *ast.TrueExpr:
		return lua.LTrue
	case *ast.FalseExpr:
		return lua.LFalse
	case *ast.StringExpr:
		return lua.LString(e.Value)
	case *ast.NumberExpr:
		x, ok := ParseNumber(e.Value)
		if !ok {
			f.line = e.Line()
			f.fail("malformed number near '%s'", strings.TrimSpace(e.Value))
		}
		return lua.LNumber(x)
	case *ast.UnaryMinusOpExpr:
		if n, ok := e.Expr.(*ast.NumberExpr); ok {
			if x := f.literal(n).(lua.LNumber); x != 0 { // -0 would share a constant with 0
				return -x
			}
		}
	}
	return nil
}

func isField(key ast.Expr) bool {
	_, ok := key.(*ast.StringExpr)
	return ok
}

func (f *function) variable(e ast.Expr) Variable {
	switch e := e.(type) {
	case *ast.IdentExpr:
		return Variable{f.resolve(e.Value).kind, e.Value}
	case *ast.AttrGetExpr:
		if key, ok := e.Key.(*ast.StringExpr); ok {
			return Variable{"field", key.Value}
		}
		return Variable{"field", "?"}
	}
	return Variable{}
}

// register returns a register that holds e, which is a local's own if e is one.
func (f *function) register(e ast.Expr) int {
	if name, ok := e.(*ast.IdentExpr); ok {
		if p := f.resolve(name.Value); p.kind == kindLocal {
			return p.index
		}
	}
	return f.push(e)
}

// operand is register for an instruction that also takes constants.
func (f *function) operand(e ast.Expr) int {
	if v := f.literal(e); v != nil {
		return f.constantOperand(v)
	}
	return f.register(e)
}

func (f *function) constantOperand(v lua.LValue) int {
	if i := f.constant(v); i < constantBit {
		return i | constantBit
	}
	return f.pushConstant(v)
}

func (f *function) pushConstant(v lua.LValue) int {
	r := f.reserve(1)
	f.emitIndex(lua.OP_LOADK, r, f.constant(v))
	return r
}

func (f *function) pushCopies(registers ...int) {
	for _, r := range registers {
		f.emit(lua.OP_MOVE, f.reserve(1), r, 0)
	}
}

// push puts one value of e in a new register, and returns that.
func (f *function) push(e ast.Expr) int {
	f.descend(e)
	defer f.ascend()
	r := f.free
	if !f.compute(e, r) {
		f.build(e)
	}
	f.free = r
	return f.reserve(1)
}

// compute handles the expressions that write their result only in their last
// instruction, and so can write it to any register. It reports whether e is one.
func (f *function) compute(e ast.Expr, to int) bool {
	if v := f.literal(e); v != nil {
		f.emitIndex(lua.OP_LOADK, to, f.constant(v))
		return true
	}
	switch e := e.(type) {
	case *ast.IdentExpr:
		switch p := f.resolve(e.Value); p.kind {
		case kindLocal:
			f.emit(lua.OP_MOVE, to, p.index, 0)
		case kindUpvalue:
			f.emit(lua.OP_GETUPVAL, to, p.index, 0)
		default:
			f.emitIndex(lua.OP_GETGLOBAL, to, f.constant(lua.LString(e.Value)))
		}
	case *ast.AttrGetExpr:
		if !isField(e.Key) {
			return false
		}
		object, key := f.register(e.Object), f.operand(e.Key)
		f.line = e.Key.Line()
		f.emit(lua.OP_GETTABLEKS, to, object, key, f.variable(e.Object))
	case *ast.ArithmeticOpExpr:
		if e.Operator == "%" {
			return false
		}
		a, b := f.operand(e.Lhs), f.operand(e.Rhs)
		f.line = e.Rhs.Line()
		f.emit(lua.OP_ADD+strings.Index("+-*/%^", e.Operator), to, a, b, f.variable(e.Lhs), f.variable(e.Rhs))
	case *ast.UnaryMinusOpExpr:
		f.emit(lua.OP_UNM, to, f.register(e.Expr), 0, f.variable(e.Expr))
	case *ast.UnaryNotOpExpr:
		f.emit(lua.OP_NOT, to, f.register(e.Expr), 0)
	default:
		return false
	}
	return true
}

// build leaves any other expression in the first free register.
func (f *function) build(e ast.Expr) {
	switch e := e.(type) {
	case *ast.FuncCallExpr, *ast.Comma3Expr:
		f.pushMultiple(e, 1)
	case *ast.FunctionExpr:
		f.closure(e)
	case *ast.TableExpr:
		f.table(e)
	case *ast.AttrGetExpr:
		f.operate(f.ops.Index, 1, e.Key.Line(), e.Object, e.Key)
	case *ast.ArithmeticOpExpr:
		f.operate(f.ops.Modulo, 1, e.Rhs.Line(), e.Lhs, e.Rhs)
	case *ast.UnaryLenOpExpr:
		f.operate(f.ops.Length, 1, e.Line(), e.Expr)
	case *ast.StringConcatOpExpr:
		var parts []ast.Expr
		var rest ast.Expr = e
		for link, ok := e, true; ok; link, ok = rest.(*ast.StringConcatOpExpr) {
			parts, rest = append(parts, link.Lhs), link.Rhs
		}
		f.operate(f.ops.Concat, 1, rest.Line(), append(parts, rest)...)
	case *ast.LogicalOpExpr:
		r := f.push(e.Lhs)
		f.emit(lua.OP_TEST, r, 0, bit(e.Operator == "or"))
		done := f.jump()
		f.free = r
		f.push(e.Rhs)
		f.land(done)
	case *ast.RelationalOpExpr:
		yes := f.jumpIf(e, true)
		f.emit(lua.OP_LOADBOOL, f.free, 0, 1)
		f.land(yes...)
		f.emit(lua.OP_LOADBOOL, f.free, 1, 0)
	}
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// jumpIf returns jumps that are taken when the truth of e is want.
func (f *function) jumpIf(e ast.Expr, want bool) []int {
	f.descend(e)
	defer f.ascend()
	defer func(free int) { f.free = free }(f.free)
	switch e := e.(type) {
	case *ast.UnaryNotOpExpr:
		return f.jumpIf(e.Expr, !want)
	case *ast.LogicalOpExpr:
		decisive := e.Operator == "or"
		early := f.jumpIf(e.Lhs, decisive)
		late := f.jumpIf(e.Rhs, want)
		if decisive == want {
			return append(early, late...)
		}
		f.land(early...)
		return late
	case *ast.RelationalOpExpr:
		op, a, b := lua.OP_EQ, f.operand(e.Lhs), f.operand(e.Rhs)
		switch e.Operator {
		case "~=":
			want = !want
		case "<", ">":
			op = lua.OP_LT
		case "<=", ">=":
			op = lua.OP_LE
		}
		if e.Operator[0] == '>' {
			a, b = b, a
		}
		f.line = e.Rhs.Line()
		f.emit(op, bit(want), a, b)
	default:
		f.emit(lua.OP_TEST, f.register(e), 0, bit(want))
	}
	return []int{f.jump()}
}

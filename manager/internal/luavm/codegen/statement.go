package codegen

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// Iterator is the name under which a generic for calls its function.
const Iterator = "(for generator)"

// statements generates a block's body; ends says that its scope ends with it.
func (f *function) statements(body []ast.Stmt, ends bool) {
	tail := len(body)
	for tail > 0 && ends {
		if _, ok := body[tail-1].(*ast.LabelStmt); !ok {
			break
		}
		tail--
	}
	for i, s := range body {
		f.statement(s, i >= tail)
		f.free = len(f.locals)
	}
}

func (f *function) statement(s ast.Stmt, last bool) {
	f.descend(s)
	defer f.ascend()
	switch s := s.(type) {
	case *ast.LocalAssignStmt:
		if s.LastLine() != 0 { // the parser's only trace of "local function"
			f.declare(s.Names...)
			f.free--
			f.push(s.Exprs[0])
			return
		}
		f.pushExactly(s.Exprs, len(s.Names))
		f.declare(s.Names...)
	case *ast.AssignStmt:
		f.assign(s.Lhs, s.Rhs)
	case *ast.FuncDefStmt:
		f.define(s)
	case *ast.FuncCallStmt:
		f.call(s.Expr.(*ast.FuncCallExpr), lua.OP_CALL, 0)
	case *ast.ReturnStmt:
		f.returnValues(s.Exprs)
	case *ast.DoBlockStmt:
		f.block(s.Stmts)
	case *ast.IfStmt:
		f.branch(s)
	case *ast.WhileStmt:
		loop, top := f.openLoop(), f.here()
		loop.breaks = f.jumpIf(s.Condition, false)
		f.block(s.Stmts)
		f.line = s.Line()
		f.aim(top, f.jump())
		f.close()
	case *ast.RepeatStmt:
		f.repeat(s)
	case *ast.NumberForStmt:
		f.count(s)
	case *ast.GenericForStmt:
		f.iterate(s)
	case *ast.BreakStmt:
		f.breakLoop()
	case *ast.GotoStmt:
		f.goTo(s.Label)
	case *ast.LabelStmt:
		f.label(s.Name, last)
	}
}

func (f *function) openLoop() *scope {
	f.open().loop = true
	return f.scope
}

func (f *function) branch(s *ast.IfStmt) {
	var done []int
	for s != nil {
		skip := f.jumpIf(s.Condition, false)
		f.block(s.Then)
		rest := s.Else
		if len(rest) > 0 {
			done = append(done, f.jump())
		}
		f.land(skip...)
		if s = nil; len(rest) == 1 {
			s, _ = rest[0].(*ast.IfStmt) // an elseif
		}
		if s == nil {
			f.block(rest)
		}
	}
	f.land(done...)
}

func (f *function) repeat(s *ast.RepeatStmt) {
	f.openLoop()
	top := f.here()
	f.open()
	f.statements(s.Stmts, false)
	done := f.jumpIf(s.Condition, true)
	f.closeUpvalues()
	f.aim(top, f.jump())
	f.land(done...)
	f.close()
	f.close()
}

func (f *function) count(s *ast.NumberForStmt) {
	bounds := []ast.Expr{s.Init, s.Limit, s.Step}
	if s.Step == nil {
		one := &ast.NumberExpr{Value: "1"}
		one.SetLine(s.Line())
		bounds[2] = one
	}
	f.openLoop()
	base := f.free
	if slices.ContainsFunc(bounds, func(e ast.Expr) bool { _, ok := f.literal(e).(lua.LNumber); return !ok }) {
		f.operate(f.ops.ForRange, 3, s.Line(), bounds...)
	} else {
		f.pushExactly(bounds, 3)
	}
	f.declare("(for index)", "(for limit)", "(for step)")
	prepare := f.emit(lua.OP_FORPREP, base, 0, 0)
	f.block(s.Stmts, s.Name)
	f.land(prepare)
	f.line = s.Line()
	f.aim(prepare+1, f.emit(lua.OP_FORLOOP, base, 0, 0))
	f.close()
}

// iterate uses a plain call and not TFORLOOP, so that an iterator can pause.
func (f *function) iterate(s *ast.GenericForStmt) {
	loop, base := f.openLoop(), f.free
	f.pushExactly(s.Exprs, 3)
	f.declare(Iterator, "(for state)", "(for control)")
	f.line = s.Exprs[0].Line()
	first := f.reserve(max(3, len(s.Names)))
	top := f.emit(lua.OP_MOVEN, first, base, 2)
	f.emit(lua.OP_MOVE, first+1, base+1, 0)
	f.emit(lua.OP_MOVE, first+2, base+2, 0)
	f.emit(lua.OP_CALL, first, 3, len(s.Names)+1, Variable{kindLocal, Iterator})
	f.emit(lua.OP_EQ, 1, first, f.constantOperand(lua.LNil))
	loop.breaks = append(loop.breaks, f.jump())
	f.emit(lua.OP_MOVE, base+2, first, 0)
	f.block(s.Stmts, s.Names...)
	f.line = s.Line()
	f.aim(top, f.jump())
	f.close()
}

func (f *function) returnValues(values []ast.Expr) {
	if len(values) == 1 {
		if call, ok := values[0].(*ast.FuncCallExpr); ok && !call.AdjustRet {
			f.call(call, lua.OP_TAILCALL, lua.MultRet)
			return
		}
		if !isMultiple(values[0]) {
			f.emit(lua.OP_RETURN, f.register(values[0]), 2, 0)
			return
		}
	}
	base := f.free
	f.emit(lua.OP_RETURN, base, f.pushAll(values, 0)+1, 0)
}

func (f *function) define(s *ast.FuncDefStmt) {
	if s.Name.Func != nil {
		f.assign([]ast.Expr{s.Name.Func}, []ast.Expr{s.Func})
		return
	}
	object, key := f.register(s.Name.Receiver), f.constantOperand(lua.LString(s.Name.Method))
	f.closure(s.Func, "self")
	f.emit(lua.OP_SETTABLEKS, object, key, f.free-1, f.variable(s.Name.Receiver))
}

// noteGlobalField counts `_G.name = …` as an assignment to that global.
func (f *function) noteGlobalField(target ast.Expr) {
	if index, ok := target.(*ast.AttrGetExpr); ok {
		table, _ := index.Object.(*ast.IdentExpr)
		if key, ok := index.Key.(*ast.StringExpr); ok && table != nil && table.Value == "_G" {
			f.names.Assigned[key.Value] = true
		}
	}
}

func (f *function) assign(targets, values []ast.Expr) {
	for _, target := range targets {
		f.noteGlobalField(target)
	}
	if len(targets) == 1 && len(values) == 1 {
		f.assignOne(targets[0], values[0])
		return
	}
	// Every table, key and value is copied before anything is stored.
	tables := make([]int, len(targets))
	for i, target := range targets {
		if index, ok := target.(*ast.AttrGetExpr); ok {
			tables[i] = f.push(index.Object)
			f.push(index.Key)
		}
	}
	first := f.free
	f.pushExactly(values, len(targets))
	for i, target := range slices.Backward(targets) {
		f.line = target.Line()
		switch target := target.(type) {
		case *ast.IdentExpr:
			f.store(target.Value, first+i)
		case *ast.AttrGetExpr:
			if isField(target.Key) {
				f.emit(lua.OP_SETTABLEKS, tables[i], tables[i]+1, first+i, f.variable(target.Object))
				continue
			}
			base := f.pushConstant(f.ops.SetIndex)
			f.pushCopies(tables[i], tables[i]+1, first+i)
			f.finishOperator(base, 0, f.variable(target.Object))
		}
	}
}

func (f *function) assignOne(target, value ast.Expr) {
	switch target := target.(type) {
	case *ast.IdentExpr:
		if p := f.resolve(target.Value); p.kind != kindLocal || !f.compute(value, p.index) {
			f.store(target.Value, f.register(value))
		}
	case *ast.AttrGetExpr:
		if !isField(target.Key) {
			f.operate(f.ops.SetIndex, 0, target.Line(), target.Object, target.Key, value)
			return
		}
		object, key, v := f.register(target.Object), f.operand(target.Key), f.operand(value)
		f.line = target.Key.Line()
		f.emit(lua.OP_SETTABLEKS, object, key, v, f.variable(target.Object))
	}
}

func (f *function) store(name string, from int) {
	switch p := f.resolve(name); p.kind {
	case kindLocal:
		f.emit(lua.OP_MOVE, p.index, from, 0)
	case kindUpvalue:
		f.emit(lua.OP_SETUPVAL, from, p.index, 0)
	default:
		f.names.Assigned[name] = true
		f.emitIndex(lua.OP_SETGLOBAL, from, f.constant(lua.LString(name)))
	}
}

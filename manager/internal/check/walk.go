package check

import (
	"fmt"

	"github.com/yuin/gopher-lua/ast"

	"github.com/superserver/superserver/manager/internal/luavm"
	"github.com/superserver/superserver/manager/internal/world"
)

// variable is a local. The variables in scope form a list, innermost first.
type variable struct {
	name  string
	kind  string  // its key in the API, if that is plain; cleared if it is ever assigned
	from  string  // the function of shared or characters whose result it is, if any; cleared likewise
	hold  *effect // for a shared object, the call that it came from
	outer *variable
}

// role is what the checker knows of a function literal from where it is passed, as to on or event.
type role struct {
	handler    bool     // it cannot wait
	parameters []string // their kinds, such as "player"
	of         string   // "event" or "job" for their run, "stop" for that hook's handler
	waitsFirst bool     // it must wait first and change last
}

// file walks one syntax tree.
type file struct {
	*checker
	path   string
	isTest bool

	scope   *variable
	depth   int                          // how many functions the walk is inside
	role    role                         // of the function in progress
	effects *effect                      // its waits and changes so far
	callers map[*ast.FuncCallExpr]string // for each call in a handler, that handler's role.of
	roles   map[*ast.FunctionExpr]role
	own     set // the globals that it assigns; for a script, those of all scripts
	probed  set // the globals that it tests for nil, and so may do without
}

func (c *checker) read(path string, isTest bool) {
	source, err := world.Read(c.files, path)
	var tree []ast.Stmt
	if err == nil {
		tree, err = luavm.Parse(path, source)
	}
	c.reportAll(err)
	f := &file{checker: c, path: path, isTest: isTest, roles: map[*ast.FunctionExpr]role{}, own: c.assigned, probed: set{}}
	f.callers = map[*ast.FuncCallExpr]string{}
	if isTest {
		f.own = set{}
	}
	f.block(tree)
}

func (f *file) at(node ast.PositionHolder, format string, args ...any) world.Problem {
	return world.Problem{File: f.path, Line: node.Line(), Message: fmt.Sprintf(format, args...)}
}

// afterwards puts a check off until every file has been read.
func (f *file) afterwards(check func()) { f.later = append(f.later, check) }

func (f *file) declare(names ...string) {
	for _, name := range names {
		f.scope = &variable{name: name, outer: f.scope}
	}
}

func (f *file) local(name string) *variable {
	v := f.scope
	for v != nil && v.name != name {
		v = v.outer
	}
	return v
}

// global returns the name of the global that an expression is, or "".
func (f *file) global(e ast.Expr) string {
	if name, ok := e.(*ast.IdentExpr); ok && f.local(name.Value) == nil {
		return name.Value
	}
	return ""
}

// block walks statements in a scope of their own, which begins with some names.
func (f *file) block(statements []ast.Stmt, names ...string) {
	outer, effects := f.scope, f.effects
	f.declare(names...)
	f.statements(statements)
	f.scope, f.effects = outer, effects
}

func (f *file) statements(all []ast.Stmt) {
	for _, s := range all {
		f.statement(s)
	}
}

func (f *file) statement(statement ast.Stmt) {
	switch s := statement.(type) {
	case *ast.AssignStmt:
		f.expressions(s.Rhs...)
		for _, target := range s.Lhs {
			f.assign(target)
		}
	case *ast.LocalAssignStmt:
		if len(s.Exprs) == 1 && is[*ast.FunctionExpr](s.Exprs[0]) { // a local function sees itself
			f.declare(s.Names...)
			f.expressions(s.Exprs...)
		} else {
			f.expressions(s.Exprs...)
			f.declare(s.Names...)
			f.noteHeld(s)
			f.noteResult(s)
			f.checkRequired(s)
		}
	case *ast.LabelStmt: // a goto may have jumped over any of them
		f.effects = nil
	case *ast.FuncDefStmt:
		if s.Name.Func != nil {
			f.assign(s.Name.Func)
			f.function(s.Func)
		} else {
			f.fields.add(s.Name.Method)
			f.expressions(s.Name.Receiver)
			f.function(s.Func, "self")
		}
	case *ast.FuncCallStmt:
		f.expressions(s.Expr)
	case *ast.ReturnStmt:
		if f.depth == 0 && len(s.Exprs) > 0 {
			f.returning.add(f.path)
		}
		f.expressions(s.Exprs...)
	case *ast.DoBlockStmt:
		f.block(s.Stmts)
	case *ast.WhileStmt:
		f.probe(s.Condition)
		f.block(s.Stmts)
	case *ast.RepeatStmt:
		outer, effects := f.scope, f.effects
		f.statements(s.Stmts)
		f.probe(s.Condition)
		f.scope, f.effects = outer, effects
	case *ast.IfStmt:
		f.probe(s.Condition)
		f.block(s.Then)
		f.block(s.Else)
	case *ast.NumberForStmt:
		f.expressions(s.Init, s.Limit, s.Step)
		f.block(s.Stmts, s.Name)
	case *ast.GenericForStmt:
		f.expressions(s.Exprs...)
		f.block(s.Stmts, s.Names...)
	}
}

func is[T ast.Expr](e ast.Expr) bool {
	_, ok := e.(T)
	return ok
}

func literal(e ast.Expr) (string, bool) {
	if s, ok := e.(*ast.StringExpr); ok {
		return s.Value, true
	}
	return "", false
}

func (f *file) assign(target ast.Expr) {
	switch t := target.(type) {
	case *ast.IdentExpr:
		if v := f.local(t.Value); v != nil {
			v.kind, v.from = "", ""
		} else {
			f.own.add(t.Value)
		}
	case *ast.AttrGetExpr:
		if key, ok := literal(t.Key); ok {
			f.fields.add(key)
		}
		f.expressions(t)
	}
}

// probe walks an expression that is tested for nil.
func (f *file) probe(e ast.Expr) {
	f.probed.add(f.global(e))
	if logic, ok := e.(*ast.LogicalOpExpr); ok {
		f.probed.add(f.global(logic.Rhs))
	}
	f.expressions(e)
}

func (f *file) expressions(all ...ast.Expr) {
	for _, expression := range all {
		switch e := expression.(type) {
		case *ast.IdentExpr:
			f.checkGlobal(e)
		case *ast.AttrGetExpr:
			if key, ok := literal(e.Key); ok {
				f.checkMember(e.Object, key, e.Key)
			}
			f.expressions(e.Object, e.Key)
		case *ast.TableExpr:
			for _, field := range e.Fields {
				if key, ok := literal(field.Key); ok {
					f.fields.add(key)
				}
				f.expressions(field.Key, field.Value)
			}
		case *ast.FuncCallExpr:
			if f.role.handler {
				f.callers[e] = f.role.of
			}
			f.checkCall(e)
			f.expressions(e.Func, e.Receiver)
			f.expressions(e.Args...)
			f.checkOrder(e)
		case *ast.FunctionExpr:
			f.function(e)
		case *ast.LogicalOpExpr:
			f.probe(e.Lhs)
			effects := f.effects
			f.expressions(e.Rhs)
			f.effects = effects
		case *ast.RelationalOpExpr:
			if is[*ast.NilExpr](e.Lhs) || is[*ast.NilExpr](e.Rhs) || is[*ast.TrueExpr](e.Rhs) || is[*ast.FalseExpr](e.Rhs) {
				f.probed.add(f.global(e.Lhs), f.global(e.Rhs))
			}
			f.checkZoneName(e.Lhs, e.Rhs)
			f.checkZoneName(e.Rhs, e.Lhs)
			f.expressions(e.Lhs, e.Rhs)
		case *ast.StringConcatOpExpr:
			f.expressions(e.Lhs, e.Rhs)
		case *ast.ArithmeticOpExpr:
			f.expressions(e.Lhs, e.Rhs)
		case *ast.UnaryNotOpExpr:
			f.probe(e.Expr)
		case *ast.UnaryMinusOpExpr:
			f.expressions(e.Expr)
		case *ast.UnaryLenOpExpr:
			f.expressions(e.Expr)
		}
	}
}

func (f *file) function(fn *ast.FunctionExpr, implicit ...string) {
	outer, outerRole, effects, r := f.scope, f.role, f.effects, f.roles[fn]
	f.declare(implicit...)
	for i, name := range fn.ParList.Names {
		if f.declare(name); i < len(r.parameters) {
			f.scope.kind = r.parameters[i]
		}
	}
	f.role, f.effects = r, nil
	f.depth++
	f.statements(fn.Stmts)
	f.depth--
	f.scope, f.role, f.effects = outer, outerRole, effects
}

// giveRole notes the role of an expression, if it is a function literal.
func (f *file) giveRole(e ast.Expr, handler bool, parameters ...string) {
	f.setRole(e, role{handler: handler, parameters: parameters})
}

func (f *file) setRole(e ast.Expr, r role) {
	if fn, ok := e.(*ast.FunctionExpr); ok {
		f.roles[fn] = r
	}
}

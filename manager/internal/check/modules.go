package check

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/superserver/superserver/manager/internal/script"
	"github.com/superserver/superserver/manager/internal/zone"
)

// isModule reports whether a global is one of the server's tables of functions, all of which wait.
func isModule(name string) bool {
	return slices.Contains([]string{"characters", "db", "http", "shared"}, name)
}

// replaced reports whether the world may have its own global in place of the server's. For a global that
// came after the first release, any hint is enough, since the world may be older.
func (f *file) replaced(global string) bool {
	return f.own[global] || slices.Contains(script.AddedGlobals(), global) && (f.usesG || f.probed[global] || f.mayBeUnread(global))
}

// moduleCall returns the two names in a call such as shared.hold(…), if the server has that function.
func (f *file) moduleCall(e ast.Expr) (module, function string) {
	if call, ok := e.(*ast.FuncCallExpr); ok {
		if get, ok := call.Func.(*ast.AttrGetExpr); ok && isModule(f.global(get.Object)) {
			if function, _ = literal(get.Key); slices.Contains(f.api[f.global(get.Object)], function) {
				return f.global(get.Object), function
			}
		}
	}
	return "", ""
}

// checkModuleCall checks a call of a function of db, http, shared or characters.
func (f *file) checkModuleCall(call *ast.FuncCallExpr) {
	module, function := f.moduleCall(call)
	if module == "" {
		return
	}
	name, inHandler := module+"."+function, f.role.handler
	f.unlessReplaced(module, func() {
		if inHandler {
			f.reportWait(call, name)
		}
		if name == "shared.list" {
			f.checkKeys(argument(call, 1), name, "option", script.ListFields())
		}
		if name == "http.request" {
			f.checkRequest(call)
		}
	})
}

// checkColon finds shared:hold(…) and its like.
func (f *file) checkColon(call *ast.FuncCallExpr, object string) {
	if object != "db" && isModule(object) {
		f.report(f.at(call, "call it with a dot, as in %s.%s(…)", object, call.Method))
	}
}

// checkKeys reports the unknown keys of a table that is written out. what is the word for a key.
func (f *file) checkKeys(e ast.Expr, title, what string, known []string) {
	if table, ok := e.(*ast.TableExpr); ok {
		for _, field := range table.Fields {
			if name, named := literal(field.Key); named && !slices.Contains(known, name) {
				f.report(f.at(field.Key, "%s has no %s %q%s", title, what, name, choices(name, what+"s", known)))
			}
		}
	}
}

// fieldOf returns the value of a key in a table that is written out, or nil.
func fieldOf(e ast.Expr, key string) ast.Expr {
	if table, ok := e.(*ast.TableExpr); ok {
		for _, field := range table.Fields {
			if name, _ := literal(field.Key); name == key {
				return field.Value
			}
		}
	}
	return nil
}

func (f *file) checkGroup(e ast.Expr) {
	if name, ok := literal(e); ok {
		if err := zone.CheckGroupName(name); err != nil {
			f.report(f.at(e, "%v", err))
		}
	}
}

package check

import (
	"strings"

	"github.com/yuin/gopher-lua/ast"
)

// shared.hold gives objects with methods, but the other functions of shared and
// characters give plain tables. This file finds code that mixes the two up.

// resultOf names the function of shared or characters that an expression's value
// comes from, also through `… or reject(…)` or a local. It returns "" for any other value.
func (f *file) resultOf(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.LogicalOpExpr:
		if call, ok := e.Rhs.(*ast.FuncCallExpr); ok && e.Operator == "or" && f.global(call.Func) == "reject" {
			return f.resultOf(e.Lhs)
		}
	case *ast.IdentExpr:
		if v := f.local(e.Value); v != nil {
			return v.from
		}
	default:
		if module, function := f.moduleCall(e); module == "characters" || module == "shared" && function != "hold" {
			return module + "." + function
		}
	}
	return ""
}

// noteResult notes where the value of a local that has just been declared comes from.
func (f *file) noteResult(s *ast.LocalAssignStmt) {
	if len(s.Exprs) > 0 && !is[*ast.IdentExpr](s.Exprs[0]) {
		f.local(s.Names[0]).from = f.resultOf(s.Exprs[0])
	}
}

// checkResultMethod warns of a call such as shared.read(name):get(key).
func (f *file) checkResultMethod(call *ast.FuncCallExpr) {
	if call.Method == "join_group" && f.isPlayersName(argument(call, 0)) {
		f.joinsByName = true
	}
	from := f.resultOf(call.Receiver)
	if from == "" {
		return
	}
	module, _, _ := strings.Cut(from, ".")
	advice := map[string]string{"shared": "to change an object, use shared.hold", "characters": "to change a character, use post"}[module]
	f.unlessReplaced(module, func() {
		f.warn(f.at(call, "%s gives a plain table, which has no method %q; read its fields with a dot or, %s", from, call.Method, advice))
	})
}

// checkRecipient warns of notify(player.name, …), where the name would be taken for a group's.
func (f *file) checkRecipient(to ast.Expr) {
	if !f.isPlayersName(to) {
		return
	}
	f.unlessReplaced("notify", func() {
		if !f.joinsByName {
			f.warn(f.at(to, "notify takes a string as a group's name, so this reaches nobody; for one player, give .uid"))
		}
	})
}

// isPlayersName reports whether an expression is the .name of a player or of a character that was looked up.
func (f *file) isPlayersName(e ast.Expr) bool {
	object := ownerOfName(e)
	if name, ok := object.(*ast.IdentExpr); ok {
		if v := f.local(name.Value); v != nil && (v.kind == "player" || v.name == "player") {
			return true
		}
	}
	from := f.resultOf(object)
	return from == "characters.find" || from == "characters.get"
}

// ownerOfName returns x for the expression x.name, and otherwise nil.
func ownerOfName(e ast.Expr) ast.Expr {
	if get, ok := e.(*ast.AttrGetExpr); ok {
		if key, _ := literal(get.Key); key == "name" {
			return get.Object
		}
	}
	return nil
}

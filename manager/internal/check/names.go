package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/superserver/superserver/internal/text/suggest"
	"github.com/superserver/superserver/manager/internal/script"
)

// maxCandidates bounds the names that one unknown name is compared with.
const maxCandidates = 2000

// provided lists the globals that the server gives a file. A library gets the tests' globals too, since a test may require it.
func (f *file) provided() []string {
	if f.isTest {
		return f.api["test "]
	}
	names := append([]string{"characters", "db", "http", "shared", "zone"}, f.api[""]...)
	if f.isLibrary() {
		names = append(names, f.api["test "]...)
	}
	return names
}

func (f *file) checkGlobal(e *ast.IdentExpr) {
	name, scope := f.global(e), f.scope
	if name == "_G" && f.isLibrary() {
		f.libraryUsesG = true
	} else if name == "_G" {
		f.usesG = true
	}
	if name == "" || f.standard[name] {
		return
	}
	f.afterwards(func() {
		known := f.provided()
		if f.usesG || f.own[name] || f.assigned[name] || f.mayBeUnread(name) || slices.Contains(known, name) {
			return
		}
		report := f.report
		if f.libraryUsesG { // the library might define the name, so only warn
			if f.loaded[name] || f.isTest || f.partial {
				return
			}
			report = f.doubt
		}
		known = slices.Concat(known, f.standard.sorted())
		for v := scope; v != nil && len(known) < maxCandidates; v = v.outer {
			known = append(known, v.name)
		}
		if len(f.own) < maxCandidates {
			known = append(known, f.own.sorted()...)
		}
		hint := suggest.Hint(name, known)
		switch {
		case !f.probed[name] && f.isLibrary() && (isWithheld(name) || name == "love"):
			f.doubt(f.at(e, "nothing defines %q%s", name, f.advice(name))) // as in lacks
		case !f.probed[name]:
			report(f.at(e, "nothing defines %q%s", name, cmp.Or(f.advice(name), hint)))
		case hint != "" && !isWithheld(name) && name != strings.ToUpper(name): // a name in capitals, such as DEBUG, may be nil on purpose
			f.warn(f.at(e, "nothing defines %q, so it is always nil%s", name, hint))
		}
	})
}

// advice explains the names that exist elsewhere.
func (f *file) advice(name string) string {
	switch {
	case isWithheld(name):
		return withheldAdvice
	case name == "test":
		return "; tests go in files named *_test.lua"
	case name == "self":
		return "; name it as the function's first parameter"
	case f.isTest && (name == "zone" || isModule(name) || slices.Contains(f.api[""], name)):
		return "; a test runs outside the zones, and reaches them through t"
	}
	return ""
}

// kindOf returns a function to call once all files are read. That gives the expression's type as a
// key of script.API, such as "player", or "" if the type is not certain.
func (f *file) kindOf(e ast.Expr) func() string {
	name, ok := e.(*ast.IdentExpr)
	if !ok {
		return func() string { return "" }
	}
	v := f.local(name.Value)
	return func() string {
		switch {
		case v == nil && name.Value != "db" && isModule(name.Value) && !f.isTest && !f.replaced(name.Value):
			return name.Value
		case v != nil && v.kind == "object" && f.replaced("shared"):
		case v != nil:
			return v.kind
		case !f.isTest && !f.own[name.Value] && (name.Value == "zone" || name.Value == "db"):
			return name.Value
		case isCheckedLibrary(name.Value) && !f.own[name.Value] && !f.assigned[name.Value] && !f.usesG && !f.libraryUsesG && !f.probed[name.Value]:
			return name.Value
		}
		return ""
	}
}

func (f *file) checkMember(object ast.Expr, member string, at ast.PositionHolder) {
	kindOf := f.kindOf(object)
	f.afterwards(func() {
		kind := kindOf()
		if kind == "" || slices.Contains(f.api[kind], member) {
			return
		}
		hint := script.MemberHint(kind == "npc", member, f.api[kind])
		if isCheckedLibrary(kind) {
			if !f.fields[member] { // it is a plain table, to which a world may add
				f.lacks(f.at(at, "%s has no member %q%s", kind, member, choices(member, "members", f.api[kind])))
			}
			return
		}
		if kind == "db" && hint == "" || isModule(kind) && f.fields[member] {
			return // it is a plain table, to which a world may add
		}
		if isModule(kind) {
			hint = choices(member, "members", f.api[kind])
		}
		title := map[string]string{"player": "a player", "npc": "an NPC", "object": "a shared object", "test t": "t"}[kind]
		f.report(f.at(at, "%s has no member %q%s", cmp.Or(title, kind), member, hint))
	})
}

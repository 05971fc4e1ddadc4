package check

import (
	"cmp"
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/superserver/superserver/internal/text/suggest"
	"github.com/superserver/superserver/manager/internal/script"
	"github.com/superserver/superserver/manager/internal/world"
)

func argument(call *ast.FuncCallExpr, i int) ast.Expr {
	if i < len(call.Args) {
		return call.Args[i]
	}
	return nil
}

func (f *file) checkCall(call *ast.FuncCallExpr) {
	f.checkArguments(call)
	if call.Receiver != nil {
		f.checkMember(call.Receiver, call.Method, call)
		if !f.isTest { // a test may name what does not exist, on purpose
			f.checkResultMethod(call)
			f.checkMethod(call)
		}
		return
	}
	switch name := f.global(call.Func); {
	case name == "require":
		f.checkRequire(argument(call, 0))
	case name == "type":
		f.probed.add(f.global(argument(call, 0)))
	case name == "test":
		f.giveRole(argument(call, 1), false, "test t")
	case f.isTest:
	case name == "wait" && f.role.handler:
		f.unlessReplaced(name, func() { f.reportWait(call, name) })
	case name == "schedule":
		f.checkSchedule(call)
	case name == "notify":
		f.unlessReplaced(name, func() { f.checkGroup(argument(call, 0)) })
		f.checkRecipient(argument(call, 0))
	case name == "task" || name == "after" || name == "every":
		f.checkTaskStart(call, name)
	case name == "":
		f.checkModuleCall(call)
		f.checkDeclaration(call)
	default:
		f.checkDeclaration(call)
	}
}

// unlessReplaced runs a check of one of the server's globals once all files are
// read, unless the world has its own global of that name.
func (f *file) unlessReplaced(global string, check func()) {
	f.afterwards(func() {
		if !f.replaced(global) {
			check()
		}
	})
}

func (f *file) reportWait(call *ast.FuncCallExpr, what string) {
	advice := "wrap it in task(function() … end)"
	switch of := f.callers[call]; {
	case of == "event" && what != "db.exec" && !writesOutside(what, call):
		advice = "give the event waits = true, or " + advice
	case of == "stop" || writesOutside(what, call):
		advice = "schedule a job for it"
	}
	f.report(f.at(call, "%s waits, which a handler cannot do; %s", what, advice))
}

func (f *file) checkRequire(e ast.Expr) {
	name, ok := literal(e)
	if !ok {
		return
	}
	f.unlessReplaced("require", func() {
		if f.world.Library(name) == nil && !slices.Contains(script.StandardLibraries(), name) {
			f.lacks(f.at(e, "require: %s", f.world.NoLibrary(name)))
		}
	})
}

// isServers reports whether a method is surely the server's. Either its object's kind
// is known, or the world defines no table key of that name.
func (f *file) isServers(kind, method string) bool {
	if kind == "" {
		return !f.fields[method] && !f.mayBeUnread(method)
	}
	return slices.Contains(f.api[kind], method)
}

// checkMethod checks a call of what is plainly the server's method.
func (f *file) checkMethod(call *ast.FuncCallExpr) {
	kindOf, inHandler := f.kindOf(call.Receiver), f.role.handler
	f.afterwards(func() {
		if !f.isServers(kindOf(), call.Method) {
			return
		}
		if inHandler && slices.Contains([]string{"ask", "follow", "walk_to"}, call.Method) {
			f.reportWait(call, call.Method)
		}
		f.checkOptions(call, kindOf())
		f.checkAction(call, kindOf())
		first := argument(call, 0)
		switch call.Method {
		case "walk_to", "teleport", "distance", "is_free", "can_see":
			f.checkPlace(first, f.report)
		case "place": // only a warning, since a script may test for nil
			f.checkPlace(first, f.warn)
		case "spawn":
			if kind, ok := literal(first); ok && f.unknownKind(kind) != "" {
				f.report(f.at(first, "%s", f.unknownKind(kind)))
				f.explained[position{f.path, call.Line()}] = true
			}
			f.checkPlace(argument(call, 1), f.report)
		case "travel":
			f.checkTravel(first, argument(call, 1))
			f.checkTravelOptions(call)
		case "join_group", "leave_group":
			f.checkGroup(first)
		case "close":
			if kindOf() == "zone" {
				f.needsInstances(call, "only an instance can be closed")
			}
		default:
			f.checkColon(call, kindOf())
		}
	})
}

func (f *file) checkPlace(e ast.Expr, report func(world.Problem)) {
	if name, ok := literal(e); ok && !f.places[name] && !f.world.LacksMap {
		hint := suggest.Hint(name, f.places.sorted())
		for _, l := range f.world.Atlas {
			hint = cmp.Or(l.ClassHint(name), hint)
		}
		report(f.at(e, "no zone has a place %q%s", name, hint))
	}
}

// checkZoneName warns of comparing zone.name with a name that no map has.
func (f *file) checkZoneName(field, text ast.Expr) {
	object := ownerOfName(field)
	name, named := literal(text)
	if object == nil || !named || f.world.LacksMap {
		return
	}
	kindOf := f.kindOf(object)
	f.afterwards(func() {
		if _, err := f.world.Atlas.Zone(name); err != nil && kindOf() == "zone" {
			f.warn(f.at(text, "zone.name is never this: %v", err))
		}
	})
}

func (f *file) checkTravel(zone, place ast.Expr) {
	name, ok := literal(zone)
	if text, _ := literal(place); text == "" { // the zone's spawn
		place = nil
	}
	if !ok || f.world.LacksMap {
		f.checkPlace(place, f.report)
		return
	}
	l, err := f.world.Atlas.Zone(name)
	if err != nil {
		f.report(f.at(zone, "%v", err))
	} else if name, ok := literal(place); ok {
		if _, err := l.Place(name); err != nil {
			f.report(f.at(place, "%v", err))
		}
	}
}

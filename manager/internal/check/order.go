package check

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/superserver/superserver/manager/internal/zone"
)

// This file checks that a task waits before it changes anything. It follows calls within one function, and only
// those that have surely been made: a call in a branch or loop counts until that block ends.

// maxLookBack bounds the earlier waits and changes that one call is compared with.
const maxLookBack = 200

// effect is a call that waits or changes something, and the head of the list of those before it.
type effect struct {
	name   string
	line   int
	waits  bool
	sure   func() bool // whether the call is to the server's function; ask once all files are read
	before *effect
}

// latest returns the newest wait (or, if waits is false, the newest change) from e back to after, or nil.
func (e *effect) latest(waits bool, after *effect) *effect {
	for n := 0; e != nil && e != after && n < maxLookBack; e, n = e.before, n+1 {
		if e.waits == waits && e.sure() {
			return e
		}
	}
	return nil
}

// effectOf returns nil for a call that is not known to wait or to change anything.
func (f *file) effectOf(call *ast.FuncCallExpr) *effect {
	e := &effect{name: f.global(call.Func), line: call.Line(), before: f.effects}
	global := e.name
	e.sure = func() bool { return !f.replaced(global) }
	switch module, function := f.moduleCall(call); {
	case module != "":
		global, e.name, e.waits = module, module+"."+function, true
	case global == "wait":
		e.waits = true
	case slices.Contains([]string{"notify", "post", "publish", "schedule"}, global):
	case slices.Contains([]string{"add", "ask", "emit", "join_group", "leave_group", "say", "send", "set", "show", "spawn", "teleport", "travel"}, call.Method):
		kindOf := f.kindOf(call.Receiver)
		e.name, e.waits = call.Method, call.Method == "ask"
		e.sure = func() bool { return slices.Contains(f.api[kindOf()], call.Method) }
	default:
		return nil
	}
	return e
}

// checkOrder checks a call against those before it. Its arguments have been walked.
func (f *file) checkOrder(call *ast.FuncCallExpr) {
	if f.isTest {
		return
	}
	f.checkStillHeld(call)
	e, r := f.effectOf(call), f.role
	if e == nil {
		return
	}
	if f.effects = e; !e.waits || !r.waitsFirst {
		return
	}
	f.unlessReplaced(r.of, func() {
		switch change := e.before.latest(false, nil); {
		case !e.sure():
		case e.name == "db.exec" && r.of == "event":
			f.report(f.at(call, "a waiting event cannot write with SQL, which its rejection could not undo; schedule a job for it"))
		case writesOutside(e.name, call) && r.of == "event":
			f.report(f.at(call, "%v", zone.ErrCallWrites))
		case change != nil:
			f.report(f.at(call, "%s waits after a change (%s, on line %d); wait first and change last", e.name, change.name, change.line))
		}
	})
}

func (f *file) checkStillHeld(call *ast.FuncCallExpr) {
	name, ok := call.Receiver.(*ast.IdentExpr)
	if !ok {
		return
	}
	v, kindOf, effects := f.local(name.Value), f.kindOf(name), f.effects
	if v == nil || v.kind != "object" {
		return
	}
	f.afterwards(func() {
		if wait := effects.latest(true, v.hold); wait != nil && kindOf() == "object" {
			f.report(f.at(call, "%s is no longer held after %s, on line %d; hold all the objects in one call, after every other wait", v.name, wait.name, wait.line))
		}
	})
}

// noteHeld gives their kind to the locals that have just been declared, if they are what shared.hold returned.
func (f *file) noteHeld(s *ast.LocalAssignStmt) {
	if len(s.Exprs) != 1 || f.isTest {
		return
	}
	if module, function := f.moduleCall(s.Exprs[0]); module == "shared" && function == "hold" {
		for _, name := range s.Names {
			v := f.local(name)
			v.kind, v.hold = "object", f.effects
		}
	}
}

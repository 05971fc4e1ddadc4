package codegen

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// scope is a block of locals and labels.
type scope struct {
	outer  *scope
	base   int // the number of locals outside it
	loop   bool
	breaks []int
	labels []mark
	gotos  []mark // whose label has not been seen
}

// mark is a label, or a goto: a CLOSE at pc and the jump after it.
type mark struct {
	label  string
	pc     int
	locals int
	line   int
}

func (f *function) open() *scope {
	f.scope = &scope{outer: f.scope, base: len(f.locals)}
	return f.scope
}

// closeUpvalues gives closures their own copies of the present scope's locals.
func (f *function) closeUpvalues() {
	if slices.ContainsFunc(f.locals[f.scope.base:], func(l local) bool { return l.captured }) {
		f.emit(lua.OP_CLOSE, f.scope.base, 0, 0)
	}
}

func (f *function) close() {
	f.closeUpvalues()
	s := f.scope
	f.scope, f.locals, f.free = s.outer, f.locals[:s.base], s.base
	for _, g := range s.gotos {
		g.locals = s.base
		f.scope.gotos = append(f.scope.gotos, g)
	}
	f.land(s.breaks...)
}

func (f *function) block(body []ast.Stmt, names ...string) {
	f.open()
	f.declare(names...)
	f.statements(body, true)
	f.close()
}

func (f *function) breakLoop() {
	s := f.scope
	for s != nil && !s.loop {
		s = s.outer
	}
	if s == nil {
		f.fail("no loop to break")
	}
	// A closure later in the loop may capture a local, so this cannot be left out.
	f.emit(lua.OP_CLOSE, s.base, 0, 0)
	s.breaks = append(s.breaks, f.jump())
}

func (f *function) goTo(name string) {
	g := mark{label: name, pc: f.emit(lua.OP_CLOSE, 0, 0, 0), locals: len(f.locals), line: f.line}
	f.jump()
	for s := f.scope; s != nil; s = s.outer {
		if i := slices.IndexFunc(s.labels, func(l mark) bool { return l.label == name }); i >= 0 {
			f.connect(g, s.labels[i])
			return
		}
	}
	f.scope.gotos = append(f.scope.gotos, g)
}

// label places a label. One that ends its block is outside the block's locals.
func (f *function) label(name string, last bool) {
	for s := f.scope; s != nil; s = s.outer {
		if i := slices.IndexFunc(s.labels, func(l mark) bool { return l.label == name }); i >= 0 {
			f.fail("label '%s' already defined on line %d", name, s.labels[i].line)
		}
	}
	s, l := f.scope, mark{label: name, pc: f.here(), locals: len(f.locals), line: f.line}
	if last {
		l.locals = s.base
	}
	s.labels = append(s.labels, l)
	s.gotos = slices.DeleteFunc(s.gotos, func(g mark) bool {
		if g.label == name {
			f.connect(g, l)
		}
		return g.label == name
	})
}

func (f *function) connect(g, label mark) {
	if g.locals < label.locals {
		f.line = g.line
		f.fail("goto %s jumps into the scope of local '%s'", g.label, f.locals[g.locals].name)
	}
	f.proto.Code[g.pc] = encode(lua.OP_CLOSE, label.locals, 0, 0)
	f.aim(label.pc, g.pc+1)
}

package check

import (
	"errors"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/superserver/superserver/manager/internal/luavm"
	"github.com/superserver/superserver/manager/internal/world"
)

// learnStandard notes Lua's own globals, and the members of bit, os and utf8. Those three are checked
// because scripts often use members that only other versions of Lua have.
func (c *checker) learnStandard() {
	vm := luavm.New(luavm.Config{})
	defer vm.Close()
	c.standard = set{"require": true}
	vm.NewEnv().ForEach(func(key, value lua.LValue) {
		name := key.String()
		if c.standard.add(name); isCheckedLibrary(name) {
			value.(*lua.LTable).ForEach(func(member, _ lua.LValue) { c.api[name] = append(c.api[name], member.String()) })
			slices.Sort(c.api[name])
		}
	})
}

func isCheckedLibrary(name string) bool { return name == "bit" || name == "os" || name == "utf8" }

const withheldAdvice = "; scripts do not get that part of Lua"

// isWithheld reports whether a global is one that some version of Lua has, and scripts do not get.
func isWithheld(name string) bool {
	return slices.Contains([]string{
		"arg", "bit32", "collectgarbage", "debug", "dofile", "gcinfo", "getfenv", "io", "jit", "load", "loadfile", "loadstring",
		"module", "newproxy", "package", "rawlen", "setfenv", "_ENV",
	}, name)
}

// readLibraries walks the Lua files in lib/, given the scripts and tests that may require them.
func (c *checker) readLibraries(users []world.Script) {
	for _, library := range c.world.Libraries {
		c.unrequired.add(library.Path)
	}
	for _, library := range c.world.Required(users...) {
		delete(c.unrequired, library.Path)
		if library.Err() != nil {
			c.noteUnread(library.Path)
		} else if library.Data != nil {
			data, _ := library.Data() // Err has seen the error
			c.warnAll(data.Warnings...)
		}
	}
	for _, test := range users { // world.Load has checked what scripts require, but not what tests do
		for name := range test.Chunk.Required {
			if library := c.world.Library(name); library != nil {
				c.reportAll(library.Err())
			}
		}
	}
	for _, library := range c.world.Libraries {
		if library.Err() == nil {
			c.read(library.Path, false)
		}
	}
}

func (f *file) isLibrary() bool {
	return !f.isTest && strings.HasPrefix(strings.ToLower(f.path), "lib/")
}

// lacks reports a name that the file uses and the server does not have. In a library it is only a
// warning: third-party code often has functions for other Lua hosts, which no script calls. If the
// trial start does reach the name, it reports an error.
func (f *file) lacks(p world.Problem) {
	if f.isLibrary() {
		f.doubt(p)
	} else {
		f.report(p)
	}
}

// checkRequired warns of `local x = require("x")` for a library that returns nothing.
func (f *file) checkRequired(s *ast.LocalAssignStmt) {
	for _, e := range s.Exprs {
		call, ok := e.(*ast.FuncCallExpr)
		if !ok || f.global(call.Func) != "require" {
			continue
		}
		name, _ := literal(argument(call, 0))
		f.unlessReplaced("require", func() {
			if l := f.world.Library(name); l != nil && l.Chunk != nil && l.Err() == nil && !f.returning[l.Path] {
				f.warn(f.at(call, "%s returns nothing, so require gives only true; end that file with a return of its table", l.Path))
			}
		})
	}
}

// blameLibrary moves the error of a require that met a broken file to that file.
func blameLibrary(p world.Problem) world.Problem {
	if cause, ok := strings.CutPrefix(p.Message, "require: "); ok {
		if inner := world.Problems(errors.New(cause))[0]; inner.File != "" {
			return inner
		}
	}
	return p
}

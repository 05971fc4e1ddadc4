package script

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/luavm"
)

// declaring returns the program that a declaration belongs to.
func (c call) declaring() *Program {
	if c.loading == nil {
		c.fail("this can only be called while the scripts load, at the top of a file, not from a handler or task")
	}
	return c.loading
}

// declaration reads both `event "buy" {…}` and `event("buy", {…})`.
func (c call) declaration(declare func(c call, name string, fields *lua.LTable)) int {
	name := c.toString(c.arg(1), "the name")
	title := fmt.Sprintf("%s %q", c.name, name)
	if c.arg(2) != lua.LNil {
		c.name = title
		declare(c, name, c.toTable(c.arg(2), "the declaration"))
		return 0
	}
	return c.give(c.function(title, func(c call) int {
		declare(c, name, c.toTable(c.arg(1), "the declaration"))
		return 0
	}))
}

// here is the calling script's "file:line".
func (c call) here() string {
	file, line := c.vm.Where(c.L)
	return fmt.Sprintf("%s:%d", file, line)
}

// blame gives an error the position of the function that caused it.
func blame(fn *lua.LFunction, what string, err error) error {
	located := &luavm.Error{Message: fmt.Sprintf("%s: %v", what, err)}
	if fn.Proto != nil {
		located.File, located.Line = fn.Proto.SourceName, fn.Proto.LineDefined
	}
	return located
}

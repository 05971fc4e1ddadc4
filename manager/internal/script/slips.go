package script

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/slip"
	"github.com/superserver/superserver/manager/internal/world"
)

// line is a place in the scripts.
type line struct {
	file   string
	number int
}

// noteSlip warns of an argument that the call is about to ignore or misread. It costs
// an ordinary call one comparison.
func (c call) noteSlip(signature *slip.Signature) {
	if signature != nil && c.L.GetTop()-c.skip > signature.Safe {
		c.findSlip(signature)
	}
}

func (c call) findSlip(signature *slip.Signature) {
	if found, ok := signature.Find(c.L.GetTop()-c.skip, func(i int) slip.Kind { return kindOf(c.arg(i + 1)) }); ok {
		c.warnOnce(found.String)
	}
}

// noteUnknownOption warns of a key that a method's options table has and MethodOptions lacks.
func (c call) noteUnknownOption(options *lua.LTable) {
	for key, _ := options.Next(lua.LNil); key != lua.LNil; key, _ = options.Next(key) {
		if !slices.Contains(MethodOptions(c.name), key.String()) {
			c.warnOnce(func() string { return UnknownOption(c.name, key.String()) })
			return
		}
	}
}

// warnOnce warns about the script's calling line, unless that line has had a warning already.
func (c call) warnOnce(message func() string) {
	if c.warn == nil {
		return
	}
	var at line
	if at.file, at.number = c.vm.Where(c.L); at.file != "" && !c.slipped[at] {
		c.slipped[at] = true
		c.warn(world.Problem{File: at.file, Line: at.number, Message: message()})
	}
}

func kindOf(v lua.LValue) slip.Kind {
	switch v.(type) {
	case *lua.LNilType:
		return slip.Nil
	case lua.LBool:
		return slip.Boolean
	case lua.LNumber:
		return slip.Number
	case *lua.LTable:
		return slip.Table
	}
	return slip.Other
}

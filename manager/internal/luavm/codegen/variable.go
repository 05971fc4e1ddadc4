package codegen

import (
	"cmp"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// Variable is where a value came from, for error messages.
type Variable struct {
	Kind string // global, local, upvalue, field or method
	Name string // empty if the value came from no variable
}

// Operand returns the variable behind operand i of the instruction at pc. The
// function of a call is its operand 0; for an Operators function, the operator's
// own operands follow.
func Operand(p *lua.FunctionProto, pc, i int) Variable {
	// Each operand has two entries. The name is first, where L.ArgError looks.
	at, _ := slices.BinarySearchFunc(p.DbgCalls, pc, func(c lua.DbgCall, pc int) int { return cmp.Compare(c.Pc, pc) })
	if at += 2 * i; at+1 >= len(p.DbgCalls) || p.DbgCalls[at+1].Pc != pc {
		return Variable{}
	}
	return Variable{Name: p.DbgCalls[at].Name, Kind: p.DbgCalls[at+1].Name}
}

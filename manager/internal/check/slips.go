package check

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/superserver/superserver/manager/internal/slip"
	"github.com/superserver/superserver/manager/internal/world"
)

// checkArguments warns of an argument that one of the server's functions would ignore or misread.
func (f *file) checkArguments(call *ast.FuncCallExpr) {
	signatureOf, kinds := f.signatureOf(call), make([]func() slip.Kind, len(call.Args))
	for i, e := range call.Args {
		kinds[i] = f.argumentKind(e)
	}
	f.afterwards(func() {
		if signature := signatureOf(); signature != nil {
			if found, ok := signature.Find(len(kinds), func(i int) slip.Kind { return kinds[i]() }); ok {
				f.noteSlip(f.at(call, "%v", found))
			}
		}
	})
}

// noteSlip warns once for each line, since reading the text and the trial start may both find a slip.
func (c *checker) noteSlip(p world.Problem) {
	if at := (position{p.File, p.Line}); !c.slipped[at] {
		c.slipped[at] = true
		c.doubt(p)
	}
}

// signatureOf returns a function to call once all files are read. That gives the signature of the
// server's function that is called, or nil if it may be the world's own.
func (f *file) signatureOf(call *ast.FuncCallExpr) func() *slip.Signature {
	if call.Receiver != nil {
		kindOf := f.kindOf(call.Receiver)
		return func() *slip.Signature {
			kind := kindOf()
			if !f.isServers(kind, call.Method) {
				return nil
			}
			return slip.Method(kind, call.Method, f.isTest)
		}
	}
	global := f.global(call.Func)
	name, member := global, ""
	if get, ok := call.Func.(*ast.AttrGetExpr); ok {
		global = f.global(get.Object)
		member, _ = literal(get.Key)
		name = global + "." + member
	}
	return func() *slip.Signature {
		if f.own[global] || f.assigned[global] || member != "" && f.fields[member] ||
			!f.standard[global] && !slices.Contains(f.provided(), global) {
			return nil
		}
		return slip.Function(name)
	}
}

func (f *file) argumentKind(e ast.Expr) func() slip.Kind {
	kind, kindOf := slip.Unknown, f.kindOf(e)
	switch e.(type) {
	case *ast.NilExpr, *ast.Comma3Expr: // "..." may well be empty
		kind = slip.Nil
	case *ast.TrueExpr, *ast.FalseExpr:
		kind = slip.Boolean
	case *ast.NumberExpr:
		kind = slip.Number
	case *ast.TableExpr:
		kind = slip.Table
	case *ast.StringExpr, *ast.StringConcatOpExpr, *ast.FunctionExpr:
		kind = slip.Other
	}
	name, _ := e.(*ast.IdentExpr)
	return func() slip.Kind {
		// Outside a handler's own parameters, only its name shows that a variable is a player.
		if of := kindOf(); of == "player" || of == "npc" || name != nil && name.Value == "player" {
			return slip.Other
		}
		return kind
	}
}

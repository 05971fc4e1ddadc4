package check

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/superserver/superserver/manager/internal/script"
)

// checkOptions checks the keys of an options table that is written out in a call.
func (f *file) checkOptions(call *ast.FuncCallExpr, object string) {
	known, last := script.MethodOptions(call.Method), len(call.Args)-1
	if known == nil {
		return
	}
	// An earlier table is something else: an emit's data, or the point that zone:nearby looks around.
	earliest := 1
	switch {
	case call.Method == "emit":
		earliest = 2
	case call.Method == "nearby" && (object == "player" || object == "npc"):
		earliest = 0
	}
	if last < earliest {
		return
	}
	if options, ok := call.Args[last].(*ast.TableExpr); ok {
		for _, field := range options.Fields {
			if name, named := literal(field.Key); named && !slices.Contains(known, name) {
				f.noteSlip(f.at(call, "%s", script.UnknownOption(call.Method, name)))
			}
		}
	}
}

// checkAction checks the places and kinds that are named in calls about walls and
// force. Libraries have methods of the same names, so the object must be known.
func (f *file) checkAction(call *ast.FuncCallExpr, object string) {
	if object == "" {
		return
	}
	first := argument(call, 0)
	switch call.Method {
	case "block", "push":
		f.checkPlace(first, f.report)
	case "ray":
		for _, end := range call.Args {
			f.checkPlace(end, f.report)
		}
	case "npcs":
		if kind, ok := literal(first); ok && kind != "" && f.unknownKind(kind) != "" {
			f.report(f.at(first, "%s", f.unknownKind(kind)))
		}
	}
}

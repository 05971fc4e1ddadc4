package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/superserver/superserver/internal/text/suggest"
)

// declaration is a call of event, job, npc or on.
type declaration struct {
	*file
	global string
	call   *ast.FuncCallExpr
	title  string
}

// checkDeclaration reads both `event "buy" {…}` and `event("buy", {…})`.
func (f *file) checkDeclaration(call *ast.FuncCallExpr) {
	head, body := call, argument(call, 1)
	if inner, ok := call.Func.(*ast.FuncCallExpr); ok {
		head, body = inner, argument(call, 0)
	}
	name, named := literal(argument(head, 0))
	d := declaration{f, f.global(head.Func), call, f.global(head.Func)}
	if named {
		d.title = fmt.Sprintf("%s %q", d.global, name)
	}
	switch d.global {
	case "on":
		if named && head == call {
			d.hook(name, body)
		}
	case "subscribe":
		f.giveRole(body, true)
	case "event":
		d.event(d.knownFields(body, d.title, "event {}"))
	case "job":
		if head != call || body != nil { // and not the first half of job "name" {…}
			d.job(name, named, d.knownFields(body, d.title, "job {}"))
		}
	case "npc":
		if f.dynamicKinds = f.dynamicKinds || !named; named {
			f.kinds.add(name)
		}
		for field, value := range d.knownFields(body, d.title, "npc {}") {
			switch field {
			case "behave", "on_spawn":
				f.giveRole(value, field == "on_spawn", "npc")
			case "dialogue", "on_approach", "on_interact", "on_talk":
				f.giveRole(value, field != "dialogue", "npc", "player")
				if names := parametersOf(value); len(names) > 0 && names[0] == "player" {
					d.doubtAt(value, "%s gets the NPC first: write function(self, player)", field)
				}
			}
		}
	}
}

// fail reports a mistake at its exact line, and silences the trial start, which
// would report it at the declaration's first line.
func (d declaration) fail(at ast.PositionHolder, format string, args ...any) {
	d.unlessReplaced(d.global, func() {
		d.report(d.at(at, format, args...))
		d.explained[position{d.path, d.call.Line()}] = true
	})
}

// doubtAt warns of a likely mistake in a declaration.
func (d declaration) doubtAt(at ast.PositionHolder, format string, args ...any) {
	d.unlessReplaced(d.global, func() { d.doubt(d.at(at, format, args...)) })
}

// parametersOf lists the parameters of an expression that is a function literal.
func parametersOf(e ast.Expr) []string {
	if fn, ok := e.(*ast.FunctionExpr); ok {
		return fn.ParList.Names
	}
	return nil
}

// choices ends an error about an unknown word: with the likely meant one, or else with a list of all.
func choices(word, what string, known []string) string {
	return cmp.Or(suggest.Hint(word, known), "; the "+what+" are "+strings.Join(known, ", "))
}

func (d declaration) hook(name string, handler ast.Expr) {
	switch {
	case !slices.Contains(d.api["hook"], name):
		d.fail(d.call.Args[0], "there is no hook %q%s", name, choices(name, "hooks", d.api["hook"]))
	case name == "stop":
		d.stopHook(handler)
	case name == "start":
		d.giveRole(handler, true)
	default:
		d.giveRole(handler, true, "player")
	}
}

// knownFields returns a table literal's named fields, and reports the unknown ones.
func (d declaration) knownFields(e ast.Expr, title, api string) map[string]ast.Expr {
	table, ok := e.(*ast.TableExpr)
	if !ok {
		return nil
	}
	values := map[string]ast.Expr{}
	for _, field := range table.Fields {
		name, named := literal(field.Key)
		if values[name] = field.Value; named && !slices.Contains(d.api[api], name) {
			hint := choices(name, "fields", d.api[api])
			if api == "npc {}" && suggest.Hint(name, d.api[api]) == "" {
				hint += "; give it values of your own in on_spawn, with self:set or self:show"
			}
			d.fail(field.Key, "%s has an unknown field %q%s", title, name, hint)
		}
	}
	return values
}

func (d declaration) event(fields map[string]ast.Expr) {
	switch fields["waits"].(type) {
	case *ast.TrueExpr:
		d.setRole(fields["run"], role{waitsFirst: true, of: "event", parameters: []string{"player"}})
	case nil, *ast.FalseExpr, *ast.NilExpr:
		d.setRole(fields["run"], role{handler: true, of: "event", parameters: []string{"player"}})
	default:
		d.giveRole(fields["run"], false, "player")
	}
	d.arguments(fields["args"])
}

func (d declaration) arguments(e ast.Expr) {
	if args, ok := e.(*ast.TableExpr); ok {
		for _, field := range args.Fields {
			if name, ok := literal(field.Key); ok {
				d.argument(d.title+": args."+name, field.Value)
			}
		}
	}
}

func (d declaration) argument(title string, spec ast.Expr) {
	if table, ok := spec.(*ast.TableExpr); ok {
		if of := d.knownFields(table, title, "argument {}")["of"]; of != nil {
			d.argument(title+"[]", of)
		}
		if i := slices.IndexFunc(table.Fields, func(f *ast.Field) bool { return f.Key == nil }); i >= 0 {
			spec = table.Fields[i].Value
		}
	}
	if name, ok := literal(spec); ok && !slices.Contains(d.api["type"], name) {
		d.fail(spec, "%s has the unknown type %q%s", title, name, choices(name, "types", d.api["type"]))
	}
}

package check

import (
	"maps"
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"

	"github.com/superserver/superserver/internal/text/suggest"
)

// earliestTime is in 2001. A smaller number cannot be meant as a Unix time.
const earliestTime = 1e9

// jobs is what is known of the jobs that the scripts declare.
type jobs struct {
	args    map[string][]string // by job; empty unless its arguments are written out, in one declaration
	dynamic bool                // some job's name is computed
}

func (j *jobs) add(name string, args []string) {
	if j.args == nil {
		j.args = map[string][]string{}
	}
	if _, twice := j.args[name]; twice {
		args = nil
	}
	j.args[name] = args
}

// addLoaded adds the jobs that running the scripts has shown.
func (j *jobs) addLoaded(names []string) {
	for _, name := range names {
		if _, known := j.args[name]; !known {
			j.add(name, nil)
		}
	}
}

func (d declaration) job(name string, named bool, fields map[string]ast.Expr) {
	d.setRole(fields["run"], role{waitsFirst: true, of: "job"})
	if len(parametersOf(fields["run"])) > 1 {
		d.doubtAt(fields["run"], "a job has no player, and its run gets only the arguments: write function(args)")
	}
	d.arguments(fields["args"])
	if d.jobs.dynamic = d.jobs.dynamic || !named; named {
		d.jobs.add(name, keysOf(fields["args"]))
	}
}

// keysOf lists the keys of a table, if it is written out and so is each key.
func keysOf(e ast.Expr) (keys []string) {
	if table, ok := e.(*ast.TableExpr); ok {
		for _, field := range table.Fields {
			key, named := literal(field.Key)
			if !named {
				return nil
			}
			keys = append(keys, key)
		}
	}
	return keys
}

func (f *file) checkSchedule(call *ast.FuncCallExpr) {
	f.unlessReplaced("schedule", func() {
		if seconds, ok := constant(argument(call, 1)); ok && seconds < earliestTime {
			f.report(f.at(call, "schedule takes a time and not a delay; write now() + %s", strconv.FormatFloat(seconds, 'f', -1, 64)))
		}
		name, named := literal(argument(call, 0))
		switch args, declared := f.jobs.args[name]; {
		case !named || f.mayBeUnread(name):
		case len(args) > 0:
			f.checkKeys(argument(call, 2), "job "+strconv.Quote(name), "argument", args)
		case !declared && (!f.partial || !f.jobs.dynamic):
			f.report(f.at(call, "no script declares job %q%s", name, suggest.Hint(name, slices.Sorted(maps.Keys(f.jobs.args)))))
		}
	})
}

// constant works out a number, or a product such as 24 * 3600.
func constant(e ast.Expr) (float64, bool) {
	switch e := e.(type) {
	case *ast.NumberExpr:
		n, err := strconv.ParseFloat(e.Value, 64)
		return n, err == nil
	case *ast.ArithmeticOpExpr:
		a, left := constant(e.Lhs)
		b, right := constant(e.Rhs)
		return a * b, left && right && e.Operator == "*"
	}
	return 0, false
}

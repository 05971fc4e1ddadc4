package check

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/realm"
	"github.com/superserver/superserver/manager/internal/script"
	"github.com/superserver/superserver/manager/internal/slip"
	"github.com/superserver/superserver/manager/internal/world"
)

// checkTravelOptions checks the table that ends a call of travel, unless it is the position.
func (f *file) checkTravelOptions(call *ast.FuncCallExpr) {
	name, named := literal(argument(call, 0))
	to, err := f.world.Atlas.Zone(name)
	if !named || err != nil || f.world.LacksMap {
		return
	}
	options := call.Args[len(call.Args)-1]
	switch table, _ := options.(*ast.TableExpr); {
	case fieldOf(options, "x") != nil:
		if fieldOf(options, "instance") != nil {
			f.noteSlip(f.at(call, "%v", slip.InstanceInPosition))
		}
	case to.Instanced():
		f.checkKeys(options, "travel", "option", script.TravelFields())
	case fieldOf(options, "instance") != nil:
		f.report(f.at(options, "the map %q does not run as instances; give it the property %s", to.Name, layout.InstanceProperty))
	case len(call.Args) > 2 && table != nil && len(table.Fields) > 0:
		f.noteSlip(f.at(call, "%v", slip.TravelOptions))
	}
}

// needsInstances warns of what only an instance can do, in a world that has none.
func (f *file) needsInstances(at ast.PositionHolder, what string) {
	if !f.world.LacksMap && !slices.ContainsFunc(f.world.Atlas, (*layout.Layout).Instanced) {
		f.warn(f.at(at, "%s, and no map has the property %s", what, layout.InstanceProperty))
	}
}

func (d declaration) stopHook(handler ast.Expr) {
	d.setRole(handler, role{handler: true, of: "stop"})
	d.unlessReplaced("on", func() { d.needsInstances(d.call, `on("stop") runs only as an instance ends, never at shutdown`) })
}

// checkTaskStart checks a call of task, after or every.
func (f *file) checkTaskStart(call *ast.FuncCallExpr, name string) {
	if f.role.of == "stop" {
		f.unlessReplaced(name, func() { f.report(f.at(call, "the instance is ending, so no task would run; schedule a job")) })
	}
}

// startInstances opens one instance of each map that has them. Failures are
// only warnings, since the scripts may count on keys of another form.
func (c *checker) startInstances(trial *realm.Manual, failures *[]world.Problem) {
	known := len(*failures)
	for _, l := range c.world.Atlas {
		if l.Instanced() {
			trial.OpenInstance(l, script.TrialKey)
		}
	}
	for _, p := range (*failures)[known:] {
		if !c.explained[position{p.File, p.Line}] && !slices.Contains((*failures)[:known], p) {
			p.Message += ` (in a trial instance with the key "` + script.TrialKey + `")`
			c.warn(p)
		}
	}
	*failures = (*failures)[:known]
}

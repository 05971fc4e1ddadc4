package check

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/realm"
	"github.com/superserver/superserver/manager/internal/script"
	"github.com/superserver/superserver/manager/internal/world"
)

// load runs the top of every script in every zone, and learns the kinds of NPC and the jobs.
func (c *checker) load(ctx context.Context) (failures []world.Problem) {
	w := *c.world
	w.Scripts = slices.Clone(w.Scripts)
	if w.LacksMap {
		c.partial = true
	}
	for _, l := range w.Atlas {
		if ctx.Err() != nil || w.LacksMap && l.File == "" { // the open zone stands in for maps that are broken
			break
		}
		program, err := script.Rehearse(&w, l, time.Now())
		c.kinds.add(program.Kinds()...)
		c.loaded.add(program.Globals()...)
		c.jobs.addLoaded(program.Jobs())
		for _, p := range world.Problems(err) {
			if p.File == l.File && c.partial {
				continue // a kind may be missing only because its file failed
			}
			failures = append(failures, p)
			c.partial = c.partial || p.File != l.File
			// An endless loop would cost its seconds again in each zone.
			w.Scripts = slices.DeleteFunc(w.Scripts, func(s world.Script) bool { return s.Path == p.File })
		}
	}
	c.starts = len(failures) == 0 && !c.partial
	return failures
}

var nilGlobal = regexp.MustCompile(`global '(\w+)' \(a nil value\)`)

// reportNew reports the failures that are neither known nor caused by another file's.
func (c *checker) reportNew(failures []world.Problem) {
	for _, p := range failures {
		p = blameLibrary(p)
		if match := nilGlobal.FindStringSubmatch(p.Message); match != nil {
			switch name := match[1]; {
			case c.mayBeUnread(name) || c.assigned[name] && (len(c.unread) > 0 || p.File != failures[0].File):
				continue
			case slices.Contains(script.AddedGlobals(), name):
				p.Message += fmt.Sprintf("; a world that assigns the global %q does not get the server's, so rename yours or make it local", name)
			case isWithheld(name):
				p.Message += withheldAdvice
			}
		}
		if !c.explained[position{p.File, p.Line}] || p.File == "" {
			c.reportCertain(p)
		}
	}
}

// start applies the migrations and, if the scripts load, spawns the maps' NPCs
// and runs on("start"). Its error is the checker's own, not the world's.
func (c *checker) start(ctx context.Context) (err error) {
	db, err := store.OpenMemory(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	lease, err := db.Acquire(ctx)
	if err != nil {
		return err
	}
	defer lease.Release()
	c.reportAll(lease.MigrateWorld(ctx, c.world.Migrations))
	if !c.starts {
		return nil
	}
	var failures []world.Problem
	defer func() {
		if cause := recover(); cause != nil {
			failures = append(failures, world.Problem{Message: fmt.Sprint("a zone stopped as it started: ", cause)})
		}
		c.reportNew(failures)
	}()
	w := *c.world
	w.Migrations = nil
	trial, failure := realm.NewManual(ctx, realm.Config{
		World: &w, Store: lease, ScriptBudget: c.budget, Warn: c.noteSlip,
		Failed: func(_, what string, err error) {
			// An NPC that a map puts in a wall has been reported, with its line.
			if found := world.Problems(err); found[0].File != "" || what != "spawn" || len(c.findings) == 0 {
				failures = append(failures, found...)
			}
		},
	}, time.Now())
	if failures = append(failures, world.Problems(failure)...); trial != nil {
		defer trial.Close()
		c.startInstances(trial, &failures)
	}
	return nil
}

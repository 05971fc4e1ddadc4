package script

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/internal/text/suggest"
	"github.com/superserver/superserver/manager/internal/zone"
)

// jobKind is a job, as declared.
type jobKind struct {
	where  string
	run    *lua.LFunction
	schema schema    // nil takes any arguments, unchecked
	cron   *calendar // nil unless it repeats
}

func jobFields() []string { return []string{"args", "cron", "run", "time_zone"} }

func declareJob(c call, name string, fields *lua.LTable) {
	p := c.declaring()
	if old := p.jobs[name]; old != nil {
		c.fail("it is declared already, at %s", old.where)
	}
	if strings.HasPrefix(name, "$") {
		c.fail("names that begin with $ are the server's own; choose another")
	}
	c.check(zone.CheckJobName(name))
	c.onlyFields(fields, "it", jobFields())
	kind := &jobKind{where: c.here(), run: c.toFunction(fields.RawGetString("run"), "run")}
	if args := fields.RawGetString("args"); args != lua.LNil {
		kind.schema = c.readSchema(c.toTable(args, "args"))
	}
	for _, a := range kind.schema {
		if a.takesEntity() {
			c.fail("args.%s cannot be an entity, since a job has no player who sees one; pass a uid as an integer", a.name)
		}
	}
	switch cron, timeZone := fields.RawGetString("cron"), fields.RawGetString("time_zone"); {
	case cron != lua.LNil:
		if timeZone == lua.LNil {
			timeZone = lua.LString("UTC")
		}
		var err error
		kind.cron, err = newCalendar(c.toString(cron, "cron"), c.toString(timeZone, "time_zone"), c.zone.Now())
		c.check(err)
		if _, err := c.fit(kind.schema, nil, ""); err != nil {
			c.fail("cron gives it no arguments, so each needs a default or optional = true: %v", err)
		}
	case timeZone != lua.LNil:
		c.fail("time_zone is for a job that has cron too")
	}
	p.jobs[name] = kind
}

// Jobs lists the jobs that the program declares.
func (p *Program) Jobs() []string { return slices.Sorted(maps.Keys(p.jobs)) }

func (p *Program) job(name string) (*jobKind, error) {
	if kind := p.jobs[name]; kind != nil {
		return kind, nil
	}
	return nil, fmt.Errorf("no script declares job %q%s", name, suggest.Hint(name, p.Jobs()))
}

func schedule(c call) int {
	name, due := c.toString(c.arg(1), "the job's name"), c.toNumber(c.arg(2), "the time")
	switch now := float64(c.zone.Now().Unix()); {
	case due < now-maxSeconds:
		c.fail("%v is long past; give a time and not a delay, as in now() + %[1]v", due)
	case due > now+maxSeconds:
		c.fail("%v is more than ten years away; give seconds, as in now() + 3600", due)
	}
	args := ""
	if c.arg(3) != lua.LNil {
		args = c.encode(c.toTable(c.arg(3), "the arguments"), "the arguments", events.MaxJSON)
	}
	if c.loading == nil { // while loading, Schedule below gives the clearer error
		kind, err := c.program.job(name)
		c.check(err)
		_, err = c.fit(kind.schema, nil, args)
		c.check(err)
	}
	return c.done(c.zone.Schedule(name, time.UnixMicro(int64(due*1e6)), args))
}

// Job implements zone.Rules, as does the method below.
func (s *Scripts) Job(name, args string) (zone.TaskConfig, error) {
	kind, err := s.program.job(name)
	if err != nil {
		return zone.TaskConfig{}, &zone.Rejection{Reason: events.ReasonUnknownEvent, Detail: err.Error()}
	}
	values, err := s.fit(kind.schema, nil, args)
	if err != nil {
		return zone.TaskConfig{}, badArguments(err)
	}
	return zone.TaskConfig{
		What: "job " + name, Code: kind.run.Proto, Script: kind.run,
		Body: func() zone.Body { return s.replying(kind.run, values) },
	}, nil
}

func (s *Scripts) CronJobs(after time.Time) (jobs []store.Job) {
	for _, name := range s.program.Jobs() {
		if cron := s.program.jobs[name].cron; cron != nil {
			jobs = append(jobs, store.Job{Name: name, Cron: cron.text, Due: cron.next(after).UnixMilli()})
		}
	}
	return jobs
}

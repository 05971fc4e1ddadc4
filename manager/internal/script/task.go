package script

import (
	"errors"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/luavm"
	"github.com/superserver/superserver/manager/internal/zone"
)

// timer is what task, after and every return.
type timer struct {
	task *zone.Task // nil for one made at load time, until its program runs

	config   zone.TaskConfig
	canceled bool // before it started
}

func taskMembers() members[*timer] {
	return members[*timer]{
		"active": field(func(_ *Scripts, t *timer) lua.LValue {
			return lua.LBool(t.task == nil && !t.canceled || t.task != nil && t.task.Active())
		}),
		"cancel": method(func(c call, t *timer) int {
			if t.task == nil {
				t.canceled = true
				return 0
			}
			if c.loading != nil && t.task.Renewed {
				return 0 // the reload in progress ends it
			}
			return c.done(t.task.Cancel())
		}),
	}
}

func startTask(c call, owner *zone.Entity) int { return c.start(zone.TaskConfig{Owner: owner}, 1) }

func startAfter(c call, owner *zone.Entity) int {
	return c.start(zone.TaskConfig{Owner: owner, Delay: c.toDuration(c.arg(1), "the delay")}, 2)
}

func startEvery(c call, owner *zone.Entity) int {
	period := max(c.toDuration(c.arg(1), "the period"), zone.TickInterval)
	return c.start(zone.TaskConfig{Owner: owner, Delay: period, Every: period}, 2)
}

// start runs the function at argument n as a task. If an entity owns the task, the function gets that entity.
func (c call) start(config zone.TaskConfig, n int) int {
	fn := c.toFunction(c.arg(n), "the work to do")
	config.What, config.Code, config.Script = c.name, fn.Proto, fn
	if config.Owner != nil {
		config.Body = c.bodies(fn, c.entity(config.Owner))
	} else {
		config.Body = c.bodies(fn)
	}
	t := &timer{}
	if c.loading != nil && config.Owner == nil {
		config.Renewed = true
		t.config = config
		c.loading.timers = append(c.loading.timers, t)
	} else {
		var err error
		t.task, err = c.zone.Start(config)
		c.check(err)
	}
	return c.give(c.object(t, c.taskType))
}

func wait(c call) int {
	c.mustBeInTask()
	if c.arg(1) == lua.LNil {
		return c.suspend(c.zone.Sleep(0))
	}
	return c.suspend(c.zone.Sleep(c.toDuration(c.arg(1), "the time")))
}

func (c call) mustBeInTask() {
	switch {
	case c.vm.CanSuspend(c.L):
	case c.inEvent:
		c.fail("this waits, so give the event waits = true; or, if the verdict need not wait for it, wrap it in task(function() … end)")
	default:
		c.fail("this waits, which only a task can do (behave, dialogue, task, after, every), and not from inside " +
			"a sort or gsub callback; in a handler, wrap it in task(function() … end)")
	}
}

// suspend pauses the task. err is from the zone's call that arranges to wake it,
// and is raised instead if not nil.
func (c call) suspend(err error) int {
	if _, late := errors.AsType[zone.AfterChange](err); late && c.change.name != "" {
		c.fail("%v (the first change was %s, at %s:%d)", err, c.change.name, c.change.file, c.change.number)
	}
	c.check(err)
	return c.vm.Suspend(c.L)
}

// firstChange is the first call in a stretch that changed something, which an error may have to point to.
type firstChange struct {
	wanted bool // a stretch is in progress, and has changed nothing yet
	name   string
	line
}

// noteChange follows each call into the API, and passes its count of results on.
func (c call) noteChange(results int) int {
	if c.change.wanted && c.zone.Changed() {
		c.change = firstChange{name: c.name}
		c.change.file, c.change.number = c.vm.Where(c.L)
	}
	return results
}

// body is one run of a Lua function as a task.
type body struct {
	*Scripts
	task  *luavm.Task
	args  []lua.LValue
	begun bool

	replies *lua.LFunction // the function, if what it returns is a verdict's reply
	reply   string
}

func (s *Scripts) bodies(fn *lua.LFunction, args ...lua.LValue) func() zone.Body {
	return func() zone.Body { return &body{Scripts: s, task: s.vm.NewTask(fn), args: args} }
}

// replying returns the body of a waiting event or a job.
func (s *Scripts) replying(fn *lua.LFunction, args ...lua.LValue) zone.Body {
	return &body{Scripts: s, task: s.vm.NewTask(fn), args: args, replies: fn}
}

// Reply implements zone.Body, as does the method below.
func (b *body) Reply() string { return b.reply }

func (b *body) Resume(wake any) (done bool, err error) {
	b.change = firstChange{wanted: true}
	done, err = b.resume(wake)
	if b.change.wanted = false; done && err == nil && b.replies != nil {
		b.reply, err = b.Scripts.reply(b.replies, b.task.Result())
	}
	return done, err
}

func (b *body) resume(wake any) (bool, error) {
	if !b.begun {
		b.begun = true
		return b.task.Resume(b.args...)
	}
	switch result := wake.(type) {
	case bool:
		return b.task.Resume(lua.LBool(result))
	case zone.Answer:
		if result.Number > 0 {
			return b.task.Resume(lua.LString(result.Choice), lua.LNumber(result.Number))
		}
	case zone.QueryResult:
		return b.resumeWithRows(result)
	case zone.LookupResult:
		return b.resumeWithLookup(result)
	case zone.CallResult:
		return b.resumeWithResponse(result)
	case []zone.Held:
		return b.task.Resume(b.heldObjects(result)...)
	}
	return b.task.Resume(lua.LNil)
}

package zone

import (
	"errors"
	"fmt"
	"time"
)

// Body is a script that can wait.
type Body interface {
	// Resume runs it to its next wait, or its end. wake is the result of the
	// last wait: nil, a bool, an Answer, a QueryResult, a LookupResult, a CallResult or a []Held.
	Resume(wake any) (done bool, err error)
	// Reply is what a waiting event or a job returned, as JSON, once it is done.
	Reply() string
}

// TaskConfig describes a task.
type TaskConfig struct {
	What   string  // for the log: "behave", "every"
	Owner  *Entity // with whom it ends, or nil
	Body   func() Body
	Code   any // equal for tasks that run the same function, or nil
	Script any // for the Rules to use
	Delay  time.Duration
	Every  time.Duration // if set, it runs again at this period, even after an error
	Retry  bool          // it starts again some time after an error
	// Renewed marks a task that a reload cancels and starts afresh. The tasks that it set up
	// (see setsUp) are cancelled with it, so that no timer is doubled.
	Renewed bool
	// Whole marks a waiting event or a job. It may wait only before it changes
	// anything, so that one verdict covers all that it did.
	Whole bool
	job   bool
}

// Task is a Body that the zone runs. Its run from one wait to the next is called
// a stretch, and each stretch is one transaction.
type Task struct {
	TaskConfig
	zone   *Zone
	body   Body // nil between runs
	family *family
	cause  cause // the message that started it, until it pauses
	payer  Payer
	setup  setup // nil unless it is a Renewed task, or was set up by one

	due      time.Time
	order    uint64 // among tasks due at once
	slot     int    // in the scheduler's heap, or -1
	wake     any
	needs    uint64    // the commit that its last stretch, or what started it, waits for
	started  time.Time // when this run was due
	paused   time.Time // when it began to wait
	backoff  time.Duration
	abandon  func()  // stops what it waits for
	heavy    bool    // its last stretch added to the backlog
	waited   bool    // this run is past its first stretch
	forsaken *Player // the player of its last ask, if they had already left
	canceled bool
	ended    bool

	verdicts []*openVerdict
	refused  *Rejection // its verdict was given while it waited, so this run goes no further
	wants    []string   // the shared objects that it waits for
}

// setup is a Renewed task and the tasks that running it again would start again.
type setup map[*Task]struct{}

// setsUp reports whether t, being run again from its start, would repeat child:
// whether child is a repeating timer, or is started before t's first wait.
func (t *Task) setsUp(child *Task) bool {
	if child.Every > 0 {
		return child.Owner == t.Owner || child.Owner == nil
	}
	return child.Owner == t.Owner && t.Every == 0 && !t.waited
}

// family is the tasks that descend from one task.
type family struct {
	live    int
	stopped bool
}

// Start begins a task with the next tick, or after its delay.
func (z *Zone) Start(cfg TaskConfig) (*Task, error) {
	t, err := z.newTask(cfg)
	if err == nil {
		z.onApply(func() {
			t.heavy, t.needs = z.addsToBacklog(), z.txn.needs
			t.started = z.now.Add(cfg.Delay)
			z.schedule(t, t.started)
		})
	}
	return t, err
}

func (z *Zone) newTask(cfg TaskConfig) (*Task, error) {
	if cfg.Owner != nil && cfg.Owner.gone {
		return nil, cfg.Owner.errGone()
	}
	if err := z.charge(0); err != nil {
		return nil, err
	}
	if z.Ended() {
		return nil, errEnding
	}
	s := &z.scheduler
	t := &Task{TaskConfig: cfg, zone: z, slot: -1, family: &family{}}
	// An NPC's behave, the one task with Retry, inherits no family, chain or payer
	// from whoever spawned the NPC.
	if s.running != nil && !cfg.Retry {
		t.family = s.running.family
	}
	if !cfg.Retry {
		t.cause, t.payer = z.txn.cause, z.payer
	}
	if t.family.live >= maxFamily {
		t.family.stopped = true
		return nil, fmt.Errorf("one task has led to %d others, and all are now stopped; does a task start itself more than once?", maxFamily)
	}
	if len(s.live) >= maxTasks {
		return nil, fmt.Errorf("too many tasks and timers (the limit is %d in a zone)", maxTasks)
	}
	s.live[t] = struct{}{}
	t.family.live++
	if cfg.Renewed {
		t.setup = setup{t: {}}
	} else if parent := s.running; parent != nil && parent.setup != nil && parent.setsUp(t) {
		t.setup = parent.setup
		t.setup[t] = struct{}{}
	}
	if e := cfg.Owner; e != nil {
		if e.tasks == nil {
			e.tasks = map[*Task]struct{}{}
		}
		e.tasks[t] = struct{}{}
	}
	z.onUndo(t.end)
	return t, nil
}

// Active reports whether the task has neither finished nor been cancelled.
func (t *Task) Active() bool { return !t.ended && !t.canceled }

// Running returns the body of the run in progress, or nil.
func (t *Task) Running() Body { return t.body }

// Cancel ends the task. One that cancels itself runs on to its next wait.
func (t *Task) Cancel() error {
	if !t.Active() {
		return nil
	}
	z := t.zone
	if err := z.charge(0); err != nil {
		return err
	}
	t.canceled = true
	z.onUndo(func() { t.canceled = false })
	z.onApply(t.end)
	return nil
}

// Retire cancels a Renewed task and what it set up.
func (t *Task) Retire() error {
	for member := range t.setup {
		if err := member.Cancel(); err != nil {
			return err
		}
	}
	return nil
}

func (t *Task) end() {
	if t.ended {
		return
	}
	t.ended = true
	s := &t.zone.scheduler
	delete(s.live, t)
	t.family.live--
	s.unschedule(t)
	delete(t.setup, t)
	if t.Owner != nil {
		delete(t.Owner.tasks, t)
	}
	if abandon := t.abandon; abandon != nil {
		t.abandon = nil
		abandon()
	}
	t.refuseVerdicts(errStale)
	t.body, t.Body, t.Script, t.wake = nil, nil, nil, nil
}

// resume runs a task to its next wait, in the open transaction.
func (z *Zone) resume(t *Task, wake any) (done bool, err error) {
	if t.body == nil {
		t.body, t.waited = t.Body(), false
	}
	t.abandon, t.wake = nil, nil
	z.txn.needs = max(z.txn.needs, t.needs) // its variables may hold what earlier stretches wrote or read
	z.scheduler.running, z.txn.changed = t, false
	done, err = t.body.Resume(wake)
	z.scheduler.running, t.waited = nil, true
	t.heavy = err == nil && z.addsToBacklog() || t.heavy && t.Every > 0
	return done, err
}

// finishStretch ends the transaction in which a task was resumed, and plans the task's next run, if any.
func (z *Zone) finishStretch(t *Task, done bool, err error) {
	rejection := z.endStretch(t, done, err)
	switch {
	case t.ended || rejection == nil && !done:
	case t.Every > 0:
		// Periods that were missed are skipped, not made up for.
		periods := max(z.now.Sub(t.started)/t.Every, 0) + 1
		t.body, t.started = nil, t.started.Add(periods*t.Every)
		z.schedule(t, t.started)
	case rejection != nil && t.Retry:
		for member := range t.setup {
			if member != t {
				member.end()
			}
		}
		if z.now.Sub(t.started) > maxRetry {
			t.backoff = 0
		}
		t.backoff = min(max(2*t.backoff, minRetry), maxRetry)
		t.body, t.started = nil, z.now.Add(t.backoff)
		z.schedule(t, t.started)
	default:
		t.end()
	}
}

// AfterChange is the error of a wait or a hold that comes after a change.
type AfterChange string

func (e AfterChange) Error() string { return string(e) }

// await suspends the running task. If its stretch applies, begin is called,
// and must see to it that the task is woken.
func (z *Zone) await(begin func(*Task)) error {
	t := z.scheduler.running
	if t == nil {
		return errors.New("only a task can wait")
	}
	if t.Whole && z.txn.changed {
		return AfterChange("this waits after a change, which the verdict could then not undo; wait first and change last, or start a task for the rest")
	}
	if err := z.makeRoom(0); err != nil {
		return err
	}
	z.onApply(func() {
		if !t.ended {
			t.needs, t.paused = z.txn.needs, z.now
			begin(t)
		}
	})
	return nil
}

// Sleep makes the running task wait, until the next tick at least.
func (z *Zone) Sleep(d time.Duration) error {
	return z.await(func(t *Task) { z.schedule(t, z.now.Add(d)) })
}

// wakeWith resumes a waiting task as soon as tasks run.
func (t *Task) wakeWith(result any) {
	t.abandon = nil
	t.cause.rest(t.zone.now.Sub(t.paused))
	t.zone.enqueue(t, t.zone.now, result)
}

// wakeWithRead resumes a task that waited for the database or a service; at once if it owes a verdict. Such a
// wait does not count towards leaving a chain, since a runaway chain itself makes the database slow.
func (t *Task) wakeWithRead(result any) {
	if len(t.verdicts) == 0 {
		t.zone.enqueue(t, t.zone.now, result)
		return
	}
	t.wake = result
	t.zone.giveTurn(t)
}

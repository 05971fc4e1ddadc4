// Package worldtest runs a world's *_test.lua files. Each test has a Lua state
// of its own and a fresh stage: the real zones on a fake clock, over a database
// of its own. The caller's goroutine owns all of it. docs/testing.md is the reference.
package worldtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"

	"github.com/superserver/superserver/internal/text/printable"
	"github.com/superserver/superserver/manager/internal/world"
)

// The limits of one test. docs/testing.md states them.
const (
	// maxActions ends a loop that waits for what never happens, at the same
	// point on every machine.
	maxActions = 20_000
	// maxGameTime lets a test see a monthly reset.
	maxGameTime = 32 * 24 * time.Hour
	// lastTime is 2100-01-01 00:00 UTC, up to which a test may set the clock.
	lastTime = 4_102_444_800
	// defaultTimeout is real time, for whatever the other limits let through.
	defaultTimeout = time.Minute
	// maxErrors stops a test whose scripts fail at every tick.
	maxErrors = 50
	// maxReceived bounds the talk and notices kept for all players together.
	maxReceived = 1_000_000
	// maxLogLines is how many of the newest lines of log a failure shows.
	maxLogLines = 40
	// maxWalk gives up on an entity that keeps ahead.
	maxWalk = 10 * time.Minute
	// maxDepth is JSON's own limit, and so also ends a table that holds itself.
	maxDepth = 32
	// maxShown cuts a value in a failure, in bytes.
	maxShown = 2000
)

// Config says which tests to run, and where to report.
type Config struct {
	Filter  string // part of a test's name or of its file's, in any letter case
	Dir     string // goes before each path in the report
	Verbose bool   // report the tests that pass, too
	Timeout time.Duration
	Out     io.Writer
	// Database is the URL of a MySQL server for scratch databases. Without it they are in memory.
	Database     string
	ScriptBudget time.Duration // of each handler, and of a test between two actions
}

// Result counts tests. A test file that does not load is one failure.
type Result struct{ Passed, Failed int }

// ErrNotLoaded follows a report of why the world does not load.
var ErrNotLoaded = errors.New("the world does not load, so no test ran")

// suite is what the tests of one run share.
type suite struct {
	Config
	report
	world  *world.World
	warned map[world.Problem]bool
	result Result
	cancel context.CancelFunc
	broken error // see abort
}

// Run runs a world's tests in path order, and reports on each as it ends.
func Run(ctx context.Context, files fs.FS, cfg Config) (Result, error) {
	cfg.Timeout = cmp.Or(cfg.Timeout, defaultTimeout)
	s := &suite{Config: cfg, report: report{cmp.Or(cfg.Out, io.Discard), cfg.Dir}}
	s.warned = map[world.Problem]bool{}
	ctx, s.cancel = context.WithCancel(ctx)
	defer s.cancel()
	var err error
	if s.world, err = world.Load(files); err == nil {
		trial := &stage{suite: s}
		err = guarded(func() error { return trial.open(ctx) })
		trial.close()
		for _, m := range trial.mistakes { // every test would fail on them
			err = errors.Join(err, m.err)
		}
	}
	if ctx.Err() != nil {
		return Result{}, cmp.Or(s.broken, ctx.Err())
	}
	if err != nil {
		s.problems(err)
		return Result{}, ErrNotLoaded
	}
	for _, p := range world.Problems(errors.Join(s.world.Warnings...)) {
		// These may explain a failing test. Those about maps are left to the checker.
		if name := strings.ToLower(p.File); strings.HasSuffix(name, ".lua") || strings.HasSuffix(name, ".csv") {
			s.warn(p)
		}
	}
	for _, path := range s.world.Tests {
		s.runFile(ctx, files, path)
	}
	return s.result, cmp.Or(s.broken, ctx.Err())
}

// abort ends the run because of the database, for which no test is to blame.
func (s *suite) abort(err error) {
	s.broken = cmp.Or(s.broken, err)
	s.cancel()
}

// warn reports a script's slip once for the whole run. It fails no test.
func (s *suite) warn(slip world.Problem) {
	if !s.warned[slip] {
		s.warned[slip] = true
		slip.Message = "warning: " + slip.Message
		s.printf("%s\n", printable.Text(slip.In(s.Dir).Error()))
	}
}

func (s *suite) selects(name string) bool {
	return strings.Contains(strings.ToLower(name), strings.ToLower(s.Filter))
}

func (s *suite) runFile(ctx context.Context, files fs.FS, path string) {
	file, err := world.Compile(files, path)
	listing := newTest(s)
	defer listing.close()
	if err == nil {
		err = listing.load(file)
	}
	if err != nil {
		s.result.Failed++
		s.failed(path+":1", "(loading the file)", &listing.stage, err)
		return
	}
	before := s.result
	for i, c := range listing.cases {
		if ctx.Err() == nil && (s.selects(c.name) || s.selects(path)) {
			s.runCase(ctx, file, i, c)
		}
	}
	if n := s.result.Passed - before.Passed; n > 0 && s.result.Failed == before.Failed && !s.Verbose {
		s.printf("ok   %s (%d passed)\n", s.path(path), n)
	}
}

// runCase loads the file again, so that no test sees another's variables.
func (s *suite) runCase(ctx context.Context, file world.Script, index int, c testCase) {
	t := newTest(s)
	defer t.close()
	limited, cancel := context.WithTimeoutCause(ctx, s.Timeout,
		fmt.Errorf("the test took more than %v; look for a loop that never ends, or raise --timeout", s.Timeout))
	defer cancel()
	err := guarded(func() error { return t.run(limited, file, index) })
	if err != nil && t.realm == nil { // the database's words for a timeout are no help
		err = cmp.Or(context.Cause(limited), err)
	}
	switch {
	case ctx.Err() != nil:
	case err != nil || len(t.mistakes) > 0:
		s.result.Failed++
		s.failed(c.where, c.name, &t.stage, err)
	default:
		if s.result.Passed++; s.Verbose {
			s.printf("ok   %s: %s\n", s.path(c.where), printable.Text(c.name))
			s.log(&t.stage)
		}
	}
}

// guarded turns the panic of a zone that has lost its state into an error.
func guarded(fn func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a zone stopped, and a server would have reloaded it: %v", cause)
		}
	}()
	return fn()
}

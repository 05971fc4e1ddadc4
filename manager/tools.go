package manager

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"time"

	"github.com/superserver/superserver/internal/text/printable"
	"github.com/superserver/superserver/manager/internal/luavm"
	"github.com/superserver/superserver/manager/internal/world"
	"github.com/superserver/superserver/manager/internal/worldtest"
)

// TestConfig says which of a world's tests to run, and where to report. The
// zero value runs them all in silence.
type TestConfig struct {
	Filter  string        // part of a test's name or of its file's, in any letter case
	Dir     string        // the world's folder, which goes before each path in the report
	Verbose bool          // also report each test that passes, with its log
	Timeout time.Duration // for one test, in real time; a minute if zero
	Out     io.Writer
	// Database is mysql://user:password@host:port/name. With it, each test makes a database of its own
	// on that server, whose name begins with that name, and drops it. A user that can reach a game's database is refused.
	Database string
	// ScriptBudget is as in [Config].
	ScriptBudget time.Duration
}

// TestResult counts tests. A test file that does not load is one failure.
type TestResult struct{ Passed, Failed int }

// Test runs a world's *_test.lua files, each test on fresh zones with a fake
// clock and a fresh database, by default in memory. It returns an error only if ctx
// ends, the Database or the ScriptBudget cannot be used, the program was built with an untested
// gopher-lua, or the world does not load; the report then says why.
func Test(ctx context.Context, files fs.FS, cfg TestConfig) (TestResult, error) {
	if err := cmp.Or(luavm.CheckBuild(), luavm.CheckBudget(cfg.ScriptBudget)); err != nil {
		return TestResult{}, err
	}
	result, err := worldtest.Run(ctx, files, worldtest.Config(cfg))
	return TestResult(result), err
}

// Finding is a mistake in a world or, with Warning, what may be one.
type Finding struct {
	File    string // within the world; empty if no file is to blame
	Line    int
	Message string
	Warning bool
}

// In returns "file:line: message" on one line, with the world's folder before the file.
func (f Finding) In(dir string) string {
	if f.Warning {
		f.Message = "warning: " + f.Message
	}
	return printable.Text(world.Problem{File: f.File, Line: f.Line, Message: f.Message}.In(dir).Error())
}

// Check reads a world and tries to start it on a database in memory. It returns
// all that it finds, sorted by file and line; a world's mistakes are not errors.
func Check(ctx context.Context, files fs.FS) ([]Finding, error) {
	findings, _, err := Inspect(ctx, files, CheckConfig{})
	return findings, err
}

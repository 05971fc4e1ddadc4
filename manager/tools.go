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
	// Database is a URL such as mysql://user:password@host:port/name. Each test then creates and drops its own
	// database on that server, with name as the prefix. For safety, Test refuses a user who can reach a real
	// game's database. If Database is empty, tests use SQLite in memory.
	Database string
	// ScriptBudget is as in [Config].
	ScriptBudget time.Duration
}

// TestResult counts tests. A test file that does not load is one failure.
type TestResult struct{ Passed, Failed int }

// Test runs a world's *_test.lua files. Each test gets fresh zones, a fake clock and a fresh database.
//
// A failing test is counted in the result, and is no error. Test returns an error if ctx
// ends, cfg cannot be used, or the program was built with an untested gopher-lua. It also
// does if the world does not load; the report then says why.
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

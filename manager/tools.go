package manager

import (
	"context"
	"io"
	"io/fs"
	"time"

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
}

// TestResult counts tests. A test file that does not load is one failure.
type TestResult struct{ Passed, Failed int }

// Test runs a world's *_test.lua files, each test on fresh zones with a fake
// clock and a database in memory. It returns an error only if ctx ends or the
// world does not load; the report then says why.
func Test(ctx context.Context, world fs.FS, cfg TestConfig) (TestResult, error) {
	result, err := worldtest.Run(ctx, world, worldtest.Config(cfg))
	return TestResult(result), err
}

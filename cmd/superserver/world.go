package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/superserver/superserver/manager"
)

// worldFolder is the argument of the commands that read a world.
type worldFolder struct {
	Dir string `arg:"" default:"." help:"The world's folder; the current one if left out."`
}

func (w worldFolder) open() (fs.FS, error) {
	switch info, err := os.Stat(w.Dir); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no folder %q; `superserver new` makes a world", w.Dir)
	case err != nil:
		return nil, err
	case !info.IsDir():
		return nil, fmt.Errorf("%q is a file; name the world's folder", w.Dir)
	}
	return os.DirFS(w.Dir), nil
}

type testCommand struct {
	worldFolder
	Filter  string        `name:"run" short:"r" placeholder:"TEXT" help:"Run only the tests with this text in their name or their file's."`
	Verbose bool          `short:"v" help:"Also list the tests that pass, with what they logged."`
	Timeout time.Duration `default:"1m" help:"The most real time that one test may take."`
}

func (c *testCommand) Run(ctx context.Context) error {
	if c.Timeout <= 0 {
		return misuse("--timeout must be above zero, such as 5m")
	}
	files, err := c.open()
	if err != nil {
		return err
	}
	result, err := manager.Test(ctx, files, manager.TestConfig{
		Filter: c.Filter, Dir: c.Dir, Verbose: c.Verbose, Timeout: c.Timeout, Out: os.Stdout,
	})
	switch none := result == (manager.TestResult{}); {
	case err != nil:
		return err
	case none && c.Filter != "":
		return fmt.Errorf("no test has %q in its name or its file's; -v without --run lists them", c.Filter)
	case none:
		fmt.Printf("no tests in %q: they are test(name, function(t) … end) in files named *_test.lua\n", c.Dir)
		return nil
	}
	fmt.Printf("%d passed, %d failed\n", result.Passed, result.Failed)
	if result.Failed > 0 {
		return errReported
	}
	return nil
}

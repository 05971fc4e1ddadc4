package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/superserver/superserver/cmd/superserver/internal/starter"
	"github.com/superserver/superserver/manager"
)

// worldFolder is the argument of the commands that read a world.
type worldFolder struct {
	Dir string `arg:"" default:"." help:"The world's folder; the current one if left out."`
}

func (w worldFolder) open() (fs.FS, error) { return openWorld(cmp.Or(w.Dir, ".")) }

type newCommand struct {
	Dir string `arg:"" help:"The folder to make the world in."`
}

func (c *newCommand) Run() error {
	if err := starter.Write(c.Dir); err != nil {
		return err
	}
	dir := c.Dir
	if strings.ContainsAny(dir, " &()';") {
		dir = `"` + dir + `"`
	}
	fmt.Printf(`Made a world in %[1]s. Next:

  cd %[1]s
  superserver check   # find mistakes
  superserver test    # run its tests
  superserver serve --world . --watch --web localhost:9730   # run it, and reload on every save

Then play at http://localhost:9730, or in a second terminal:

  superserver play --ca data/ca.pem --name ana --register
`, dir)
	return nil
}

type checkCommand struct {
	worldFolder
	budgetFlag
	Picture string `placeholder:"DIR" help:"Draw each zone's walls, spawns, areas and portals into this folder, as ZONE-walls.png."`
}

func (c *checkCommand) Run(ctx context.Context) error {
	files, err := c.open()
	if err != nil {
		return err
	}
	findings, maps, err := manager.Inspect(ctx, files, manager.CheckConfig{ScriptBudget: c.ScriptBudget})
	if err != nil {
		return err
	}
	for _, m := range maps {
		fmt.Println(m.In(c.Dir))
	}
	if c.Picture != "" {
		if err := drawMaps(c.Picture, maps); err != nil {
			return fmt.Errorf("--picture needs a folder that can be written: %w", err)
		}
	}
	warnings := 0
	for _, f := range findings {
		if fmt.Println(f.In(c.Dir)); f.Warning {
			warnings++
		}
	}
	if len(findings) == 0 {
		fmt.Println("no problems found")
		return nil
	}
	fmt.Fprintf(os.Stderr, "%s, %s\n", counted(len(findings)-warnings, "error"), counted(warnings, "warning"))
	if len(findings) > warnings {
		return errReported
	}
	return nil
}

// drawMaps adds to each zone's name, since ZONE.png may well be the designer's own art.
func drawMaps(dir string, maps []manager.Map) error {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	for _, m := range maps {
		file, err := os.Create(filepath.Join(dir, m.Zone+"-walls.png"))
		if err != nil {
			return err
		}
		if err := errors.Join(png.Encode(file, m.Picture()), file.Close()); err != nil {
			return err
		}
	}
	fmt.Printf("drew %s in %s: walls are dark, spawns green, NPCs red, places orange, areas blue and portals purple\n", counted(len(maps), "map"), dir)
	return nil
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

type testCommand struct {
	worldFolder
	budgetFlag
	Filter  string        `name:"run" short:"r" placeholder:"TEXT" help:"Run only the tests with this text in their name or their file's."`
	Verbose bool          `short:"v" help:"Also list the tests that pass, with what they logged."`
	Timeout time.Duration `default:"1m" help:"The most real time that one test may take."`
	// No variable or settings file sets this, since those name the real game's database.
	Database *string `placeholder:"URL" help:"Run on MySQL or MariaDB: mysql://user:password@host/scratch. Each test makes a database scratch_… there, and drops it."`
}

func (c *testCommand) Run(ctx context.Context) error {
	if c.Timeout <= 0 {
		return misuse("--timeout must be above zero, such as 5m")
	}
	cfg := manager.TestConfig{Filter: c.Filter, Dir: c.Dir, Verbose: c.Verbose, Timeout: c.Timeout, ScriptBudget: c.ScriptBudget, Out: os.Stdout}
	if c.Database != nil {
		if cfg.Database = *c.Database; cfg.Database == "" { // an unset variable must not pass for a run on MySQL
			return misuse("--database is empty: give a mysql:// URL, or leave it out for SQLite")
		}
	}
	files, err := c.open()
	if name, isScript := strings.CutSuffix(filepath.Base(c.Dir), ".lua"); err != nil && isScript {
		return fmt.Errorf("%s is not a world's folder: to run one file's tests, give --run %s", c.Dir, name)
	} else if err != nil {
		return err
	}
	result, err := manager.Test(ctx, files, cfg)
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
	if result.Failed == 0 {
		return nil
	}
	if dir, _ := filepath.Abs(c.Dir); filepath.Base(dir) == "tests" {
		return fmt.Errorf("%s was taken as the whole world: if the scripts and maps are in the folder above, name that one", dir)
	}
	return errReported
}

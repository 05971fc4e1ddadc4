// Package proctest runs the real superserver command as a child of a test, so
// that it can be killed, frozen and read as an operator would.
//
// A test binary owns one build of the command. Each child belongs to the test
// that started it, and ends with it.
package proctest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/superserver/superserver/internal/testing/testtool"
)

const commandPackage = "github.com/superserver/superserver/cmd/superserver"

// built is global because it has to outlive every single test.
var built struct {
	once sync.Once
	dir  string
	err  error
}

// Binary returns the path of the command, which it builds on first use. Call
// [Remove] from TestMain.
func Binary(t testing.TB) string {
	t.Helper()
	goTool := testtool.Need(t, "go", "put Go on PATH")
	built.once.Do(func() {
		if built.dir, built.err = os.MkdirTemp("", "ssbin"); built.err == nil {
			built.err = build(goTool, built.dir)
		}
	})
	if built.err != nil {
		t.Fatal(built.err)
	}
	return filepath.Join(built.dir, "superserver"+suffix)
}

func build(goTool, dir string) error {
	if out, err := exec.Command(goTool, "build", "-buildvcs=false", "-ldflags=-s -w", "-o", dir, commandPackage).CombinedOutput(); err != nil {
		return fmt.Errorf("building the command: %w\n%s", err, out)
	}
	// go test caches a result until a file that the test read has changed. Reading the
	// command's source folders makes a change there run the test again.
	out, err := exec.Command(goTool, "list", "-buildvcs=false", "-deps", "-f", "{{with .Module}}{{if .Main}}{{$.Dir}}{{end}}{{end}}", commandPackage).Output()
	if err != nil {
		return fmt.Errorf("listing the command's packages: %w", err)
	}
	for source := range strings.Lines(string(out)) {
		if _, err := os.ReadDir(strings.TrimSpace(source)); err != nil {
			return err
		}
	}
	return nil
}

// Remove deletes the build, after the last test.
func Remove() {
	if built.dir != "" {
		_ = os.RemoveAll(built.dir)
	}
}

//go:build unix

package release_test

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/testing/proctest"
)

func TestAReleasesSampleWorldPassesItsOwnTestsUnchanged(t *testing.T) {
	eachRelease(t, func(t *testing.T, r *release) { passes(t, filepath.Join(r.dir, "scripts")) })
}

func TestAWorldThatAReleaseStartedPassesItsOwnTestsUnchanged(t *testing.T) {
	eachRelease(t, func(t *testing.T, r *release) {
		world := filepath.Join(t.TempDir(), "world")
		succeeds(t, proctest.Command{Program: r.binary(t), Args: []string{"new", world}})
		passes(t, world)
	})
}

// passes allows warnings, which is how a mistake that a release accepted is reported.
func passes(t *testing.T, world string) {
	succeeds(t, proctest.Command{Args: []string{"check", world}})

	declared := 0
	for path, source := range contents(t, world) {
		if strings.HasSuffix(path, "_test.lua") {
			declared += len(regexp.MustCompile(`(?m)^test\(`).FindAllString(source, -1))
		}
	}
	// A whole suite may outlast a Command's patience on a busy machine. Each of its tests has a limit.
	out, err := run(world, proctest.Binary(t), "test", "--timeout", "5m")
	noError(t, err)
	passed := 0
	if summary := regexp.MustCompile(`(?m)^(\d+) passed, 0 failed$`).FindSubmatch(out); summary != nil {
		passed, _ = strconv.Atoi(string(summary[1])) // of digits
	}
	// Loops declare more tests than the count finds.
	if passed < max(declared, 1) {
		t.Errorf("the world declares at least %d tests, and today's command says:\n%s", declared, out)
	}
}

// Package conformance_test holds every SDK to the same scenarios, against the
// real server. README.md describes the drivers through which it plays.
package conformance_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"sync"
	"testing"

	"github.com/superserver/superserver/certs"
)

// sideBySide is how many scenarios run at once, unless -parallel says. They mostly wait.
const sideBySide = "40"

var showPipe = flag.Bool("pipe", false, "log the lines to and from the drivers")

var (
	sdks []*sdk
	// scratch is a folder for the drivers' builds, and for the CA and certificate that all servers share.
	scratch string
	// heavyWork is held to build a driver, start a server or log in by password. So a
	// busy machine starts scenarios more slowly, and has time for those under way.
	heavyWork sync.Mutex
)

// sdk says how to run one SDK's driver.
type sdk struct {
	name      string
	webSocket bool // it plays over WebSocket, and not UDP and the feed
	// command builds the driver in a folder, and returns what runs it with a CA's file.
	command func(t *testing.T, folder, ca string) *exec.Cmd

	warm    sync.Once  // the first login is made alone, since it has the driver load and compile its TLS
	joining sync.Mutex // one player joins at a time, so that a crowd of logins does not stall the driver

	mu     sync.Mutex
	driver *driver
	broken bool
}

func register(s *sdk) bool {
	sdks = append(sdks, s)
	return true
}

func TestMain(m *testing.M) {
	run := func() error { return runSuite(m) }
	if ca := os.Getenv(goDriverVariable); ca != "" {
		run = func() error { return runGoDriver(ca) }
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runSuite(m *testing.M) (err error) {
	if err := flag.Set("test.parallel", sideBySide); err != nil {
		return err
	}
	if scratch, err = os.MkdirTemp("", "superserver-conformance"); err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if _, err := certs.Development(scratch); err != nil {
		return err
	}
	m.Run()
	for _, s := range sdks {
		if s.driver != nil {
			err = errors.Join(err, s.driver.stop())
		}
	}
	return err
}

func caFile() string { return filepath.Join(scratch, "ca.pem") }

// start returns the SDK's driver, which the first caller builds and starts.
func (s *sdk) start(t *testing.T) *driver {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.broken {
		t.Fatalf("the %s driver could not be built or started: another scenario says why", s.name)
	}
	if s.driver == nil {
		heavyWork.Lock()
		defer heavyWork.Unlock()
		defer func() { s.broken = s.driver == nil && !t.Skipped() }()
		folder, err := os.MkdirTemp(scratch, s.name)
		must(t, err)
		s.driver = startDriver(t, s.name, s.command(t, folder, caFile()))
	}
	return s.driver
}

// build runs a step of a driver's build.
func build(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd.Args[0], err, out)
	}
}

// eachSDK runs a scenario once for each SDK, as a subtest of that name.
func eachSDK(t *testing.T, scenario func(*testing.T, *stage), options ...option) {
	t.Parallel()
	for _, s := range sdks {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			s.start(t)
			s.warm.Do(func() { newStage(t, s).join("first") })
			scenario(t, newStage(t, s, options...))
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

package proctest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testtool"
)

// Command is one run of superserver. It inherits no SUPERSERVER_ variable.
type Command struct {
	// Program runs in place of superserver. The test is skipped if it is a name that PATH lacks.
	Program string
	Args    []string
	Env     []string // as NAME=value
	Dir     string   // a new, empty folder by default
	Stdin   string
	// Output takes both stdout and stderr, which are then not kept.
	Output *os.File
}

// Process is a command that was started.
type Process struct {
	t              testing.TB
	cmd            *exec.Cmd
	stdout, stderr output
	exited         chan struct{}
}

// Result is how a command ended. The status is -1 after a fatal signal.
type Result struct {
	Status         int
	Stdout, Stderr string
}

// Run runs the command to its end.
func (c Command) Run(t testing.TB) Result {
	t.Helper()
	return c.Start(t).Wait()
}

// Start starts the command. It is killed when the test ends.
func (c Command) Start(t testing.TB) *Process {
	t.Helper()
	if c.Dir == "" {
		c.Dir = t.TempDir()
	}
	if c.Program == "" {
		c.Program = Binary(t)
	} else if filepath.Base(c.Program) == c.Program {
		c.Program = testtool.Need(t, c.Program, "put it on PATH")
	}
	cmd := exec.Command(c.Program, c.Args...)
	p := &Process{t: t, cmd: cmd, exited: make(chan struct{})}
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "SUPERSERVER_") })
	// A build with the race detector would otherwise sleep for a second as it exits.
	inherited = append(inherited, "GORACE=atexit_sleep_ms=0 "+os.Getenv("GORACE"))
	cmd.Dir, cmd.Env, cmd.SysProcAttr = c.Dir, append(inherited, c.Env...), attributes()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(c.Stdin), &p.stdout, &p.stderr
	if c.Output != nil {
		cmd.Stdout, cmd.Stderr = c.Output, c.Output
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		defer close(p.exited)
		_ = cmd.Wait() // Wait reports the status
	}()
	t.Cleanup(func() {
		// A process that is killed cannot report a race by its exit status.
		if p.Kill(); strings.Contains(p.Stderr(), "WARNING: DATA RACE") {
			t.Error("a child process has a data race")
		}
		if t.Failed() && p.Stderr() != "" {
			t.Logf("%s %s said:\n%s", filepath.Base(c.Program), strings.Join(c.Args, " "), p.Stderr())
		}
	})
	return p
}

// Pid returns the process's id.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Stdout returns what it has printed so far.
func (p *Process) Stdout() string { return p.stdout.String() }

// Stderr returns what it has logged so far.
func (p *Process) Stderr() string { return p.stderr.String() }

// Exited reports whether it has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Wait waits for it to end.
func (p *Process) Wait() Result {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(servertest.Patience):
		// SIGQUIT prints every goroutine, which shows what it waits for.
		p.Signal(syscall.SIGQUIT)
		<-p.exited
		p.t.Fatalf("%v did not end", p.cmd.Args)
	}
	return Result{p.cmd.ProcessState.ExitCode(), p.Stdout(), p.Stderr()}
}

// Signal sends a signal.
func (p *Process) Signal(signal os.Signal) {
	p.t.Helper()
	if err := p.cmd.Process.Signal(signal); err != nil {
		p.t.Fatalf("sending %v: %v", signal, err)
	}
}

// Kill ends it as a crash would, and waits until it is gone.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // it may have ended already
	<-p.exited
}

// AwaitLog waits until its log holds a text that many times.
func (p *Process) AwaitLog(text string, times int) {
	p.t.Helper()
	servertest.Eventually(p.t, "the log says "+text, func() bool { return strings.Count(p.Stderr(), text) >= times })
}

type output struct {
	mu   sync.Mutex
	text []byte
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.text = append(o.text, p...)
	return len(p), nil
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return string(o.text)
}

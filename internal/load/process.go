package load

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// Usage is what a process has used.
type Usage struct {
	CPU time.Duration // user and system
	RSS int           // bytes, now
}

// stopPatience is how long a child has to exit before it is killed.
const stopPatience = 30 * time.Second

// Child is a server that runs as a child process.
type Child struct {
	// Output is what it printed up to and including its ready line.
	Output []string

	cmd    *exec.Cmd
	log    tail
	exited chan struct{}
}

// Start starts a server and waits until it prints a line that contains ready.
// With pin, the server gets one core and this process another.
func Start(cmd *exec.Cmd, pin bool, ready string) (*Child, error) {
	c := &Child{cmd: cmd, exited: make(chan struct{})}
	cmd.Stderr = &c.log
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = start(cmd, pin)
	}
	if err != nil {
		return nil, err
	}
	started := false
	for lines := bufio.NewScanner(stdout); !started && lines.Scan(); {
		c.Output = append(c.Output, lines.Text())
		started = strings.Contains(lines.Text(), ready)
	}
	go func() {
		defer close(c.exited)
		_, _ = io.Copy(io.Discard, stdout) // until it exits
		_ = cmd.Wait()                     // Stop reads the outcome
	}()
	if !started {
		<-c.exited
		return nil, fmt.Errorf("the server did not start: %s", bytes.TrimSpace(c.log.text))
	}
	return c, nil
}

// Usage reads the child's usage from the system. Only Linux tells it.
func (c *Child) Usage() (Usage, error) { return processUsage(c.cmd.Process.Pid) }

// Stop ends the child. It is an error if it had ended by itself.
func (c *Child) Stop() error {
	select {
	case <-c.exited:
		return fmt.Errorf("the server ended early (%v): %s", c.cmd.ProcessState, bytes.TrimSpace(c.log.text))
	default:
	}
	patience := stopPatience
	if c.cmd.Process.Signal(syscall.SIGTERM) != nil { // Windows has no such signal
		patience = 0
	}
	select {
	case <-c.exited:
	case <-time.After(patience):
		_ = c.cmd.Process.Kill() // it may have just exited
		<-c.exited
	}
	return nil
}

var errNoPin = errors.New("pinning needs Linux and two cores: leave out --pin")

// tail keeps the end of what is written to it.
type tail struct{ text []byte }

func (t *tail) Write(p []byte) (int, error) {
	t.text = append(t.text, p...)
	t.text = t.text[max(len(t.text)-2000, 0):]
	return len(p), nil
}

package load

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"
)

// Usage is what a process has used.
type Usage struct {
	CPU time.Duration // user and system
	RSS int           // bytes, now
}

// Plus is the usage of two processes together.
func (u Usage) Plus(v Usage) Usage { return Usage{u.CPU + v.CPU, u.RSS + v.RSS} }

const (
	// startPatience is how long a child has to say that it is ready.
	startPatience = time.Minute
	// stopPatience is how long a child has to exit before it is killed.
	stopPatience = 30 * time.Second
	// headBytes of a child's output are kept to find lines in, and tailBytes to explain its end.
	headBytes, tailBytes = 64 << 10, 2000
)

// Child is a server that runs as a child process. On Linux it ends with this
// process, however that ends.
type Child struct {
	name   string
	cmd    *exec.Cmd
	output transcript
	exited chan struct{}
}

// Start starts a server, which errors call by name. With pin, it gets the core
// that all children get, and this process another.
func Start(name string, cmd *exec.Cmd, pin bool) (*Child, error) {
	c := &Child{name: name, cmd: cmd, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = &c.output, &c.output
	if err := start(cmd, pin); err != nil {
		return nil, err
	}
	go func() {
		defer close(c.exited)
		_ = cmd.Wait() // Stop reads the outcome
	}()
	return c, nil
}

// Await waits until the child has printed a line that holds text, and returns the rest of that line.
func (c *Child) Await(ctx context.Context, text string) (string, error) {
	for deadline := time.Now().Add(startPatience); ; {
		head, tail := c.output.read()
		_, after, _ := strings.Cut(head, text)
		if rest, _, whole := strings.Cut(after, "\n"); whole {
			return strings.TrimSpace(rest), nil
		}
		if time.Now().After(deadline) {
			return "", fmt.Errorf("%s was not ready after %s: %s", c.name, startPatience, tail)
		}
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-c.exited:
			return "", c.Stop()
		case <-time.After(5 * time.Millisecond):
		}
	}
}

// Usage reads the child's usage from the system. Only Linux tells it.
func (c *Child) Usage() (Usage, error) { return processUsage(c.cmd.Process.Pid) }

// Stop ends the child. It is an error if it had ended by itself.
func (c *Child) Stop() error {
	select {
	case <-c.exited:
		_, tail := c.output.read()
		return fmt.Errorf("%s ended early (%v): %s", c.name, c.cmd.ProcessState, tail)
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

// transcript keeps the start and the end of what is written to it.
type transcript struct {
	mu         sync.Mutex
	head, tail []byte
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.head = append(t.head, p[:min(len(p), headBytes-len(t.head))]...)
	t.tail = append(t.tail, p...)
	t.tail = t.tail[max(len(t.tail)-tailBytes, 0):]
	return len(p), nil
}

func (t *transcript) read() (head, tail string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.head), strings.TrimSpace(string(t.tail))
}

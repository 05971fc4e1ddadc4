//go:build unix

package proctest

import (
	"errors"
	"syscall"
)

const suffix = ""

// attributes leaves a child without a terminal, so that it never prompts.
func attributes() *syscall.SysProcAttr {
	a := &syscall.SysProcAttr{Setsid: true}
	dieWithParent(a)
	return a
}

// Freeze stops the process, and returns once all its threads have stopped.
func (p *Process) Freeze() {
	p.t.Helper()
	p.Signal(syscall.SIGSTOP)
	var err error = syscall.EINTR
	for errors.Is(err, syscall.EINTR) {
		_, err = syscall.Wait4(p.Pid(), nil, syscall.WUNTRACED, nil)
	}
	if err != nil {
		p.t.Fatalf("freezing: %v", err)
	}
}

// Thaw lets a frozen process go on.
func (p *Process) Thaw() {
	p.t.Helper()
	p.Signal(syscall.SIGCONT)
}

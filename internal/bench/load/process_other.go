//go:build !linux

package load

import (
	"errors"
	"os/exec"
	"time"
)

func start(cmd *exec.Cmd, pin bool) error {
	if pin {
		return errNoPin
	}
	return cmd.Start()
}

func processUsage(int) (Usage, error) { return Usage{}, errors.ErrUnsupported }

func selfUsage() Usage { return Usage{} }

func nap(d time.Duration) { time.Sleep(d) }

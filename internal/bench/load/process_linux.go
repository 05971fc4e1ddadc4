package load

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// cores are the first two that this process could use before it was pinned.
var cores = sync.OnceValue(func() (found []int) {
	var allowed unix.CPUSet
	if unix.SchedGetaffinity(0, &allowed) != nil {
		return nil
	}
	for core := 0; len(found) < min(allowed.Count(), 2); core++ {
		if allowed.IsSet(core) {
			found = append(found, core)
		}
	}
	return found
})

func only(core int) *unix.CPUSet {
	var set unix.CPUSet
	set.Set(core)
	return &set
}

func start(cmd *exec.Cmd, pin bool) error {
	// Its own group keeps a Ctrl-C from ending it before its parent asks.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	if !pin {
		return cmd.Start()
	}
	if len(cores()) < 2 {
		return errNoPin
	}
	runtime.LockOSThread() // a child inherits its parent thread's cores
	defer runtime.UnlockOSThread()
	if err := unix.SchedSetaffinity(0, only(cores()[0])); err != nil {
		return err
	}
	err := cmd.Start()
	threads, _ := os.ReadDir("/proc/self/task") // without /proc the generator stays unpinned
	for _, thread := range threads {
		id, _ := strconv.Atoi(thread.Name())
		_ = unix.SchedSetaffinity(id, only(cores()[1])) // it may have ended
	}
	return err
}

func processUsage(pid int) (Usage, error) {
	var cpu unix.Timespec
	// This is clock_getcpuclockid: exact, where /proc counts in hundredths of a second.
	if err := unix.ClockGettime(int32(^pid<<3|2), &cpu); err != nil {
		return Usage{}, fmt.Errorf("reading the server's processor time: %w", err)
	}
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	var size, resident int
	if err == nil {
		_, err = fmt.Sscan(string(statm), &size, &resident)
	}
	return Usage{CPU: time.Duration(cpu.Nano()), RSS: resident * os.Getpagesize()}, err
}

func selfUsage() Usage {
	usage, _ := processUsage(os.Getpid()) // zero leaves lateness as the only sign
	return usage
}

// nap sleeps for less than the millisecond that time.Sleep rounds up to.
func nap(d time.Duration) {
	if d > 0 {
		pause := unix.NsecToTimespec(int64(d))
		_ = unix.Nanosleep(&pause, nil) // cut short by a signal, it is only a shorter nap
	}
}

package luavm

import (
	"fmt"
	"runtime"
	"time"

	lua "github.com/yuin/gopher-lua"
)

const (
	// checkEvery is the steps between checks. A short handler never reads a clock.
	checkEvery = 128
	// blindChecks is the most checks between two readings of the CPU clock. It matters in tests,
	// where wall time is fake and never says that a reading is due.
	blindChecks = 16
	// maxStalls is how many times a millisecond or more of wall time may pass between two checks. It stops a
	// loop round a Go function that blocks, while one long pause of the process counts only once.
	maxStalls = 1000

	bytesPerStep = 32
	tableBytes   = 640 // a table with a few fields
	closureBytes = 320
	threadBytes  = 16 << 10

	outOfTime = "script ran too long"
)

// budget is what is left to the outermost Call or Resume.
type budget struct {
	limit  time.Duration
	fuel   int // steps until the next check
	steps  int64
	bytes  int
	cpu    time.Duration
	stalls int
	spent  string // the reason, once something has run out

	stepped    int64
	checks     int
	firstCheck time.Time
	sampled    time.Time     // when the CPU clock was last read
	used       time.Duration // what it said
	pinned     bool          // the goroutine is locked to its OS thread, so that thread's CPU clock measures it
}

// CheckBudget refuses a value for Config.Budget that is out of range.
func CheckBudget(limit time.Duration) error {
	if limit != 0 && (limit < minBudget || limit > maxBudget) {
		return fmt.Errorf("the script budget must be from %v to %v; it is %v", minBudget, maxBudget, limit)
	}
	return nil
}

func (b *budget) begin(limit time.Duration) {
	limit = min(limit, time.Hour)
	*b = budget{
		limit: limit, fuel: checkEvery, steps: int64(limit / (callTime / maxSteps)),
		bytes: maxAllocated, cpu: maxCPU * slowdown, stalls: maxStalls * slowdown,
	}
	if limit > callTime {
		b.bytes = maxAllocatedLong
		b.cpu = limit * slowdown
		b.stalls *= int(limit / callTime)
	}
}

// endBudget ends a budget that began with so many bytes.
func (vm *VM) endBudget(bytes int) {
	b := &vm.budget
	vm.allocated += int64(bytes - b.bytes)
	vm.runs++
	if b.pinned {
		b.pinned = false
		runtime.UnlockOSThread()
	}
}

// check charges the steps just run, and returns what has run out, or "". A spent budget
// stays spent, which stops the callers of a nested Call too.
func (b *budget) check() string {
	if b.spent != "" {
		return b.spent
	}
	b.steps -= int64(checkEvery - b.fuel)
	b.stepped += int64(checkEvery - b.fuel)
	b.cpu += time.Duration(checkEvery-b.fuel) * stepTime * slowdown
	b.fuel = -1
	b.sample()
	switch {
	case b.bytes < 0:
		b.spent = "script used too much memory: look for a table or string that grows without end"
	case b.steps < 0, b.cpu < 0, b.stalls < 0:
		b.spent = outOfTime
	default:
		b.fuel = checkEvery
	}
	return b.spent
}

// sample charges processor time. Wall time only decides when to read the CPU clock, so a
// busy machine or a paused process costs the script nothing.
func (b *budget) sample() {
	b.checks++
	if b.checks == 1 {
		b.sampled = time.Now()
		b.firstCheck = b.sampled
		return
	}
	if time.Since(b.sampled) >= time.Millisecond {
		b.stalls--
	} else if b.checks%blindChecks != 0 {
		return
	}
	b.sampled = time.Now()
	if !b.pinned {
		runtime.LockOSThread()
		b.pinned, b.used = true, threadCPU()
		return
	}
	used := threadCPU()
	// A pause of a virtual machine can show as processor time, so one reading is
	// charged half the limit at most.
	b.cpu -= min(used-b.used, maxCPU*slowdown/2)
	b.used = used
}

// Cost is about the least limit with which CallWithin would have allowed the last call.
func (vm *VM) Cost() time.Duration {
	b := &vm.budget
	if b.checks == 0 {
		return 0
	}
	return max(time.Duration(b.stepped)*(callTime/maxSteps), b.sampled.Sub(b.firstCheck))
}

// spend charges steps, and stops the script when the budget is gone.
func (vm *VM) spend(steps int) {
	if vm.budget.fuel -= steps; vm.budget.fuel < 0 {
		vm.checkBudget()
	}
}

func (vm *VM) checkBudget() {
	if cause := vm.budget.check(); cause != "" && vm.running != nil {
		if cause == outOfTime {
			cause += vm.waysOut()
		}
		err := vm.running.report(cause)
		err.ranAway = true
		vm.halt(err)
	}
}

// waysOut returns the advice for a script that ran too long. It suggests
// --script-budget only if that setting was the limit.
func (vm *VM) waysOut() string {
	if vm.budget.limit > vm.limit {
		return " as it loaded or started: look for an endless loop, or spread the work over a task that calls wait()"
	}
	return fmt.Sprintf(" for its budget of %v: look for an endless loop, spread the work over a task that calls wait(), "+
		`do it once in on("start"), or raise --script-budget (up to %v)`, vm.limit, maxBudget)
}

// Spend charges a Go function's work, in steps, and stops the script if that is too much.
func (vm *VM) Spend(steps int) {
	if vm.running != nil {
		vm.spend(steps)
	}
}

// allocate charges for memory that is about to be, or has just been, allocated.
func (vm *VM) allocate(bytes int) {
	vm.budget.bytes -= bytes
	vm.spend(bytes / bytesPerStep)
}

// checkLength refuses to make a string of n bytes if that is too long.
func (vm *VM) checkLength(n int) {
	if n > maxString {
		vm.running.raise(fmt.Sprintf("string too long: the limit is %d bytes", maxString))
	}
}

// Done is how the interpreter polls its context before every instruction, and
// so where instructions are counted. The channel is never ready: a spent budget
// unwinds from here.
func (th *thread) Done() <-chan struct{} {
	vm := th.vm
	switch in := th.stack.Top().Instruction(); int(in >> 26) {
	case lua.OP_CALL, lua.OP_TAILCALL:
		vm.spend(6)
	case lua.OP_GETGLOBAL, lua.OP_GETTABLEKS, lua.OP_SELF:
		vm.spend(2)
	case lua.OP_SETGLOBAL, lua.OP_SETTABLEKS:
		vm.budget.bytes -= 16
		vm.spend(8)
	case lua.OP_LT, lua.OP_LE: // the interpreter compares strings a byte at a time
		f := th.stack.Top()
		a, _ := th.stack.Operand(f, int(in&0x1ff)).(lua.LString)
		if b, ok := th.stack.Operand(f, int(in>>9&0x1ff)).(lua.LString); ok {
			vm.spend(min(len(a), len(b)) / 8)
		}
		vm.spend(1)
	case lua.OP_FORLOOP:
		vm.spend(2)
	case lua.OP_NEWTABLE:
		vm.allocate(tableBytes + 16*int(in&0x1ff) + 128*int(in>>9&0x1ff))
	case lua.OP_CLOSURE:
		vm.allocate(closureBytes)
	case lua.OP_VARARG: // pays for the copies that follow, into a call or a table
		vm.allocate(32 * (th.stack.Top().NArgs + 1))
	case lua.OP_SETLIST:
		vm.allocate(32 * len(th.stack.Values()))
	default:
		vm.spend(1)
	}
	return nil
}

// Deadline, Err and Value complete context.Context.
func (*thread) Deadline() (time.Time, bool) { return time.Time{}, false }
func (*thread) Err() error                  { return nil }
func (*thread) Value(any) any               { return nil }

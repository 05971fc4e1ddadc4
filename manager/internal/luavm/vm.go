// Package luavm runs Lua 5.1 on gopher-lua, correctly and within a budget. It
// knows nothing of the game. docs/lua.md describes the language as scripts get it.
//
// It exists because gopher-lua alone gets ordinary programs wrong. After
//
//	local a, b = 1, 2
//	a, b = b, a
//
// Lua has 2 and 1, and gopher-lua has 2 and 2. Nor can gopher-lua bound a script's
// memory, or stop a library function that runs long. So luavm keeps its parser and
// its interpreter, and brings its own code generator, libraries and coroutines.
// These rely on details that one version need not share with the next, such as the
// bits of an opcode, so CheckBuild refuses every version but the tested one.
//
// A VM, with its values and Tasks, belongs to one goroutine at a time. A Chunk
// and a plain.Value are immutable and may be shared.
//
// Go functions given to Lua raise errors with L.RaiseError or L.ArgError, and call
// Lua with VM.Call or L.Call, never with L.PCall or L.Resume. Errors, Abort and
// Suspend all unwind by panicking, so these functions must not recover. A table's
// own RawGet and RawGetInt see only the list that starts at 1; read other whole
// number keys with Next or ForEach. Outside this package, the linter refuses
// PCall, Resume and RawGet.
package luavm

import (
	"cmp"
	"math/rand/v2"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/luavm/pattern"
)

// Config sets up a VM. The zero value works.
type Config struct {
	// Seed starts math.random.
	Seed uint64
	// Print receives what scripts print, with its "file:line". Nil discards it.
	Print func(where, text string)
	// Spent receives the time taken by the functions that Go calls, by their file.
	// That of short ones is estimated from a sample. Nil measures nothing.
	Spent func(file string, took time.Duration)
	// Now is the clock of the os library. Nil is the machine's.
	Now func() time.Time
	// Budget is that of each Call and Resume; DefaultBudget if zero. See CheckBudget.
	Budget time.Duration
}

// VM is one Lua state.
type VM struct {
	// L makes tables, functions and userdata. Scripts never run on it.
	L *lua.LState

	print  func(where, text string)
	spent  func(file string, took time.Duration)
	source *rand.PCG
	random *rand.Rand
	files  map[string]bool // the names of loaded chunks

	now       func() time.Time
	began     time.Time // the zero of os.clock
	timeZones map[string]*time.Location

	limit     time.Duration // Config.Budget
	allocated int64
	runs      uint64
	budget    budget
	running   *thread
	nesting   int
	idle      []*thread // for Call to reuse
	signal    signal
	halted    error // goes with signalHalt

	pcall, xpcall *lua.LFunction
	spentGuard    *lua.LFunction
	arrayMark     *lua.LTable // the metatable of tables that encode as arrays
	stringMeta    *lua.LTable
	patterns      map[string]*pattern.Pattern
	null          *lua.LUserData
}

// New returns a VM with no globals; see NewEnv.
func New(config Config) *VM {
	L := lua.NewState(lua.Options{
		SkipOpenLibs:        true,
		CallStackSize:       maxCallDepth,
		MinimizeStackMemory: true,
		RegistrySize:        128,
		RegistryGrowStep:    1024,
		RegistryMaxSize:     maxRegisters,
	})
	L.G.MainThread, L.G.CurrentThread = L, L
	vm := &VM{L: L, print: config.Print, spent: config.Spent, source: rand.NewPCG(config.Seed, 0), files: map[string]bool{}}
	if vm.now = config.Now; vm.now == nil {
		vm.now = time.Now
	}
	vm.began, vm.timeZones, vm.limit = vm.now(), map[string]*time.Location{}, cmp.Or(config.Budget, DefaultBudget)
	vm.random = rand.New(vm.source)
	vm.pcall, vm.spentGuard, vm.xpcall = L.NewFunction(pcall), L.NewFunction(pcall), L.NewFunction(xpcall)
	vm.patterns = map[string]*pattern.Pattern{}
	vm.makeJSONMarks()
	vm.makeStringMetatable()
	return vm
}

// Close releases the VM, which must not be running and cannot be used again.
func (vm *VM) Close() {
	vm.idle = nil
	if !vm.L.IsClosed() {
		vm.L.Close()
	}
}

// Load returns the chunk as a function whose globals are env.
func (vm *VM) Load(c *Chunk, env *lua.LTable) *lua.LFunction {
	vm.files[c.proto.SourceName] = true
	return &lua.LFunction{Env: env, Proto: c.proto}
}

// Call runs fn and returns its first result. The error is an *Error, or what was
// given to Abort. The budget is fresh, unless Lua is running: then it is shared.
func (vm *VM) Call(fn *lua.LFunction, args ...lua.LValue) (lua.LValue, error) {
	return vm.CallWithin(vm.limit, fn, args...)
}

// CallWithin is Call with the budget raised to about limit.
func (vm *VM) CallWithin(limit time.Duration, fn *lua.LFunction, args ...lua.LValue) (lua.LValue, error) {
	var th *thread
	if n := len(vm.idle); n > 0 {
		th, vm.idle = vm.idle[n-1], vm.idle[:n-1]
	} else {
		th = vm.newThread(roleCall)
	}
	th.begin(fn)
	result := lua.LNil
	err := vm.enter(th, limit, args, entry{})
	if values := th.stack.Values(); err == nil && len(values) > 0 {
		result = values[0]
	}
	th.stack.Reset()
	vm.idle = append(vm.idle, th)
	return result, err
}

// enter runs a thread on Go's behalf.
func (vm *VM) enter(th *thread, limit time.Duration, args []lua.LValue, how entry) error {
	if vm.running == nil {
		vm.budget.begin(max(limit, vm.limit))
		defer vm.endBudget(vm.budget.bytes)
		defer vm.stopMeter(th.file, vm.startMeter())
	}
	failure := th.run(args, how)
	err := vm.halted
	vm.signal, vm.halted = signalNone, nil
	if failure != nil {
		return th.explain(failure)
	}
	return err
}

// Abort ends the innermost Call or Resume, which returns err. Lua cannot catch it.
func (vm *VM) Abort(_ *lua.LState, err error) {
	if err == nil {
		err = vm.running.report("aborted")
	}
	vm.halt(err)
}

func (vm *VM) halt(err error) {
	vm.halted = err
	vm.unwind(signalHalt)
}

// Where returns the position of the nearest Lua caller, or "" and 0.
func (vm *VM) Where(*lua.LState) (file string, line int) {
	return vm.running.where()
}

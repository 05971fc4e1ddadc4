package luavm

import "time"

// The budget of one Call or Resume. docs/lua.md states these for designers.
const (
	// maxSteps is the limit that scripts meet: it is the same on every machine. A
	// step is about one simple instruction.
	maxSteps = 2_000_000
	// maxAllocated counts garbage too, so it is well above what a handler keeps.
	maxAllocated = 128 << 20
	// maxAllocatedLong caps CallWithin, whose other limits grow with its argument.
	maxAllocatedLong = 256 << 20
	// maxCPU catches work that steps do not measure, chiefly in Go functions. It is
	// on top of stepTime for each step, which covers a step on a slow machine, so that
	// plain Lua meets only maxSteps.
	maxCPU   = 70 * time.Millisecond
	stepTime = 50 * time.Nanosecond
	// callTime is about what all this comes to, and is the unit of CallWithin.
	callTime = 100 * time.Millisecond
)

// The range of Config.Budget. A zone that runs one handler to the largest must
// still not count as stalled.
const (
	DefaultBudget        = callTime
	minBudget, maxBudget = 10 * time.Millisecond, 2 * time.Second
)

// Sizes and depths.
const (
	// maxString also bounds the time of one comparison, or of one lookup by key.
	maxString = 1 << 20
	// maxCallDepth costs each thread a byte per level until the level is used.
	maxCallDepth = 2000
	// maxRegisters bounds the locals and arguments of a whole call stack.
	maxRegisters = 1 << 16
	// maxResults is Lua's own limit on unpack and string.byte.
	maxResults = 8000
	// maxNesting bounds coroutines and Calls inside each other, and so Go's stack.
	maxNesting = 64
	// maxMetaChain is Lua's own limit on tables linked by __index or __newindex.
	maxMetaChain = 100
	// MaxSource bounds a file, and leaves room for generated data files.
	MaxSource = 8 << 20
	// maxMessage keeps an error fit for a log line.
	maxMessage = 1000
)

// Values that leave or enter a VM.
const (
	maxJSONDepth = 32
	// MaxJSONText is above every packet and stored value.
	MaxJSONText = 16 << 20
	// maxPlainValues and maxPlainBytes keep an Export and its Import within a tick.
	maxPlainValues = 100_000
	maxPlainBytes  = 16 << 20
)

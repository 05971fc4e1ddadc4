package luavm

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/luavm/internals"
)

// What values keep on Go's heap, roughly, in bytes. A test compares them with it.
const (
	keptItem      = 24
	keptField     = 130
	keptTable     = 130
	keptFields    = 400 // a table's first field brings two maps
	keptNumber    = 12
	keptString    = 16
	keptClosure   = 64
	keptUpvalue   = 56
	keptObject    = 48
	keptCoroutine = 6 << 10

	// sharedString is the length from which a string is counted once, however many values refer to it.
	sharedString = 64
	// itemsPerStep is how many list items are passed in the time of one field.
	itemsPerStep = 8
)

// Census estimates the memory that Lua values keep alive, since Go cannot tell
// one VM's heap from another's. It goes a little at a time, between calls, so
// what scripts change meanwhile may be missed until the next one.
type Census struct {
	// Bytes is the total so far.
	Bytes int
	// Weigh, if set, tells what a userdata's value keeps: its own bytes, and Lua's values.
	Weigh func(object any) (bytes int, held []lua.LValue)

	pending []holding
	seen    map[any]struct{}
	holders map[holder]*int
}

// holder is the variable through which a value was first reached.
type holder struct{ name, file string }

// holding is a value that the census has reached, but whose contents it has yet to count.
type holding struct {
	value lua.LValue
	total *int // the holder's total; nil for a table of globals, where each global is its own holder
	next  int  // a table's next slot
	added bool // it comes straight from Add, so the value itself is not counted yet either
}

// NewCensus returns a census that has nothing to count yet.
func NewCensus() *Census { return &Census{seen: map[any]struct{}{}, holders: map[holder]*int{}} }

// Add has the census count a value, under a name such as "zone.state".
func (c *Census) Add(name string, v lua.LValue) {
	c.pending = append(c.pending, holding{value: v, total: c.total(holder{name: name}), added: true})
}

// AddGlobals has it count each global under its own name.
func (c *Census) AddGlobals(env *lua.LTable) {
	if c.first(env) {
		c.pending = append(c.pending, holding{value: env})
	}
}

// AddTask has it count a task's variables.
func (c *Census) AddTask(t *Task) {
	if t.th != nil {
		c.pending = append(c.pending, holding{value: t.th.L, total: c.total(holder{"a task's variables", t.th.file})})
	}
}

// Largest names the variable that holds the most, and tells how much.
func (c *Census) Largest() (name string, bytes int) {
	for h, total := range c.holders {
		if *total > bytes {
			if name, bytes = h.name, *total; h.file != "" {
				name = fmt.Sprintf("%s in %s", h.name, h.file)
			}
		}
	}
	return name, bytes
}

// Work counts about that many values, and reports whether none are left.
func (c *Census) Work(steps int) (done bool) {
	for ; steps > 0 && len(c.pending) > 0; steps-- {
		last := len(c.pending) - 1
		h := c.pending[last]
		c.pending = c.pending[:last]
		if h.added {
			c.reach(h.value, h.total)
			continue
		}
		switch v := h.value.(type) {
		case *lua.LTable:
			c.table(v, h)
		case *lua.LFunction:
			c.function(v, h.total)
		case *lua.LState:
			steps -= c.thread(threadOf(v), h.total)
		case *lua.LUserData:
			c.object(v, h.total)
		}
	}
	return len(c.pending) == 0
}

func (c *Census) total(h holder) *int {
	if c.holders[h] == nil {
		c.holders[h] = new(int)
	}
	return c.holders[h]
}

func (c *Census) first(identity any) bool {
	before := len(c.seen)
	c.seen[identity] = struct{}{}
	return len(c.seen) > before
}

func (c *Census) count(bytes int, total *int) {
	c.Bytes += bytes
	*total += bytes
}

// reach counts a value itself, and leaves what it holds for later.
func (c *Census) reach(value lua.LValue, total *int) {
	bytes := 0
	switch v := value.(type) {
	case lua.LNumber:
		c.count(keptNumber, total)
	case lua.LString:
		if c.count(keptString, total); len(v) < sharedString || c.first(internals.Identity(v)) {
			c.count(len(v), total)
		}
	case *lua.LTable:
		if bytes = keptTable; internals.Fields(v) > 0 {
			bytes += keptFields
		}
	case *lua.LFunction:
		bytes = keptClosure + keptUpvalue*len(v.Upvalues)
	case *lua.LState:
		bytes = keptCoroutine
	case *lua.LUserData:
		bytes = keptObject
	}
	if bytes > 0 && c.first(value) {
		c.count(bytes, total)
		c.pending = append(c.pending, holding{value: value, total: total})
	}
}

// table counts a table's next field, or its next few items.
func (c *Census) table(t *lua.LTable, h holding) {
	items, keys := internals.Slots(t)
	at, total := h.next, h.total
	if total == nil {
		total = c.total(holder{name: "the globals"})
	}
	switch {
	case at < len(items):
		h.next = min(at+itemsPerStep, len(items))
		c.pending = append(c.pending, h)
		for _, item := range items[at:h.next] {
			c.count(keptItem, total)
			c.reach(item, total)
		}
	case at < len(items)+len(keys):
		h.next++
		c.pending = append(c.pending, h)
		key := keys[at-len(items)]
		value := t.RawGetH(key)
		if name, ok := key.(lua.LString); ok && h.total == nil && value.Type() == lua.LTTable {
			total = c.total(holder{name: "the global " + oneLine(string(name))})
		}
		c.count(keptField, total)
		c.reach(key, total)
		c.reach(value, total)
	default:
		c.reach(t.Metatable, total)
	}
}

func (c *Census) function(fn *lua.LFunction, total *int) {
	for i, upvalue := range fn.Upvalues {
		if !fn.IsG {
			total = c.total(holder{"the local " + fn.Proto.DbgUpvalues[i], fn.Proto.SourceName})
		}
		c.reach(upvalue.Value(), total)
	}
	if fn.Env != nil { // of an earlier load, if an old task or closure keeps it
		c.AddGlobals(fn.Env)
	}
}

func (c *Census) thread(th *thread, total *int) (steps int) {
	if th.start != nil {
		c.reach(th.start, total)
	}
	for _, v := range th.stack.Registers() {
		c.reach(v, total)
	}
	return len(th.stack.Registers())
}

func (c *Census) object(u *lua.LUserData, total *int) {
	if c.Weigh == nil {
		return
	}
	bytes, held := c.Weigh(u.Value)
	c.count(bytes, total)
	for _, v := range held {
		c.reach(v, total)
	}
}

// Keeping marks a Go function as one that keeps a value, for a Census to find.
func Keeping(v lua.LValue, fn *lua.LFunction) *lua.LFunction {
	fn.Upvalues = []*lua.Upvalue{{}}
	fn.Upvalues[0].SetValue(v)
	return fn
}

// Allocated is about how many bytes scripts have allocated so far, garbage included.
func (vm *VM) Allocated() int64 { return vm.allocated }

// Runs grows whenever Lua has run.
func (vm *VM) Runs() uint64 { return vm.runs }

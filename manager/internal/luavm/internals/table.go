package internals

import (
	lua "github.com/yuin/gopher-lua"
)

// gopher-lua keeps every positive whole key in a slice, so t[3e7]=1 fills 30 million slots. Here the slice
// holds only the run: the consecutive keys from 1 on. Other whole keys live in the hash part, which never holds
// a key up to len(array)+1. LTable's Len, Next and ForEach still work; its RawGet sees only the run.

// Rough sizes in bytes, for the budget.
const (
	slotBytes = 48 // a list item, with what growing the slice discards
	keyBytes  = 200
)

// NewTable returns a table that grows from the given sizes, not from 32 of each.
func NewTable(L *lua.LState, items, fields int) *lua.LTable {
	return L.CreateTable(max(items, 1), max(fields, 1))
}

// position returns key as a list position, or 0.
func position(key lua.LValue) int {
	if n, ok := key.(lua.LNumber); ok && n >= 1 && n < 1<<31-1 && lua.LNumber(int(n)) == n {
		return int(n)
	}
	return 0
}

// Get is rawget.
func Get(t *lua.LTable, key lua.LValue) lua.LValue {
	p := parts(t)
	if i := position(key); i > 0 && i <= len(p.array) {
		return p.array[i-1]
	}
	return t.RawGetH(key)
}

// At is Get for a whole number.
func At(t *lua.LTable, i int) lua.LValue {
	p := parts(t)
	if i > 0 && i <= len(p.array) {
		return p.array[i-1]
	}
	if len(p.dict) == 0 {
		return lua.LNil
	}
	return t.RawGetH(lua.LNumber(i))
}

// SetAt is Set for a whole number.
func SetAt(t *lua.LTable, i int, value lua.LValue) (grown int) {
	p := parts(t)
	switch {
	case i > 0 && i <= len(p.array):
		p.array[i-1] = value
		return 0
	case i == len(p.array)+1 && value != lua.LNil:
		if len(p.array) == cap(p.array) && spill(t) {
			return setHashed(t, lua.LNumber(i), value)
		}
		p.array = append(p.array, value)
		p.extended()
		return slotBytes
	}
	return setHashed(t, lua.LNumber(i), value)
}

// Set is rawset, for a key that is neither nil nor NaN. It returns about how
// many bytes the table grew by.
func Set(t *lua.LTable, key, value lua.LValue) (grown int) {
	if i := position(key); i > 0 {
		return SetAt(t, i, value)
	}
	return setHashed(t, key, value)
}

func setHashed(t *lua.LTable, key, value lua.LValue) (grown int) {
	p := parts(t)
	if p.array == nil {
		p.array = []lua.LValue{} // LTable.Next goes round in circles without one
	}
	before := len(p.keys)
	t.RawSetH(key, value)
	if len(p.keys) == before {
		return 0
	}
	// A traversal may not add keys, so no traversal is relying on the dead ones.
	if live := len(p.dict) + len(p.strdict); len(p.keys) > 2*live+16 {
		dropDeadKeys(t, live)
	}
	return keyBytes
}

func dropDeadKeys(t *lua.LTable, live int) {
	p := parts(t)
	old := *t
	keys := p.keys
	p.keys, p.k2i = make([]lua.LValue, 0, live), make(map[lua.LValue]int, live)
	p.dict, p.strdict = nil, make(map[string]lua.LValue, len(p.strdict))
	for _, key := range keys {
		if v := old.RawGetH(key); v != lua.LNil {
			t.RawSetH(key, v)
		}
	}
}

// spill moves a long run that is mostly holes, such as a queue whose head has
// moved on, to the hash part, and reports whether it did.
func spill(t *lua.LTable) bool {
	p := parts(t)
	if len(p.array) < 1024 || p.array[0] != lua.LNil {
		return false
	}
	live := 0
	for _, v := range p.array {
		if v != lua.LNil {
			live++
		}
	}
	if live > len(p.array)/16 {
		return false
	}
	run := p.array
	p.array = []lua.LValue{}
	for i, v := range run {
		if v != lua.LNil {
			t.RawSetH(lua.LNumber(i+1), v)
		}
	}
	return true
}

// forget removes every trace of key from the hash part.
func (p *table) forget(key lua.LValue) {
	if at, ok := p.k2i[key]; ok {
		p.keys[at] = lua.LNil
		delete(p.k2i, key)
		delete(p.dict, key)
	}
}

// absorb moves the keys that continue the run out of the hash part.
func (p *table) absorb() {
	for len(p.dict) > 0 {
		key := lua.LNumber(len(p.array) + 1)
		v, ok := p.dict[key]
		if !ok {
			return
		}
		p.array = append(p.array, v)
		p.forget(key)
	}
}

// MergeList restores the layout after a constructor wrote its list items straight
// to the slice, beside computed keys.
func MergeList(t *lua.LTable) {
	p := parts(t)
	for key := range p.dict {
		if i := position(key); i > 0 && i <= len(p.array) {
			p.forget(key)
		}
	}
	p.absorb()
}

// Len is the # operator without __len, in amortised constant time.
func Len(t *lua.LTable) int {
	p := parts(t)
	n := len(p.array)
	for n > 0 && p.array[n-1] == lua.LNil {
		n--
	}
	p.array = p.array[:n]
	return n
}

// List returns t[1] to t[#t], sharing the table's memory.
func List(t *lua.LTable) []lua.LValue { return parts(t).array[:Len(t)] }

// Slots returns the run, holes included, and the other keys, dead ones included.
func Slots(t *lua.LTable) (items, keys []lua.LValue) { return parts(t).array, parts(t).keys }

// Fields returns the number of keys outside List.
func Fields(t *lua.LTable) int { return len(parts(t).dict) + len(parts(t).strdict) }

// Next is next: the run in order, then other keys in the order they were added.
// skipped counts the empty places passed over, and is -1 for a key t never had.
func Next(t *lua.LTable, key lua.LValue) (k, v lua.LValue, skipped int) {
	p := parts(t)
	item, hashed := position(key), 0
	if key != lua.LNil && (item == 0 || item > len(p.array)) {
		at, ok := p.k2i[key]
		if ok {
			hashed = at + 1
		} else if item == 0 { // otherwise the run has shrunk since it gave out key
			return lua.LNil, lua.LNil, -1
		}
		item = len(p.array)
	}
	for ; item < len(p.array); item++ {
		if v := p.array[item]; v != lua.LNil {
			return lua.LNumber(item + 1), v, skipped
		}
		skipped++
	}
	for _, k := range p.keys[hashed:] {
		if v := t.RawGetH(k); v != lua.LNil {
			return k, v, skipped
		}
		skipped++
	}
	return lua.LNil, lua.LNil, skipped
}

// All ranges over t in the order of Next.
func All(t *lua.LTable) func(yield func(k, v lua.LValue) bool) {
	return func(yield func(k, v lua.LValue) bool) {
		for k, v, _ := Next(t, lua.LNil); k != lua.LNil && yield(k, v); {
			k, v, _ = Next(t, k)
		}
	}
}

// Shift moves t[at] to t[#t] up by one, for 1 <= at <= #t.
func Shift(t *lua.LTable, at int) (grown int) {
	p, n := parts(t), Len(t)
	p.array = append(p.array, lua.LNil)
	copy(p.array[at:], p.array[at-1:n])
	p.extended()
	return slotBytes
}

// extended restores the layout after the run has grown by one.
func (p *table) extended() {
	if p.dict != nil {
		p.forget(lua.LNumber(len(p.array)))
		p.absorb()
	}
}

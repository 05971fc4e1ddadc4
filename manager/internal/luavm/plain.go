package luavm

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/luavm/internals"
)

// Plain is a copy of a Lua value that belongs to no VM. The zero value is nil.
type Plain struct {
	root   plainValue
	tables []plainTable

	// Dropped counts the entries left out for not being plain data.
	Dropped int
	// Truncated is set if entries were left out because the value is too large.
	Truncated bool
}

// plainValue is a scalar, json.null, a table's number counting from 1, or nothing.
type plainValue struct {
	scalar lua.LValue
	table  int
	null   bool
}

type plainTable struct {
	entries [][2]plainValue
	array   bool
}

// Export copies the numbers, strings, booleans and tables in v, as keys and as
// values. Shared tables and cycles keep their shape. Metatables are left out, and
// so is any entry with a function, userdata or coroutine. Past the size limit, the
// entries nearest to v are the ones kept.
func Export(v lua.LValue) Plain {
	x := exporter{numbers: map[*lua.LTable]int{}}
	x.root = x.value(v)
	for i := 0; i < len(x.queue); i++ {
		for k, v := range internals.All(x.queue[i]) {
			if x.values++; x.values > maxPlainValues || x.bytes > maxPlainBytes {
				x.Truncated = true
				return x.Plain
			}
			if !isPlain(k) || !isPlain(v) {
				x.Dropped++
				continue
			}
			entry := [2]plainValue{x.value(k), x.value(v)}
			x.tables[i].entries = append(x.tables[i].entries, entry)
		}
	}
	return x.Plain
}

type exporter struct {
	Plain
	queue         []*lua.LTable
	numbers       map[*lua.LTable]int
	values, bytes int
}

// jsonNull is the Value of every VM's json.null.
type jsonNull struct{}

func isPlain(v lua.LValue) bool {
	switch v := v.(type) {
	case lua.LBool, lua.LNumber, lua.LString, *lua.LTable:
		return true
	case *lua.LUserData:
		return v.Value == jsonNull{}
	}
	return false
}

func (x *exporter) value(v lua.LValue) plainValue {
	if !isPlain(v) {
		return plainValue{}
	}
	switch v := v.(type) {
	case *lua.LUserData:
		return plainValue{null: true}
	case lua.LString:
		x.bytes += len(v)
	case *lua.LTable:
		if x.numbers[v] == 0 {
			meta, ok := v.Metatable.(*lua.LTable)
			x.tables = append(x.tables, plainTable{array: ok && meta.RawGetString(arrayField) == lua.LTrue})
			x.queue = append(x.queue, v)
			x.numbers[v] = len(x.queue)
		}
		return plainValue{table: x.numbers[v]}
	}
	return plainValue{scalar: v}
}

// Import returns a new copy of p in this VM.
func (vm *VM) Import(p Plain) lua.LValue {
	tables := make([]*lua.LTable, len(p.tables))
	for i, t := range p.tables {
		tables[i] = internals.NewTable(vm.L, 0, 0)
		if t.array {
			tables[i].Metatable = vm.arrayMark
		}
	}
	value := func(v plainValue) lua.LValue {
		switch {
		case v.table > 0:
			return tables[v.table-1]
		case v.null:
			return vm.null
		case v.scalar == nil:
			return lua.LNil
		}
		return v.scalar
	}
	for i, t := range p.tables {
		for _, entry := range t.entries {
			internals.Set(tables[i], value(entry[0]), value(entry[1]))
		}
	}
	return value(p.root)
}

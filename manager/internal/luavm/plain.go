package luavm

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/luavm/internals"
	"github.com/superserver/superserver/manager/internal/plain"
)

// Exported is a copy of a Lua value that belongs to no VM.
type Exported struct {
	plain.Value
	// Truncated is set if entries were left out because the value is too large.
	Truncated bool
}

// Export copies the numbers, strings, booleans and tables in v, as keys and as
// values. Shared tables and cycles keep their shape. Metatables are left out, and
// so is any entry with a function, userdata or coroutine. Past the size limit, the
// entries nearest to v are the ones kept.
func Export(v lua.LValue) Exported {
	x := exporter{numbers: map[*lua.LTable]int{}}
	x.Root = x.value(v)
	for i := 0; i < len(x.queue); i++ {
		for k, v := range internals.All(x.queue[i]) {
			if x.values++; x.values > maxPlainValues || x.bytes > maxPlainBytes {
				x.Truncated = true
				return x.Exported
			}
			if !isPlain(k) || !isPlain(v) {
				continue
			}
			entry := [2]plain.Item{x.value(k), x.value(v)}
			x.Tables[i].Entries = append(x.Tables[i].Entries, entry)
		}
	}
	return x.Exported
}

type exporter struct {
	Exported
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

func (x *exporter) value(v lua.LValue) plain.Item {
	if !isPlain(v) {
		return plain.Item{}
	}
	switch v := v.(type) {
	case lua.LBool:
		if v {
			return plain.Item{Kind: plain.True}
		}
		return plain.Item{Kind: plain.False}
	case lua.LNumber:
		return plain.Item{Kind: plain.Number, Number: float64(v)}
	case lua.LString:
		x.bytes += len(v)
		return plain.Item{Kind: plain.String, String: string(v)}
	case *lua.LTable:
		if x.numbers[v] == 0 {
			meta, ok := v.Metatable.(*lua.LTable)
			x.Tables = append(x.Tables, plain.Table{Array: ok && meta.RawGetString(arrayField) == lua.LTrue})
			x.queue = append(x.queue, v)
			x.numbers[v] = len(x.queue)
		}
		return plain.Item{Kind: plain.TableRef, Table: int32(x.numbers[v] - 1)}
	}
	return plain.Item{Kind: plain.Null}
}

// Import returns a new copy of p in this VM.
func (vm *VM) Import(p plain.Value) lua.LValue {
	tables := make([]*lua.LTable, len(p.Tables))
	for i, t := range p.Tables {
		tables[i] = internals.NewTable(vm.L, 0, 0)
		if t.Array {
			tables[i].Metatable = vm.arrayMark
		}
	}
	value := func(v plain.Item) lua.LValue {
		switch v.Kind {
		case plain.Null:
			return vm.null
		case plain.False, plain.True:
			return lua.LBool(v.Kind == plain.True)
		case plain.Number:
			return lua.LNumber(v.Number)
		case plain.String:
			return lua.LString(v.String)
		case plain.TableRef:
			return tables[v.Table]
		}
		return lua.LNil
	}
	for i, t := range p.Tables {
		for _, entry := range t.Entries {
			internals.Set(tables[i], value(entry[0]), value(entry[1]))
		}
	}
	return value(p.Root)
}

package script

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/zone"
)

// valueMembers are the methods for private values, which entities and the zone share.
func valueMembers[T any](values func(T) *zone.Values) members[T] {
	with := func(fn func(call, *zone.Values) int) member[T] {
		return method(func(c call, self T) int { return fn(c, values(self)) })
	}
	return members[T]{"get": with(getValue), "set": with(setValue), "add": with(addValue), "keys": with(valueKeys)}
}

func (c call) key() string { return c.toText(c.arg(1), "the key") }

func getValue(c call, v *zone.Values) int { return c.give(c.decode(v.Get(c.key()), c.arg(2))) }

func setValue(c call, v *zone.Values) int {
	key := c.key()
	return c.done(v.Set(key, c.encode(c.arg(2), key, store.MaxValue)))
}

func addValue(c call, v *zone.Values) int {
	key, amount := c.key(), c.toNumber(c.arg(2), "the amount")
	old := c.toNumber(c.decode(v.Get(key), lua.LNumber(0)), "the value of "+key)
	sum := old + amount
	if math.Abs(sum) > maxInteger || math.Abs(sum) == maxInteger && sum-old != amount {
		c.fail("%s would pass 2^53, where numbers stop being exact", key)
	}
	c.check(v.Set(key, c.encode(lua.LNumber(sum), key, store.MaxValue)))
	return c.give(lua.LNumber(sum))
}

func valueKeys(c call, v *zone.Values) int {
	prefix := ""
	if c.arg(1) != lua.LNil {
		prefix = c.toText(c.arg(1), "the prefix")
	}
	keys := v.Keys(prefix)
	c.vm.Spend(v.Len()/looksPerStep + len(keys)*sortSteps)
	return c.give(list(c.Scripts, keys, func(key string) lua.LValue { return lua.LString(key) }))
}

// list makes a Lua list that is a JSON array even when empty.
func list[T any](s *Scripts, items []T, convert func(T) lua.LValue) *lua.LTable {
	s.vm.Spend(len(items))
	empty, _ := s.vm.Decode("[]") // a constant
	t := empty.(*lua.LTable)
	for i, item := range items {
		t.RawSetInt(i+1, convert(item))
	}
	return t
}

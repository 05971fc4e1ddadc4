package script

import (
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/zone"
)

// How many objects shared.list returns.
const defaultListed, maxListed = 100, 1000

func sharedFunctions() map[string]func(call) int {
	return map[string]func(call) int{
		"hold": hold,
		"read": func(c call) int {
			name := c.toText(c.arg(1), "the name")
			c.check(zone.CheckObjectName(name))
			return c.lookUp(zone.Lookup{Kind: zone.ReadObject, Name: name})
		},
		"list": listObjects,
	}
}

// objectMembers are those of a shared object that a task holds.
func objectMembers() members[zone.Held] {
	m := members[zone.Held]{"name": field(func(_ *Scripts, h zone.Held) lua.LValue { return lua.LString(h.Name()) })}
	for name, onValues := range valueMembers(func(v *zone.Values) *zone.Values { return v }) {
		m[name] = method(func(c call, h zone.Held) int {
			values, err := h.Values()
			c.check(err)
			return onValues.method(c, values)
		})
	}
	return m
}

func hold(c call) int {
	c.mustBeInTask()
	names := make([]string, c.L.GetTop())
	for i := range names {
		names[i] = c.toText(c.arg(i+1), "an object's name")
	}
	held, err := c.zone.Hold(names)
	if held == nil {
		return c.suspend(err)
	}
	return c.give(c.heldObjects(held)...)
}

func (s *Scripts) heldObjects(held []zone.Held) []lua.LValue {
	objects := make([]lua.LValue, len(held))
	for i, h := range held {
		objects[i] = s.object(h, s.objectType)
	}
	return objects
}

// ListFields are the options of shared.list.
func ListFields() []string { return []string{"after", "descending", "limit"} }

func listObjects(c call) int {
	options := c.options(2, ListFields())
	limit := c.toNumberIn(options.RawGetString("limit"), "limit", defaultListed, 1, maxListed)
	ask := store.Listing{Prefix: c.toText(c.arg(1), "the prefix"), Limit: int(limit)}
	if descending := options.RawGetString("descending"); descending != lua.LNil {
		ask.Descending = bool(as[lua.LBool](c, descending, "descending", "true or false"))
	}
	if after := options.RawGetString("after"); after != lua.LNil {
		ask.After = c.toText(after, "after")
	}
	for _, name := range []string{ask.Prefix, ask.After} {
		if name != "" {
			c.check(zone.CheckObjectName(name))
		}
	}
	return c.lookUp(zone.Lookup{Kind: zone.ListObjects, Listing: ask})
}

func (c call) lookUp(l zone.Lookup) int {
	c.mustBeInTask()
	return c.suspend(c.zone.LookUp(l))
}

func (b *body) resumeWithLookup(r zone.LookupResult) (bool, error) {
	if r.Err != nil {
		return b.task.Fail(r.Err.Error())
	}
	result := lua.LNil
	switch {
	case r.Kind == zone.ListObjects:
		result = list(b.Scripts, r.Objects, func(o store.Object) lua.LValue {
			t := b.vm.L.CreateTable(0, 2)
			t.RawSetString("name", lua.LString(o.Name))
			t.RawSetString("values", b.copyValues(o.Values))
			return t
		})
	case r.Kind == zone.GetCharacters:
		result = list(b.Scripts, r.Profiles, b.profile)
	case len(r.Profiles) > 0:
		result = b.profile(r.Profiles[0])
	case r.Values != nil:
		result = b.copyValues(r.Values)
	}
	return b.task.Resume(result)
}

// copyValues makes a table of stored values.
func (s *Scripts) copyValues(values map[string]string) *lua.LTable {
	t := s.vm.L.CreateTable(0, max(len(values), 1))
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value, _ := s.vm.Decode(values[key]) // only Encode writes them
		t.RawSetString(key, value)
	}
	return t
}

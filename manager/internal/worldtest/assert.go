package worldtest

import (
	"fmt"
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// defaultTolerance is above the rounding of positions.
const defaultTolerance = 0.01

// refute ends the test, whatever pcall it is in. Argument n is its optional note.
func (c call) refute(n int, title string, lines ...string) {
	if note, ok := c.arg(n).(lua.LString); ok {
		title = string(note) + ": " + title
	} else if c.arg(n) != lua.LNil {
		title = show(c.arg(n)) + ": " + title
	}
	c.mismatch = append([]string{title}, lines...)
	c.vm.Abort(c.L, nil)
}

func assertEqual(c call) lua.LValue {
	if c.L.GetTop() < 3 && c.arg(1) == lua.LNil {
		c.fail("give two values: what you got, and what you want")
	}
	if d := compare(c.arg(1), c.arg(2)); d != nil {
		lines := []string{"got:  " + show(c.arg(1)), "want: " + show(c.arg(2))}
		if d.path != "" {
			lines = append(lines, fmt.Sprintf("at %s: got %s, want %s", d.path, show(d.got), show(d.want)))
		}
		c.refute(3, "not equal", lines...)
	}
	return nil
}

// assertOK fails for a rejected verdict too, which is a table and would otherwise count as true.
func assertOK(c call) lua.LValue {
	if t, ok := c.arg(1).(*lua.LTable); ok && t.RawGetString("ok") == lua.LFalse && t.RawGetString("reason") != lua.LNil {
		c.refute(2, "the event was rejected", "got:  "+show(t))
	}
	if !lua.LVAsBool(c.arg(1)) {
		c.refute(2, "not ok", "got:  "+show(c.arg(1)), "want: anything but nil or false")
	}
	return c.arg(1)
}

func assertNear(c call) lua.LValue {
	want, tolerance := c.number(c.arg(2), "what you want"), defaultTolerance
	if c.arg(3) != lua.LNil {
		tolerance = c.number(c.arg(3), "the tolerance")
	}
	if got, ok := c.arg(1).(lua.LNumber); !ok || !(math.Abs(float64(got)-want) <= tolerance) {
		c.refute(4, "not near", "got:  "+show(c.arg(1)), fmt.Sprintf("want: %s, give or take %g", show(c.arg(2)), tolerance))
	}
	return nil
}

func assertContains(c call) lua.LValue {
	found, part := false, c.arg(2)
	switch whole := c.arg(1).(type) {
	case lua.LString:
		found = strings.Contains(string(whole), c.text(2, "the part of a string"))
	case *lua.LTable:
		for i := 1; i <= whole.Len() && !found; i++ {
			found = matches(whole.RawGetInt(i), part)
		}
	}
	if !found {
		c.refute(3, "not found", "in:   "+show(c.arg(1)), "want: "+show(part))
	}
	return nil
}

// matches is equality, but an item may have named fields that the part does not mention.
func matches(item, part lua.LValue) bool {
	got, isTable := item.(*lua.LTable)
	want, wantsTable := part.(*lua.LTable)
	if !isTable || !wantsTable || want.Len() > 0 || len(entries(want)) == 0 {
		return compare(item, part) == nil
	}
	have := entries(got)
	for key, value := range entries(want) {
		if compare(have.get(key), value) != nil {
			return false
		}
	}
	return true
}

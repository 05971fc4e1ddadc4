package script

import (
	"fmt"
	"math"
	"slices"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/text/suggest"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/zone"
)

// maxInteger is the largest whole number up to which a double is exact.
const maxInteger = 1 << 53

// fail raises an error in the script.
func (c call) fail(format string, args ...any) {
	c.L.RaiseError("%s: %s", c.name, fmt.Sprintf(format, args...))
}

func (c call) check(err error) {
	if err != nil {
		c.fail("%v", err)
	}
}

func (c call) give(values ...lua.LValue) int {
	for _, v := range values {
		c.L.Push(v)
	}
	return len(values)
}

// done ends a function that returns nothing.
func (c call) done(err error) int {
	c.check(err)
	return 0
}

func (c call) arg(n int) lua.LValue { return c.L.Get(n + c.skip) }

func describe(v lua.LValue) string {
	if e, ok := unwrap[*zone.Entity](v); ok {
		return fmt.Sprintf("%s %q", e.Kind, e.Name())
	}
	if z, ok := unwrap[*zone.Zone](v); ok {
		return fmt.Sprintf("zone %q", z.Layout.Name)
	}
	if h, ok := unwrap[zone.Held](v); ok {
		return fmt.Sprintf("shared object %q", h.Name())
	}
	if _, ok := unwrap[*timer](v); ok {
		return "task"
	}
	switch v := v.(type) {
	case lua.LString:
		return fmt.Sprintf("the string %.40q", string(v))
	case lua.LNumber, lua.LBool, *lua.LNilType:
		return v.String()
	}
	return "a " + v.Type().String()
}

// as returns v as a T, or fails saying what it should have been.
func as[T lua.LValue](c call, v lua.LValue, what, want string) T {
	value, ok := v.(T)
	if !ok {
		c.fail("%s must be %s, not %s", what, want, describe(v))
	}
	return value
}

func (c call) toString(v lua.LValue, what string) string {
	return string(as[lua.LString](c, v, what, "a string"))
}

// toText is toString that takes a number too, as Lua's own functions do.
func (c call) toText(v lua.LValue, what string) string {
	if _, ok := v.(lua.LNumber); ok {
		return c.encode(v, what, 0)
	}
	return c.toString(v, what)
}

func (c call) toNumber(v lua.LValue, what string) float64 {
	n := float64(as[lua.LNumber](c, v, what, "a number"))
	if math.IsNaN(n) || math.IsInf(n, 0) {
		c.fail("%s must be a finite number, not %v", what, n)
	}
	return n
}

// toNumberIn reads a number within bounds, with a fallback for nil.
func (c call) toNumberIn(v lua.LValue, what string, fallback, least, most float64) float64 {
	if v == lua.LNil {
		return fallback
	}
	n := c.toNumber(v, what)
	if n < least || n > most {
		c.fail("%s must be from %g to %g, not %g", what, least, most, n)
	}
	return n
}

func (c call) toFunction(v lua.LValue, what string) *lua.LFunction {
	return as[*lua.LFunction](c, v, what, "a function")
}

func (c call) toTable(v lua.LValue, what string) *lua.LTable {
	return as[*lua.LTable](c, v, what, "a table")
}

// toDuration reads seconds. A time that is already past counts as none.
func (c call) toDuration(v lua.LValue, what string) time.Duration {
	seconds := float64(as[lua.LNumber](c, v, what, "a number"))
	if math.IsNaN(seconds) {
		c.fail("%s is not a number (0/0?)", what)
	}
	return time.Duration(math.Round(min(max(seconds, 0), maxSeconds) * float64(time.Second)))
}

func (c call) toEntity(v lua.LValue, what string) *zone.Entity {
	e, ok := unwrap[*zone.Entity](v)
	if !ok {
		c.fail("%s must be a player or an NPC, not %s", what, describe(v))
	}
	return e
}

// where reads the position that begins at argument n: a place's name, an entity, a table with x
// and y, or two numbers. The facing comes from from, and so does the height unless the argument
// has one. It also returns the number of the next argument.
func (c call) where(n int, from events.Position) (_ events.Position, next int) {
	to := from
	switch v := c.arg(n).(type) {
	case lua.LString:
		place, err := c.zone.Layout.Place(string(v))
		c.check(err)
		to.X, to.Y = layout.At(place).X, layout.At(place).Y
	case lua.LNumber:
		to.X, to.Y = c.toNumber(v, "x"), c.toNumber(c.arg(n+1), "y")
		return to, n + 2
	case *lua.LTable:
		x, y := v.RawGetString("x"), v.RawGetString("y")
		if x == lua.LNil && v.RawGetInt(1) != lua.LNil {
			x, y = v.RawGetInt(1), v.RawGetInt(2)
		}
		to.X, to.Y = c.toNumber(x, "the position's x"), c.toNumber(y, "the position's y")
		to.Z = c.toNumberIn(v.RawGetString("z"), "the position's z", to.Z, -events.MaxCoordinate, events.MaxCoordinate)
	default:
		e, ok := unwrap[*zone.Entity](v)
		if !ok {
			c.fail("expected a place's name, an entity or a position {x = …, y = …}, not %s", describe(v))
		}
		to.X, to.Y, to.Z = e.Position().X, e.Position().Y, e.Position().Z
	}
	return to, n + 1
}

// onlyFields refuses a table with a field that is not known.
func (c call) onlyFields(t *lua.LTable, what string, known []string) {
	for key, _ := t.Next(lua.LNil); key != lua.LNil; key, _ = t.Next(key) {
		if name, ok := key.(lua.LString); !ok || !slices.Contains(known, string(name)) {
			c.fail("%s has an unknown field %q%s", what, key.String(), suggest.Hint(key.String(), known))
		}
	}
}

// options reads the table of options at argument n, which may be left out.
func (c call) options(n int, known []string) *lua.LTable {
	if c.arg(n) == lua.LNil {
		return c.table()
	}
	options := c.toTable(c.arg(n), "the options")
	c.onlyFields(options, "the options table", known)
	return options
}

// encode turns a value into JSON; nil into "".
func (c call) encode(v lua.LValue, what string, limit int) string {
	text, err := c.Scripts.encode(v, limit)
	if err != nil {
		c.fail("%s: %v", what, err)
	}
	return text
}

func (s *Scripts) encode(v lua.LValue, limit int) (string, error) {
	if v == lua.LNil {
		return "", nil
	}
	text, err := s.vm.Encode(v, limit)
	if text == "null" {
		text = ""
	}
	return text, err
}

// decode is the reverse of encode, with a fallback for "".
func (c call) decode(text string, fallback lua.LValue) lua.LValue {
	if text == "" {
		return fallback
	}
	v, err := c.vm.Decode(text)
	c.check(err)
	return v
}

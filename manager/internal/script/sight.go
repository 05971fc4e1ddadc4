package script

import (
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/text/suggest"
	"github.com/superserver/superserver/manager/internal/zone"
)

// MethodOptions lists the keys of a method's options table, or nil if it takes none. The first
// release ignored a table in that place, so an unknown key is only a warning.
func MethodOptions(method string) []string {
	switch method {
	case "say", "emit":
		return []string{"to"}
	case "nearby":
		return []string{"hidden"}
	}
	return nil
}

// UnknownOption is the warning about a key that MethodOptions lacks.
func UnknownOption(method, key string) string {
	return fmt.Sprintf("%s ignores the option %.40q; it takes only %q", method, key, strings.Join(MethodOptions(method), ", "))
}

// listener reads the one player whom a line or an emit is for, from the options
// at argument n. It returns nil for everyone.
func (c call) listener(n int) *zone.Player {
	options, ok := c.arg(n).(*lua.LTable)
	if !ok {
		return nil
	}
	c.noteUnknownOption(options)
	if to := options.RawGetString("to"); to != lua.LNil {
		return c.toPlayer(to, "to")
	}
	return nil
}

// switchedOn reads a last argument that is true when left out. As with hide, a nil that is given is false.
func (c call) switchedOn(n int) bool {
	if c.L.GetTop() < n+c.skip {
		return true
	}
	return c.arg(n) != lua.LNil && bool(as[lua.LBool](c, c.arg(n), "the last argument", "true or false"))
}

func canSee(c call, e *zone.Entity) int {
	if other, ok := unwrap[*zone.Entity](c.arg(1)); ok {
		return c.give(lua.LBool(e.CanSee(other)))
	}
	at, _ := c.where(1, e.Position())
	return c.give(lua.LBool(e.CanSeePoint(at)))
}

func reveal(c call, e *zone.Entity) int {
	var to zone.Audience
	switch v := c.arg(1).(type) {
	case lua.LNumber:
		to.UID = c.toUID(v, "the one who may see it")
	case lua.LString:
		to.Group = string(v)
	default:
		viewer, ok := unwrap[*zone.Entity](v)
		if !ok || viewer.Player == nil {
			c.fail("expected a player, a uid or a group's name, not %s", describe(v))
		}
		to.UID = viewer.Player.UID
	}
	return c.done(e.Reveal(to, c.switchedOn(2)))
}

// nearby lists the entities around a point, given a radius, a kind and options from
// argument n on. The options may follow at once where the others are left out.
func (c call) nearby(at events.Position, n int, self *zone.Entity) int {
	var filter zone.Filter
	args := [...]lua.LValue{c.arg(n), c.arg(n + 1), c.arg(n + 2)}
	if last := min(c.L.GetTop()-c.skip-n, len(args)-1); last >= 0 {
		if options, ok := args[last].(*lua.LTable); ok {
			c.noteUnknownOption(options)
			filter.Hidden, args[last] = lua.LVAsBool(options.RawGetString("hidden")), lua.LNil
		}
	}
	radius := c.toNumberIn(args[0], "the radius", c.zone.View(), 0, events.MaxCoordinate)
	if filter.Kind = c.toKind(args[1]); self != nil {
		filter.Viewer = self.Player
	}
	found, looked := c.zone.Nearby(at, radius, filter)
	c.vm.Spend(looked/looksPerStep + len(found)*sortSteps)
	found = slices.DeleteFunc(found, func(e *zone.Entity) bool { return e == self })
	return c.give(list(c.Scripts, found, c.entity))
}

// toKind reads a kind of entity, or "" for nil.
func (c call) toKind(v lua.LValue) string {
	if v == lua.LNil {
		return ""
	}
	kind := c.toString(v, "the kind")
	if kind != "" && kind != events.PlayerKind && c.loading == nil && c.program.kinds[kind] == nil {
		c.fail("there is no kind %q%s", kind, suggest.Hint(kind, append(c.program.Kinds(), events.PlayerKind)))
	}
	return kind
}

func listNPCs(c call, z *zone.Zone) int {
	kind := c.toKind(c.arg(1))
	if kind == events.PlayerKind {
		c.fail("players are no NPCs; zone:players() lists them")
	}
	found := z.NPCsOf(kind)
	counts := z.Counts()
	c.vm.Spend((counts.Players+counts.NPCs)/looksPerStep + len(found)*sortSteps)
	return c.give(list(c.Scripts, found, c.entity))
}

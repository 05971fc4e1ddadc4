package script

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/text/suggest"
	"github.com/superserver/superserver/manager/internal/zone"
)

// schema is an event's declared arguments, sorted by name.
type schema []*argument

type argument struct {
	name, kind string
	min, max   float64 // of a number, or of a string's or list's length
	optional   bool
	fallback   string    // the default, as JSON
	oneOf      []string  // for a string
	of         *argument // for a list
}

func (a *argument) takesEntity() bool { return a.kind == "entity" || a.of != nil && a.of.takesEntity() }

// maxListNesting bounds `of`, which could otherwise be a cycle.
const maxListNesting = 8

func argumentTypes() []string {
	return []string{"boolean", "entity", "integer", "list", "number", "string", "table"}
}

func argumentFields() []string { return []string{"default", "max", "min", "of", "one_of", "optional"} }

func (c call) readSchema(args *lua.LTable) schema {
	s := schema{}
	for key, spec := args.Next(lua.LNil); key != lua.LNil; key, spec = args.Next(key) {
		name, ok := key.(lua.LString)
		if !ok {
			c.fail(`args takes names with types, as in { item = "string" }`)
		}
		s = append(s, c.readArgument(string(name), spec, 0))
	}
	slices.SortFunc(s, func(a, b *argument) int { return cmp.Compare(a.name, b.name) })
	return s
}

func (c call) readArgument(name string, spec lua.LValue, depth int) *argument {
	what := "args." + name
	options := c.table()
	if t, ok := spec.(*lua.LTable); ok {
		spec = t.RawGetInt(1)
		for key, value := t.Next(lua.LNil); key != lua.LNil; key, value = t.Next(key) {
			if key != lua.LNumber(1) {
				options.RawSetString(key.String(), value)
			}
		}
		c.onlyFields(options, what, argumentFields())
	}
	a := &argument{
		name: name, kind: c.toString(spec, what+"'s type"),
		min:      c.toNumberIn(options.RawGetString("min"), what+".min", math.Inf(-1), math.Inf(-1), math.Inf(1)),
		max:      c.toNumberIn(options.RawGetString("max"), what+".max", math.Inf(1), math.Inf(-1), math.Inf(1)),
		optional: lua.LVAsBool(options.RawGetString("optional")),
		fallback: c.encode(options.RawGetString("default"), what+".default", events.MaxJSON),
	}
	if !slices.Contains(argumentTypes(), a.kind) {
		c.fail("%s has the unknown type %q%s", what, a.kind,
			cmp.Or(suggest.Hint(a.kind, argumentTypes()), "; the types are "+strings.Join(argumentTypes(), ", ")))
	}
	applies := func(field string, kinds ...string) bool {
		given := options.RawGetString(field) != lua.LNil
		if given && !slices.Contains(kinds, a.kind) {
			c.fail("%s: %s does not apply to the type %s", what, field, a.kind)
		}
		return given
	}
	applies("min", "integer", "number", "string", "list")
	applies("max", "integer", "number", "string", "list")
	if a.min > a.max {
		c.fail("%s: min is above max", what)
	}
	if applies("one_of", "string") {
		a.oneOf = c.toTexts(c.toTable(options.RawGetString("one_of"), what+".one_of"), what+".one_of", 10_000)
	}
	if applies("of", "list") {
		if depth == maxListNesting {
			c.fail("%s: lists are nested more than %d deep", what, maxListNesting)
		}
		a.of = c.readArgument(name+"[]", options.RawGetString("of"), depth+1)
	}
	if applies("default", "integer", "number", "string", "list", "table", "boolean") {
		if a.kind == "list" && a.fallback == "{}" {
			a.fallback = "[]"
		}
		if _, err := c.fitValue(a, nil, name, []byte(a.fallback)); err != nil {
			c.fail("the default of args.%v", err)
		}
	}
	return a
}

// fit checks the arguments of a player's event, or of a job if p is nil, and makes them a table. The error names the field.
func (s *Scripts) fit(declared schema, p *zone.Player, args string) (lua.LValue, error) {
	args = cmp.Or(args, "{}")
	if declared == nil {
		return s.vm.Decode(args)
	}
	var given map[string]json.RawMessage
	if err := json.Unmarshal([]byte(args), &given); err != nil {
		return nil, errors.New("the arguments must have names, as in { name = value }, and not be a list")
	}
	fitted := s.vm.L.CreateTable(0, max(len(declared), 1))
	var missing error
	for _, a := range declared {
		raw := given[a.name]
		delete(given, a.name)
		if raw == nil || string(raw) == "null" {
			raw = []byte(a.fallback)
		}
		if len(raw) == 0 {
			if !a.optional && missing == nil {
				missing = fmt.Errorf("%s is missing", a.name)
			}
			continue
		}
		value, err := s.fitValue(a, p, a.name, raw)
		if err != nil {
			return nil, err
		}
		fitted.RawSetString(a.name, value)
	}
	if len(given) > 0 {
		names := make([]string, len(declared))
		for i, a := range declared {
			names[i] = a.name
		}
		extra := slices.Min(slices.Collect(maps.Keys(given)))
		owner := "event"
		if p == nil {
			owner = "job"
		}
		unknown := fmt.Sprintf("%.64q is not an argument of this %s%s", extra, owner, suggest.Hint(extra, names))
		if missing != nil {
			return nil, fmt.Errorf("%w, and %s", missing, unknown)
		}
		return nil, errors.New(unknown)
	}
	return fitted, missing
}

func (s *Scripts) fitValue(a *argument, p *zone.Player, path string, raw json.RawMessage) (lua.LValue, error) {
	value, err := s.vm.Decode(string(raw))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	number, isNumber := value.(lua.LNumber)
	n := float64(number)
	switch text, isString := value.(lua.LString); {
	case a.kind == "boolean" && value.Type() == lua.LTBool, a.kind == "table" && raw[0] == '{':
		return value, nil
	case a.kind == "number" && isNumber, a.kind == "integer" && isNumber && n == math.Trunc(n) && math.Abs(n) <= maxInteger:
		return value, a.checkRange(path, n, "")
	case a.kind == "string" && isString:
		if a.oneOf != nil && !slices.Contains(a.oneOf, string(text)) {
			return nil, fmt.Errorf("%s must be one of: %s", path, strings.Join(a.oneOf, ", "))
		}
		return value, a.checkRange(path, float64(utf8.RuneCountInString(string(text))), " characters long")
	case a.kind == "list" && raw[0] == '[':
		return value, s.fitList(a, p, path, raw, value.(*lua.LTable))
	case a.kind == "entity":
		if id := events.EntityID(n); p != nil && isNumber && float64(id) == n && p.Seen(id) != nil {
			return s.entity(p.Seen(id)), nil
		}
		return nil, fmt.Errorf("%s must be the id of an entity in view", path)
	case a.kind == "integer":
		return nil, fmt.Errorf("%s must be an integer", path)
	case a.kind == "table":
		return nil, fmt.Errorf("%s must be a JSON object", path)
	}
	return nil, fmt.Errorf("%s must be a %s", path, a.kind)
}

func (s *Scripts) fitList(a *argument, p *zone.Player, path string, raw json.RawMessage, list *lua.LTable) error {
	if err := a.checkRange(path, float64(list.Len()), " items long"); err != nil || a.of == nil {
		return err
	}
	var items []json.RawMessage
	if err := json.Unmarshal(raw, &items); err != nil {
		return err
	}
	for i, item := range items {
		value, err := s.fitValue(a.of, p, fmt.Sprintf("%s[%d]", path, i+1), item)
		if err != nil {
			return err
		}
		list.RawSetInt(i+1, value)
	}
	return nil
}

func (a *argument) checkRange(path string, n float64, unit string) error {
	if n < a.min {
		return fmt.Errorf("%s must be at least %.16g%s", path, a.min, unit)
	}
	if n > a.max {
		return fmt.Errorf("%s must be at most %.16g%s", path, a.max, unit)
	}
	return nil
}

package script

import (
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/manager/internal/zone"
)

// eventKind is a game's own event, as declared.
type eventKind struct {
	where  string
	run    *lua.LFunction
	schema schema // nil takes any arguments, unchecked
	rate   float64
	roles  []string
	waits  bool
}

func eventFields() []string { return []string{"args", "rate", "role", "run", "waits"} }

func declareEvent(c call, name string, fields *lua.LTable) {
	p := c.declaring()
	switch {
	case name == "walk" || name == "cast" || name == "talk":
		c.fail("that event is built in; handle it with on(%q, …)", name)
	case name == "interact" || name == "answer" || name == "logoff" || strings.HasPrefix(name, "$"):
		c.fail("that name is the server's own; choose another")
	case p.events[name] != nil:
		c.fail("it is declared already, at %s", p.events[name].where)
	}
	c.check((&events.Event{Kind: events.KindGame, Name: name}).Check())
	c.onlyFields(fields, "it", eventFields())
	kind := &eventKind{
		where: c.here(),
		run:   c.toFunction(fields.RawGetString("run"), "run"),
		rate:  c.toNumberIn(fields.RawGetString("rate"), "rate", 0, 1e-6, 1e6),
	}
	if waits := fields.RawGetString("waits"); waits != lua.LNil {
		kind.waits = bool(as[lua.LBool](c, waits, "waits", "true or false"))
	}
	if args := fields.RawGetString("args"); args != lua.LNil {
		kind.schema = c.readSchema(c.toTable(args, "args"))
	}
	switch role := fields.RawGetString("role").(type) {
	case *lua.LNilType:
	case *lua.LTable:
		kind.roles = c.toTexts(role, "role", zone.MaxChoices)
	default:
		kind.roles = []string{c.toString(role, "role")}
	}
	p.events[name] = kind
}

// toTexts reads a list of at least one string.
func (c call) toTexts(list *lua.LTable, what string, most int) []string {
	n := list.Len()
	if n < 1 || n > most {
		c.fail("%s must be a list of 1 to %d strings, not %d", what, most, n)
	}
	texts := make([]string, n)
	for i := range texts {
		texts[i] = c.toText(list.RawGetInt(i+1), fmt.Sprintf("%s[%d]", what, i+1))
	}
	return texts
}

// Declares reports whether the scripts have an event of that name.
func (s *Scripts) Declares(event string) bool { return s.program.events[event] != nil }

// Waits reports whether the scripts have an event of that name that waits.
func (s *Scripts) Waits(event string) bool {
	kind := s.program.events[event]
	return kind != nil && kind.waits
}

// Event implements zone.Rules, as does the method below.
func (s *Scripts) Event(p *zone.Player, name, args string) (string, error) {
	run, values, err := s.admit(p, name, args)
	if err != nil {
		return "", err
	}
	s.inEvent = true
	defer func() { s.inEvent = false }()
	return s.callForReply(run, s.entity(&p.Entity), values)
}

func (s *Scripts) WaitingEvent(p *zone.Player, name, args string) (zone.Body, error) {
	run, values, err := s.admit(p, name, args)
	if err != nil {
		return nil, err
	}
	return s.replying(run, s.entity(&p.Entity), values), nil
}

// admit checks an event against its declaration, and returns its handler and arguments.
func (s *Scripts) admit(p *zone.Player, name, args string) (*lua.LFunction, lua.LValue, error) {
	kind := s.program.events[name]
	switch {
	case kind == nil:
		return nil, nil, &zone.Rejection{Reason: events.ReasonUnknownEvent, Detail: fmt.Sprintf("no script declares the event %q", name)}
	case kind.roles != nil && !slices.ContainsFunc(kind.roles, func(role string) bool { return strings.EqualFold(role, p.Role) }):
		return nil, nil, &zone.Rejection{Reason: events.ReasonForbidden, Detail: "this needs the role " + strings.Join(kind.roles, " or ")}
	case kind.rate > 0 && !p.WithinRate(name, kind.rate):
		return nil, nil, &zone.Rejection{Reason: events.ReasonRateLimited, Detail: fmt.Sprintf("the limit is %g a second", kind.rate)}
	}
	values, err := s.fit(kind.schema, p, args)
	if err != nil {
		return nil, nil, badArguments(err)
	}
	return kind.run, values, nil
}

func badArguments(err error) error {
	detail := err.Error()
	return &zone.Rejection{Reason: events.ReasonBadArgs, Detail: strings.ToValidUTF8(detail[:min(len(detail), 500)], "")}
}

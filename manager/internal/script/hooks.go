package script

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/text/suggest"
	"github.com/superserver/superserver/manager/internal/tiled"
	"github.com/superserver/superserver/manager/internal/zone"
)

func hookNames() []string {
	return []string{"cast", "enter_area", "join", "leave", "leave_area", "login", "logout", "post", "start", "stop", "sync", "talk", "walk"}
}

func declareHook(c call) int {
	p, name := c.declaring(), c.toString(c.arg(1), "the hook's name")
	if !slices.Contains(hookNames(), name) {
		hint := suggest.Hint(name, hookNames())
		if hint == "" {
			hint = `; a game's own events are declared with event "name" {…}`
		}
		c.fail("there is no hook %q%s", name, hint)
	}
	p.hooks[name] = append(p.hooks[name], c.toFunction(c.arg(2), "the handler"))
	return 0
}

// run calls handlers in order, until one fails.
func (s *Scripts) run(handlers []*lua.LFunction, args ...lua.LValue) error {
	for _, fn := range handlers {
		if _, err := s.vm.Call(fn, args...); err != nil {
			return err
		}
	}
	return nil
}

// runWithData is run with JSON as the last argument. Each handler gets its own copy.
func (s *Scripts) runWithData(handlers []*lua.LFunction, data string, args ...lua.LValue) (err error) {
	for _, fn := range handlers {
		value := lua.LNil
		if data != "" {
			if value, err = s.vm.Decode(data); err != nil {
				return err
			}
		}
		if _, err = s.vm.Call(fn, append(args, value)...); err != nil {
			return err
		}
	}
	return nil
}

// callForReply calls a handler whose result is the verdict's reply.
func (s *Scripts) callForReply(fn *lua.LFunction, args ...lua.LValue) (string, error) {
	result, err := s.vm.Call(fn, args...)
	if err != nil {
		return "", err
	}
	return s.reply(fn, result)
}

// reply encodes what a handler has returned.
func (s *Scripts) reply(fn *lua.LFunction, result lua.LValue) (string, error) {
	reply, err := s.encode(result, events.MaxJSON)
	if err != nil {
		return "", blame(fn, "the reply", err)
	}
	return reply, nil
}

// Hook implements zone.Rules, as do the methods below.
func (s *Scripts) Hook(h zone.Hook, p *zone.Player) error {
	return s.run(s.program.hooks[string(h)], s.entity(&p.Entity))
}

func (s *Scripts) Walk(p *zone.Player, to events.Position) error {
	if len(s.program.walk) == 0 {
		return nil
	}
	return s.run(s.program.walk, s.entity(&p.Entity), lua.LNumber(to.X), lua.LNumber(to.Y))
}

func (s *Scripts) Cast(p *zone.Player, cast *events.Event, target *zone.Entity) (reply string, _ error) {
	aim := s.entity(target)
	if cast.AtPoint {
		aim = s.position(cast.Position)
	}
	for _, fn := range s.program.hooks["cast"] {
		result, err := s.callForReply(fn, s.entity(&p.Entity), lua.LString(cast.Name), aim)
		if err != nil {
			return "", err
		}
		if result != "" {
			reply = result
		}
	}
	return reply, nil
}

func (s *Scripts) Talk(p *zone.Player, text string) (string, error) {
	for _, fn := range s.program.hooks["talk"] {
		result, err := s.vm.Call(fn, s.entity(&p.Entity), lua.LString(text))
		if err != nil || result == lua.LFalse {
			return "", err
		}
		if t, ok := result.(*lua.LTable); ok && t.RawGetString("event") != lua.LNil {
			command, err := s.command(t)
			if err != nil {
				return "", blame(fn, "the event that it returned", err)
			}
			return "", &zone.Rejection{Command: command}
		}
		if replaced, ok := result.(lua.LString); ok {
			text = string(replaced)
			if err := zone.CheckText(text); err != nil {
				return "", blame(fn, "the replacement", err)
			}
		}
	}
	return text, nil
}

// command reads { event = NAME, args = {…} }, which a talk handler returns for a line that stands for an event.
func (s *Scripts) command(t *lua.LTable) (*zone.Command, error) {
	name, isText := t.RawGetString("event").(lua.LString)
	args := t.RawGetString("args")
	for key, _ := t.Next(lua.LNil); key != lua.LNil; key, _ = t.Next(key) {
		if fields := []string{"args", "event"}; !slices.Contains(fields, key.String()) {
			return nil, fmt.Errorf("it has no field %q%s", key.String(), suggest.Hint(key.String(), fields))
		}
	}
	switch {
	case !isText || args != lua.LNil && args.Type() != lua.LTTable:
		return nil, errors.New(`write it as { event = "name", args = { … } }`)
	case !s.Declares(string(name)):
		return nil, fmt.Errorf("no script declares %q%s", name, suggest.Hint(string(name), slices.Sorted(maps.Keys(s.program.events))))
	case s.zone.Changed():
		return nil, errors.New("a talk handler has changed something, which the event's verdict would not cover; leave all changes to the event")
	}
	encoded, err := s.encode(args, events.MaxJSON)
	return &zone.Command{Name: string(name), Args: encoded}, err
}

func (s *Scripts) Area(p *zone.Player, area *tiled.Object, entered bool) error {
	handlers := s.program.hooks["leave_area"]
	if entered {
		handlers = s.program.hooks["enter_area"]
	}
	if len(handlers) == 0 {
		return nil
	}
	return s.run(handlers, s.entity(&p.Entity), s.place(area))
}

func (s *Scripts) Stop() error { return s.run(s.program.hooks["stop"]) }

func (s *Scripts) TakesPosts() bool { return len(s.program.hooks["post"]) > 0 }

func (s *Scripts) Post(p *zone.Player, topic, data string) error {
	return s.runWithData(s.program.hooks["post"], data, s.entity(&p.Entity), lua.LString(topic))
}

func (s *Scripts) Message(topic, data string) error {
	return s.runWithData(s.program.subscribers[topic], data)
}

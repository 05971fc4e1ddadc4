package script

import (
	"cmp"
	"maps"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/tiled"
	"github.com/superserver/superserver/manager/internal/zone"
)

// npcKind is a kind of NPC, as declared.
type npcKind struct {
	where  string
	name   string
	speed  float64
	senses zone.Senses

	behave, dialogue                        *lua.LFunction
	onSpawn, onApproach, onTalk, onInteract *lua.LFunction
}

func npcFields() []string {
	return []string{"behave", "dialogue", "hearing", "name", "on_approach", "on_interact", "on_spawn", "on_talk", "range", "speed"}
}

func declareNPC(c call, name string, fields *lua.LTable) {
	p := c.declaring()
	if name == "" || name == events.PlayerKind {
		c.fail("choose another name for the kind")
	}
	if old := p.kinds[name]; old != nil {
		c.fail("it is declared already, at %s", old.where)
	}
	c.onlyFields(fields, "it", npcFields())
	handler := func(field string) *lua.LFunction {
		if v := fields.RawGetString(field); v != lua.LNil {
			return c.toFunction(v, field)
		}
		return nil
	}
	kind := &npcKind{
		where: c.here(), name: name,
		speed:  c.toNumberIn(fields.RawGetString("speed"), "speed", defaultNPCSpeed, 0, zone.MaxSpeed),
		behave: handler("behave"), dialogue: handler("dialogue"), onSpawn: handler("on_spawn"),
		onApproach: handler("on_approach"), onTalk: handler("on_talk"), onInteract: handler("on_interact"),
	}
	kind.senses = zone.Senses{
		Range:   c.toNumberIn(fields.RawGetString("range"), "range", defaultRange, 0, maxSense),
		Hearing: c.toNumberIn(fields.RawGetString("hearing"), "hearing", defaultHearing, 0, maxSense),
		Greets:  kind.onApproach != nil,
	}
	if kind.onTalk == nil {
		kind.senses.Hearing = 0
	}
	if v := fields.RawGetString("name"); v != lua.LNil {
		kind.name = c.toString(v, "name")
	}
	c.check(cmp.Or(zone.CheckName(name), zone.CheckName(kind.name)))
	p.kinds[name] = kind
}

func npcMembers() entityMembers {
	m := commonMembers()
	npcMethod := func(fn func(call, *zone.Entity) int) member[*zone.Entity] {
		return method(func(c call, e *zone.Entity) int {
			if e.Player != nil { // as in self.follow(player)
				c.fail("this is an NPC's method: call it with a colon, as in self:%s()", c.name)
			}
			return fn(c, e)
		})
	}
	maps.Copy(m, entityMembers{
		"home":       field(func(s *Scripts, e *zone.Entity) lua.LValue { return s.position(s.binding(e).home) }),
		"properties": field(npcProperties),
		"walk_to": npcMethod(func(c call, e *zone.Entity) int {
			c.mustBeInTask()
			to, _ := c.where(1, e.Position())
			return c.suspend(e.WalkTo(to))
		}),
		"follow":  npcMethod(follow),
		"stop":    npcMethod(func(c call, e *zone.Entity) int { return c.done(e.Stop()) }),
		"ask":     npcMethod(func(c call, e *zone.Entity) int { return c.ask(e, c.toPlayer(c.arg(1), "the one asked"), 2) }),
		"despawn": npcMethod(func(c call, e *zone.Entity) int { return c.done(e.Despawn()) }),
	})
	return m
}

func npcProperties(s *Scripts, e *zone.Entity) lua.LValue {
	b := s.binding(e)
	if b.properties == nil {
		b.properties = s.table()
	}
	return b.properties
}

func follow(c call, e *zone.Entity) int {
	c.mustBeInTask()
	target, options := c.toEntity(c.arg(1), "the target"), c.options(2, []string{"timeout", "within"})
	within := c.toNumberIn(options.RawGetString("within"), "within", 1, 0, maxSense)
	timeout := c.toNumberIn(options.RawGetString("timeout"), "timeout", 0, 0.001, maxSeconds)
	return c.suspend(e.Follow(target, max(within, 0.01), c.toDuration(lua.LNumber(timeout), "timeout")))
}

func (s *Scripts) spawnFromMap(o *tiled.Object) error {
	name := ""
	if layout.Kind(o) != o.Name {
		name = o.Name
	}
	_, err := s.spawn(layout.Kind(o), name, layout.At(o), s.properties(o.Properties))
	return err
}

// Spawn is zone:spawn for a test.
func (s *Scripts) Spawn(kind string, at events.Position) (*zone.Entity, error) {
	return s.spawn(kind, "", at, nil)
}

// spawn adds an NPC, runs its on_spawn and starts its behave.
func (s *Scripts) spawn(kindName, name string, at events.Position, properties *lua.LTable) (*zone.Entity, error) {
	kind, err := cmp.Or(s.loading, s.program).kind(kindName)
	if err != nil {
		return nil, err
	}
	e, err := s.zone.Spawn(kindName, cmp.Or(name, kind.name), at, kind.speed)
	if err != nil {
		return nil, err
	}
	b := s.binding(e)
	b.home, b.properties = e.Position(), properties
	if err := s.animate(e, kind); err != nil {
		return e, err
	}
	if kind.onSpawn != nil {
		if _, err = s.vm.Call(kind.onSpawn, b.object); err != nil {
			return e, err
		}
	}
	return e, nil
}

func (s *Scripts) animate(e *zone.Entity, kind *npcKind) (err error) {
	b := s.binding(e)
	e.SetSenses(kind.senses)
	if b.behave = nil; kind.behave != nil {
		b.behave, err = s.zone.Start(zone.TaskConfig{
			What: "behave", Owner: e, Body: s.bodies(kind.behave, b.object), Code: kind.behave.Proto, Retry: true, Renewed: true,
		})
	}
	return err
}

// renew gives a live NPC the running program's code. A name or speed that is
// still the declared one follows the declaration.
func (s *Scripts) renew(e *zone.Entity, old *npcKind) error {
	kind := s.program.kinds[e.Kind]
	if kind == nil {
		return e.Despawn()
	}
	if behave := s.binding(e).behave; behave != nil {
		if err := behave.Retire(); err != nil {
			return err
		}
	}
	name, speed := e.Name(), e.Speed()
	if name == old.name {
		name = kind.name
	}
	if speed == old.speed {
		speed = kind.speed
	}
	return cmp.Or(e.Rename(name), e.SetSpeed(speed), s.animate(e, kind))
}

// Approach implements zone.Rules, as do the methods below.
func (s *Scripts) Approach(e *zone.Entity, p *zone.Player) error {
	_, err := s.vm.Call(s.program.kinds[e.Kind].onApproach, s.entity(e), s.entity(&p.Entity))
	return err
}

func (s *Scripts) Hear(e *zone.Entity, p *zone.Player, text string) (err error) {
	if fn := s.program.kinds[e.Kind].onTalk; fn != nil {
		_, err = s.vm.Call(fn, s.entity(e), s.entity(&p.Entity), lua.LString(text))
	}
	return err
}

func (s *Scripts) Interact(e *zone.Entity, p *zone.Player) (reply string, dialogue zone.Body, err error) {
	kind := s.program.kinds[e.Kind]
	if kind.onInteract == nil && kind.dialogue == nil {
		return "", nil, &zone.Rejection{Reason: events.ReasonNoTarget, Detail: e.Name() + " has nothing to say"}
	}
	if kind.onInteract != nil {
		reply, err = s.callForReply(kind.onInteract, s.entity(e), s.entity(&p.Entity))
	}
	if kind.dialogue != nil {
		dialogue = s.bodies(kind.dialogue, s.entity(e), s.entity(&p.Entity))()
	}
	return reply, dialogue, err
}

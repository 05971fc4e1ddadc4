package script

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/internal/text/suggest"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/luavm"
	"github.com/superserver/superserver/manager/internal/world"
	"github.com/superserver/superserver/manager/internal/zone"
)

// Program is one loading of a world's scripts into a zone: what they declared.
type Program struct {
	// Cost is the script budget that its slowest file needed to load.
	Cost time.Duration

	env         *lua.LTable
	hooks       map[string][]*lua.LFunction
	walk        []*lua.LFunction // hooks["walk"], without the look-up
	events      map[string]*eventKind
	jobs        map[string]*jobKind
	kinds       map[string]*npcKind
	subscribers map[string][]*lua.LFunction
	timers      []*timer // made while loading, and started with the program
}

// Load runs a world's files without changing the zone, so that a reload can be
// given up. Each file has the budget, and the error joins one for each that failed.
func (s *Scripts) Load(w *world.World, budget time.Duration) (*Program, error) {
	p := &Program{
		env: s.vm.NewEnv(), hooks: map[string][]*lua.LFunction{}, events: map[string]*eventKind{},
		jobs: map[string]*jobKind{}, kinds: map[string]*npcKind{}, subscribers: map[string][]*lua.LFunction{},
	}
	s.addGlobals(p.env, w)
	s.loading = p
	clear(s.slipped)
	defer func() { s.loading = nil }()
	var problems []error
	for _, script := range w.Scripts {
		_, err := s.vm.CallWithin(min(budget, LoadBudget), s.vm.Load(script.Chunk, p.env))
		p.Cost = max(p.Cost, s.vm.Cost())
		if zone.RanAway(err) { // stop: if the endless loop is in a library, every other file would meet it too
			return p, errors.Join(append([]error{err}, problems...)...)
		}
		if err != nil {
			problems = append(problems, err)
		}
	}
	if len(problems) == 0 {
		problems = p.checkMap(s.zone.Layout)
	}
	p.walk = p.hooks["walk"]
	return p, errors.Join(problems...)
}

// Cost is that of the program that runs.
func (s *Scripts) Cost() time.Duration { return s.program.Cost }

// Globals lists the global variables that have a value.
func (p *Program) Globals() (names []string) {
	p.env.ForEach(func(name, _ lua.LValue) { names = append(names, name.String()) })
	return names
}

// TrialKey is the instance key used when scripts are only being tried out, by the checker or before a reload.
const TrialKey = "uid:1"

// Rehearse loads a world's scripts into an empty stand-in for a zone, with no players and no database.
// The program that it returns tells what the files declared, but cannot be run.
func Rehearse(w *world.World, l *layout.Layout, now time.Time) (*Program, error) {
	empty := zone.Config{Layout: l, Atlas: w.Atlas, View: 1, Speed: 1, Origin: now}
	if l.Instanced() {
		empty.Instance = TrialKey
	}
	s := New(Config{Zone: zone.New(empty, now), Log: func(_, _ string) {}})
	defer s.Close()
	return s.Load(w, LoadBudget)
}

// Kinds lists the kinds of NPC that the program declares.
func (p *Program) Kinds() []string { return slices.Sorted(maps.Keys(p.kinds)) }

func (p *Program) kind(name string) (*npcKind, error) {
	if kind := p.kinds[name]; kind != nil {
		return kind, nil
	}
	return nil, fmt.Errorf("no script declares npc %q%s", name, suggest.Hint(name, p.Kinds()))
}

func (p *Program) checkMap(l *layout.Layout) (problems []error) {
	for _, o := range l.Objects {
		if o.Class == layout.NPC {
			if _, err := p.kind(layout.Kind(o)); err != nil {
				problems = append(problems, &luavm.Error{File: l.File, Line: o.Line, Message: err.Error()})
			}
		}
	}
	return problems
}

// Start makes a program the first that runs: it spawns the map's NPCs, then
// runs on("start").
func (s *Scripts) Start(p *Program) {
	s.Swap(p)
	for _, o := range s.zone.Layout.Objects {
		if o.Class == layout.NPC {
			s.zone.Atomically("spawn", func() error { return s.spawnFromMap(o) })
		}
	}
	s.zone.Atomically("start", func() error {
		for _, fn := range p.hooks["start"] {
			if _, err := s.vm.CallWithin(LoadBudget, fn); err != nil {
				return err
			}
		}
		return nil
	})
}

// Swap makes a program the one that runs. NPCs take its code, and the timers
// made at load time start over.
func (s *Scripts) Swap(p *Program) {
	old, npcs := s.program, s.zone.NPCs() // listed first, since deferred handlers may spawn more NPCs below
	s.program = p
	s.zone.Atomically("reload", func() error {
		for _, t := range old.timers {
			if t.task != nil {
				if err := t.task.Retire(); err != nil {
					return err
				}
			}
		}
		return nil
	})
	old.timers = nil
	for _, t := range p.timers {
		if !t.canceled {
			s.zone.Atomically(t.config.What, func() (err error) {
				t.task, err = s.zone.Start(t.config)
				return err
			})
		}
	}
	for _, e := range npcs {
		if e.Valid() {
			s.zone.Atomically("reload", func() error { return s.renew(e, old.kinds[e.Kind]) })
		}
	}
	s.zone.CheckAllPosts()
	s.zone.RenewJobs()
}

var _ zone.Rules = (*Scripts)(nil)

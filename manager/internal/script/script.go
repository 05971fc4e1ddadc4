// Package script binds a zone to Lua. It is a thin layer: the zone keeps the
// game's state, and this package what the scripts have declared. The zone's
// goroutine owns it. docs/scripting.md is the reference for what it offers.
package script

import (
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/luavm"
	"github.com/superserver/superserver/manager/internal/world"
	"github.com/superserver/superserver/manager/internal/zone"
)

const (
	// LoadBudget is for loading one file and for on("start"), which may build
	// a world of thousands of NPCs while nobody waits.
	LoadBudget = 5 * time.Second
	// maxSeconds bounds a wait or a timer's period: ten years.
	maxSeconds = 10 * 365 * 24 * 3600
	// maxLogBytes cuts a line of log.
	maxLogBytes = 4000

	// The costs, in steps of a script's budget, of functions that search or list.
	looksPerStep = 2  // entities or keys examined for one step
	tilesPerStep = 4  // tiles examined for one step
	sortSteps    = 6  // for each thing sorted
	tableSteps   = 40 // for each table of properties

	// An NPC's defaults, in units, and the most that it can notice.
	defaultNPCSpeed = 3
	defaultRange    = 5
	defaultHearing  = 8
	maxSense        = 100
)

// Config sets up a zone's scripts.
type Config struct {
	Zone *zone.Zone
	Seed uint64
	// Log gets what scripts log or print, with its "file:line".
	Log func(where, text string)
	// Spent, if set, gets the time that handlers and tasks take, by their file.
	Spent func(file string, took time.Duration)
	// Warn, if set, is told of calls that run but are probably mistakes (see package slip), once for each line.
	Warn func(world.Problem)
	// Budget is each handler's; luavm.DefaultBudget if zero.
	Budget time.Duration
}

// Scripts is one zone's Lua state. It is the zone's Rules.
type Scripts struct {
	zone    *zone.Zone
	vm      *luavm.VM
	log     func(where, text string)
	program *Program // the code that runs
	loading *Program // the code whose files are being run, if any

	change  firstChange // of the task that is running
	inEvent bool        // the run of an event that does not wait is in progress

	warn    func(world.Problem)
	slipped map[line]bool // the lines warned of since the scripts were last loaded

	playerType, npcType, taskType *lua.LTable
	objectType                    *lua.LTable
	zoneObject                    *lua.LUserData
	zoneState                     *lua.LTable
}

// New gives a zone scripts, as yet with no code; see Load.
func New(cfg Config) *Scripts {
	s := &Scripts{zone: cfg.Zone, log: cfg.Log, program: &Program{}, warn: cfg.Warn, slipped: map[line]bool{}}
	s.vm = luavm.New(luavm.Config{Seed: cfg.Seed, Print: cfg.Log, Spent: cfg.Spent, Now: cfg.Zone.Now, Budget: cfg.Budget})
	s.playerType = newType(s, "player", playerMembers())
	s.npcType = newType(s, "NPC", npcMembers())
	s.taskType = newType(s, "task", taskMembers())
	s.objectType = newType(s, "shared object", objectMembers())
	s.zoneObject = s.object(s.zone, newType(s, "zone", zoneMembers()))
	s.zoneState = s.table()
	cfg.Zone.SetRules(s)
	return s
}

// Close frees the Lua state.
func (s *Scripts) Close() { s.vm.Close() }

func (s *Scripts) table() *lua.LTable { return s.vm.L.CreateTable(0, 1) }

func (s *Scripts) object(value any, metatable *lua.LTable) *lua.LUserData {
	return &lua.LUserData{Value: value, Metatable: metatable}
}

package realm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
)

func TestTheDirectoryAgreesWithItsModelInAnyOrderOfWork(t *testing.T) {
	accepted := map[string]int{}
	for seed := range uint64(30) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m := &model{
				fixture: newFixture(t, Config{World: withInstances(modelScript)}), random: rand.New(rand.NewPCG(seed, 0)),
				newest: map[uint64]*client{}, mayEnd: map[*client][]cryptoudp.Reason{}, mustEnd: map[*client]bool{},
			}
			m.reopens = true
			m.gateways = []*gateway{m.connect(), m.connect()}
			for range 3 {
				for range 120 {
					m.act(seed%3 > 0, seed%3 == 2)
					for range m.random.IntN(24) {
						m.workOnce(m.random)
						m.checkPlaces()
					}
				}
				m.Advance(100 * time.Millisecond)
				m.checkSessions()
			}
			for i := range m.gateways {
				m.loseGateway(i)
			}
			m.RunUntilIdle()
			m.checkSessions()
			m.checkStore()
			m.checkObjects()
			m.checkInstances()
			for _, c := range m.clients {
				for _, v := range c.verdicts {
					accepted[m.reply(v).Did]++
				}
			}
		})
	}
	for _, did := range []string{"go", "give", "enter", "slay", "close", "back"} {
		if accepted[did] < 30 {
			t.Errorf("%s was accepted only %d times", did, accepted[did])
		}
	}
}

func TestAPlayerWhoIsEvictedOnTheWayInDoesNotEnterTheReopenedZone(t *testing.T) {
	f := newFixture(t, Config{World: threeZones(modelScript)})
	f.reopens = true
	g := f.connect()
	ana := g.join("ana")
	f.RunUntilIdle()
	must(f.lease.LoadZone(t.Context(), "a"))
	ana.send("earn", "")
	f.turn(f.runner("a"))
	ben := g.join("ben")
	f.runPending() // the commit is refused, and then ben is loaded
	f.RunUntilIdle()
	if players := f.Zone("a").Players(); ben.closed == nil || len(players) > 0 {
		t.Errorf("ben has %+v, and the zone %d players", ben.closed, len(players))
	}
}

// act does one thing that a player, a gateway, the database, the clock or the machine might.
func (m *model) act(mayLoseZones, mayCrash bool) {
	pick := func(choices ...string) string { return choices[m.random.IntN(len(choices))] }
	through, roll := m.random.IntN(len(m.gateways)), m.random.IntN(100)
	if roll < 12 || len(m.clients) == 0 {
		m.join(m.gateways[through], pick("ana", "ben", "cy"))
		return
	}
	switch c := m.clients[max(0, len(m.clients)-1-m.random.IntN(4))]; {
	case c.gateway != m.gateways[0] && c.gateway != m.gateways[1]:
		m.join(m.gateways[through], pick("ana", "ben", "cy"))
	case roll < 18:
		c.send("earn", "")
	case roll < 28:
		c.send("go", travelTo(pick("a", "b", "c")))
	case roll < 50:
		c.send("give", fmt.Sprintf(`{"from":%q,"to":%q}`, pick(modelObjects...), pick(modelObjects...)))
	case roll < 66:
		c.send("enter", fmt.Sprintf(`{"map":%q,"key":%q}`, pick("cave", "cave", "house"), pick("red", "blue")))
	case roll < 76:
		c.send("slay", "")
	case roll < 85:
		c.send(pick("close", "back"), "")
	case roll < 87:
		m.cause(c, cryptoudp.ReasonKicked, false)
		c.send("quit", "")
	case roll < 90:
		m.cause(c, 0, true)
		c.input(link.Input{Kind: link.Leave})
	case roll < 92:
		m.loseGateway(through)
	case roll < 96:
		m.now = m.now.Add([]time.Duration{time.Second, 11 * time.Second, 61 * time.Second, 11 * time.Minute}[m.random.IntN(4)])
	case mayLoseZones && roll < 99:
		m.loseZone(m.runners()[m.random.IntN(len(m.runners()))])
	case mayCrash && roll == 99:
		m.crash(0)
		m.crashed, m.gateways = true, []*gateway{m.connect(), m.connect()}
	}
}

// model is what the directory should make of joins, travels and ends that race each other.
type model struct {
	*fixture
	random   *rand.Rand
	gateways []*gateway
	newest   map[uint64]*client             // by character
	mayEnd   map[*client][]cryptoudp.Reason // the ends that each session has been given cause for
	mustEnd  map[*client]bool

	lostZone, crashed bool
}

// Every accepted event adds one to the character's count, and replies with it.
const modelScript = `
on("login", function(player) player:add("logins", 1) end)
on("logout", function(player) player:add("logouts", 1) end)
local function counted(name, run, waits)
  event(name) { waits = waits, run = function(player, args)
    local reply = run(player, args) or {}
    reply.did, reply.count = name, player:add("count", 1)
    return reply
  end }
end
counted("earn", function() end)
counted("go", function(player, args) player:travel(args.to) end)
counted("quit", function(player) player:kick() end)
counted("give", function(player, args)
  local from, to = shared.hold(args.from, args.to)
  from:add("gold", -2)
  to:add("gold", 1)
  player:add("gold", 1)
  return { of = from.name, use = from:add("uses", 1) }
end, true)
counted("enter", function(player, args) player:travel(args.map, { instance = args.key }) end)
counted("slay", function()
  if not zone.instance or zone:get("slain") then reject("no_boss") end
  zone:set("slain", true)
  if zone.name == "house" then return { of = zone.instance } end
end)
counted("close", function() if zone.instance then zone:close() else reject("outside") end end)
counted("back", function(player) if zone.instance then player:travel_back() else reject("outside") end end)`

var modelObjects = []string{"bank:1", "bank:2", "bank:3"}

type modelReply struct {
	Did, Of    string
	Count, Use int
}

// reply is empty for a rejection.
func (m *model) reply(v wire.Verdict) (r modelReply) {
	if v.Accepted {
		if err := json.Unmarshal([]byte(v.Reply), &r); err != nil {
			m.t.Fatal(err)
		}
	}
	return r
}

func (m *model) cause(c *client, reason cryptoudp.Reason, certain bool) {
	m.mayEnd[c] = append(m.mayEnd[c], reason)
	m.mustEnd[c] = m.mustEnd[c] || certain
}

func (m *model) join(g *gateway, name string) {
	c := g.join(name)
	if old := m.newest[c.character]; old != nil {
		m.cause(old, cryptoudp.ReasonReplaced, true)
	}
	m.newest[c.character] = c
}

func (m *model) loseGateway(i int) {
	for _, c := range m.clients {
		if c.gateway == m.gateways[i] {
			m.cause(c, cryptoudp.ReasonRestart, true)
		}
	}
	m.gateways[i].port.Close()
	m.gateways[i] = m.connect()
}

// loseZone has the database refuse a zone's next commit, so that its players are evicted.
func (m *model) loseZone(run *runner) {
	if run.started.Load() {
		must(run.load(m.t.Context()))
		m.lostZone = true
	}
}

// checkPlaces holds at every moment: a character is in one zone at most, and a key has one zone for its map.
func (m *model) checkPlaces() {
	places, runs := map[uint64]string{}, map[instanceName]string{}
	for _, z := range m.Zones() {
		name := instanceName{z.Layout.Name, z.Instance}
		if other, ok := runs[name]; ok {
			m.t.Fatalf("%v runs as %s and as %s", name, other, z.ID)
		}
		runs[name] = z.ID
		for _, p := range z.Players() {
			if other, ok := places[p.UID]; ok {
				m.t.Fatalf("character %d is in %s and in %s", p.UID, other, z.ID)
			}
			places[p.UID] = z.ID
		}
	}
}

// checkSessions holds once nothing is under way.
func (m *model) checkSessions() {
	want := map[uint64]string{}
	for _, c := range m.clients {
		evicted := (m.lostZone || m.crashed) && c.closed != nil && c.closed.Reason == cryptoudp.ReasonRestart
		switch {
		case c.closed == nil && m.mustEnd[c]:
			m.t.Fatalf("session %d outlived %v", c.id, m.mayEnd[c])
		case c.closed == nil && len(c.verdicts) != int(c.refs):
			m.t.Fatalf("session %d has %d verdicts for %d events", c.id, len(c.verdicts), c.refs)
		case c.closed == nil:
			want[c.character] = c.placement.Zone
		case !evicted && !slices.Contains(m.mayEnd[c], c.closed.Reason):
			m.t.Fatalf("session %d ended as %v, with cause only for %v", c.id, c.closed.Reason, m.mayEnd[c])
		}
	}
	listed, present := map[uint64]string{}, map[uint64]string{}
	for character, resident := range m.Residents() {
		listed[character] = resident.Zone
	}
	for _, z := range m.Zones() {
		for _, p := range z.Players() {
			present[p.UID] = z.ID
		}
	}
	if !maps.Equal(listed, want) || !maps.Equal(present, want) {
		m.t.Fatalf("clients were placed in %v, the directory lists %v, and the zones hold %v", want, listed, present)
	}
}

// checkStore holds once everyone has left: what was accepted is stored, each once, and nothing else is.
func (m *model) checkStore() {
	counts := map[uint64][]int{}
	for _, c := range m.clients {
		for _, v := range c.verdicts {
			if v.Accepted {
				counts[c.character] = append(counts[c.character], m.reply(v).Count)
			}
		}
	}
	for character := range m.newest {
		stored := must(m.lease.LoadCharacter(m.t.Context(), character)).Values
		count, _ := strconv.Atoi(stored["count"])
		m.checkCount(fmt.Sprint("character ", character), counts[character], count)
		if !m.lostZone && !m.crashed && stored["logins"] != stored["logouts"] {
			m.t.Fatalf("character %d has %v", character, stored)
		}
	}
	if reloads := m.Stats().ZoneReloads; !m.lostZone && reloads > 0 {
		m.t.Fatalf("%d commits were refused for no cause", reloads)
	}
}

// checkCount compares a stored count with the values of it that were confirmed. Only
// a crash can store one without confirming it.
func (m *model) checkCount(of string, told []int, stored int) {
	slices.Sort(told)
	twice := len(slices.Compact(slices.Clone(told))) < len(told)
	if twice || len(told) > 0 && told[len(told)-1] > stored || !m.crashed && stored != len(told) {
		m.t.Fatalf("%s has %d stored, after the counts %v were confirmed", of, stored, told)
	}
}

// checkObjects holds at the end: no use of an object was lost, and neither was any gold.
func (m *model) checkObjects() {
	uses, gold := map[string][]int{}, 0
	for _, c := range m.clients {
		for _, v := range c.verdicts {
			if r := m.reply(v); r.Did == "give" {
				uses[r.Of] = append(uses[r.Of], r.Use)
			}
		}
	}
	for _, name := range modelObjects {
		m.checkCount(name, uses[name], m.stored(name, "uses"))
		gold += m.stored(name, "gold")
	}
	for _, c := range m.newest {
		gold += c.stored("gold")
	}
	expect(m.t, "all the gold", gold, 0)
}

// checkInstances holds at the end: each boss was slain once, and in time all is forgotten.
func (m *model) checkInstances() {
	slain := map[string]bool{}
	for _, c := range m.clients {
		for i, v := range c.verdicts {
			if r := m.reply(v); r.Did == "slay" {
				boss := cmp.Or(r.Of, c.toldIn[i]) // a house's stays slain in its later runs
				expect(m.t, "a second reward in "+boss, slain[boss], false)
				slain[boss] = true
			}
		}
	}
	for range 2 { // an instance that loses its zone as it ends lingers once more
		m.skip(restartLinger + time.Minute)
	}
	m.expectForgotten()
}

// expectForgotten holds once nobody has played for a while.
func (f *fixture) expectForgotten() {
	f.t.Helper()
	all := &f.instances
	expect(f.t, "instances, by id, name, player and rest", [4]int{len(all.byID), len(all.latest), len(all.begunBy), len(all.dormant)}, [4]int{})
	expect(f.t, "zones", len(f.Stats().Zones), 3)
	expect(f.t, "held objects", len(f.holds.objects), 0)
	expect(f.t, "groups", len(f.directory.groups), 0)
	expect(f.t, "stored instances", len(must(f.lease.StartWorld(f.t.Context())).Instances), 0)
}

func travelTo(zone string) string { return fmt.Sprintf(`{"to":%q}`, zone) }

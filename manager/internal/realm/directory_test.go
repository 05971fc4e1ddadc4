package realm

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/internal/link"
)

func TestTheDirectoryAgreesWithItsModelInAnyOrderOfWork(t *testing.T) {
	for seed := range uint64(30) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m := &model{
				fixture: newFixture(t, Config{World: threeZones(modelScript)}), random: rand.New(rand.NewPCG(seed, 0)),
				newest: map[uint64]*client{}, mayEnd: map[*client][]cryptoudp.Reason{}, mustEnd: map[*client]bool{},
			}
			m.reopens = true
			m.gateways = []*gateway{m.connect(), m.connect()}
			for range 3 {
				for range 80 {
					m.act(seed%3 == 1, seed%3 > 0)
					for range m.random.IntN(8) {
						m.workOnce()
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
		})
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

// act does one thing that a player, a gateway or the database might.
func (m *model) act(mayLoseZones, mayStopZones bool) {
	zone, gateway := string(rune('a'+m.random.IntN(3))), m.random.IntN(len(m.gateways))
	roll := m.random.IntN(100)
	if roll < 20 || len(m.clients) == 0 {
		m.join(m.gateways[gateway], []string{"ana", "ben", "cy"}[m.random.IntN(3)])
		return
	}
	switch c := m.clients[max(0, len(m.clients)-1-m.random.IntN(4))]; {
	case roll < 50:
		c.send("earn", "")
	case roll < 82:
		c.send("go", travelTo(zone))
	case roll < 86:
		m.cause(c, cryptoudp.ReasonKicked, false)
		c.send("quit", "")
	case roll < 92:
		m.cause(c, 0, true)
		c.input(link.Input{Kind: link.Leave})
	case roll < 95:
		m.loseGateway(gateway)
	case mayLoseZones && roll < 98:
		m.loseZone(zone)
	case mayStopZones && zone != "a":
		m.startOrStop(zone)
	}
}

// workOnce gives a turn to one zone, or to one call to the database, whichever it draws.
func (m *model) workOnce() {
	i := m.random.IntN(len(m.runners()) + len(m.pending))
	if i < len(m.runners()) {
		m.turn(m.runners()[i])
		return
	}
	i -= len(m.runners())
	call := m.pending[i]
	m.pending = slices.Delete(m.pending, i, i+1)
	call()
}

// model is what the directory should make of joins, travels and ends that race each other.
type model struct {
	*fixture
	random   *rand.Rand
	gateways []*gateway
	newest   map[uint64]*client             // by character
	mayEnd   map[*client][]cryptoudp.Reason // the ends that each session has been given cause for
	mustEnd  map[*client]bool

	lostZone, stoppedZone bool
}

// Every accepted event adds one to the character's count, and replies with it.
const modelScript = `
on("login", function(player) player:add("logins", 1) end)
on("logout", function(player) player:add("logouts", 1) end)
event "earn" { run = function(player) return player:add("count", 1) end }
event "go" { run = function(player, args) player:travel(args.to) return player:add("count", 1) end }
event "quit" { run = function(player) player:kick() return player:add("count", 1) end }`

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
func (m *model) loseZone(name string) {
	must(m.lease.LoadZone(m.t.Context(), name))
	m.lostZone = true
}

// startOrStop ends a zone that runs, with its sessions, and starts one that does not.
func (m *model) startOrStop(id string) {
	if m.runner(id) != nil {
		m.stoppedZone = true
		must(m.StopZone(id))
	} else {
		m.runMap(id, id)
	}
}

// checkPlaces holds at every moment: a character is in one zone at most.
func (m *model) checkPlaces() {
	places := map[uint64]string{}
	for _, z := range m.Stats().Zones {
		for _, p := range m.Zone(z.Name).Players() {
			if other, ok := places[p.UID]; ok {
				m.t.Fatalf("character %d is in %s and in %s", p.UID, other, z.Name)
			}
			places[p.UID] = z.Name
		}
	}
}

// checkSessions holds once nothing is under way.
func (m *model) checkSessions() {
	want := map[uint64]string{}
	for _, c := range m.clients {
		evicted := (m.lostZone || m.stoppedZone) && c.closed != nil && c.closed.Reason == cryptoudp.ReasonRestart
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
	for _, z := range m.Stats().Zones {
		for _, p := range m.Zone(z.Name).Players() {
			present[p.UID] = z.Name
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
				counts[c.character] = append(counts[c.character], must(strconv.Atoi(v.Reply)))
			}
		}
	}
	for character := range m.newest {
		stored := must(m.lease.LoadCharacter(m.t.Context(), character)).Values
		for i, count := range counts[character] {
			if count != i+1 {
				m.t.Fatalf("character %d was told the counts %v", character, counts[character])
			}
		}
		if count, _ := strconv.Atoi(stored["count"]); count != len(counts[character]) {
			m.t.Fatalf("character %d had %d events accepted, and %d stored", character, len(counts[character]), count)
		}
		if !m.lostZone && stored["logins"] != stored["logouts"] {
			m.t.Fatalf("character %d has %v", character, stored)
		}
	}
	if reloads := m.Stats().ZoneReloads; !m.lostZone && reloads > 0 {
		m.t.Fatalf("%d commits were refused for no cause", reloads)
	}
}

func travelTo(zone string) string { return fmt.Sprintf(`{"to":%q}`, zone) }

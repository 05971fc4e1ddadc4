package realm

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
	"golang.org/x/sync/errgroup"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/world"
)

const dungeonScript = `
event "go" { run = function(player, args) player:travel(args.to) end }
event "enter" { run = function(player, args)
  player:add("fares", 1)
  player:travel(args.map or "cave", { instance = args.key })
  if args.regret then reject("no") end
end }
event "slay" { run = function(player)
  if not zone.instance or zone:get("slain") then reject("no_boss") end
  zone:set("slain", true)
  return player:add("rewards", 1)
end }
event "where" { run = function() return zone.name .. " " .. (zone.instance or "-") end }
event "close" { run = function() zone:close() end }
event "back" { run = function(player) player:travel_back() end }
on("stop", function() schedule("count", now()) end)
job "count" { run = function() shared.hold("log"):add("stops", 1) end }`

const red = `{"key":"red"}`

func newDungeon(t *testing.T) *fixture {
	return newFixture(t, Config{World: withInstances(dungeonScript)})
}

func (c *client) where() string { return strings.Trim(c.ask("where", ""), `"`) }

func (c *client) logOff() {
	c.input(link.Input{Kind: link.Leave})
	c.f.RunUntilIdle()
}

// avatars counts the places where a character stands.
func (f *fixture) avatars(character uint64) (n int) {
	for _, z := range f.Zones() {
		for _, p := range z.Players() {
			if p.UID == character {
				n++
			}
		}
	}
	return n
}

func TestThoseWithOneKeyMeetAndEachRunHasItsOwnNameAndValues(t *testing.T) {
	f := newDungeon(t)
	ana, ben, cy := f.enter("ana"), f.enter("ben"), f.enter("cy")
	ana.ask("enter", red)
	ben.ask("enter", red)
	cy.ask("enter", "")
	expect(t, "without a key", cy.where(), fmt.Sprint("cave uid:", cy.character))
	expect(t, "who shares a zone", [2]bool{ana.placement.Zone == ben.placement.Zone, ana.placement.Zone == cy.placement.Zone}, [2]bool{true, false})
	expect(t, "the bosses", [3]string{ana.ask("slay", ""), ben.ask("slay", ""), cy.ask("slay", "")}, [3]string{"1", "no_boss", "1"})
	ana.ask("go", travelTo("house"))
	expect(t, "the second floor", ana.where(), "house red")
	ana.ask("back", "")
	expect(t, "back from two instances", ana.where(), "a -")
}

func TestAnEmptyInstanceLingersAndOnlyAKeptOnesValuesOutlastIt(t *testing.T) {
	for name, second := range map[string]string{"cave": "2", "house": "no_boss"} {
		f := newDungeon(t)
		ana, door := f.enter("ana"), `{"key":"red","map":"`+name+`"}`
		ana.ask("go", travelTo("b"))
		ana.ask("enter", door)
		ana.ask("slay", "")
		first := ana.placement.Zone
		ana.logOff()
		f.skip(50 * time.Second)
		ana = f.enter("ana")
		expect(t, "a login while it lingers", ana.placement.Zone, first)
		ana.logOff()
		f.skip(time.Minute)
		expect(t, "stops", f.stored("log", "stops"), 1)
		f.enter("ben").ask("enter", door)
		ana = f.enter("ana")
		expect(t, "a login during a later run", ana.where(), "b -")
		ana.ask("enter", door)
		expect(t, "the later run has the first one's name", ana.placement.Zone == first, false)
		expect(t, "the boss of the second "+name, ana.ask("slay", ""), second)
	}
}

func TestARejectedEntryLeavesNoInstance(t *testing.T) {
	f := newDungeon(t)
	f.enter("ana").ask("enter", `{"regret":true}`)
	f.expectForgotten()
}

// The entry starts first, and then each of the other things happens at each of its steps.
func TestEnteringRacesTheEndASecondLoginAndACrash(t *testing.T) {
	for name, meanwhile := range map[string]func(f *fixture){
		"the end":        func(f *fixture) { f.now = f.now.Add(2 * time.Second) },
		"a second login": func(f *fixture) { f.connect().join("ana") },
		"both":           func(f *fixture) { f.now = f.now.Add(2 * time.Second); f.connect().join("ana") },
		"a crash":        func(f *fixture) { f.crash(time.Second) },
	} {
		t.Run(name, func(t *testing.T) {
			atEveryStep(t, func(t *testing.T, reach func(*fixture)) {
				f := newDungeon(t)
				first := f.enter("ana")
				first.ask("enter", red)
				first.ask("slay", "")
				slainIn := first.placement.Zone
				first.ask("back", "")
				f.SetTime(f.now.Add(59 * time.Second))
				first.send("enter", red)
				reach(f)
				meanwhile(f)
				f.Advance(time.Second)
				ana := f.enter("ana")
				expect(t, "avatars", f.avatars(ana.character), 1)
				paid := ana.stored("fares") == 2
				expect(t, "the fare bought an entry", ana.where() == "cave red", paid)
				if len(first.verdicts) == 4 {
					expect(t, "the verdict agrees with the fare", first.verdicts[3].Accepted, paid)
				}
				expect(t, "a second reward", ana.ask("slay", "") == "2", paid && ana.placement.Zone != slainIn)
			})
		})
	}
}

// The end starts first, and then a traveller or a crash comes at each of its steps.
func TestAnInstanceEndsOnceAndNobodyEntersOneThatIsEnding(t *testing.T) {
	for _, crashes := range []bool{false, true} {
		t.Run(fmt.Sprint("crash ", crashes), func(t *testing.T) {
			atEveryStep(t, func(t *testing.T, reach func(*fixture)) {
				f := newDungeon(t)
				ana, ben := f.enter("ana"), f.enter("ben")
				ana.ask("enter", red)
				ana.ask("slay", "")
				slainIn := ana.placement.Zone
				ana.send("close", "")
				reach(f)
				closed := len(ana.verdicts) == 3
				if crashes {
					f.crash(time.Second)
					ben = f.enter("ben")
				}
				ben.ask("enter", red)
				if closed {
					expect(t, "after the close was confirmed, a traveller is in a new run", ben.where() == "cave red" && ben.placement.Zone != slainIn, true)
				}
				expect(t, "a reward", ben.ask("slay", "") == "1", ben.placement.Zone != slainIn && ben.placement.Zone != "a")
				runs := 1
				if ben.stored("rewards") == 1 {
					runs++
				}
				ben.logOff()
				f.skip(restartLinger + time.Minute)
				expect(t, "stops", f.stored("log", "stops"), runs)
				expect(t, "where she appears", f.enter("ana").where(), "a -")
				f.skip(time.Minute)
				f.expectForgotten()
			})
		})
	}
}

func TestAfterARestartAnInstanceWaitsTenMinutesForItsPlayers(t *testing.T) {
	f := newDungeon(t)
	for _, name := range []string{"ana", "ben"} {
		c := f.enter(name)
		c.ask("enter", "")
		c.ask("slay", "")
	}
	f.crash(24 * time.Hour)
	expect(t, "zones before anybody arrives", len(f.Stats().Zones), 3)
	f.skip(restartLinger - 10*time.Second)
	ana := f.enter("ana")
	expect(t, "her instance and its boss", ana.where()+" "+ana.ask("slay", ""), fmt.Sprintf("cave uid:%d no_boss", ana.character))
	f.skip(10 * time.Second)
	expect(t, "who comes later", f.enter("ben").where(), "a -")
	expect(t, "stops", f.stored("log", "stops"), 1)
}

func TestInstancesPastEitherLimitAreBusyAndCostNoFare(t *testing.T) {
	for limit, want := range map[int]string{3: "--max-instances", maxInstancesBegun + 1: "has begun 50 instances"} {
		f := newFixture(t, Config{World: withInstances(dungeonScript), MaxInstances: limit})
		ana, room := f.enter("ana"), min(limit, maxInstancesBegun)
		for i := range room + 1 {
			ana.ask("enter", fmt.Sprintf(`{"key":"k%d"}`, i))
		}
		if v := ana.verdicts[room]; v.Reason != events.ReasonBusy || !strings.Contains(v.Detail, want) {
			t.Errorf("the last verdict is %+v", v)
		}
		expect(t, "fares", ana.stored("fares"), room)
		expect(t, "entering one that runs", ana.ask("enter", `{"key":"k0"}`), "")
		f.skip(time.Minute)
		expect(t, "a new one, once some have ended", ana.ask("enter", red), "")
	}
}

func TestAMistakeThatOnlyOneInstanceBringsOutSendsItsPlayersBack(t *testing.T) {
	f, mistakes := watchedFixture(t, withInstances(dungeonScript+` if zone.instance == "red" then error("only here") end`))
	ana := f.enter("ana")
	ana.ask("enter", red)
	expect(t, "where she is", ana.where(), "a -")
	expectOne(t, *mistakes, "only here")
	f.skip(time.Second)
	f.expectForgotten()
}

// dungeonRuns has a hundred players each begin and close an instance, some times over.
func dungeonRuns(t *testing.T, db *store.Store) (f *fixture, run func(times int)) {
	f = fixtureOn(t, db, Config{World: withInstances(`
		event "enter" { run = function(player) player:travel("cave", { instance = "run:" .. player.uid .. ":" .. player:add("runs", 1) }) end }
		event "finish" { waits = true, run = function()
			shared.hold(zone.instance)
			zone:set("slain", true)
			zone:close()
		end }`)})
	for i := range 100 {
		f.enter(fmt.Sprint("player", i))
	}
	return f, func(times int) {
		for range times {
			for _, event := range []string{"enter", "finish"} {
				for _, c := range f.clients {
					c.verdicts, c.toldIn = nil, nil
					c.send(event, "")
				}
				f.Advance(100 * time.Millisecond)
				for _, c := range f.clients {
					expect(t, event, c.outcome(), "")
				}
			}
		}
		f.skip(time.Minute)
	}
}

func TestThousandsOfInstancesLeaveNoMemoryBehind(t *testing.T) {
	f, run := dungeonRuns(t, must(store.OpenMemory(t.Context())))
	heapAfter := func(times int) int {
		run(times)
		runtime.GC()
		runtime.GC() // which empties the pools
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	// The runtime keeps the records of goroutines that have ended, for reuse. Give it enough
	// beforehand, so that the database's short-lived goroutines do not look like a leak.
	var spare sync.WaitGroup
	release := make(chan struct{})
	for range 5000 {
		spare.Go(func() { <-release })
	}
	close(release)
	spare.Wait()

	const rounds = 15
	before, after := heapAfter(5), heapAfter(rounds)
	if each := (after - before) / (rounds * len(f.clients)); each > 100 {
		t.Errorf("each instance left %d bytes", each)
	}
	f.expectForgotten()
}

func TestInstancesLeaveNoRowBehind(t *testing.T) {
	path := filepath.Join(t.TempDir(), "world.db")
	_, run := dungeonRuns(t, must(store.Open(t.Context(), store.Config{URL: "sqlite:" + path, Lease: time.Minute})))
	run(1)
	db := must(sql.Open("sqlite", path))
	defer db.Close()
	for table, want := range map[string]int{"ss_zones": 3, "ss_zone_values": 0, "ss_instances": 0, "ss_returns": 0, "ss_claims": 0, "ss_shared_values": 0} {
		var rows int
		if err := db.QueryRowContext(t.Context(), "SELECT COUNT(*) FROM "+table).Scan(&rows); err != nil || rows != want {
			t.Errorf("%s has %d rows: %v", table, rows, err)
		}
	}
}

// Players are sent round by the scripts, from a to a new instance and back, on real goroutines.
func TestInstancesOpenAndEndThroughReloadsAndAShutdownAndLeaveNoGoroutine(t *testing.T) {
	db := must(store.OpenMemory(t.Context()))
	defer db.Close()
	lease := must(db.Acquire(t.Context()))
	defer lease.Release()
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	version := func(n int) *world.World {
		return withInstances(fmt.Sprintf(`subscribe("hello", function() end)
			every(0.05, function()
				publish("hello")
				for _, player in ipairs(zone:players()) do
					if not zone.instance then player:travel("cave", { instance = "k" .. player.uid %% 2 }) end
				end
				if zone.instance then zone:close() end
			end)
			on("stop", function() log(%d) end)`, n))
	}
	stops := make(chan string, 10_000)
	r := must(New(t.Context(), Config{
		World: version(0), Store: lease,
		Print: func(_, _, text string) { stops <- text },
	}))
	ctx, stop := context.WithCancel(t.Context())
	var running errgroup.Group
	running.Go(func() error { return r.Run(ctx, time.Minute) })
	port := r.Connect(deafGateway{})
	for n := 1; n <= 8; n++ {
		port.Receive(&link.Up{Inputs: []link.Input{{Kind: link.Join, Session: link.Session(n), Character: must(db.EnsureCharacter(ctx, fmt.Sprint("player", n)))}}})
		if err := r.Reload(ctx, version(n)); err != nil {
			t.Fatal(err)
		}
		for len(stops) > 0 {
			<-stops
		}
		for range 3 {
			r.Stats()
			expect(t, "the version that an instance ran", <-stops, fmt.Sprint(n))
		}
	}
	stop()
	if err := running.Wait(); err != nil {
		t.Error(err)
	}
	expect(t, "zones that did not stop", len(r.runners()), 0)
}

type deafGateway struct{}

func (deafGateway) Send(*link.Down) {}

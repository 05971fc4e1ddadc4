package realm

import (
	"testing"
	"testing/fstest"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/manager/internal/world"
)

func TestACallAtTheTopOfAFileIsRefusedWithItsCause(t *testing.T) {
	f := newFixture(t, Config{World: withInstances("")})
	for call, want := range map[string]string{
		`schedule("tidy", now() + 5)`: `move this into on("start")`,
		`notify("owls", "news")`:      `move this into on("start")`,
		`shared.hold("bank")`:         "only a task",
		`characters.find("ana")`:      "only a task",
	} {
		err := f.Reload(t.Context(), withInstances(`job "tidy" { run = function() end } `+call))
		if err == nil {
			t.Fatalf("%s was accepted", call)
		}
		expectOne(t, []string{err.Error()}, want)
	}
}

func TestASlipInAWaitingEventNamesItsCause(t *testing.T) {
	for slip, want := range map[string]string{
		`schedule("expire", now(), { "lot:1" })`:              "the arguments must have names",
		`notify(1, "a") zone:set("b", 1) shared.hold("bank")`: "the first change was notify, at game.lua:3",
		`zone:players()[1].speed = 1 wait()`:                  "the first change was speed, at game.lua:3",
		`return zone:players()[1].hp`:                         "keep your own values with :set and :get, or in .state",
		`shared.hold("bank").gold = 5`:                        "keep your own values with :set and :get",
	} {
		f, mistakes := watchedFixture(t, threeZones(`
			job "expire" { args = { lot = "string" }, run = function() end }
			event "slip" { waits = true, run = function() `+slip+` end }`))
		expect(t, slip, f.enter("ana").ask("slip", ""), events.ReasonScriptError)
		expectOne(t, *mistakes, want)
	}
}

func TestAPostWhoseHandlerFailedIsOfferedOnceMoreAfterAReload(t *testing.T) {
	version := func(mistake string) *world.World {
		return threeZones(`event "order" { run = function(player) post(player.uid, "gems", 5) post(player.uid, "gold", 7) end }
			on("post", function(player, topic, count) player:add(topic, count) ` + mistake + ` end)`)
	}
	atEveryStep(t, func(t *testing.T, reach func(*fixture)) {
		f, _ := watchedFixture(t, version(`assert(topic ~= "gems")`))
		ana := f.enter("ana")
		ana.send("order", "")
		reach(f)
		for range 2 {
			if err := f.Reload(t.Context(), version("")); err != nil {
				t.Fatal(err)
			}
			f.Advance(time.Second)
			expect(t, "gems and gold", [2]int{ana.stored("gems"), ana.stored("gold")}, [2]int{5, 7})
		}
	})
}

func TestAChatCommandThatAsksForNoVerdictStillRunsItsWaitingEvent(t *testing.T) {
	f := newFixture(t, Config{World: threeZones(marketScript + `
		on("talk", function() return { event = "add" } end)`)})
	ana := f.enter("ana")
	f.skip(time.Minute)
	ana.input(link.Input{Kind: link.Event, Event: events.Event{Kind: events.KindTalk, Generation: ana.placement.Generation, Text: "/add"}})
	f.Advance(time.Second)
	expect(t, "runs", f.stored("till", "n"), 1)
}

func TestAPlayerWhomAnAreaSentIntoAnInstanceComesBackOutsideThatArea(t *testing.T) {
	for _, way := range []string{"back", "close"} {
		const head = `<map orientation="orthogonal" width="8" height="8" tilewidth="1" tileheight="1">`
		f := newFixture(t, Config{World: must(world.Load(fstest.MapFS{
			"game.lua": {Data: []byte(dungeonScript + `
				on("enter_area", function(player) player:add("fares", 1) player:travel("cave") end)`)},
			"zones/a.tmx": {Data: []byte(head + `<objectgroup><object id="1" class="spawn" x="1.5" y="1.5"><point/></object>
				<object id="2" name="door" class="area" x="2" y="1" width="1" height="1"/></objectgroup></map>`)},
			"zones/cave.tmx": {Data: []byte(head + `<properties><property name="ss_instance" value="temporary"/></properties></map>`)},
		}))})
		ana := f.enter("ana")
		f.Advance(time.Second)
		ana.input(link.Input{Kind: link.Event, Event: events.Event{Kind: events.KindWalk, Generation: ana.placement.Generation, Position: events.Position{X: 2.5, Y: 1.5}}})
		f.Advance(time.Second)
		expect(t, "after the step", ana.where(), "cave uid:1")
		ana.ask(way, "")
		expect(t, "after "+way, ana.where(), "a -")
		expect(t, "her place", ana.placement.Position.X, 1.5)
		expect(t, "fares", ana.stored("fares"), 1)
	}
}

func TestAReloadThatRemovesAWaitingEventLetsTheOneUnderWayFinish(t *testing.T) {
	f := newFixture(t, Config{World: threeZones(marketScript)})
	ana := f.enter("ana")
	ana.send("nap", `{"seconds":2}`)
	ana.send("nap", `{"seconds":2}`)
	f.Advance(time.Second)
	if err := f.Reload(t.Context(), threeZones("")); err != nil {
		t.Fatal(err)
	}
	f.Advance(5 * time.Second)
	expect(t, "verdicts", len(ana.verdicts), 2)
	expect(t, "the one that was queued", ana.outcome(), events.ReasonUnknownEvent)
	expect(t, "naps", ana.stored("naps"), 1)
}

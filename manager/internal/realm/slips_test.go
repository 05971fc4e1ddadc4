package realm

import (
	"testing"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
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
		`schedule("expire", now(), { "lot:1" })`: "the arguments must have names",
		`shared.hold("bank").gold = 5`:           "keep your own values with :set and :get",
	} {
		f, mistakes := watchedFixture(t, threeZones(`
			job "expire" { args = { lot = "string" }, run = function() end }
			event "slip" { waits = true, run = function() `+slip+` end }`))
		expect(t, slip, f.enter("ana").ask("slip", ""), events.ReasonScriptError)
		expectOne(t, *mistakes, want)
	}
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

package realm

import (
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// costlyScript's spend(ms) makes that much of the fake clock's time pass.
const costlyScript = `
local function spend(ms) log(ms) end
event "top" { run = function(player) spend(12) return player:add("n", 1) end }
event "cheap" { run = function(player) return player:add("n", 1) end }
event "look" { run = function() end }
event "hiccup" { run = function() spend(20) end }
event "go" { run = function(player, args) player:travel(args.to) end }
event "shout" { run = function() publish("shout") end }
subscribe("shout", function()
  if zone.name ~= "a" then return end
  spend(12)
  zone.state.shouts = (zone.state.shouts or 0) + 1
  if zone.state.shouts % 20 == 0 then zone:set("shouts", zone.state.shouts) end
end)
event "mail" { run = function(player) for _ = 1, 300 do post(player.uid, "mail") end end }
on("post", function(player) spend(12) zone:add("mail", 1) end)
event "later" { run = function() for _ = 1, 300 do task(function() spend(12) zone:add("tasks", 1) end) end end }
event "soon" { run = function(player) task(function() player:add("soon", 1) end) end }
event "sign" { run = function(player) task(function() zone:set("book", zone:get("book", "") .. player.name) end) end }
event "doors" { run = function()
  for i = 1, 3 do
    after(0.11 + (3 - i) / 1000, function() spend(30) zone:set("doors", zone:get("doors", "") .. "o" .. i) end)
    after(0.14, function() zone:set("doors", zone:get("doors", "") .. "c" .. i) end)
  end
end }
every(0.05, function() zone:add("beats", 1) end)`

type costlyFixture struct {
	*fixture
	log       strings.Builder
	bystander *client
	hogs      []*client
}

func newCostlyFixture(t *testing.T, hogs int) *costlyFixture {
	f := &costlyFixture{}
	f.fixture = newFixture(t, Config{World: threeZones(costlyScript), Log: slog.New(slog.NewTextHandler(&f.log, nil))})
	f.cfg.Print = func(_, _, ms string) { f.now = f.now.Add(time.Duration(must(strconv.Atoi(ms))) * time.Millisecond) }
	g := f.connect()
	f.bystander = g.join("bystander")
	for i := range hogs {
		f.hogs = append(f.hogs, g.join(fmt.Sprint("hog", i)))
	}
	f.RunUntilIdle()
	return f
}

func (f *costlyFixture) flood(event string, each int) {
	for _, hog := range f.hogs {
		for range each {
			hog.send(event, "")
		}
	}
}

// runUntil gives the zones and the database turns, and returns the time that passed.
func (f *costlyFixture) runUntil(done func() bool) time.Duration {
	f.t.Helper()
	began := f.now
	for !done() {
		if !f.round() {
			f.now = f.now.Add(time.Millisecond)
		}
		if f.now.Sub(began) > 5*time.Minute {
			f.t.Fatal("it never happened")
		}
	}
	return f.now.Sub(began)
}

func (f *costlyFixture) verdictTakes(c *client, event string) time.Duration {
	c.send(event, "")
	return f.runUntil(func() bool { return len(c.verdicts) == int(c.refs) })
}

// slowestVerdict is the bystander's, over two seconds.
func (f *costlyFixture) slowestVerdict() (slowest time.Duration) {
	for end := f.now.Add(2 * time.Second); f.now.Before(end); {
		slowest = max(slowest, f.verdictTakes(f.bystander, "cheap"))
		next := f.now.Add(50 * time.Millisecond)
		f.runUntil(func() bool { return f.now.After(next) })
	}
	return slowest
}

func TestCostlyEventsHoldUpOnlyThoseWhoSendThem(t *testing.T) {
	f := newCostlyFixture(t, 3)
	for _, hog := range f.hogs {
		for range 100 {
			hog.send("top", "")
			hog.send("cheap", "")
		}
	}
	began, ticks := f.now, f.Stats().Zones[0].Ticks
	if slowest := f.slowestVerdict(); slowest > 150*time.Millisecond {
		t.Errorf("a bystander waited %s", slowest)
	}
	f.runUntil(func() bool { return f.now.Sub(began) > 3*time.Second })
	stats := f.Stats()
	if ticked, due := stats.Zones[0].Ticks-ticks, uint64(f.now.Sub(began)/(50*time.Millisecond)); ticked+1 < due {
		t.Errorf("%d ticks of %d", ticked, due)
	}
	if spread := len(f.hogs[0].verdicts) - len(f.hogs[2].verdicts); max(spread, -spread) > 6 {
		t.Errorf("one of them is %d events ahead of another", spread)
	}
	if warnings := fmt.Sprint(stats.Warnings()); !strings.Contains(warnings, `"a", the event "top" takes`) || stats.Overloaded() != nil || stats.Zones[0].Queued < 50 {
		t.Errorf("the warnings are %s, with %v and %d queued", warnings, stats.Overloaded(), stats.Zones[0].Queued)
	}
	f.Advance(5 * time.Second)
	for _, hog := range f.hogs {
		for i, v := range hog.verdicts {
			if v.Ref != uint32(i+1) || v.Reply != fmt.Sprint(i+1) || len(hog.verdicts) != 200 {
				t.Fatalf("verdict %d of %d is %+v", i+1, len(hog.verdicts), v)
			}
		}
	}
	if log := f.log.String(); strings.Count(log, "\n") != 1 || !strings.Contains(log, "event=top") || !strings.Contains(log, "player=hog") {
		t.Errorf("the log is %q", log)
	}
	if stats = f.Stats(); stats.EventTimes["top"] != 300*12*time.Millisecond || len(stats.Warnings()) > 0 {
		t.Errorf("afterwards the times are %v, with %v", stats.EventTimes, stats.Warnings())
	}
}

func TestCostlySubscribersPostsAndTasksHoldUpNobodyElse(t *testing.T) {
	for event, c := range map[string]struct {
		each    int
		counter string
	}{"shout": {300, "shouts"}, "mail": {1, "mail"}, "later": {1, "tasks"}} {
		t.Run(event, func(t *testing.T) {
			f := newCostlyFixture(t, 3)
			f.flood(event, c.each)
			beats := f.number("a", "beats")
			if slowest := f.slowestVerdict(); slowest > 200*time.Millisecond {
				t.Errorf("a bystander waited %s", slowest)
			}
			if beats = f.number("a", "beats") - beats; beats < 35 {
				t.Errorf("a timer ran %d times in two seconds", beats)
			}
			f.runUntil(func() bool { return f.number("a", c.counter) == 900 })
		})
	}
}

func TestTasksCountAgainstThePlayerWhoseEventStartedThem(t *testing.T) {
	f := newCostlyFixture(t, 1)
	f.flood("later", 1)
	f.verdictTakes(f.bystander, "soon")
	if took := f.runUntil(func() bool { return f.Zone("a").Players()[0].Values.Get("soon") != "" }); took > 250*time.Millisecond {
		t.Errorf("a bystander's task waited %s", took)
	}
	f.runUntil(func() bool { return f.number("a", "tasks") == 220 })
	if log := f.log.String(); !strings.Contains(log, "event=later") || !strings.Contains(log, "player=hog0") {
		t.Errorf("the log is %q", log)
	}
	f.hogs[0].input(link.Input{Kind: link.Leave})
	f.runUntil(func() bool { return f.number("a", "tasks") == 300 })
}

func TestTheTasksOfAPlayerWhoHasLeftStillRunAndHoldUpNobody(t *testing.T) {
	f := newCostlyFixture(t, 1)
	f.flood("later", 1)
	f.hogs[0].send("go", travelTo("b"))
	for range maxSlowTicks + 2 { // so that they are in the backlog before the player has been saved
		f.turn(f.runner("a"))
		f.now = f.now.Add(50 * time.Millisecond)
	}
	if slowest := f.slowestVerdict(); slowest > 150*time.Millisecond || f.hogs[0].placement.Zone != "b" {
		t.Errorf("a bystander waited %s, with the hog in %s", slowest, f.hogs[0].placement.Zone)
	}
	f.runUntil(func() bool { return f.number("a", "tasks") == 300 })
}

func TestTasksOfDifferentPlayersKeepTheirOrderAfterOneSlowEvent(t *testing.T) {
	f := newCostlyFixture(t, 1)
	f.verdictTakes(f.hogs[0], "hiccup")
	f.verdictTakes(f.hogs[0], "sign")
	f.verdictTakes(f.bystander, "sign")
	if f.Advance(time.Second); f.Zone("a").Values.Get("book") != `"hog0bystander"` {
		t.Error(f.Zone("a").Values.Get("book"))
	}
}

func TestTimersKeepTheirOrderWhenTheZoneIsSlow(t *testing.T) {
	f := newCostlyFixture(t, 0)
	f.verdictTakes(f.bystander, "doors")
	if f.Advance(time.Second); f.Zone("a").Values.Get("doors") != `"o3o2o1c1c2c3"` {
		t.Error(f.Zone("a").Values.Get("doors"))
	}
}

func TestAZoneThatStopsFirstHandlesThePublicationsInItsBacklog(t *testing.T) {
	f := newCostlyFixture(t, 1)
	f.flood("shout", 20)
	f.hogs[0].input(link.Input{Kind: link.Leave})
	f.bystander.input(link.Input{Kind: link.Leave})
	f.round()
	a := f.runner("a")
	a.closing.Store(true)
	a.do(func() { a.draining = true })
	f.runUntil(func() bool { return f.runner("a") == nil })
	if shouts := must(f.lease.LoadZone(t.Context(), "a")).Values["shouts"]; shouts != "20" {
		t.Errorf("%s were stored", shouts)
	}
}

func TestAPlayerWhoWasCostlyOnceGoesBeforeThoseWhoAlwaysAre(t *testing.T) {
	f := newCostlyFixture(t, 30)
	f.flood("top", 100)
	f.runUntil(func() bool { return len(f.hogs[29].verdicts) > 5 })
	f.verdictTakes(f.bystander, "hiccup")
	if took := f.verdictTakes(f.bystander, "look"); took > 30*time.Millisecond {
		t.Errorf("the next event took %s", took)
	}
}

func TestABacklogHoldsUpNoSecondLoginAndEveryEventGetsItsVerdict(t *testing.T) {
	f := newCostlyFixture(t, 1)
	old := f.hogs[0]
	f.flood("top", 1000)
	again := old.gateway.join("hog0")
	if took := f.runUntil(func() bool { return again.placement.Zone != "" }); took > 2*leaveGrace {
		t.Errorf("the second login took %s", took)
	}
	accepted := 0
	for _, v := range old.verdicts {
		if v.Accepted {
			accepted++
		} else if v.Reason != events.ReasonBusy {
			t.Fatalf("%+v", v)
		}
	}
	if f.verdictTakes(again, "cheap"); len(old.verdicts) != 1000 || accepted < 50 || again.verdicts[0].Reply != fmt.Sprint(accepted+1) {
		t.Errorf("%d verdicts, %d of them accepted, and then %+v", len(old.verdicts), accepted, again.verdicts[0])
	}
}

func TestEventsBehindAPlayersTravelAreStaleAndTheirDebtTravels(t *testing.T) {
	f := newCostlyFixture(t, 1)
	hog := f.hogs[0]
	f.flood("top", 3)
	hog.send("go", travelTo("b"))
	f.flood("top", 50)
	f.runUntil(func() bool { return hog.placement.Zone == "b" })
	stale := 0
	for _, v := range hog.verdicts {
		if v.Reason == events.ReasonStale {
			stale++
		}
	}
	if stale != 50 || len(hog.verdicts) != 54 || f.Stats().Zones[0].Queued > 0 {
		t.Errorf("%d of %d verdicts are stale, and %d are queued", stale, len(hog.verdicts), f.Stats().Zones[0].Queued)
	}
	for _, v := range f.runner("b").visits {
		if !v.mustWait(f.now.Sub(f.origin)) {
			t.Error("travel wiped out the debt")
		}
	}
}

func TestABacklogIsBoundedInSizeAndAge(t *testing.T) {
	f := newCostlyFixture(t, 2)
	f.flood("top", 2)
	f.round()
	large := fmt.Sprintf(`{"x":%q}`, strings.Repeat("x", 29_000))
	for range 2 { // more than the mailbox would take at once
		for range 600 {
			f.hogs[0].send("top", large)
			f.hogs[1].send("top", "")
		}
		f.round()
	}
	busy := func(c *client) bool {
		return slices.ContainsFunc(c.verdicts, func(v wire.Verdict) bool { return v.Reason == events.ReasonBusy })
	}
	if !busy(f.hogs[0]) || busy(f.hogs[1]) {
		t.Errorf("refused as busy: the large events %v, the small ones %v", busy(f.hogs[0]), busy(f.hogs[1]))
	}
	f.now = f.now.Add(maxBacklogWait + time.Second)
	f.RunUntilIdle()
	if last := f.hogs[1].verdicts; !busy(f.hogs[1]) || len(last) != 1202 || f.Stats().Drops["event_over_share"] < 2000 {
		t.Errorf("%d verdicts, and the drops %v", len(last), f.Stats().Drops)
	}
}

func TestAZoneThatIsFarBehindBlamesItsEventAndNotTheDatabase(t *testing.T) {
	f := newCostlyFixture(t, 0)
	for i := range 60 {
		f.hogs = append(f.hogs, f.bystander.gateway.join(fmt.Sprint("player", i)))
	}
	f.RunUntilIdle()
	var last oversee.WorldStats
	f.cfg.Print = func(_, _, _ string) { f.now, last = f.now.Add(100*time.Millisecond), f.Stats() }
	f.bystander.send("cheap", "")
	f.turn(f.runner("a"))
	f.flood("top", 1) // a first event each, which all wait in one line
	f.runPending()    // the commit is stored, and word of that waits behind them
	f.turn(f.runner("a"))
	if err := last.Overloaded(); err == nil || !strings.Contains(err.Error(), `"a" is 6s behind: the event "top"`) || last.Zones[0].CommitWait != 0 {
		t.Errorf("%v, with a commit that waits %s", err, last.Zones[0].CommitWait)
	}
}

func TestNamesThatPlayersMakeUpAreNotKept(t *testing.T) {
	f := newCostlyFixture(t, 0)
	f.verdictTakes(f.bystander, "made up")
	f.verdictTakes(f.bystander, "look")
	f.Advance(2 * costPeriod)
	if names := slices.Sorted(maps.Keys(f.Stats().EventTimes)); !slices.Equal(names, []string{"$other", "$post", "look"}) {
		t.Error(names)
	}
}

package realm

import (
	"testing"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/store"
)

const farewellScript = dungeonScript + `
on("login", function(player) player:add("logins", 1) end)
on("logout", function(player) player:add("logouts", 1) end)
on("post", function(player) player:add("gifts", 1) end)
event "pay" { run = function(player, args)
  for _, other in ipairs(zone:players()) do
    if other ~= player then other:add("gold", 1); player:add("gold", -1) end
  end
end }
event "gift" { run = function(player, args) post(args.to, "gift", {}) end }
event "account" { run = function(player) return player.account end }
job "character_deleted" { run = function(gone)
  local values, listed = characters.read(gone.uid), characters.get(gone.uid) or characters.find(gone.name)
  local log = shared.hold("log")
  if log:get("broken") then error("broken") end
  log:add("runs", 1)
  log:set("gold", values.gold or 0)
  log:set("unclosed", (values.logins or 0) - (values.logouts or 0))
  log:set("told", gone.name .. " " .. gone.account .. " " .. tostring(listed))
end }
event "break" { waits = true, run = function(player, args) shared.hold("log"):set("broken", args.on) end }`

func newFarewells(t *testing.T) *fixture {
	return newFixture(t, Config{World: withInstances(farewellScript)})
}

func (f *fixture) deleteAccount(name string) {
	ctx := f.t.Context()
	must(f.db.DeleteAccount(ctx, must(f.db.AccountByName(ctx, name)).ID, nil))
}

// erase gives the erasures all the time that they need.
func (f *fixture) erase() {
	for range 4 {
		f.advanceDeletions()
		f.Advance(2 * instancePoll)
	}
}

// expectErased also checks that the job ran once, after the character's last logout.
func (f *fixture) expectErased(c *client) {
	f.t.Helper()
	ctx := f.t.Context()
	expect(f.t, "values", must(f.lease.ReadCharacter(ctx, c.character)) == nil, true)
	expect(f.t, "posts", len(must(f.lease.Posts(ctx, c.character, 0, 0))), 0)
	house := store.Instance{Zone: "probe", Map: "house", Key: store.OwnInstanceKey(c.character)}
	expect(f.t, "kept values", len(must(f.lease.LoadInstance(ctx, house, true)).Values), 0)
	expect(f.t, "avatars", f.avatars(c.character), 0)
	expect(f.t, "runs of the job", f.stored("log", "runs"), 1)
	expect(f.t, "logins without a logout", f.stored("log", "unclosed"), 0)
	expect(f.t, "barred keys and stored jobs", len(f.instances.barred)+len(f.jobs.snapshot()), 0)
}

// The manager notices the deletion at once, and takes every further step of it before the work goes on.
// A Manual realm panics if a zone has to be reloaded.
func TestADeletionMeetsWorkAtEachOfItsSteps(t *testing.T) {
	house := `{"map":"house"}`
	for name, start := range map[string]func(f *fixture, ana, ben *client) (last *client){
		"a trade": func(_ *fixture, ana, ben *client) *client { ben.send("pay", ""); return ana },
		"a post to the absent": func(_ *fixture, ana, ben *client) *client {
			ana.logOff()
			ben.send("gift", `{"to":1}`)
			return ana
		},
		"a post to the present": func(_ *fixture, ana, ben *client) *client { ben.send("gift", `{"to":1}`); return ana },
		"a login":               func(f *fixture, ana, _ *client) *client { ana.logOff(); return f.connect().join("ana") },
		"a second login":        func(f *fixture, _, _ *client) *client { return f.connect().join("ana") },
		"travel":                func(_ *fixture, ana, _ *client) *client { ana.send("go", travelTo("b")); return ana },
		"going home":            func(_ *fixture, ana, _ *client) *client { ana.send("enter", house); return ana },
		"a visitor on the way": func(f *fixture, ana, ben *client) *client {
			ana.ask("enter", house)
			ana.ask("slay", "")
			ana.logOff()
			f.skip(2 * time.Minute)
			ben.send("enter", `{"map":"house","key":"uid:1"}`)
			return ana
		},
		"a visitor's write": func(_ *fixture, ana, ben *client) *client {
			ben.ask("enter", `{"map":"house","key":"uid:1"}`)
			ben.send("slay", "")
			return ana
		},
	} {
		t.Run(name, func(t *testing.T) {
			atEveryStep(t, func(t *testing.T, reach func(*fixture)) {
				f := newFarewells(t)
				ana, ben := f.enter("ana"), f.enter("ben")
				ana = start(f, ana, ben)
				reach(f)
				f.deleteAccount("ana")
				f.advanceDeletions()
				f.advanceDeletions()
				f.erase()

				f.expectErased(ana)
				if ana.closed == nil || ana.closed.Reason != 0 && ana.closed.Reason != cryptoudp.ReasonKicked {
					t.Errorf("the session ended as %+v", ana.closed)
				}
				expect(t, "the gold of both", f.stored("log", "gold")+ben.stored("gold"), 0)
				expect(t, "the other player", ben.where(), "a -")
			})
		})
	}
}

func TestAnErasureSurvivesACrashAtEachOfItsSteps(t *testing.T) {
	atEveryStep(t, func(t *testing.T, reach func(*fixture)) {
		f := newFarewells(t)
		ana := f.enter("ana")
		ana.ask("enter", `{"map":"house"}`)
		ana.ask("slay", "")
		ana.logOff()
		f.skip(2 * time.Minute)
		f.deleteAccount("ana")
		f.advanceDeletions()
		f.now = f.now.Add(time.Second)
		reach(f)
		f.crash(time.Second)
		f.erase()
		f.expectErased(ana)
		expect(t, "what the job was told", must(f.lease.ReadObject(t.Context(), "log"))["told"], `"ana 1 nil"`)
	})
}

func TestAnOwnInstanceThatOutlivedARestartEndsBeforeTheErasure(t *testing.T) {
	f := newFarewells(t)
	ana := f.enter("ana")
	ana.ask("enter", `{"map":"house"}`)
	ana.ask("slay", "")
	ana.logOff()
	f.crash(time.Second)
	f.deleteAccount("ana")
	f.advanceDeletions()
	expect(t, "a visit meanwhile", f.enter("ben").ask("enter", `{"map":"house","key":"uid:1"}`), "busy")
	f.erase()
	f.expectErased(ana)
	expect(t, "instances", len(f.instances.byID), 0)
}

func TestAJobThatFailsHoldsUpTheErasureUntilItWorks(t *testing.T) {
	f, mistakes := watchedFixture(t, withInstances(farewellScript))
	ana, ben := f.enter("ana"), f.enter("ben")
	ben.ask("break", `{"on":true}`)
	f.deleteAccount("ana")
	f.erase()
	expect(t, "the failing job", [3]int{min(len(*mistakes), 1), f.jobs.snapshot()[store.DeletionJob].Failing, ana.stored("logins")}, [3]int{1, 1, 1})
	ben.ask("break", `{}`)
	f.skip(time.Hour)
	f.erase()
	f.expectErased(ana)
}

func TestAWorldWithoutTheJobErasesAndRefusesALateJoin(t *testing.T) {
	f := newDungeon(t)
	ana := f.enter("ana")
	f.deleteAccount("ana")
	f.erase()
	expect(t, "values", must(f.lease.ReadCharacter(t.Context(), ana.character)) == nil, true)
	late := f.joinAs(ana.character, 1, 2)
	expect(t, "a join after the erasure", *late.closed, link.Closed{Session: late.id, Reason: cryptoudp.ReasonKicked, Text: "the character was deleted"})
}

package realm

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/link"
)

const groupsScript = `
event "go" { run = function(player, args) player:travel(args.to, { instance = args.key }) end }
event "join" { run = function(player, args) player:join_group("owls") if args.regret then reject("no") end end }
event "leave" { run = function(player) player:leave_group("owls") end }
event "tell" { run = function(player, args)
  notify(args.uid or "owls", "news", player:add("told", 1))
  if args.regret then reject("no") end
end }
event "where" { waits = true, run = function(_, args)
  local c = characters.find(args.name) or reject("nobody")
  return table.concat({ c.name, tostring(c.online), c.zone, c.instance or "-", characters.read(c.uid).told or 0 }, " ")
end }
event "exist" { waits = true, run = function(_, args) return #characters.get(args.uids) end }
event "mail" { run = function(player) post(player.uid, "parcel") post(player.uid, "parcel") end }
on("post", function() end)`

func (c *client) heard() string { return strings.Join(c.notices, ", ") }

func TestAGroupHearsWhatIsCommittedInWhicheverZoneItsMembersAre(t *testing.T) {
	f := newFixture(t, Config{World: withInstances(groupsScript)})
	ana, ben, cy := f.enter("ana"), f.enter("ben"), f.enter("cy")
	ben.ask("join", "")
	cy.ask("join", `{"regret":true}`)
	ben.ask("go", travelTo("cave"))
	ana.ask("tell", `{"regret":true}`)
	ana.send("tell", "")
	f.turn(f.runner("a"))
	expect(t, "before the commit", ben.heard(), "")
	f.RunUntilIdle()
	ana.ask("tell", fmt.Sprintf(`{"uid":%d}`, cy.character))
	ben.ask("leave", "")
	ana.ask("tell", "")
	expect(t, "who heard what", [3]string{ana.heard(), ben.heard(), cy.heard()}, [3]string{"", "news 1", "news 2"})
}

func TestMembershipEndsWithTheSession(t *testing.T) {
	f := newFixture(t, Config{World: withInstances(groupsScript)})
	f.enter("ana").ask("join", "")
	ana := f.enter("ana")
	ana.ask("tell", "")
	expect(t, "her second session heard", ana.heard(), "")
	expect(t, "groups", len(f.directory.groups), 0)
}

func TestATravellerIsOnlineAndHearsHerGroupAtEveryMoment(t *testing.T) {
	atEveryStep(t, func(t *testing.T, reach func(*fixture)) {
		f := newFixture(t, Config{World: withInstances(groupsScript)})
		ana, ben := f.enter("ana"), f.enter("ben")
		ana.ask("join", "")
		ana.send("go", travelTo("cave"))
		reach(f)
		ben.send("tell", "")
		expect(t, "online", strings.HasPrefix(ben.ask("where", `{"name":"ana"}`), `"ana true `), true)
		expect(t, "she heard", ana.heard(), "news 1")
	})
}

func TestScriptsFindCharactersOnlineOrNot(t *testing.T) {
	f := newFixture(t, Config{World: withInstances(groupsScript)})
	ana, ben := f.enter("Ana"), f.enter("ben")
	where := func() string { return ben.ask("where", `{"name":"ANA"}`) }
	ana.ask("tell", "")
	ana.ask("go", travelTo("b"))
	ana.ask("go", `{"to":"cave","key":"red"}`)
	expect(t, "in an instance", where(), `"Ana true cave red 1"`)
	f.crash(0)
	ben = f.enter("ben")
	expect(t, "after a crash", where(), `"Ana false cave red 1"`)
	f.skip(restartLinger)
	expect(t, "once the instance has ended", where(), `"Ana false b - 1"`)
	expect(t, "a name that nobody has", ben.ask("where", `{"name":"zed"}`), "nobody")
	ben.input(link.Input{Kind: link.Leave})
	expect(t, "a list with a stranger", f.enter("cy").ask("exist", fmt.Sprintf(`{"uids":[%d,999,%d]}`, ben.character, ana.character)), "2")
}

func TestAPostThatNoHandlerUsedIsLoggedOnce(t *testing.T) {
	f := newFixture(t, Config{World: withInstances(groupsScript)})
	var lines []string
	f.cfg.Print = func(_, _, text string) { lines = append(lines, text) }
	f.enter("ana").ask("mail", "")
	f.Advance(time.Second)
	expectOne(t, lines, `"parcel" was dropped`)
}

func TestANoticeGoesToThoseWhoWereMembersAtThatLineOfTheHandler(t *testing.T) {
	for _, also := range []string{"", `player:add("n", 1)`, `player:add("n", 1) player:travel("b")`} {
		f := newFixture(t, Config{World: threeZones(groupsScript + `
			event "switch" { run = function(player)
			  notify("owls", "news", 1)
			  notify("larks", "news", 2)
			  player:leave_group("owls")
			  player:join_group("larks")
			  notify("owls", "news", 3)
			  notify("larks", "news", 4)
			  ` + also + `
			end }
			event "visit" { run = function(player)
			  player:join_group("wrens")
			  notify("wrens", "news", 5)
			  player:leave_group("wrens")
			  ` + also + `
			end }`)})
		ana := f.enter("ana")
		ana.ask("join", "")
		ana.send("tell", "") // so that her verdicts already wait for a commit
		ana.ask("switch", "")
		ana.ask("visit", "")
		expect(t, "with "+also, ana.heard(), "news 1, news 1, news 4, news 5")
		expect(t, "groups", len(f.directory.groups), 1)
	}
}

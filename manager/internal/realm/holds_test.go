package realm

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/manager/internal/zone"
)

const marketScript = `
event "go" { run = function(player, args) player:travel(args.to) end }
event "earn" { run = function(player) return player:add("gold", 10) end }
event "sell" { waits = true, run = function() shared.hold("lot:1"):set("price", 7) end }
event "buy" { waits = true, run = function(player)
  local lot, till = shared.hold("lot:1", "till")
  player:add("swords", 1)
  till:add("sales", 1)
  local price = lot:get("price") or reject("sold")
  lot:set("price", nil)
  player:add("gold", -price)
  return price
end }
event "add" { waits = true, run = function() return shared.hold("till"):add("n", 1) end }
event "nap" { waits = true, run = function(player, args) wait(args.seconds) player:add("naps", 1) end }`

func TestOfTwoBuyersInDifferentZonesOneGetsTheLotAndTheOtherIsUnchanged(t *testing.T) {
	winners := map[string]int{}
	for seed := range uint64(20) {
		f := newFixture(t, Config{World: threeZones(marketScript)})
		seller, ana, ben := f.enter("cy"), f.enter("ana"), f.enter("ben")
		ana.ask("go", travelTo("b"))
		ben.ask("go", travelTo("c"))
		seller.ask("sell", "")
		ana.send("buy", "")
		ben.send("buy", "")
		for random := rand.New(rand.NewPCG(seed, 0)); len(ana.verdicts)+len(ben.verdicts) < 4; {
			f.workOnce(random)
			f.now = f.now.Add(time.Millisecond)
		}
		winner, loser := ana, ben
		if ben.verdicts[1].Accepted {
			winner, loser = ben, ana
		}
		winners[winner.placement.Zone]++
		expect(t, "the verdicts", winner.outcome()+" "+loser.outcome(), "7 sold")
		expect(t, "the winner's swords and gold", [2]int{winner.stored("swords"), winner.stored("gold")}, [2]int{1, -7})
		expect(t, "the loser's", [2]int{loser.stored("swords"), loser.stored("gold")}, [2]int{})
		expect(t, "sales", f.stored("till", "sales"), 1)
		expect(t, "the lot exists", must(f.lease.ReadObject(t.Context(), "lot:1"))["price"], "")
	}
	expect(t, "zones that won at times", len(winners), 2)
}

func TestAZoneThatKeepsUsingAnObjectDoesNotStarveAnother(t *testing.T) {
	f := newFixture(t, Config{World: threeZones(marketScript)})
	hog, ana := f.enter("hog"), f.enter("ana")
	ana.ask("go", travelTo("b"))
	hog.ask("add", "")
	ana.send("add", "")
	rounds := 0
	for ; len(ana.verdicts) < 2 && rounds < 100; rounds++ {
		hog.send("add", "")
		hog.send("add", "")
		f.round()
		f.now = f.now.Add(time.Millisecond)
	}
	expect(t, "she was served within 20 rounds", rounds <= 20, true)
	f.Advance(time.Second)
	expect(t, "the sum", f.stored("till", "n"), 2+2*rounds)
}

func TestAZoneKeepsAnObjectThatNobodyElseWantsUntilItIsIdle(t *testing.T) {
	f := newFixture(t, Config{World: threeZones(marketScript)})
	ana := f.enter("ana")
	for range 5 {
		ana.ask("add", "")
	}
	expect(t, "claims", f.Stats().Claims, 1)
	f.skip(time.Minute)
	expect(t, "objects held a minute later", len(f.holds.objects), 0)
	expect(t, "the next sum", ana.ask("add", ""), "6")
}

func TestAPlayersWaitingEventsRunInOrderWhileTheirOthersGoOn(t *testing.T) {
	f := newFixture(t, Config{World: threeZones(marketScript)})
	ana := f.enter("ana")
	ana.send("nap", `{"seconds":2}`)
	ana.send("add", "")
	ana.send("earn", "")
	f.Advance(3 * time.Second)
	var order []uint32
	for _, v := range ana.verdicts {
		order = append(order, v.Ref)
	}
	expect(t, "the order of verdicts", fmt.Sprint(order), "[3 1 2]")
}

func TestAWaitingEventThatCannotFinishChangesNothing(t *testing.T) {
	for reason, interrupt := range map[string]func(*client){
		events.ReasonBusy:  func(c *client) { c.f.Advance(zone.MaxEventWait + time.Second) },
		events.ReasonStale: func(c *client) { c.send("go", travelTo("b")) },
	} {
		f := newFixture(t, Config{World: threeZones(marketScript)})
		ana := f.enter("ana")
		ana.send("nap", `{"seconds":20}`)
		ana.send("nap", `{"seconds":20}`)
		f.Advance(time.Second)
		interrupt(ana)
		f.Advance(time.Minute)
		refused := 0
		for _, v := range ana.verdicts {
			if v.Reason == reason {
				refused++
			}
		}
		expect(t, "verdicts that say "+reason, refused, 2)
		expect(t, "naps", ana.stored("naps"), 0)
	}
}

func TestWaitingEventsPastThePlayersQueueAreBusy(t *testing.T) {
	for args, room := range map[string]int{"": maxWaitingEvents, `{"pad":"` + strings.Repeat("x", 25_000) + `"}`: maxWaitingBytes / 25_100} {
		f := newFixture(t, Config{World: threeZones(marketScript)})
		ana := f.enter("ana")
		ana.send("nap", `{"seconds":1}`)
		for range room + 3 {
			ana.send("add", args)
		}
		f.RunUntilIdle()
		expect(t, "refused at once", len(ana.verdicts), 3)
		expect(t, "their reason", ana.outcome(), events.ReasonBusy)
		f.Advance(5 * time.Second)
		expect(t, "the rest", f.stored("till", "n"), room)
	}
}

func TestMisuseAndEachLimitCostOneEventAndAreNamed(t *testing.T) {
	const many = `local function many(n, fn) local all = {} for i = 1, n do all[i] = fn(i) end return all end `
	for body, want := range map[string]string{
		`player:add("gold", 1) wait(1)`:                                                   "wait first and change last",
		`player:send("hello") shared.read("x")`:                                           "wait first and change last",
		`player:add("gold", 1) shared.hold("x")`:                                          "hold first, and change last",
		`local x = shared.hold("x") shared.hold("y") x:set("a", 1)`:                       `"x" is no longer held`,
		`local x = shared.hold("x") wait(0.1) x:get("a")`:                                 `"x" is no longer held`,
		`db.exec("DELETE FROM mine")`:                                                     "job",
		`shared.hold(unpack(many(101, tostring)))`:                                        "1 to 100 objects",
		`shared.hold(("x"):rep(129))`:                                                     "128",
		`local x = shared.hold("x") for i = 1, 10001 do x:set("k" .. i, 1) end`:           "10000",
		`local x = shared.hold("x") for i = 1, 11 do x:set("k" .. i, ("x"):rep(2e5)) end`: "2 MiB",
		`shared.list("x", { limit = 1001 })`:                                              "1000",
		`shared.list("x", { limt = 1 })`:                                                  `"limit"`,
		`characters.get(many(1001, tonumber))`:                                            "the limit is 1000",
		`for i = 1, 1001 do player:join_group("g" .. i) end`:                              "1000 groups",
		`player:join_group(("g"):rep(129))`:                                               "128",
		`player:join_group("7")`:                                                          "uid",
		`player:travel("cave", { instance = ("k"):rep(129) })`:                            "128",
		`player:travel("b", { instance = "k" })`:                                          "ss_instance",
		`player:travel("b", { X = 1, Y = 1 })`:                                            "unknown field",
		`zone:close()`:                                                                    "only an instance",
		`schedule("nothing", now())`:                                                      `no script declares job "nothing"`,
		`schedule("j", 60)`:                                                               "not a delay",
		`schedule("j", now() * 1000)`:                                                     "ten years",
	} {
		t.Run(body, func(t *testing.T) {
			f, mistakes := watchedFixture(t, withInstances(marketScript+many+`job "j" { run = function() end }
				event "try" { waits = true, run = function(player) `+body+` end }`))
			ana := f.enter("ana")
			ana.send("try", "")
			f.Advance(time.Second)
			expect(t, "the verdict", ana.outcome(), events.ReasonScriptError)
			expect(t, "the next event", ana.ask("earn", ""), "10")
			expect(t, "what is left of it", len(must(f.lease.ReadObject(t.Context(), "x")))+len(f.directory.groups)+len(f.instances.byID), 0)
			expectOne(t, *mistakes, want)
		})
	}
}

func TestAZoneWaitsForALimitedNumberOfHoldsAndReads(t *testing.T) {
	for call, want := range map[string]string{"hold": "20000 sets", "read": "20000 reads"} {
		f, mistakes := watchedFixture(t, threeZones(`event "flood" { run = function()
			for _ = 1, 6667 do local name = "o" .. zone:add("n", 1) task(function() shared.`+call+`(name) end) end
		end }`))
		ana := f.enter("ana")
		for range 3 {
			ana.send("flood", "")
			f.RunUntilIdle()
		}
		f.now = f.now.Add(zone.TickInterval)
		f.turn(f.runner("a")) // and the database does not get one
		expectOne(t, *mistakes, want)
	}
}

func expectOne(t *testing.T, lines []string, want string) {
	t.Helper()
	if len(lines) != 1 || !strings.Contains(lines[0], want) {
		t.Errorf("%.400q does not say %q once", lines, want)
	}
}

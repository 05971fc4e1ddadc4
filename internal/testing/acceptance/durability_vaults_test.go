//go:build unix

package acceptance_test

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
)

// Every deal leaves a mark on its player, and moves a random amount. So the marks tell
// what each purse and vault must hold, and anything that is applied in part or twice shows.
// A run is one instance of the crypt. Its number is the id of the deal by which its first player came.
const vaultScript = `
on("login", function(p) p:set("gold", p:get("gold", 0)) end)

local function deal(name, waits, run)
  event(name) { waits = waits, run = function(p, a)
    if a.inside ~= (zone.instance ~= nil) then reject("elsewhere") end
    run(p, a)
    p:add("did:" .. a.id, 1)
    if a.amount > 1000 then reject("too_much") end
  end }
end
local function pay(from, to, amount)
  from:add("gold", -amount)
  to:add("gold", amount)
end

deal("move", true, function(p, a)
  local from, to = shared.hold(a.from, a.to)
  pay(from, to, a.amount)
  pay(p, to, 1)
end)

deal("pledge", false, function(p, a)
  p:add("gold", -a.amount)
  schedule("repay", now() + a.amount / 5000, { to = a.to, amount = a.amount })
end)
job "repay" { run = function(a) shared.hold(a.to):add("gold", a.amount) end }

deal("enter", true, function(p, a)
  pay(p, shared.hold(a.to), a.amount)
  p:set("ticket", { id = a.id, party = a.party })
  p:travel("crypt", { instance = a.party })
end)
deal("slay", true, function(p, a)
  local vault = shared.hold(a.from)
  if zone:add("slain", 1) > 1 then reject("slain") end
  pay(vault, p, a.amount)
  p:set("slew:" .. a.id, zone:get("run"))
  if zone.instance == "rush" then zone:close() end
end)
deal("offer", false, function(p, a) pay(p, zone, a.amount) end)
deal("leave", false, function(p) p:travel_back() end)

on("stop", function()
  if zone:get("gold") then schedule("repay", now(), { to = "vault:0", amount = zone:get("gold") }) end
  zone:set("gold", nil)
end)

on("join", function(p)
  local ticket = p:get("ticket")
  p:set("ticket", nil)
  if not zone.instance then
    if ticket and ticket.party ~= "rush" then p:add("lost_fares", 1) end -- a rush may be closed on the way
    if zone.name ~= p:get("home", zone.name) then p:add("strayed", 1) end
  elseif ticket then
    zone:set("run", zone:get("run", ticket.id))
    p:set("run", zone:get("run"))
  elseif p:get("run") ~= zone:get("run") then
    p:add("strayed", 1)
  end
end)

event "move_house" { run = function(p, a)
  p:set("home", a.home)
  p:travel(a.home)
end }
event "forget" { run = function(p)
  for _, prefix in ipairs({ "did:", "slew:" }) do
    for _, key in ipairs(p:keys(prefix)) do p:set(key, nil) end
  end
end }
event "close" { run = function() if zone.instance then zone:close() end end }
`

const vaultCount = 4

func instancedMap(kind string) string {
	return strings.Replace(bankMap, "{", `{"properties": [{"name": "ss_instance", "type": "string", "value": "`+kind+`"}, {"name": "ss_linger", "type": "int", "value": 0}], `, 1)
}

func vaultWorld(t *testing.T) string {
	return proctest.World(t, map[string]string{
		"vaults.lua": vaultScript, "zones/crypt.tmj": instancedMap("temporary"),
		"zones/base.tmj": bankMap, "zones/east.tmj": bankMap, "zones/west.tmj": bankMap,
	})
}

// vaults is the players of vaultWorld, and their own record of what they were told.
// Everyone begins with no gold and may owe some, so it always adds up to 0.
type vaults struct {
	t       *testing.T
	door    *proctest.Server
	tables  *sql.DB
	dealers []*dealer

	mu     sync.Mutex
	random *rand.Rand
	lastID int
	deals  []*deal // since the last audit

	gold    map[string]int // by owner, as the audited deals make it
	runs    map[string]int // by zone
	slain   map[int]bool   // by run
	told    outcomes
	stored  map[string]int // deals, by event
	reasons map[string]int
}

type dealer struct {
	trader
	adventurer bool
	accepted   atomic.Int64
}

type deal struct {
	ID      int    `json:"id"`
	Amount  int    `json:"amount"`
	From    string `json:"from"`
	To      string `json:"to"`
	Party   string `json:"party"`
	Inside  bool   `json:"inside"`
	event   string
	player  string
	outcome outcome
}

// effects is what a deal adds to each owner's gold, once its jobs have run.
func (d *deal) effects() map[string]int {
	switch d.event {
	case "move":
		return map[string]int{d.From: -d.Amount, d.To: d.Amount + 1, d.player: -1}
	case "pledge", "enter":
		return map[string]int{d.player: -d.Amount, d.To: d.Amount}
	case "slay":
		return map[string]int{d.From: -d.Amount, d.player: d.Amount}
	case "offer":
		return map[string]int{d.player: -d.Amount, "vault:0": d.Amount}
	}
	return nil
}

// openVaults puts three players in each zone, of whom one goes on adventures.
func openVaults(t *testing.T, door *proctest.Server, url string) *vaults {
	v := &vaults{
		t: t, door: door, tables: openTables(t, url), random: rand.New(rand.NewPCG(7, 8)),
		gold: map[string]int{}, runs: map[string]int{}, slain: map[int]bool{}, stored: map[string]int{}, reasons: map[string]int{},
	}
	for i := range 9 {
		d := &dealer{adventurer: i < 3}
		d.enrolled = enrol(t, door, fmt.Sprint("dealer", i))
		v.dealers = append(v.dealers, d)
	}
	v.rejoin()
	for i, d := range v.dealers {
		v.insist(d, "move_house", map[string]string{"home": []string{"base", "east", "west"}[i%3]})
	}
	return v
}

// rejoin gives everyone a new client, since an old one backs off longer after each lost session.
func (v *vaults) rejoin() {
	v.t.Helper()
	for _, d := range v.dealers {
		if old := d.player.Load(); old != nil {
			dropClient(old.Client)
		}
	}
	for _, d := range v.dealers {
		d.player.Store(d.join(v.t, v.door))
	}
}

// insist sends an event until it is accepted, which it is not in mid-travel.
func (v *vaults) insist(d *dealer, event string, args any) {
	v.t.Helper()
	servertest.Eventually(v.t, event+" is accepted", func() bool {
		p := d.player.Load()
		ticket, err := p.Send(event, args)
		return err == nil && p.Verdict(ticket, nil).Accepted
	})
}

func (v *vaults) newDeal(by *dealer, inside bool) *deal {
	v.mu.Lock()
	defer v.mu.Unlock()
	pick := func(from ...string) string { return from[v.random.IntN(len(from))] }
	v.lastID++
	order := v.random.Perm(vaultCount)
	d := &deal{
		ID: v.lastID, Amount: 1 + v.random.IntN(1100), From: fmt.Sprint("vault:", order[0]), To: fmt.Sprint("vault:", order[1]),
		Party: pick("red", "blue", "rush"), Inside: inside, player: strconv.Itoa(by.UID), event: pick("move", "move", "move", "pledge"),
	}
	if inside {
		d.event = pick("slay", "slay", "offer", "move", "leave")
	} else if by.adventurer {
		d.event = "enter"
	}
	v.deals = append(v.deals, d)
	return d
}

// deal sends one deal, and records its verdict.
func (v *vaults) deal(by *dealer) {
	p := by.player.Load()
	d := v.newDeal(by, strings.HasPrefix(p.World().Zone, "crypt"))
	ticket, err := p.Send(d.event, d)
	if err != nil {
		v.mu.Lock()
		v.deals = slices.DeleteFunc(v.deals, func(other *deal) bool { return other == d })
		v.mu.Unlock()
		idle()
		return
	}
	verdict, err := ticket.Wait(v.t.Context())
	switch {
	case err != nil || verdict.Reason == events.ReasonUnknown:
	case verdict.Accepted:
		d.outcome = confirmed
		by.accepted.Add(1)
	default:
		d.outcome = refused
		v.mu.Lock()
		v.reasons[verdict.Reason]++
		v.mu.Unlock()
		if !slices.Contains([]string{"elsewhere", "too_much", "slain", events.ReasonStale, events.ReasonBusy}, verdict.Reason) {
			v.t.Errorf("%s: %+v", d.event, verdict)
		}
		if verdict.Reason == events.ReasonStale {
			time.Sleep(20 * time.Millisecond) // the next zone's welcome comes with a tick
		}
	}
}

// flow has each player keep two deals open, until stop is called. Stop waits for the open verdicts.
func (v *vaults) flow() (stop func()) {
	var jobs []func()
	for _, d := range v.dealers {
		jobs = append(jobs, func() { v.deal(d) }, func() { v.deal(d) })
	}
	return repeatAll(v.t, jobs)
}

// awaitEveryone fails if a player starves while the others deal.
func (v *vaults) awaitEveryone(more int) {
	v.t.Helper()
	goals := map[*dealer]int64{}
	for _, d := range v.dealers {
		goals[d] = d.accepted.Load() + int64(more)
	}
	for d, goal := range goals {
		servertest.Eventually(v.t, fmt.Sprintf("more deals of character %d are accepted", d.UID), func() bool { return d.accepted.Load() >= goal })
	}
}

// readBooks returns the values by owner and key, as of one moment. Gold that
// waits in a job or an instance is counted for the vault that it will reach.
func (v *vaults) readBooks() map[string]map[string]int {
	v.t.Helper()
	rows, err := v.tables.Query(`SELECT 'value', CAST(character_id AS CHAR), name, value FROM ss_character_values WHERE name NOT IN ('home', 'ticket')
		UNION ALL SELECT 'value', object, name, value FROM ss_shared_values
		UNION ALL SELECT 'zone', zone, name, value FROM ss_zone_values
		UNION ALL SELECT 'job', '', error, args FROM ss_jobs`)
	noError(v.t, err)
	defer rows.Close()
	books := map[string]map[string]int{}
	for rows.Next() {
		var kind, owner, key, value string
		var entry deal
		noError(v.t, rows.Scan(&kind, &owner, &key, &value))
		if kind == "job" {
			noError(v.t, json.Unmarshal([]byte(value), &entry))
			owner, key = entry.To, "gold"
		} else {
			noError(v.t, json.Unmarshal([]byte(value), &entry.Amount))
		}
		if kind == "zone" && key == "gold" {
			owner = "vault:0"
		}
		if books[owner] == nil {
			books[owner] = map[string]int{}
		}
		books[owner][key] += entry.Amount
	}
	noError(v.t, rows.Err())
	return books
}

// audit checks the database against every verdict, and then has the marks deleted. No deal may be open.
func (v *vaults) audit() {
	v.t.Helper()
	books := v.readBooks()
	for _, d := range v.deals {
		v.auditDeal(d, books[d.player])
	}
	v.deals = nil
	total := 0
	for owner, values := range books {
		if total += values["gold"]; values["lost_fares"]+values["strayed"] > 0 {
			v.t.Fatalf("character %s lost %d fares, and was in the wrong place %d times", owner, values["lost_fares"], values["strayed"])
		}
		if run := values["run"]; strings.HasPrefix(owner, "crypt") {
			if v.runs[owner] = cmp.Or(v.runs[owner], run); v.runs[owner] != run || v.slain[run] != (values["slain"] == 1) {
				v.t.Fatalf("%s was run %d, and now has %v; was its reward given: %t", owner, v.runs[owner], values, v.slain[run])
			}
		}
	}
	for owner, want := range v.gold {
		if got := books[owner]["gold"]; got != want {
			v.t.Fatalf("%s has %d gold; the stored deals make it %d", owner, got, want)
		}
	}
	if total != 0 {
		v.t.Fatalf("%d gold came from nowhere", total)
	}
	for _, d := range v.dealers {
		v.insist(d, "forget", nil)
	}
}

func (v *vaults) auditDeal(d *deal, marks map[string]int) {
	v.t.Helper()
	times := marks[fmt.Sprint("did:", d.ID)]
	if times > 1 || d.outcome == confirmed && times == 0 || d.outcome == refused && times == 1 {
		v.t.Fatalf("%+v is stored %d times", *d, times)
	}
	if v.told.count(d.outcome, times == 1); times == 0 {
		return
	}
	v.stored[d.event]++
	for owner, amount := range d.effects() {
		v.gold[owner] += amount
	}
	if run := marks[fmt.Sprint("slew:", d.ID)]; d.event == "slay" {
		if v.slain[run] {
			v.t.Fatalf("%+v is the second reward of run %d", *d, run)
		}
		v.slain[run] = true
	}
}

// closeCrypts ends the runs that have players, which a restart would keep for ten minutes.
func (v *vaults) closeCrypts() {
	v.t.Helper()
	for _, d := range v.dealers {
		if d.adventurer {
			v.insist(d, "close", nil)
		}
	}
}

// awaitNoRows waits until a count is 0.
func (v *vaults) awaitNoRows(from string) {
	v.t.Helper()
	servertest.Eventually(v.t, "there are no rows in "+from, func() bool {
		var n int
		noError(v.t, v.tables.QueryRow("SELECT COUNT(*) FROM "+from).Scan(&n))
		return n == 0
	})
}

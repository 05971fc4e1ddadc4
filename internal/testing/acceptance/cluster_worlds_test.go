//go:build unix

package acceptance_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
)

// The job "ring" fails until a reload has replaced BELL.
const clubScript = `
local BELL = nil
on("login", function(p) p:join_group("club") end)
event "visit" { run = function(p) p:travel("house", { instance = "club" }) end }
event "go_home" { run = function(p) p:travel_back() end }
event "pay" { waits = true, run = function(p)
  local till = shared.hold("till"):add("gold", 1)
  notify("club", "paid", till)
  return { till, zone:add("paid", 1) }
end }
event "find" { waits = true, run = function(_, args)
  local c = characters.find(args.name)
  return { c.online, c.zone, c.instance }
end }
event "order" { run = function() schedule("ring", now()) end }
job "ring" { run = function() notify("club", BELL, shared.hold("till"):add("gold", 10)) end }
`

func TestGroupsObjectsJobsAndInstancesSpanGatewaysAReloadAndATakeover(t *testing.T) {
	t.Parallel()
	s := &split{database: testdb.MariaDB(t), world: proctest.World(t, map[string]string{
		"club.lua": clubScript, "zones/east.tmj": bankMap, "zones/house.tmj": instancedMap("temporary"),
	})}
	s.cluster = proctest.NewCluster(t, s.database)
	s.manager = s.cluster.Manager("--world", s.world)
	s.gateways = [2]*proctest.Server{s.cluster.Gateway(), s.cluster.Gateway()}
	s.bank = &bank{t: t}
	ana, bo := s.joinAt(s.gateways[0], enrol(t, s.gateways[0], "ana")), s.joinAt(s.gateways[1], enrol(t, s.gateways[1], "bo"))
	want := func(p *servertest.Player, event string, args any, reply string) {
		t.Helper()
		if got := p.Do(event, args); got != reply {
			t.Fatalf("%s gives %s, not %s", event, got, reply)
		}
	}
	bothHear := func(name, data string) {
		t.Helper()
		for _, p := range []*servertest.Player{ana, bo} {
			if n := servertest.Await[client.Notice](p, nil); n.Name != name || n.Data != data {
				t.Fatalf("got %+v, not %s %s", n, name, data)
			}
		}
	}

	ana.Do("visit", nil)
	house := servertest.Await(ana, func(w client.Welcome) bool { return w.Map == "house.tmj" }).Zone
	want(bo, "find", map[string]string{"name": "ANA"}, `[true,"house","club"]`)
	want(ana, "pay", nil, "[1,1]")
	bothHear("paid", "1")
	want(bo, "pay", nil, "[2,1]")
	bothHear("paid", "2")

	bo.Do("order", nil)
	s.manager.AwaitLog("a job failed", 1)
	noError(t, os.WriteFile(filepath.Join(s.world, "club.lua"), []byte(strings.NewReplacer("BELL = nil", `BELL = "rang"`, `"gold", 1)`, `"gold", 100)`).Replace(clubScript)), 0o600))
	if said := s.operate(s.gateways[1], 0, "reload"); strings.Contains(said, "maps") {
		t.Errorf("no map has changed, but the reload says %q", said)
	}
	bothHear("rang", "12")
	want(ana, "pay", nil, "[112,2]")
	bothHear("paid", "112")

	s.standby()
	s.manager.Kill()
	if w := servertest.Await[client.Welcome](ana, nil); w.Zone != house {
		t.Fatalf("she came back to %s, not %s", w.Zone, house)
	}
	servertest.Await[client.Welcome](bo, nil)
	bo.Do("visit", nil)
	servertest.Await(bo, func(w client.Welcome) bool { return w.Zone == house })
	servertest.Await(ana, func(e client.Enter) bool { return e.Name == "bo" })
	want(bo, "pay", nil, "[212,3]")
	bothHear("paid", "212")
	ana.Do("go_home", nil)
	servertest.Await(ana, func(w client.Welcome) bool { return w.Zone == "east" })
}

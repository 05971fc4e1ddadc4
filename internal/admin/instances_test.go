package admin_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/server"
)

// enter takes a player to an instance of the crypt, and returns its zone's id.
func enter(p *servertest.Player, key string) string {
	p.Do("enter", map[string]string{"key": key})
	return servertest.Await(p, func(w client.Welcome) bool { return strings.HasPrefix(w.Zone, "crypt#") }).Zone
}

func (r *rig) awaitMetric(series string, want float64) {
	r.t.Helper()
	line := fmt.Sprintf("\nsuperserver_%s %g\n", series, want)
	servertest.Eventually(r.t, "the metrics have"+line, func() bool {
		_, page := r.ask("GET /metrics", "")
		return strings.Contains(page, line)
	})
}

func TestInstancesAreSummedUnderTheirMapAndLeaveNoSeriesBehind(t *testing.T) {
	t.Parallel()
	r := start(t)
	series := func() []string {
		_, page := r.ask("GET /metrics", "")
		return regexp.MustCompile(`(?m)^\w+\{zone=.*\}`).FindAllString(page, -1)
	}
	before := series()
	ana, bo, cy := r.Join("ana"), r.Join("bo"), r.Join("cy")
	enter(ana, "party:1")
	enter(bo, "party:2")
	enter(cy, "party:2")
	r.awaitMetric(`instances{zone="crypt"}`, 2)
	r.awaitMetric(`players{zone="crypt"}`, 3)
	r.awaitMetric(`npcs{zone="crypt"}`, 2)
	r.awaitMetric(`players{zone="yard"}`, 0)
	during, ticks := series(), r.Metric(`superserver_instance_ticks_total{zone="crypt"}`)

	ana.Do("close", nil)
	bo.Do("close", nil)
	r.awaitMetric(`instances{zone="crypt"}`, 0)
	r.awaitMetric(`players{zone="crypt"}`, 0)
	r.awaitMetric(`instances_opened_total{zone="crypt"}`, 2)
	if after := series(); len(before) == 0 || !slices.Equal(before, during) || !slices.Equal(before, after) {
		t.Errorf("the series were\n%s\nthen\n%s\nand are\n%s", before, during, after)
	}
	if now := r.Metric(`superserver_instance_ticks_total{zone="crypt"}`); ticks == 0 || now < ticks {
		t.Errorf("a counter went from %g to %g", ticks, now)
	}
}

func TestAGatewayFindsAnInstanceByItsIDKeyOrMap(t *testing.T) {
	t.Parallel()
	_, here, _ := startCluster(t, rules, yard)
	r := rigOn(t, here)
	ana := r.Join("ana")
	r.Join("bo")
	id := enter(ana, "Party #1&2")
	enter(r.Join("cy"), "other")
	r.expect("GET /v1/scene?zone="+url.QueryEscape(id), "", 200, `"name":"ana"`)
	r.expect("GET /v1/map?zone="+url.QueryEscape(id), "", 200, `"width":4`)
	r.expect("GET /v1/scene?zone="+id, "", 404, "write its # as %23")
	r.expect("GET /v1/instances?limit=1", "", 200, `{"total":2,`)
	r.expect("GET /v1/instances?map=yard", "", 200, `{"total":0,"instances":[]}`)
	r.expect("GET /v1/instances?limit=few", "", 400, "limit must be")
	r.expect("GET /v1/players?find=crypt", "", 200, `{"total":2,`)

	command := must(admin.NewClient(here.Config.Admin, here.Config.Data))
	for _, find := range []string{id, "party #1&2"} {
		if found := must(command.Players(t.Context(), find, "")).Players; len(found) != 1 || found[0].Zone != id || found[0].Instance != "Party #1&2" {
			t.Errorf("%s finds the players %+v", find, found)
		}
		if found := must(command.Instances(t.Context(), find)).Instances; len(found) != 1 || found[0].Name != id || found[0].Map != "crypt" {
			t.Errorf("%s finds the instances %+v", find, found)
		}
	}
	if zones := must(command.Status(t.Context())).Zones; len(zones) != 2 || *zones[0].Instances != 2 || zones[1].Instances != nil {
		t.Errorf("the status has %s", must(json.Marshal(zones)))
	}

	ana.Do("close", nil)
	servertest.Eventually(t, "the instance ends", func() bool { return must(command.Instances(t.Context(), id)).Total == 0 })
	r.expect("GET /v1/scene?zone="+url.QueryEscape(id), "", 404, "has ended")
}

func TestTravelPastTheLimitOfInstancesIsBusyAndCounted(t *testing.T) {
	t.Parallel()
	r := startWith(t, server.Config{MaxInstances: 1})
	enter(r.Join("ana"), "one")
	bo := r.Join("bo")
	if v := bo.Verdict(bo.Send("enter", map[string]string{"key": "two"})); v.Reason != "busy" || !strings.Contains(v.Detail, "--max-instances") {
		t.Errorf("got %+v", v)
	}
	enter(bo, "one")
	r.awaitMetric(`drops_total{reason="travel_instance_limit"}`, 1)
	r.awaitMetric("max_instances", 1)
}

func TestAFailingJobShowsUntilAReloadMendsIt(t *testing.T) {
	t.Parallel()
	r := start(t)
	r.Join("ana").Do("plan", map[string]string{"text": "no such lot"})
	r.awaitMetric(`jobs_failing{name="expire"}`, 1)
	r.expect("GET /v1/status", "", 200, `"jobs":[{"name":"expire","stored":1,"failing":1,"error":"rules/more.lua:4: no such lot`)
	r.expect("GET /v1/status", "", 200, `the job \"expire\" is failing`)
	if n := r.Metric(`superserver_job_runs_total{outcome="failed"}`); n == 0 {
		t.Error("no run is counted as failed")
	}

	r.save("rules/more.lua", strings.Replace(moreRules, "error(args.text)", `shared.hold("lot"):set("over", true)`, 1))
	r.expect("POST /v1/reload", "", 200, "{}")
	r.awaitMetric(`job_runs_total{outcome="done"}`, 1)
	r.awaitMetric("shared_claims_total", 1)
	servertest.Eventually(t, "the job is gone", func() bool {
		_, status := r.ask("GET /v1/status", "", "Authorization", "Bearer "+r.token)
		return !strings.Contains(status, "expire")
	})
}

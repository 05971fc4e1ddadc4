package admin_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/certs"
	"github.com/superserver/superserver/internal/testing/apitest"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
	"github.com/superserver/superserver/internal/testing/testtool"
	"github.com/superserver/superserver/server"
)

const monitoring = "../../deploy/monitoring/"

func promtool(t *testing.T, input string, args ...string) {
	t.Helper()
	cmd := exec.Command(testtool.Need(t, "promtool", "apt install prometheus"), args...)
	cmd.Stdin = strings.NewReader(input)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("promtool %v: %v\n%s", args, err, out)
	}
}

func read(path string) string { return string(must(os.ReadFile(path))) }

func dashboardQueries(t *testing.T) (queries []string) {
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	err := json.Unmarshal([]byte(read(monitoring+"dashboard.json")), &dashboard)
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			queries = append(queries, strings.ReplaceAll(target.Expr, "$__rate_interval", "1m"))
		}
	}
	if err != nil || len(queries) == 0 {
		t.Fatalf("the dashboard has no queries: %v", err)
	}
	return queries
}

// clusterMetrics returns those of a manager, a standby and a gateway, and checks
// what the alerts rely on to tell them apart.
func clusterMetrics(t *testing.T) (pages []string) {
	ca := t.TempDir()
	must(certs.Development(ca))
	secure := fmt.Sprintf("tls { cert_file: %q, key_file: %q }", filepath.Join(ca, "server.pem"), filepath.Join(ca, "server-key.pem"))
	nats, database := proctest.StartNATS(t, secure).URL(), testdb.SQLite(t)
	for _, process := range []struct {
		role       server.Role
		has, lacks string
	}{
		{server.RoleManager, "manager_active 1", "sessions|certificate_"},
		{server.RoleManager, "manager_active 0", "sessions|certificate_|zone_"},
		{server.RoleGateway, "sessions 0", "manager_active|zone_"},
	} {
		s := servertest.Start(t, server.Config{
			Role: process.role, NATS: nats, NATSCA: filepath.Join(ca, "ca.pem"), Database: database, World: servertest.World(worldFiles(rules, yard)),
		})
		if expiry := s.Metric("superserver_nats_certificate_expiry_timestamp_seconds"); int64(expiry) < time.Now().AddDate(0, 1, 0).Unix() {
			t.Errorf("NATS's new certificate expires at %v", expiry)
		}
		_, page := (&rig{t: t, url: "http://" + s.Addrs().Admin.String()}).ask("GET /metrics", "")
		if !strings.Contains(page, "\nsuperserver_"+process.has) || regexp.MustCompile("\nsuperserver_("+process.lacks+")").MatchString(page) {
			t.Errorf("a %s must have %s and none of %s, and has:\n%s", process.role, process.has, process.lacks, page)
		}
		pages = append(pages, page)
	}
	return pages
}

func TestMetricsFollowPlayAndAreThoseThatMonitoringAndTheManualName(t *testing.T) {
	t.Parallel()
	r := start(t)
	ana := r.Join("ana")
	ana.Do("save", nil)
	ana.Verdict(ana.Send("fail", map[string]string{"text": "oops"}))
	servertest.Eventually(t, "both verdicts are timed", func() bool { return r.Metric(`superserver_verdict_seconds_count{kind="other"}`) == 2 })
	if n := r.Metric(`superserver_script_file_errors_total{file="rules/game.lua"}`); n != 1 {
		t.Errorf("%g errors in the file", n)
	}
	for _, series := range []string{
		`script_seconds_total{file="rules/game.lua"}`, `traffic_bytes_total{flow="feed_out"}`, `round_trip_seconds{percentile="50"}`,
		`zone_ticks_total{zone="yard"}`, "database_up", "certificate_expiry_timestamp_seconds",
	} {
		servertest.Eventually(t, series+" is above 0", func() bool { return r.Metric("superserver_"+series) > 0 })
	}
	servertest.Eventually(t, "the event's time is reported", func() bool {
		_, page := r.ask("GET /metrics", "")
		return strings.Contains(page, `superserver_event_seconds_total{event="save"}`)
	})
	ana.Do("plan", map[string]string{"text": "oops"})
	r.awaitMetric(`jobs{name="expire"}`, 1)
	r.expect("POST /v1/kick", `{"name": "ana"}`, 200, "")

	_, metrics := r.ask("GET /metrics", "")
	promtool(t, metrics, "check", "metrics")
	for _, ofRole := range clusterMetrics(t) {
		promtool(t, ofRole, "check", "metrics")
		metrics += ofRole
	}
	var names []string
	for _, found := range regexp.MustCompile(`# TYPE (superserver_.*)`).FindAllStringSubmatch(metrics, -1) {
		names = append(names, found[1])
	}
	apitest.Keep(t, "../../api/metrics.txt", names)
	alerts, manual := read(monitoring+"alerts.yml"), read("../../docs/monitoring.md")
	used := alerts + strings.Join(dashboardQueries(t), "\n")
	for _, name := range regexp.MustCompile(`\b(superserver|go)_\w+`).FindAllString(used, -1) {
		if !strings.Contains(metrics, "\n"+name+" ") && !strings.Contains(metrics, "\n"+name+"{") {
			t.Errorf("a query uses %s, which does not exist", name)
		}
	}
	for _, found := range regexp.MustCompile(`(?:# TYPE superserver_|alert: )(\w+)`).FindAllStringSubmatch(metrics+alerts, -1) {
		if !strings.Contains(manual, "`"+found[1]+"`") {
			t.Errorf("the manual lacks %s", found[1])
		}
	}
	for _, name := range regexp.MustCompile(`\bprocess_\w+`).FindAllString(used, -1) {
		if runtime.GOOS == "linux" && !strings.Contains(metrics, "\n"+name+" ") { // other systems have fewer
			t.Errorf("a query uses %s, which does not exist", name)
		}
	}
}

// Otherwise the alert of slow ticks would fire for every zone that nobody is in.
func TestAnIdleZoneCountsTheTicksThatItHadNoNeedOf(t *testing.T) {
	t.Parallel()
	r := start(t)
	servertest.Eventually(t, "the zone counts more ticks than it made", func() bool {
		return r.Metric(`superserver_zone_ticks_total{zone="yard"}`) > r.Metric("superserver_tick_seconds_count")+50
	})
}

func TestAlertsFireWhenTheyShouldAndEveryQueryParses(t *testing.T) {
	t.Parallel()
	promtool(t, "", "check", "config", monitoring+"prometheus.yml")
	promtool(t, "", "test", "rules", monitoring+"alerts_test.yml")
	var asRules []map[string]string
	for _, query := range dashboardQueries(t) {
		asRules = append(asRules, map[string]string{"record": "query", "expr": query})
	}
	file := filepath.Join(t.TempDir(), "rules.yml")
	content := must(json.Marshal(map[string]any{"groups": []any{map[string]any{"name": "dashboard", "rules": asRules}}}))
	if err := os.WriteFile(file, content, 0o600); err != nil {
		t.Fatal(err)
	}
	promtool(t, "", "check", "rules", "--lint=none", file)
}

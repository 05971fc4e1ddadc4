//go:build unix

package acceptance_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/testing/proctest"
)

func bench(flags string, more ...string) proctest.Command {
	return proctest.Command{Args: append(strings.Fields("bench --seconds 1 "+flags), more...)}
}

// The figures depend on the machine, so these only ask that each was measured.
func TestBenchMeasuresEachScenario(t *testing.T) {
	walking := []string{"cpu_us_per_move", "delivered_pct", "confirm_p99_ms", "seen_p99_ms", "rss_kb_per_player", "bytes_per_move", "ticks_per_s"}
	for flags, figures := range map[string][]string{
		"--scenario town --players 53":                         walking,
		"--scenario crowd --players 5 --round-trip 120ms":      walking,
		"--transport websocket --players 5 --round-trip 120ms": walking,
		"--scenario npcs --players 5 --npcs 300":               walking,
		"--scenario shop --players 5":                          {"confirmed_per_s", "events_per_commit"},
		"--scenario bank --players 5":                          {"confirmed_per_s", "events_per_commit"},
		"--scenario branches --players 9":                      {"confirmed_per_s", "events_per_commit"},
	} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			var report map[string]any
			if err := json.Unmarshal([]byte(succeeds(t, bench("--json "+flags))), &report); err != nil {
				t.Fatal(err)
			}
			for _, figure := range figures {
				if n, _ := report[figure].(float64); n == 0 {
					t.Errorf("no %s in %v", figure, report)
				}
			}
			if report["delivered_pct"].(float64) > 100 || strings.Contains(flags, "120ms") && report["confirm_p50_ms"].(float64) < 120 {
				t.Errorf("impossible figures: %v", report)
			}
		})
	}
}

func TestBenchLoadsARunningServer(t *testing.T) {
	t.Parallel()
	s := proctest.Serve(t)
	given := []string{"--server", s.Login, "--admin", s.Admin, "--data", s.Data}
	mentions(t, succeeds(t, bench("--players 4 --walking 4,0", given...)), "4 players, 4 active", "4 players, 0 active", "seen", "no bench_place event")
	failsInOneLine(t, bench("--scenario shop --players 2", given...).Run(t), 1, "--write-world")
	failsInOneLine(t, bench("--pin", given...).Run(t), 2, "leave out --server")
	failsInOneLine(t, bench("--players 999999").Run(t), 2, "--players must be")
}

//go:build linux

package bench_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/superserver/superserver/internal/bench"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testtool"
)

func TestMain(m *testing.M) {
	status := m.Run()
	proctest.Remove()
	os.Exit(status)
}

func command(flags string, env ...string) proctest.Command {
	return proctest.Command{Args: strings.Fields("bench --players 6 --seconds 1 " + flags), Env: env}
}

// pathWithNATS returns a PATH setting for the command, since the test's own may lack Debian's /usr/sbin.
func pathWithNATS(t *testing.T) string {
	return "PATH=" + filepath.Dir(testtool.Need(t, "nats-server", "apt-get install nats-server"))
}

// The figures depend on the machine, so this asks that each was measured, and that they agree.
func TestTheSplitIsMeasuredBesideServe(t *testing.T) {
	t.Parallel()
	result := command("--gateways 2 --round-trip 20ms --json", pathWithNATS(t)).Run(t)
	var r bench.Report
	if err := json.Unmarshal([]byte(result.Stdout), &r); err != nil || result.Status != 0 || r.Split == nil {
		t.Fatalf("%v: %+v", err, result)
	}
	s := r.Split
	for name, figure := range map[string]float64{
		"serve's CPU": r.CPUPerMove, "steps seen": s.DeliveredPct, "bytes up": s.LinkUpPerPlayer, "bytes down": s.LinkDownPerPlayer,
		"gateways' CPU": s.Gateway.CPUPerMove, "manager's CPU": s.Manager.CPUPerMove, "NATS's CPU": s.NATS.CPUPerMove,
	} {
		if figure <= 0 {
			t.Errorf("no %s in %s", name, result.Stdout)
		}
	}
	full := 100 * 6 / s.Manager.CPUPct
	for claim, holds := range map[string]bool{
		"the roles add up":          math.Abs(s.Gateway.CPUPerMove+s.Manager.CPUPerMove+s.NATS.CPUPerMove-s.CPUPerMove) < 0.01,
		"added is the difference":   math.Abs(r.ConfirmP50+s.AddedConfirmP50-s.ConfirmP50) < 0.01,
		"the estimate fills a core": float64(s.PlayersPerManagerCore) > 0.9*full-1 && float64(s.PlayersPerManagerCore) < full+1,
		"no session ended":          s.SessionsLost == 0,
	} {
		if !holds {
			t.Errorf("not true: %s, in %s", claim, result.Stdout)
		}
	}
	var text strings.Builder
	r.Print(&text)
	for _, want := range []string{"gateways (2)", fmt.Sprintf("%+.1f\n", s.SeenP50-r.SeenP50), "An estimate"} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("no %q in\n%s", want, &text)
		}
	}
}

func TestWhatTheSplitLacksIsNamed(t *testing.T) {
	t.Parallel()
	for want, c := range map[string]proctest.Command{
		"needs nats-server":  command("--gateways 1", "PATH="+t.TempDir()),
		"--gateways must be": command("--gateways 17"),
		"leave out --server": command("--gateways 1 --server 127.0.0.1:1"),
	} {
		if result := c.Run(t); result.Status == 0 || result.Stdout != "" || !strings.Contains(result.Stderr, want) {
			t.Errorf("want %q: %+v", want, result)
		}
	}
}

// status is a process's state and parent, or nothing once it is gone.
func status(pid string) (state string, parent int) {
	stat, _ := os.ReadFile(filepath.Join("/proc", pid, "stat"))
	_, _ = fmt.Sscan(string(stat[strings.LastIndex(string(stat), ")")+1:]), &state, &parent)
	return state, parent
}

func childrenOf(pid int) (children []string) {
	all, _ := os.ReadDir("/proc")
	for _, entry := range all {
		if _, parent := status(entry.Name()); parent == pid {
			children = append(children, entry.Name())
		}
	}
	return children
}

func TestNoChildOutlivesTheBench(t *testing.T) {
	t.Parallel()
	path := pathWithNATS(t)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			scratch := t.TempDir()
			p := command("--gateways 1", path, "TMPDIR="+scratch).Start(t)
			var children []string
			servertest.Eventually(t, "NATS, the manager and the gateway run", func() bool {
				children = childrenOf(p.Pid())
				return len(children) == 3
			})
			p.Signal(signal)
			p.Wait()
			for _, child := range children {
				servertest.Eventually(t, "the child "+child+" has ended", func() bool {
					state, _ := status(child)
					return state == "" || state == "Z"
				})
			}
			if left, _ := os.ReadDir(scratch); signal == syscall.SIGINT && len(left) > 0 {
				t.Errorf("it left %v", left)
			}
		})
	}
}

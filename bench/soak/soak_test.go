//go:build linux

// Package soak_test runs the real server on MariaDB among bots that come, play
// and go, and checks that it leaks nothing, loses no goods and logs no trouble.
// By default it takes seconds. The real thing is:
//
//	go test ./bench/soak -v -run Soak/serve -timeout 0 -soak 20m
package soak_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
)

var (
	duration = flag.Duration("soak", 0, "how long to soak, at least 5m (default: until the bots have done everything once)")
	bots     = flag.Int("bots", 100, "how many bots play, with -soak")
)

func TestMain(m *testing.M) {
	status := testdb.Main(m)
	proctest.Remove()
	os.Exit(status)
}

// plan is the size and the tempo of a run.
type plan struct {
	long        bool // enough to judge growth
	bots        int
	speed       int           // of walking
	pace        time.Duration // between a bot's deeds
	sampleEvery time.Duration // and every third sample brings a reload
	lapse       int           // the seconds that an auction lot and an empty crypt last
}

func choosePlan(t *testing.T) plan {
	if *duration == 0 {
		return plan{bots: 10, speed: 60, pace: 40 * time.Millisecond, sampleEvery: 300 * time.Millisecond, lapse: 2}
	}
	if *duration < 5*time.Minute || *bots < 10 || *bots > 2000 {
		t.Fatal("-soak must be at least 5m, to tell growth from warming up, and -bots from 10 to 2000")
	}
	return plan{long: true, bots: *bots, speed: 6, pace: time.Second, sampleEvery: 5 * time.Second, lapse: 15}
}

func TestSoak(t *testing.T) {
	for _, name := range []string{"serve", "split"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			soak(t, choosePlan(t), name == "split")
		})
	}
}

func soak(t *testing.T, p plan, split bool) {
	c := &crowd{plan: p, world: startWorld(t, p, split), counts: &counts{by: map[string]int{}}}
	idle := map[string]history{}
	c.world.sample(idle)
	begun := time.Now()
	var warm map[string]float64
	if p.long {
		c.run(t, *duration/4)
		c.checkEmpty(t, idle)
		warm = c.world.heapAtRest(t)
		c.world.saveProfiles(t, "warm")
	}
	start := time.Now()
	histories := c.run(t, *duration*3/4)
	took := time.Since(start)

	counted := c.counts.snapshot()
	t.Logf("%d bots for %s:\n%s", p.bots, time.Since(begun).Round(time.Second), listed(counted))
	if missing := undone(counted); missing != nil {
		t.Errorf("there were no %s", strings.Join(missing, ", "))
	}
	if p.long && counted[lostSession] > 0 {
		t.Error("sessions ended that no bot had left")
	}
	for _, process := range c.world.processes {
		h := histories[process.name]
		t.Logf("%s, which used %.0f%% of a core:\n%s", process.name, 100*process.Metric("process_cpu_seconds_total")/time.Since(begun).Seconds(), h.table(took))
		for _, g := range gauges {
			if err := g.growth(h[g]); p.long && err != nil {
				t.Errorf("%s: %v; run with -artifacts to keep its profiles", process.name, err)
			}
		}
	}
	c.checkEmpty(t, idle)
	if p.long {
		for name, now := range c.world.heapAtRest(t) {
			t.Logf("%s holds %.2f MiB without players, and held %.2f after the first round", name, now, warm[name])
			if now > warm[name]+restSlack {
				t.Errorf("%s leaks memory; run with -artifacts to keep its profiles", name)
			}
		}
	}
	c.world.saveProfiles(t, "empty")
	c.world.stop()
	c.world.stored.checkTraders()
	c.world.stored.checkBands(counted)
	for _, process := range c.world.processes {
		checkLog(t, process)
	}
}

// run samples and reloads while the bots play, and returns once they have left.
func (c *crowd) run(t *testing.T, length time.Duration) map[string]history {
	ctx, stop := context.WithCancel(t.Context())
	left := make(chan struct{})
	go func() {
		defer close(left)
		c.play(ctx, t.Error)
	}()
	defer func() {
		stop()
		if <-left; t.Failed() {
			t.FailNow() // a bot that failed may still be in the world, so no later check would mean anything
		}
	}()

	histories, early := map[string]history{}, false
	for n, start := 1, time.Now(); !t.Failed(); n++ {
		time.Sleep(c.sampleEvery)
		c.world.sample(histories)
		if n%3 == 0 {
			must(t, c.world.reload(t, n))
			c.counts.add(didReload)
		}
		elapsed := time.Since(start)
		if !early && elapsed > length/3 {
			early = true
			c.world.saveProfiles(t, "early")
		}
		if elapsed > length && (undone(c.counts.snapshot()) == nil || elapsed > servertest.Patience) {
			break
		}
	}
	c.world.saveProfiles(t, "late")
	return histories
}

func (w *world) sample(histories map[string]history) {
	for _, p := range w.processes {
		if histories[p.name] == nil {
			histories[p.name] = history{}
		}
		histories[p.name].sample(p)
	}
}

func undone(counted map[string]int) (missing []string) {
	for _, deed := range []string{
		didLogIn, didOpenSocket, didLogOff, didVanish, didTravel, didFight, didOpenGate, didTrade, didDuel, didDelete, didReload,
		byMembers + "party_join", byMembers + "crypt", byMembers + "guild_deposit", byMembers + "guild_withdraw", byMembers + "auction_buy",
	} {
		if counted[deed] == 0 {
			missing = append(missing, deed)
		}
	}
	return missing
}

// pooled is how many database connections a process may keep, each with a file and a goroutine.
const pooled = 24

// checkEmpty waits until nothing is left of the bots.
func (c *crowd) checkEmpty(t *testing.T, idle map[string]history) {
	w, manager := c.world, c.world.processes[0]
	servertest.Eventually(t, "no player is left in a zone", func() bool {
		return manager.Metric(`superserver_players{zone="town"}`)+manager.Metric(`superserver_players{zone="forest"}`) == 0
	})
	w.stored.checkTidy(c.long)
	servertest.Eventually(t, "no instance is left", func() bool { return manager.Metric(`superserver_instances{zone="crypt"}`) == 0 })
	for _, gateway := range w.gateways {
		servertest.Eventually(t, "no session or feed is left", func() bool {
			return gateway.Metric("superserver_sessions")+gateway.Metric("superserver_feeds") == 0
		})
	}
	for _, p := range w.processes {
		for _, g := range []gauge{goroutines, files} {
			before := idle[p.name][g][0]
			servertest.Eventually(t, fmt.Sprintf("%s is back near its %g %s", p.name, before, g.title), func() bool { return p.Metric(g.series) <= before+pooled })
			t.Logf("%s has %g %s without players, and began with %g", p.name, p.Metric(g.series), g.title, before)
		}
	}
}

var logLine = regexp.MustCompile(`level=(\w+) msg=("[^"]*"|\S+)`)

// checkLog fails on whatever is more than information.
func checkLog(t *testing.T, p process) {
	must(t, os.WriteFile(filepath.Join(t.ArtifactDir(), p.name+".log"), []byte(p.Stderr()), 0o600))
	messages := map[string]int{}
	for line := range strings.Lines(p.Stderr()) {
		kind := "no log line"
		if found := logLine.FindStringSubmatch(line); found != nil {
			kind = found[1] + " " + found[2]
		}
		if messages[kind]++; messages[kind] == 1 && !strings.HasPrefix(kind, "INFO ") {
			t.Errorf("%s logged: %s", p.name, line)
		}
	}
	t.Logf("the log of %s:\n%s", p.name, listed(messages))
}

func listed(counted map[string]int) string {
	var lines []string
	for _, what := range slices.Sorted(maps.Keys(counted)) {
		lines = append(lines, fmt.Sprintf("%7d  %s", counted[what], what))
	}
	return strings.Join(lines, "\n")
}

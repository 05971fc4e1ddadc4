//go:build unix

package acceptance_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/superserver/superserver/client"
	benchmark "github.com/superserver/superserver/internal/bench"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
	"github.com/superserver/superserver/scripts"
	"github.com/superserver/superserver/server"
)

// These benchmarks run on a private MariaDB. Each measures once, whatever -benchtime says.

// scaled is n, or a tenth of it under -short.
func scaled(n int) int {
	if testing.Short() {
		return n / 10
	}
	return n
}

// lastPhase runs `superserver bench`, which must lose no session and have no event rejected.
func lastPhase(b *testing.B, flags ...string) (report benchmark.Report) {
	cmd := exec.CommandContext(b.Context(), proctest.Binary(b), append([]string{"bench", "--json", "--seconds", strconv.Itoa(scaled(10))}, flags...)...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	noError(b, err)
	for line := range strings.Lines(string(out)) {
		noError(b, json.Unmarshal([]byte(line), &report))
	}
	if report.Rejected > 0 || report.SessionsLost > 0 {
		b.Errorf("%d events were rejected, and %d sessions lost", report.Rejected, report.SessionsLost)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(report.ConfirmedPerSec, "confirmed/s")
	b.ReportMetric(report.ConfirmP99, "confirm-p99-ms")
	b.ReportMetric(report.CPUPct, "%-of-a-core")
	return report
}

// BenchmarkSharedObject compares the shop with an object that one zone uses, and with one that eight fight over.
func BenchmarkSharedObject(b *testing.B) {
	for _, run := range []struct {
		scenario string
		players  int
	}{{"shop", 500}, {"bank", 500}, {"branches", 200}} {
		b.Run(run.scenario, func(b *testing.B) {
			lastPhase(b, "--scenario", run.scenario, "--players", strconv.Itoa(scaled(run.players)), "--database", testdb.MariaDB(b))
		})
	}
}

// sampleWith is the sample world and one more script.
func sampleWith(b *testing.B, script string) string {
	dir := b.TempDir()
	noError(b, os.CopyFS(dir, scripts.World()))
	noError(b, os.WriteFile(filepath.Join(dir, "measure.lua"), []byte(script), 0o600))
	return dir
}

// A trip is timed by the server, from the event's handler to the join hook, so the wait for a tick is not in it.
const timedTrips = `
event "trip" { run = function(player, args)
  player:set("set_out", now())
  player:travel("crypt", "entry", { instance = args.key })
end }
on("join", function(player)
  if zone.instance then player:send("arrived", (now() - player:get("set_out")) * 1000) end
end)`

// trip takes a player to the crypt under a key, and returns the milliseconds that it took.
func trip(b *testing.B, p *servertest.Player, key string) float64 {
	from := p.World().Zone
	p.Do("trip", map[string]string{"key": key})
	ms, err := strconv.ParseFloat(servertest.Await(p, func(n client.Notice) bool { return n.Name == "arrived" }).Data, 64)
	noError(b, err)
	servertest.Eventually(b, "the welcome has come", func() bool { return p.World().Zone != from })
	p.Seen = nil
	return ms
}

func liveKiB() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.GC() // the first only ages what pools hold
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc+m.StackInuse) / 1024
}

// BenchmarkOpenCrypt has players open one instance of the sample's crypt after another. It reports how long a
// trip into a new one takes, with its commit, and the heap and stack that each then holds.
func BenchmarkOpenCrypt(b *testing.B) {
	s := servertest.Start(b, server.Config{World: os.DirFS(sampleWith(b, timedTrips)), Database: testdb.MariaDB(b)})
	var players []*servertest.Player
	for i := range 5 { // one player may begin 50
		players = append(players, s.Join(fmt.Sprint("player", i)))
		trip(b, players[i], "first")
	}
	var took []float64
	before, began := liveKiB(), time.Now()
	for i := range scaled(200) {
		took = append(took, trip(b, players[i%len(players)], fmt.Sprint("run", i)))
	}
	b.ReportMetric((liveKiB()-before)/float64(len(took)), "KiB/instance")
	if time.Since(began) > time.Minute {
		b.Fatal("the first instances have ended already, so the memory is too low")
	}
	slices.Sort(took)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(took[len(took)/2], "median-ms")
	b.ReportMetric(took[len(took)*95/100], "p95-ms")
}

// BenchmarkCrypts has 1,000 players walk, each in their own instance of the sample's crypt.
func BenchmarkCrypts(b *testing.B) {
	world := sampleWith(b, `on("login", function(player) player:travel("crypt", "entry") end)`)
	s, players := proctest.Serve(b, "--world", world, "--database", testdb.MariaDB(b)), scaled(1000)
	// The last arrive during the first phase.
	report := lastPhase(b, "--server", s.Login, "--admin", s.Admin, "--data", s.Data, "--players", strconv.Itoa(players), "--walking", fmt.Sprint("0,", players))
	b.ReportMetric(report.TicksPerSec/float64(players+2), "ticks/s/zone") // with the town and the forest
	b.ReportMetric(report.TickP99, "tick-p99-ms")
	b.ReportMetric(report.RSS, "MiB")
}

// BenchmarkIdleZones reports the CPU of a server whose 1,000 zones have nothing to do.
func BenchmarkIdleZones(b *testing.B) {
	files := map[string]string{"game.lua": `on("start", function() after(3600, function() end) end)`}
	for i := range scaled(1000) {
		files[fmt.Sprintf("zones/z%d.tmj", i)] = bankMap
	}
	servertest.Start(b, server.Config{World: servertest.World(files), Database: testdb.MariaDB(b)})
	used := func() time.Duration {
		var usage syscall.Rusage
		noError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	span := time.Duration(scaled(20)) * time.Second
	debug.FreeOSMemory() // or the runtime would return the earlier benchmarks' memory meanwhile
	time.Sleep(span / 4) // for the first ticks
	before := used()
	time.Sleep(span)
	b.ReportMetric(100*(used()-before).Seconds()/span.Seconds(), "%-of-a-core")
	b.ReportMetric(0, "ns/op")
}

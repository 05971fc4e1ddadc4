//go:build linux

package soak_test

import (
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/superserver/superserver/internal/testing/servertest"
)

// gauge is something that must level off.
type gauge struct {
	title, series string
	unit          float64
	slack         float64 // in units, on top of a tenth
}

// The slacks cover how a hundred bots' instances and WebSockets come and go. The
// checks of a server without players are the finer ones.
var (
	// This reads the garbage collector's next goal, which is twice the live heap and has no sawtooth.
	heap       = gauge{"live heap MiB", "go_memstats_next_gc_bytes", 2 << 20, 5}
	resident   = gauge{"RSS MiB", "process_resident_memory_bytes", 1 << 20, 10}
	goroutines = gauge{"goroutines", "go_goroutines", 1, 30}
	files      = gauge{"files", "process_open_fds", 1, 10}

	gauges = []gauge{heap, resident, goroutines, files}
)

// history is one process's samples, a series for each gauge.
type history map[gauge][]float64

func (h history) sample(p process) {
	for _, g := range gauges {
		h[g] = append(h[g], p.Metric(g.series)/g.unit)
	}
}

// part cuts a series into equal parts, and returns the lowest value of the nth.
// A leak raises that value, and a spike does not.
func part(series []float64, n, of int) float64 {
	from := n * len(series) / of
	return slices.Min(series[from:max((n+1)*len(series)/of, from+1)])
}

// level cuts the nth quarter of a series into five parts, and returns the median of
// their lowest values, so that one quiet moment does not set it.
func level(series []float64, n int) float64 {
	var lows []float64
	for fifth := range 5 {
		lows = append(lows, part(series, 5*n+fifth, 20))
	}
	slices.Sort(lows)
	return lows[2]
}

// growth compares the last quarter of a series with the second. The first is for warming up.
func (g gauge) growth(series []float64) error {
	if early, late := level(series, 1), level(series, 3); late > 1.1*early+g.slack {
		return fmt.Errorf("%s grew from %.1f to %.1f", g.title, early, late)
	}
	return nil
}

// table has the lows of each tenth of the run.
func (h history) table(took time.Duration) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(w, "until\t")
	for _, g := range gauges {
		fmt.Fprint(w, g.title, "\t")
	}
	rows := min(len(h[gauges[0]]), 10)
	for n := range rows {
		fmt.Fprint(w, "\n", (took * time.Duration(n+1) / time.Duration(rows)).Round(time.Second), "\t")
		for _, g := range gauges {
			fmt.Fprintf(w, "%.1f\t", part(h[g], n, rows))
		}
	}
	fmt.Fprintln(w)
	w.Flush()
	return text.String()
}

// linger is a little over how long a gateway keeps an ended session.
const linger = 35 * time.Second

// restSlack is how many MiB more a server without players may hold after a further round.
const restSlack = 0.5

// heapAtRest is each process's live heap once nothing should be left of the
// players. It asks for metrics until their garbage has caused some collections.
func (w *world) heapAtRest(t *testing.T) map[string]float64 {
	time.Sleep(linger)
	scraper := &http.Client{Transport: &http.Transport{DisableCompression: true}} // a compressor takes 1 MiB
	defer scraper.CloseIdleConnections()
	least := map[string]float64{}
	for _, p := range w.processes {
		read := func(series string) float64 { return servertest.Metric(t, scraper, p.Admin, series) }
		const collections = "go_gc_duration_seconds_count"
		least[p.name] = math.Inf(1)
		for enough := read(collections) + 5; read(collections) < enough; {
			least[p.name] = min(least[p.name], read(heap.series)/heap.unit)
		}
	}
	return least
}

// saveProfiles keeps what `go tool pprof -base` needs to find the cause of growth.
func (w *world) saveProfiles(t *testing.T, when string) {
	for _, p := range w.processes {
		for _, kind := range []string{"heap", "goroutine"} {
			response, err := w.ask(p.Server, http.MethodGet, "/debug/pprof/"+kind, "")
			must(t, err)
			profile, err := io.ReadAll(response.Body)
			response.Body.Close()
			must(t, err)
			must(t, os.WriteFile(filepath.Join(t.ArtifactDir(), p.name+"-"+when+"."+kind), profile, 0o600))
		}
	}
}

func TestGrowthIsToldFromWarmingUpSpikesAndDips(t *testing.T) {
	g := gauge{title: "things", slack: 1}
	for _, c := range []struct {
		series []float64
		grows  bool
	}{
		{[]float64{1, 30, 60, 100, 100, 100, 101, 99, 102, 100, 104, 101}, false},
		{[]float64{100, 100, 100, 100, 100, 100, 100, 100, 100, 100, 900, 100}, false},
		{[]float64{100, 100, 100, 100, 100, 60, 100, 100, 100, 100, 100, 100}, false},
		{[]float64{100, 103, 106, 109, 112, 115, 118, 121, 124, 127, 130, 133}, true},
	} {
		if err := g.growth(c.series); (err != nil) != c.grows {
			t.Errorf("%v: %v", c.series, err)
		}
	}
}

package bench

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/superserver/superserver/internal/bench/load"
)

// Report is one phase's figures.
type Report struct {
	Scenario  string `json:"scenario"`
	Transport string `json:"transport"`
	load.Result
	// RSSPerPlayer is the server's growth since before the first login.
	RSSPerPlayer float64 `json:"rss_kb_per_player"`
	SessionsLost int     `json:"sessions_lost"`

	BytesPerMove     float64 `json:"bytes_per_move"`      // of a record, for one viewer
	FeedBytesPerMove float64 `json:"feed_bytes_per_move"` // with framing, seals and all other records; on a WebSocket, replies too
	FeedKBPerPlayer  float64 `json:"feed_kb_per_player_s"`

	TicksPerSec     float64 `json:"ticks_per_s"` // over all zones
	TickMean        float64 `json:"tick_mean_ms"`
	TickP99         float64 `json:"tick_p99_ms"` // the bound of its bucket
	EventsPerCommit float64 `json:"events_per_commit"`

	Pinned    bool `json:"pinned"`
	Ungrouped bool `json:"ungrouped"` // the world could not place the players

	Split *Split `json:"split,omitempty"`
}

func (r *Report) addTraffic(from, to mark) {
	moves, bytes := to.moves-from.moves, to.feedBytes-from.feedBytes
	r.BytesPerMove, r.FeedBytesPerMove = load.Ratio(to.moveBytes-from.moveBytes, moves), load.Ratio(to.decodedBytes-from.decodedBytes, moves)
	r.FeedKBPerPlayer = load.Ratio(bytes, 1024*float64(r.Players)*to.at.Sub(from.at).Seconds())
}

func (r *Report) addTicks(from, to metrics) {
	grown := func(series string) float64 { return to.values[series] - from.values[series] }
	ticks := grown("superserver_tick_seconds_count")
	r.TicksPerSec = load.Ratio(ticks, to.at.Sub(from.at).Seconds())
	r.TickMean = load.Ratio(1000*grown("superserver_tick_seconds_sum"), ticks)
	r.EventsPerCommit = load.Ratio(grown("superserver_events_total"), grown("superserver_commits_total"))
	covering, largest := math.Inf(1), 0.0
	for series := range to.values {
		if label, ok := strings.CutPrefix(series, `superserver_tick_seconds_bucket{le="`); ok {
			bound, _ := strconv.ParseFloat(strings.TrimSuffix(label, `"}`), 64)
			if !math.IsInf(bound, 1) {
				largest = max(largest, bound)
			}
			if grown(series) >= 0.99*ticks {
				covering = min(covering, bound)
			}
		}
	}
	r.TickP99 = load.Ratio(1000*min(covering, largest), 1)
}

// Print writes the report for a person.
func (r *Report) Print(out io.Writer) {
	row := func(title, format string, args ...any) {
		fmt.Fprintf(out, "  %-11s %s\n", title, fmt.Sprintf(format, args...))
	}
	title := r.Scenario
	if r.Transport == WebSocket {
		title += " by WebSocket"
	}
	fmt.Fprintf(out, "%s: %d players, %d active, for %g s\n", title, r.Players, r.Walking, r.Seconds)
	if r.Split != nil {
		r.printBesideSplit(out)
		r.printCaveats(out, "serve: ")
		r.Split.printCaveats(out, "split: ")
		return
	}
	row("server", "%.0f%% of a core, %.1f µs a %s; %.0f MiB, %.1f KiB a player", r.CPUPct, r.CPUPerMove, r.unit(), r.RSS, r.RSSPerPlayer)
	if r.TicksPerSec > 0 { // a gateway has none
		row("ticks", "%.1f a second, %.2f ms on average, 99%% within %g ms", r.TicksPerSec, r.TickMean, r.TickP99)
	}
	if r.Sent > 0 {
		row("confirmed", "%.2f%%, %.0f a second; p50 %.1f ms, p95 %.1f ms, p99 %.1f ms", r.ConfirmedPct, r.ConfirmedPerSec, r.ConfirmP50, r.ConfirmP95, r.ConfirmP99)
	}
	if r.buys() {
		row("commits", "%.0f purchases in each", r.EventsPerCommit)
	} else if r.Delivered > 0 {
		row("seen", "%.2f%%; p50 %.1f ms, p95 %.1f ms, p99 %.1f ms", r.DeliveredPct, r.SeenP50, r.SeenP95, r.SeenP99)
		if r.Oldest > 0 {
			row("crowd", "the nearest %d are seen within %.1f ms at p99; no position was over %.0f ms old", nearest, r.NearP99, r.Oldest)
		}
		row("feed", "%.1f bytes a move, %.1f with framing; %.1f KiB a second to each player", r.BytesPerMove, r.FeedBytesPerMove, r.FeedKBPerPlayer)
	}
	row("generator", "%.0f%% of a core; 99%% of its sends within %.1f ms of their time", r.GeneratorCPUPct, r.GeneratorLateP99)
	r.printCaveats(out, "")
}

func (r *Report) buys() bool { return scenarios()[r.Scenario].purchase != "" }

func (r *Report) unit() string {
	if r.buys() {
		return "purchase"
	}
	return "step"
}

func (r *Report) printCaveats(out io.Writer, prefix string) {
	if r.Rejected > 0 || r.SessionsLost > 0 {
		fmt.Fprintf(out, "%sThe server rejected %d events, and %d sessions ended.\n", prefix, r.Rejected, r.SessionsLost)
	}
	if r.Ungrouped {
		fmt.Fprintln(out, prefix+"This world has no bench_place event, so the players stayed where they entered. `bench --write-world DIR` writes one that has.")
	}
	if r.GeneratorLimited {
		fmt.Fprintln(out, prefix+"The generator was the limit, so the latencies are partly its own. Use fewer players, or run it on another machine.")
	}
}

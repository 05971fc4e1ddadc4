package bench

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/superserver/superserver/internal/bench/load"
)

// Split is a phase's figures on a manager and its gateways. In the embedded
// Report, the server is all the processes together, NATS included.
type Split struct {
	Report
	Gateways int `json:"gateways"`

	Gateway Role `json:"gateway"` // all of them together
	Manager Role `json:"manager"`
	NATS    Role `json:"nats"`

	// These are the split's latencies less those of serve.
	AddedConfirmP50 float64 `json:"added_confirm_p50_ms"`
	AddedConfirmP99 float64 `json:"added_confirm_p99_ms"`
	AddedSeenP50    float64 `json:"added_seen_p50_ms"`
	AddedSeenP99    float64 `json:"added_seen_p99_ms"`

	// Up is toward the manager. Both are without NATS's own framing.
	LinkUpPerPlayer   float64 `json:"link_up_bytes_per_player_s"`
	LinkDownPerPlayer float64 `json:"link_down_bytes_per_player_s"`

	// PlayersPerManagerCore scales the active players up to a whole core of the
	// manager's. It is 0 in the shop, where players act as fast as they can.
	PlayersPerManagerCore int `json:"estimated_players_per_manager_core"`
}

// Role is one role's part of what the split used.
type Role struct {
	CPUPerMove float64 `json:"cpu_us_per_move"`
	CPUPct     float64 `json:"cpu_pct"` // of one core
	RSS        float64 `json:"rss_mb"`
}

func newSplit(r Report, gateways int, from, to usage) *Split {
	total := (to.total().CPU - from.total().CPU).Seconds()
	role := func(name string) Role {
		cpu := (to[name].CPU - from[name].CPU).Seconds()
		return Role{load.Ratio(r.CPUPerMove*cpu, total), load.Ratio(r.CPUPct*cpu, total), load.Ratio(to[name].RSS, 1<<20)}
	}
	s := &Split{Report: r, Gateways: gateways, Gateway: role(roleGateway), Manager: role(roleManager), NATS: role(roleNATS)}
	if !r.buys() {
		s.PlayersPerManagerCore = twoDigits(load.Ratio(100*r.Walking, s.Manager.CPUPct))
	}
	return s
}

// twoDigits rounds down to what an estimate can bear.
func twoDigits(x float64) int {
	n, scale := int(x), 1
	for ; n >= 100; n /= 10 {
		scale *= 10
	}
	return n * scale
}

// addLink takes the manager's metrics.
func (s *Split) addLink(from, to metrics) {
	perPlayer := func(direction string) float64 {
		series := `superserver_link_bytes_total{direction="` + direction + `"}`
		return load.Ratio(to.values[series]-from.values[series], float64(s.Players)*to.at.Sub(from.at).Seconds())
	}
	s.LinkUpPerPlayer, s.LinkDownPerPlayer = perPlayer("in"), perPlayer("out")
}

// compare attaches the same phase's figures on the split.
func (r *Report) compare(s *Split) {
	added := func(split, serve float64) float64 { return math.Round((split-serve)*1000) / 1000 }
	s.AddedConfirmP50, s.AddedConfirmP99 = added(s.ConfirmP50, r.ConfirmP50), added(s.ConfirmP99, r.ConfirmP99)
	s.AddedSeenP50, s.AddedSeenP99 = added(s.SeenP50, r.SeenP50), added(s.SeenP99, r.SeenP99)
	r.Split = s
}

func (r *Report) printBesideSplit(out io.Writer) {
	s := r.Split
	line := func(title, serve, split, change string) {
		fmt.Fprintln(out, strings.TrimRight(fmt.Sprintf("  %-26s %9s %9s %9s", title, serve, split, change), " "))
	}
	row := func(title string, digits int, serve, split float64) {
		line(title, fmt.Sprintf("%.*f", digits, serve), fmt.Sprintf("%.*f", digits, split), fmt.Sprintf("%+.*f", digits, split-serve))
	}
	byRole := func(title string, serve, split float64, figure func(Role) float64) {
		row(title, 1, serve, split)
		line(fmt.Sprintf("  gateways (%d)", s.Gateways), "", fmt.Sprintf("%.1f", figure(s.Gateway)), "")
		line("  manager", "", fmt.Sprintf("%.1f", figure(s.Manager)), "")
		line("  NATS", "", fmt.Sprintf("%.1f", figure(s.NATS)), "")
	}
	line("", "serve", "split", "change")
	if r.Sent > 0 {
		row("confirmed, %", 2, r.ConfirmedPct, s.ConfirmedPct)
		row("  a second", 0, r.ConfirmedPerSec, s.ConfirmedPerSec)
		row("  p50, ms", 1, r.ConfirmP50, s.ConfirmP50)
		row("  p99, ms", 1, r.ConfirmP99, s.ConfirmP99)
	}
	if r.Delivered > 0 {
		row("seen, %", 2, r.DeliveredPct, s.DeliveredPct)
		row("  p50, ms", 1, r.SeenP50, s.SeenP50)
		row("  p99, ms", 1, r.SeenP99, s.SeenP99)
	}
	if r.Sent > 0 {
		byRole("CPU a "+r.unit()+", µs", r.CPUPerMove, s.CPUPerMove, func(role Role) float64 { return role.CPUPerMove })
	}
	byRole("CPU, % of a core", r.CPUPct, s.CPUPct, func(role Role) float64 { return role.CPUPct })
	byRole("memory, MiB", r.RSS, s.RSS, func(role Role) float64 { return role.RSS })
	row("generator, % of a core", 0, r.GeneratorCPUPct, s.GeneratorCPUPct)
	fmt.Fprintf(out, "For each player, the link carries %.0f bytes a second to the manager and %.0f back.\n", s.LinkUpPerPlayer, s.LinkDownPerPlayer)
	if s.PlayersPerManagerCore > 0 {
		fmt.Fprintf(out, "An estimate: %d such players would fill one core of the manager's. The lighter the load, the more that understates it.\n", s.PlayersPerManagerCore)
	}
}

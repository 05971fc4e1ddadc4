// Package bench is `superserver bench`: it loads a server over the real
// protocol and reports what it cost. Run's goroutine owns the players; others
// only log them in.
package bench

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/superserver/superserver/internal/bench/load"
)

//go:embed world branches
var files embed.FS

// WriteWorld writes the world that a scenario needs to a folder.
func WriteWorld(dir, scenario string) error {
	parts := []string{"world"}
	if scenarios()[scenario].zones > 0 {
		parts = append(parts, "branches")
	}
	for _, name := range parts {
		part, _ := fs.Sub(files, name) // the name is valid
		if err := os.CopyFS(dir, part); err != nil {
			return err
		}
	}
	return nil
}

// Limits on a run.
const (
	MaxPlayers  = 20_000
	MaxNPCs     = 50_000
	MaxSeconds  = 3600
	MaxGateways = 16
)

// The transports.
const (
	UDP       = "udp" // with the feed
	WebSocket = "websocket"
)

// Config describes a run. Zero values take the scenario's defaults.
type Config struct {
	Scenario  string // town, crowd, npcs, sleepers, shop, bank or branches
	Transport string // empty means UDP
	Players   int
	// Walking lists phases, each with that many players active. Empty means one with all.
	Walking   []int
	NPCs      int
	Duration  time.Duration
	RoundTrip time.Duration // added by a relay

	// Server is a running server's login URL, with its Admin URL, AdminToken and CAFile.
	Server, Admin, AdminToken, CAFile string

	// Without a Server, this Executable is started as one.
	Executable string
	Database   string
	Pin        bool
	// Gateways, unless 0, repeats the run on a manager and so many gateways.
	Gateways int

	Progress func(line string)
}

// scenario is how a workload differs from the town.
type scenario struct {
	players, group int
	npc            string
	purchase       string // the event that players send without pause, in place of steps
	zones          int    // the instances that they are spread over, if any
}

func scenarios() map[string]scenario {
	return map[string]scenario{
		"town":     {players: 1000, group: 50},
		"crowd":    {players: 500, group: MaxPlayers},
		"npcs":     {players: 200, group: 50, npc: "villager"},
		"sleepers": {players: 200, group: 50, npc: "sleeper"},
		"shop":     {players: 500, group: 50, purchase: "bench_buy"},
		"bank":     {players: 500, group: 50, purchase: "bench_deposit"},
		"branches": {players: 200, group: 50, purchase: "bench_deposit", zones: 8},
	}
}

func (c *Config) plan() (scenario, error) {
	s, known := scenarios()[c.Scenario]
	c.Players, c.NPCs, c.Duration = cmp.Or(c.Players, s.players), cmp.Or(c.NPCs, 10_000), cmp.Or(c.Duration, 10*time.Second)
	if len(c.Walking) == 0 {
		c.Walking = []int{c.Players}
	}
	s.group = min(s.group, c.Players)
	switch {
	case !known:
		return s, fmt.Errorf("there is no scenario %q", c.Scenario)
	case c.Players < 1 || c.Players > MaxPlayers:
		return s, fmt.Errorf("--players must be from 1 to %d", MaxPlayers)
	case slices.Min(c.Walking) < 0 || slices.Max(c.Walking) > c.Players:
		return s, errors.New("--walking must be from 0 to the number of players")
	case c.NPCs < 1 || c.NPCs > MaxNPCs:
		return s, fmt.Errorf("--npcs must be from 1 to %d", MaxNPCs)
	case c.Duration < 0 || c.Duration > MaxSeconds*time.Second:
		return s, fmt.Errorf("--seconds must be above 0 and at most %d", MaxSeconds)
	case c.RoundTrip < 0 || c.RoundTrip > time.Second:
		return s, errors.New("--round-trip must be at most 1s")
	case c.Gateways < 0 || c.Gateways > MaxGateways:
		return s, fmt.Errorf("--gateways must be from 1 to %d", MaxGateways)
	case c.Server != "" && (c.Pin || c.Database != "" || c.RoundTrip != 0 || c.Gateways != 0):
		return s, errors.New("--pin, --database, --gateways and --round-trip are for a server that bench starts: leave them out, or leave out --server")
	}
	return s, nil
}

// Check names what is wrong with a Config, if anything.
func (c Config) Check() error {
	_, err := c.plan()
	return err
}

// Run measures each phase.
func Run(ctx context.Context, cfg Config) (reports []Report, err error) {
	s, err := cfg.plan()
	if err != nil {
		return nil, err
	}
	if cfg.Gateways > 0 {
		if _, err := findNATS(); err != nil { // before the wait for the first half
			return nil, err
		}
	}
	if reports, err = measure(ctx, cfg, s, 0); err != nil || cfg.Gateways == 0 {
		return reports, err
	}
	split, err := measure(ctx, cfg, s, cfg.Gateways)
	for i, report := range split {
		reports[i].compare(report.Split)
	}
	return reports, err
}

// measure runs every phase on one target.
func measure(ctx context.Context, cfg Config, s scenario, gateways int) (reports []Report, err error) {
	server, err := openTarget(ctx, cfg, gateways)
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(server.close(), err) }()
	idle, err := server.usage(ctx)
	if err != nil {
		return nil, err
	}
	counters := load.NewCounters(cfg.Players)
	players, err := newCrowd(ctx, server, s, counters, cfg.Players)
	if err != nil {
		return nil, err
	}
	defer players.close()
	var marks []mark
	var used []usage
	g := load.Generator{
		Players: players, Counters: counters, Progress: cfg.Progress, Yield: cfg.RoundTrip > 0,
		Server: func() (load.Usage, error) {
			now, err := server.usage(ctx)
			used = append(used, now)
			return now.total(), err
		},
		Mark: func() { marks = append(marks, players.mark()) },
	}
	if err := g.Gather(ctx, cfg.Players); err != nil {
		return nil, err
	}
	if players.foreign && (s.npc != "" || s.purchase != "") {
		return nil, fmt.Errorf("that scenario needs the benchmark's world: write it with `bench --scenario %s --write-world DIR`, and serve that", cfg.Scenario)
	}
	if s.npc != "" {
		players.populate(s.npc, cfg.NPCs)
		if err := g.Until(ctx, func() (bool, error) { return players.populated, players.err }); err != nil {
			return nil, err
		}
	}
	for _, walking := range cfg.Walking {
		marks, used = nil, nil
		before, err := server.metrics(ctx, server.world)
		if err != nil {
			return reports, err
		}
		result, err := g.Run(ctx, load.Plan{Players: cfg.Players, Group: s.group, Walking: walking, Eager: s.purchase != "", Duration: cfg.Duration})
		if err != nil {
			return reports, err
		}
		report := Report{
			Scenario: cfg.Scenario, Transport: cmp.Or(cfg.Transport, UDP), Result: result, Pinned: cfg.Pin, Ungrouped: players.foreign, SessionsLost: players.lost,
			RSSPerPlayer: result.GrowthPerPlayer(idle.total()),
		}
		report.addTraffic(marks[0], marks[1])
		after, err := server.metrics(ctx, server.world)
		if err != nil {
			return reports, err
		}
		report.addTicks(before, after)
		if gateways > 0 {
			report.Split = newSplit(report, gateways, used[0], used[1])
			report.Split.addLink(before, after)
		}
		reports = append(reports, report)
	}
	return reports, nil
}

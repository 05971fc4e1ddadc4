//go:build linux && enet

package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/superserver/superserver/internal/bench"
	"github.com/superserver/superserver/internal/bench/load"
)

// contender is a server under comparison.
type contender struct {
	name string
	most int // players that it can have at all
	run  func(ctx context.Context, players int, d time.Duration) (bench.Report, error)
}

type crowd interface {
	load.Players
	Close()
}

// build compiles the servers into dir.
func build(dir string) ([]contender, error) {
	superserver, floor, relay := filepath.Join(dir, "superserver"), filepath.Join(dir, "floor"), filepath.Join(dir, "relay")
	for _, line := range [][]string{
		{"go", "build", "-o", superserver, "./cmd/superserver"},
		{"go", "build", "-o", floor, "./bench/floor"},
		{"cc", "-O2", "-Wall", "-Wextra", "-Werror", "-o", relay, "bench/enet/relay.c", "-lenet"},
	} {
		cmd := exec.Command(line[0], line[1:]...)
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
		if out, err := cmd.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("%s: %w: run this from the repository's root, with libenet-dev installed\n%s", line[0], err, out)
		}
	}
	const enetPeers = 4095
	return []contender{
		{"floor", bench.MaxPlayers, plainServer(dialFloor, floor)},
		{"floor, tuned", bench.MaxPlayers, plainServer(dialFloor, floor, "tuned")},
		{"SuperServer", bench.MaxPlayers, func(ctx context.Context, players int, d time.Duration) (bench.Report, error) {
			reports, err := bench.Run(ctx, bench.Config{Scenario: "town", Players: players, Duration: d, Executable: superserver, Pin: true})
			if err != nil {
				return bench.Report{}, err
			}
			return reports[0], nil
		}},
		{"ENet", enetPeers, plainServer(dialENet, relay)},
		{"ENet, lossy", enetPeers, plainServer(dialENet, relay, "lossy")},
	}, nil
}

func plainServer(dial func(plain, []string) (crowd, error), program string, args ...string) func(context.Context, int, time.Duration) (bench.Report, error) {
	return func(ctx context.Context, players int, d time.Duration) (r bench.Report, err error) {
		child, err := load.Start("the server", exec.Command(program, append([]string{fmt.Sprint(players)}, args...)...), true)
		if err != nil {
			return r, err
		}
		defer func() { err = cmp.Or(child.Stop(), err) }()
		ports, err := child.Await(ctx, "ready")
		if err != nil {
			return r, err
		}
		idle, err := child.Usage()
		if err != nil {
			return r, err
		}
		counters := load.NewCounters(players)
		c, err := dial(plain{counters, players}, strings.Fields(ports))
		if err != nil {
			return r, err
		}
		defer c.Close()
		g := load.Generator{Players: c, Counters: counters, Server: child.Usage}
		if err = g.Gather(ctx, players); err == nil {
			r.Result, err = g.Run(ctx, load.Plan{Players: players, Group: groupSize, Walking: players, Duration: d})
		}
		r.RSSPerPlayer = r.GrowthPerPlayer(idle)
		return r, err
	}
}

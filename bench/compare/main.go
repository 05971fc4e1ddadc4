//go:build linux && enet

// Command compare runs the town workload on SuperServer, the floor and ENet in
// turns, since only figures taken side by side can be compared. From the
// repository's root, with Debian's libenet-dev:
//
//	go run -tags enet ./bench/compare
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/superserver/superserver/internal/bench"
)

type options struct {
	Players []int    `default:"1000" help:"The numbers of players to try."`
	Rounds  int      `default:"5" help:"How often each server runs with each number."`
	Seconds float64  `default:"5" help:"How long each run measures."`
	Only    []string `sep:";" help:"Only these servers, separated by semicolons."`
	Chart   string   `placeholder:"FILE" help:"Also draw the result, as SVG."`
}

// series is one server's runs, by number of players.
type series struct {
	contender
	runs map[int][]bench.Report
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func (s series) median(players int, figure func(bench.Report) float64) float64 {
	var values []float64
	for _, r := range s.runs[players] {
		values = append(values, figure(r))
	}
	return median(values)
}

func (s series) count(players int, test func(bench.Report) bool) int {
	return len(slices.DeleteFunc(slices.Clone(s.runs[players]), func(r bench.Report) bool { return !test(r) }))
}

func (s series) holds(players int) bool {
	return 2*s.count(players, bench.Report.Holds) > len(s.runs[players])
}

func cpu(r bench.Report) float64     { return r.CPUPerMove }
func seenP99(r bench.Report) float64 { return r.SeenP99 }

func main() {
	var o options
	command := kong.Parse(&o, kong.Description("Compares SuperServer with the floor and with ENet."))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	command.FatalIfErrorf(o.run(ctx))
}

func (o *options) run(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "compare")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	contenders, err := build(dir)
	if err != nil {
		return err
	}
	var all []series
	for _, c := range contenders {
		if len(o.Only) == 0 || slices.ContainsFunc(o.Only, func(name string) bool { return strings.EqualFold(name, c.name) }) {
			all = append(all, series{c, map[int][]bench.Report{}})
		}
	}
	slices.Sort(o.Players)
	for round := range o.Rounds {
		for _, players := range o.Players {
			for i := range all {
				s := all[(i+round)%len(all)] // each has its turn at going first
				if players > s.most {
					continue
				}
				r, err := s.run(ctx, players, time.Duration(o.Seconds*float64(time.Second)))
				if err != nil {
					return fmt.Errorf("%s with %d players: %w", s.name, players, err)
				}
				s.runs[players] = append(s.runs[players], r)
				fmt.Fprintf(os.Stderr, "round %d: %-12s %5d players  %5.1f µs  %7.3f%% delivered  seen p99 %6.1f ms  server %3.0f%%  generator %3.0f%%\n",
					round+1, s.name, players, r.CPUPerMove, r.DeliveredPct, r.SeenP99, r.CPUPct, r.GeneratorCPUPct)
			}
		}
	}
	o.print(all)
	if o.Chart != "" {
		return os.WriteFile(o.Chart, chart(all, o.Players), 0o644)
	}
	return nil
}

// print gives medians. A ratio is the median of each round's own, to the first server.
func (o *options) print(all []series) {
	fmt.Println("| Players | Server | CPU µs a move | Ratio | Delivered % | Confirm p99 ms | Seen p99 ms | KiB a player | Held | Generator-limited |")
	fmt.Println("|---|---|---|---|---|---|---|---|---|---|")
	for _, players := range o.Players {
		for _, s := range all {
			var ratios []float64
			for round, r := range s.runs[players] {
				if base := all[0].runs[players]; round < len(base) {
					ratios = append(ratios, cpu(r)/cpu(base[round]))
				}
			}
			if len(ratios) == 0 {
				continue
			}
			fmt.Printf("| %d | %s | %.1f | %.2f | %.2f | %.1f | %.0f | %.1f | %d of %d | %d |\n", players, s.name, s.median(players, cpu), median(ratios),
				s.median(players, func(r bench.Report) float64 { return r.DeliveredPct }),
				s.median(players, func(r bench.Report) float64 { return r.ConfirmP99 }), s.median(players, seenP99),
				s.median(players, func(r bench.Report) float64 { return r.RSSPerPlayer }),
				s.count(players, bench.Report.Holds), len(ratios), s.count(players, func(r bench.Report) bool { return r.GeneratorLimited }))
		}
	}
	fmt.Println("\nThe most players that each held in most rounds:")
	for _, s := range all {
		most := 0
		for _, players := range o.Players {
			if s.holds(players) {
				most = players
			}
		}
		fmt.Printf("  %-12s %d\n", s.name, most)
	}
}

package bench

import (
	"math"
	"slices"

	"github.com/superserver/superserver/internal/bench/load"
)

// In a crowd, whose views may be thinned, one player in watcherEvery notes how old each position gets.
const watcherEvery, nearest = 37, 50

// sampledAbove is the crowd past which only the watchers open their frames, or the generator would need a core more.
const sampledAbove = 1000

func (c *crowd) sampled() bool {
	return c.scenario.group > sampledAbove && c.server.cfg.Transport != WebSocket
}

// watchersOf counts those who watch a player.
func (c *crowd) watchersOf(number int) int {
	watchers := (len(c.players) + watcherEvery - 1) / watcherEvery
	if number%watcherEvery == 0 {
		watchers--
	}
	return watchers
}

// watcher is what one player knows of the others, by their numbers.
type watcher struct {
	near []bool  // among the nearest, or as near as the last of those
	step []uint8 // the latest that was seen
}

func newWatcher(number, players int) *watcher {
	x, y := load.Home(number, players)
	distances := make([]float64, players)
	for other := range distances {
		ox, oy := load.Home(other, players)
		distances[other] = math.Hypot(ox-x, oy-y)
	}
	radius := slices.Sorted(slices.Values(distances))[nearest]
	w := &watcher{step: make([]uint8, players)}
	for _, distance := range distances {
		w.near = append(w.near, distance <= radius)
	}
	return w
}

// saw takes a move, which stands for all the mover's steps since the last one.
func (w *watcher) saw(counters *load.Counters, mover int, step uint8) {
	for ; w.step[mover] != step; w.step[mover]++ {
		counters.Learned(mover, w.step[mover]+1, w.near[mover])
	}
}

func (p *player) decodes() bool { return p.watcher != nil || !p.crowd.acting || !p.crowd.sampled() }

package server_test

import (
	"slices"
	"testing"
	"time"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/testnet"
)

// viewing is how a walker looked to a watcher.
type viewing struct {
	paused float64         // the percentage of frames in which she stood still
	talk   []time.Duration // how long each thing that she said took to be played, in order of length
}

// watchWalker has ana walk for three minutes without a rest, and bo draw her every 10 ms. Both are on the link.
func watchWalker(t *testing.T, link testnet.Conditions, adaptive bool) (v viewing) {
	onNetwork(t, func(w *netWorld) {
		cfg := w.ClientConfig("bo")
		cfg.AdaptivePlayout = adaptive
		ana, bo := w.join("ana", link), w.joinFrom(w.newHost(link), cfg)
		time.Sleep(time.Second)
		const frame, frames, lead = 10 * time.Millisecond, 18_000, 50
		var last client.Position
		var said []time.Time
		for i := range lead + frames {
			// She goes round a square, and never reaches a corner.
			corner := [...][2]float64{{10, 0}, {10, 10}, {0, 10}, {0, 0}}[i/100%4]
			_ = ana.WalkToward(corner[0], corner[1])
			if i%200 == 0 {
				said = append(said, time.Now())
				_, _ = ana.Talk("here")
			}
			time.Sleep(frame)
			e, _ := bo.Entity(ana.Self().ID)
			moved := e.Position.Distance(last)
			if last = e.Position; moved > 1.51*6*frame.Seconds() {
				w.t.Fatalf("in frame %d, ana jumps by %v", i, moved)
			}
			if moved == 0 && i >= lead {
				v.paused += 100.0 / frames
			}
			for h, ok := bo.Poll(); ok; h, ok = bo.Poll() {
				if _, is := h.(client.Talk); is {
					v.talk = append(v.talk, time.Since(said[len(v.talk)]))
				}
			}
		}
	})
	slices.Sort(v.talk)
	t.Logf("%+v, adaptive %v: paused in %.2f%% of frames; talk took %v at the median, and at most %v",
		link, adaptive, v.paused, v.talk[len(v.talk)/2], slices.Max(v.talk))
	return v
}

func TestAnAdaptivePlayoutHidesLoss(t *testing.T) {
	t.Parallel()
	link := testnet.Conditions{Delay: 60 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05}
	if fixed, adaptive := watchWalker(t, link, false), watchWalker(t, link, true); fixed.paused < 3 || adaptive.paused >= 1 {
		t.Error("want pauses in over 3% of frames with a fixed delay, and in under 1% with an adaptive one")
	}
}

func TestAnAdaptivePlayoutAddsNothingOnACleanLink(t *testing.T) {
	t.Parallel()
	link := testnet.Conditions{Delay: 60 * time.Millisecond}
	if fixed, adaptive := watchWalker(t, link, false), watchWalker(t, link, true); slices.Max(adaptive.talk) > slices.Max(fixed.talk) || adaptive.paused > 0 {
		t.Error("want the same delay, and no pauses")
	}
}

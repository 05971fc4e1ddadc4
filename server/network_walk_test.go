package server_test

import (
	"testing"
	"time"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/testing/testnet"
)

func TestAnHonestWalkerIsNeverCorrected(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		ana := w.join("ana", badLink)
		walk := func() {
			for range 20 * 50 {
				_ = ana.WalkToward(2000, 300)
				time.Sleep(20 * time.Millisecond)
			}
		}
		walk()
		if x := ana.Newest().Self.Position.X; x < 0.93*6*20 {
			w.t.Errorf("in 20 s ana got to %v", x)
		}
		speeds := []float64{1, 12, 0, 6, 0.5, 20, 3}
		for _, speed := range speeds {
			ana.send("pace", map[string]any{"speed": speed})
			walk()
			ana.send("teleport", map[string]any{"x": -speed, "y": 0})
			walk()
		}
		for _, v := range seen[client.Verdict](ana) {
			if !v.Accepted && v.Reason != events.ReasonStale {
				w.t.Errorf("%+v", v)
			}
		}
		if placed := seen[client.Placed](ana); len(placed) != len(speeds) || ana.Self().Speed != 3 {
			w.t.Errorf("ana, with speed %v, was placed: %+v", ana.Self().Speed, placed)
		}
	})
}

func TestAWalkerWhoIsAThirdTooFastIsCorrectedWithinTenSeconds(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		ana := w.join("ana", badLink)
		for start := time.Now(); len(seen[client.Placed](ana)) == 0; time.Sleep(100 * time.Millisecond) {
			to := ana.Position()
			to.X += 1.3 * 0.6
			if _, err := ana.Step(to, false); err != nil || time.Since(start) > 10*time.Second {
				w.t.Fatalf("at %v: %v", to, err)
			}
		}
		time.Sleep(3 * time.Second)
		placed, tooFast := seen[client.Placed](ana), 0
		for _, v := range seen[client.Verdict](ana) {
			if v.Reason == events.ReasonTooFast && v.Position == placed[0].Position {
				tooFast++
			}
		}
		if len(placed) != 1 || !placed[0].Correction || tooFast != 1 || ana.Self().Position != placed[0].Position {
			w.t.Errorf("%d steps were too fast; ana was placed %+v and is at %v", tooFast, placed, ana.Self().Position)
		}
	})
}

func TestHeldStepsAreConfirmedInTimeAndMotionHasNoJumps(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		link := testnet.Conditions{Delay: 60 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05}
		cfg := w.ClientConfig("ana")
		cfg.HoldSteps = true
		ana := w.joinFrom(w.newHost(link), cfg)
		bo := w.join("bo", link)
		time.Sleep(time.Second)
		const frame, frames = 10 * time.Millisecond, 6000
		eyes := []*struct {
			*netPlayer
			last  client.Position
			still int
		}{{netPlayer: ana}, {netPlayer: bo}}
		id, start := ana.Self().ID, time.Now()
		for i := range frames {
			// She goes round a square, and never reaches a corner.
			corner := [...][2]float64{{10, 0}, {10, 10}, {0, 10}, {0, 0}}[i/100%4]
			_ = ana.WalkToward(corner[0], corner[1])
			time.Sleep(frame)
			for _, eye := range eyes {
				e, _ := eye.Entity(id)
				moved := e.Position.Distance(eye.last)
				if moved > 1.51*6*frame.Seconds() || moved > 0 && time.Since(start) <= 200*time.Millisecond {
					w.t.Fatalf("after %v, %s sees ana move by %v in a frame", time.Since(start), eye.Self().Name, moved)
				}
				if eye.last = e.Position; moved == 0 {
					eye.still++
				}
			}
		}
		steps, late := len(seen[client.Verdict](ana)), int(ana.Stats().LateSteps)
		w.t.Logf("%d of %d steps were late; of %d frames, ana stood in %d of hers and %d of bo's", late, steps, frames, eyes[0].still, eyes[1].still)
		if steps < 590 || late > steps/50 || eyes[0].still > frames/20 || eyes[1].still > frames/10 {
			w.t.Fail()
		}
		if off := time.Since(bo.ServerTime()).Abs(); off > 50*time.Millisecond {
			w.t.Errorf("bo's clock is off by %v", off)
		}
	})
}

package client

import (
	"math"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/protocol/wire"
)

// watchWalker has bo walk at full speed for 4 s, the frames coming as late as
// told. It returns bo's drawn x, every 10 ms for 8 s.
func watchWalker(t *testing.T, late func(tick uint32) time.Duration) (xs []float64) {
	s, tick := newStage(t, defaultPlayoutDelay), uint32(2)
	for d := time.Duration(0); d < 8*time.Second; d += 10 * time.Millisecond {
		for s.at(d); tick <= 80 && d >= time.Duration(tick)*tickLength+late(tick); tick += 2 {
			s.frame(tick, &wire.Move{ID: 2, DX: 0.6, Stop: tick == 80})
		}
		s.take()
		xs = append(xs, s.drawn(s.now).Entities[0].Position.X)
	}
	if last := xs[len(xs)-1]; last != 34 {
		t.Errorf("bo ends at %v", last)
	}
	return xs
}

func TestJitterWithinTheDelayDoesNotShow(t *testing.T) {
	for i, x := range watchWalker(t, func(tick uint32) time.Duration { return time.Duration(tick*37%100) * time.Millisecond })[20:420] {
		if want := 10 + 0.06*float64(i); math.Abs(x-want) > 1e-6 {
			t.Fatalf("frame %d has x = %v, want %v", i, x, want)
		}
	}
}

func TestALateWalkerPausesAndCatchesUpWithoutAJump(t *testing.T) {
	xs := watchWalker(t, func(tick uint32) time.Duration {
		if tick >= 20 && tick < 30 {
			return time.Duration(30-tick) * tickLength
		}
		return 0
	})
	for i := 1; i < len(xs); i++ {
		if step := xs[i] - xs[i-1]; step < 0 || step > 0.06*catchUp+1e-6 {
			t.Fatalf("frame %d moves by %v", i, step)
		}
	}
	if xs[145] != xs[115] || math.Abs(xs[320]-28) > 1e-6 {
		t.Errorf("paused from %v to %v, and later at %v", xs[115], xs[145], xs[320])
	}
}

func TestALongBacklogIsSkippedAndNotReplayed(t *testing.T) {
	xs := watchWalker(t, func(tick uint32) time.Duration { return 6*time.Second - time.Duration(tick)*tickLength })
	if xs[599] != 10 || xs[600] != 34 {
		t.Errorf("bo goes from %v to %v", xs[599], xs[600])
	}
}

func TestAJumpIsNotInterpolated(t *testing.T) {
	s := newStage(t, defaultPlayoutDelay)
	s.at(tickLength).frame(1, &wire.Move{ID: 2, DX: 1, Jump: true})
	due := s.now.Add(defaultPlayoutDelay)
	if before, after := s.drawn(due.Add(-1)).Entities[0], s.drawn(due).Entities[0]; before.Position.X != 10 || after.Position.X != 11 {
		t.Errorf("from %v to %v", before.Position, after.Position)
	}
}

func TestFacingTurnsTheShortWay(t *testing.T) {
	now, turning := time.Unix(1, 0), newTrack(Position{Facing: 350})
	turning.walk(now, now, now.Add(time.Second), Position{Facing: 30}, 6)
	if got := turning.at(now.Add(time.Second / 2)).Facing; got != 10 {
		t.Errorf("facing %v", got)
	}
}

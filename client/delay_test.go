package client

import (
	"testing"
	"time"

	"github.com/superserver/superserver/internal/protocol/wire"
)

func newAdaptiveStage(t *testing.T) *stage {
	s := newStage(t, defaultPlayoutDelay)
	s.delay = newDelay(defaultPlayoutDelay, true)
	return s
}

// hold delivers the ticks after first, up to last, all at the time of the last.
func (s *stage) hold(first, last uint32) {
	for s.at(time.Duration(last) * tickLength); first < last; first++ {
		s.frame(first + 1)
	}
}

func TestAnAdaptiveDelayRisesAtOnceAndSinksSlowly(t *testing.T) {
	s := newAdaptiveStage(t)
	const ms = time.Millisecond
	for _, c := range []struct {
		after, last uint32
		want        time.Duration
	}{
		{0, 2, 200 * ms},       // 50 ms late, which the least delay covers
		{2, 8, 400 * ms},       // 250 ms late
		{207, 208, 300 * ms},   // 10 s later
		{1007, 1008, 200 * ms}, // 50 s later
		{1008, 1100, 200 * ms}, // an outage
	} {
		if s.hold(c.after, c.last); s.delay.current != c.want {
			t.Errorf("at tick %d the delay is %v, want %v", c.last, s.delay.current, c.want)
		}
	}
	s.delay = newDelay(0, true)
	if s.hold(1100, 1106); s.delay.current != 0 {
		t.Errorf("NoDelay became %v", s.delay.current)
	}
}

func TestADistantWalkerGlidesAndDoesNotRaiseTheDelay(t *testing.T) {
	s, x := newAdaptiveStage(t), bo.Position.X
	for tick := uint32(1); tick <= 260; tick++ {
		// He is near, then distant for eight beats, then near again.
		switch s.at(time.Duration(tick) * tickLength); {
		case tick > 32 && tick <= 160 && tick%16 == 0:
			s.frame(tick, &wire.Move{ID: 2, DX: 4.8})
		case (tick <= 32 || tick > 160) && tick%2 == 0:
			s.frame(tick, &wire.Move{ID: 2, DX: 0.6})
		}
		s.take()
		was := x
		x = s.drawn(s.now).Entities[0].Position.X
		if moved := x - was; moved > 0.3*catchUp+1e-6 || tick > 50 && moved < 0.29 || s.delay.current != defaultPlayoutDelay {
			t.Fatalf("at tick %d he moves by %v, and the delay is %v", tick, moved, s.delay.current)
		}
	}
	if behind := bo.Position.X + 260*0.3 - x; behind > 1.21 {
		t.Errorf("he is still %v behind", behind)
	}
}

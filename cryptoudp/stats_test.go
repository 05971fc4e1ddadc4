package cryptoudp

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

func TestMissingIsTheShareOfTheLast64NumbersThatDidNotArrive(t *testing.T) {
	var f replayFilter
	random, arrived := rand.New(rand.NewPCG(1, 2)), map[uint32]bool{}
	for n := uint32(1); n < 3*replayWindow; n++ {
		if arrived[n] = random.IntN(3) > 0; !arrived[n] {
			continue
		}
		f.mark(n)
		var lost float64
		for back := range min(n, 64) {
			if !arrived[n-back] {
				lost++
			}
		}
		if want := lost / float64(min(n, 64)); math.Abs(f.missing()-want) > 1e-9 {
			t.Fatalf("at %d: %g; want %g", n, f.missing(), want)
		}
	}
}

func TestAServerWithNothingToSendSeesLossAndKnowsThatItMeasuresNoRoundTrip(t *testing.T) {
	n := connected(t)
	n.walk(1)
	n.run(time.Second)
	measured := n.server.Stats()
	if measured.IncomingLoss != 0 || n.time().Sub(measured.RoundTripAt) > 2*time.Second {
		t.Errorf("after a step: %+v", measured)
	}
	n.drop = func(f *flight) bool { return f.from == n.client && packetNumber(f.datagram)%4 == 0 }
	n.run(2 * time.Minute)
	if idle := n.server.Stats(); idle.IncomingLoss != 0.25 || !idle.RoundTripAt.Equal(measured.RoundTripAt) {
		t.Errorf("when idle: %+v", idle)
	}
	if at := newTestPeer(t, Server).Stats().RoundTripAt; !at.IsZero() {
		t.Errorf("a new peer measured at %v", at)
	}
}

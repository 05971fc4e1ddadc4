package shard

import (
	"testing"
	"time"

	"github.com/superserver/superserver/cryptoudp"
)

func TestAPlayerIsDescribedOnlyByWhatIsMeasured(t *testing.T) {
	const trip = 100 * time.Millisecond
	recently, longAgo := time.Now().Add(time.Hour), time.Now().Add(-time.Hour) // however slow the test is
	for name, c := range map[string]struct {
		measured  time.Time
		unacked   int
		tunnelled bool
		trip      time.Duration
		loss      float64
	}{
		"never measured":    {loss: 0.1},
		"busy":              {measured: recently, trip: trip, loss: 0.3},
		"idle":              {measured: longAgo, trip: trip, loss: 0.1},
		"answering nothing": {measured: longAgo, unacked: 1, trip: trip, loss: 0.3},
		"idle on a tunnel":  {measured: longAgo, tunnelled: true, trip: trip},
	} {
		p := Player{Tunnelled: c.tunnelled}
		p.measure(cryptoudp.Stats{RoundTrip: trip, RoundTripAt: c.measured, Loss: 0.3, IncomingLoss: 0.1, Unacked: c.unacked})
		if p.RoundTrip != c.trip || p.Loss != c.loss {
			t.Errorf("%s: %s and %g; want %s and %g", name, p.RoundTrip, p.Loss, c.trip, c.loss)
		}
	}
}

package feed

import (
	"testing"
	"time"
)

// pipe is a link with a rate and a round trip, and a sender that keeps to what the gauge says of it.
type pipe struct {
	gauge
	now     time.Time
	rate    float64 // bytes a second
	trip    time.Duration
	wants   float64 // what the sender would send
	allowed float64 // 0 for no limit
	queued  float64
	passed  []float64 // bytes in all, at each tick
}

const tick = 50 * time.Millisecond

func newPipe(rate, wants float64, trip time.Duration) *pipe {
	start := time.Unix(1e9, 0)
	return &pipe{gauge: gauge{read: reading{at: start}}, now: start, rate: rate, wants: wants, trip: trip, passed: make([]float64, 1+trip/tick)}
}

func (p *pipe) send(bytes int) {
	p.wrote(bytes)
	p.queued += float64(bytes)
}

// run returns the longest that a byte queued, and the share of the link that was used.
func (p *pipe) run(d time.Duration) (longest time.Duration, used float64) {
	for range d / tick {
		p.now = p.now.Add(tick)
		passing := min(p.queued, p.rate*tick.Seconds())
		p.queued, used = p.queued-passing, used+passing/p.rate/d.Seconds()
		p.passed = append(p.passed, p.passed[len(p.passed)-1]+passing)
		if p.due(p.now) {
			p.note(p.now, p.written-int64(p.passed[len(p.passed)-1-int(p.trip/tick)]+0.5), func() time.Duration { return p.trip })
		}
		if carries, changed := p.news(); changed {
			p.allowed = float64(carries)
		}
		if sending := p.wants; !p.stale {
			if p.allowed > 0 {
				sending = min(sending, p.allowed)
			}
			p.send(int(sending * tick.Seconds()))
		}
		longest = max(longest, time.Duration(p.queued/p.rate*float64(time.Second)))
	}
	return longest, used
}

func TestAThinLinkIsKeptFullWithAShortQueue(t *testing.T) {
	for _, rate := range []float64{12_000, 32_000, 40_000} {
		for _, trip := range []time.Duration{0, 100 * time.Millisecond, 300 * time.Millisecond} {
			p := newPipe(rate, 48<<10, trip)
			p.run(5 * time.Second)
			if longest, used := p.run(time.Minute); longest > 500*time.Millisecond || used < 0.8 {
				t.Errorf("at %v bytes a second and %v, bytes queued for %v, and %.2f of the link was used", rate, trip, longest, used)
			}
		}
	}
}

func TestALongWayIsNotTakenForAThinLink(t *testing.T) {
	p := newPipe(1e6, 48<<10, 700*time.Millisecond)
	for range 200 {
		if p.run(tick); p.allowed != 0 {
			t.Fatalf("it is said to carry %v", p.allowed)
		}
	}
}

func TestALinkThatStalledGetsItsRateBack(t *testing.T) {
	p := newPipe(1e6, 40_000, 100*time.Millisecond)
	p.run(time.Second)
	p.rate = 1
	if p.run(2 * time.Second); p.allowed != minCarried || p.stale {
		t.Errorf("in a short stall it carries %v, and stale is %v", p.allowed, p.stale)
	}
	if p.run(4 * time.Second); !p.stale {
		t.Error("in a long stall it is not stale")
	}
	p.rate = 1e6
	if p.run(10 * time.Second); p.stale || p.allowed < 40_000 {
		t.Errorf("afterwards it carries %v, and stale is %v", p.allowed, p.stale)
	}
	if p.run(30 * time.Second); p.allowed != 0 {
		t.Errorf("much later it still carries only %v", p.allowed)
	}
}

func TestASnapshotGetsTheTimeThatItNeeds(t *testing.T) {
	p := newPipe(32_000, 48<<10, 100*time.Millisecond)
	p.send(400_000)
	for range 600 {
		if p.run(tick); p.stale {
			t.Fatal("it is stale, so another snapshot would follow")
		}
	}
	if longest, _ := p.run(5 * time.Second); longest > time.Second {
		t.Errorf("bytes still queue for %v", longest)
	}
}

package cryptoudp

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

// bottleneck is a link of a fixed rate, behind a queue that drops what does not fit.
type bottleneck struct {
	rate, queue int // bytes a second; bytes
	freeAt      time.Duration
}

// pass returns how long a datagram takes to get through, with its IP and UDP headers.
func (b *bottleneck) pass(now time.Duration, size int) (took time.Duration, fits bool) {
	if b == nil {
		return 0, true
	}
	timeOf := func(bytes int) time.Duration { return time.Duration(bytes) * time.Second / time.Duration(b.rate) }
	if took = max(b.freeAt-now, 0) + timeOf(size+28); took > timeOf(b.queue) {
		return 0, false
	}
	b.freeAt = now + took
	return took, true
}

const (
	thinRate = 256_000 / 8
	bulk     = 200_000
	tcpTime  = 6500 * ms // for the bulk at that rate
)

// thin returns a session that has been walking on 256 kbit/s each way.
func thin(t tester, roundTrip time.Duration, queue int) *network {
	n := newNetwork(t, 1)
	n.delay = roundTrip / 2
	n.up, n.down = &bottleneck{rate: thinRate, queue: queue}, &bottleneck{rate: thinRate, queue: queue}
	n.walk(20)
	n.run(500 * ms)
	return n
}

// uncontrolled makes an end send all that its channels' windows allow, as the first release does.
func (e *end) uncontrolled() { e.congestion = congestion{roundEnd: never, ackedBefore: 1 << 28} }

// transfer is how a bulk of events fared, and the steps beside it.
type transfer struct {
	took, stalled time.Duration // until the last verdict; the longest that no event arrived
	steps         []time.Duration
}

func (x transfer) step(percentile int) time.Duration {
	return slices.Sorted(slices.Values(x.steps))[(len(x.steps)-1)*percentile/100]
}

func (x transfer) String() string {
	return fmt.Sprintf("%.1f s, stalled for at most %d ms, steps p90 %d ms", x.took.Seconds(), x.stalled/ms, x.step(90)/ms)
}

// upload sends events all at once and awaits their verdicts, while it takes ten steps a second.
func (n *network) upload(count, size, verdictSize int) (x transfer) {
	n.t.Helper()
	var stepped []time.Duration
	began, arrived, want := n.now, n.now, len(n.client.got[1])+count
	n.server.onMessage = func(c uint8, _ []byte) {
		if c == 0 {
			x.steps = append(x.steps, n.now-stepped[len(x.steps)])
			n.send(n.server, c, 10)
			return
		}
		x.stalled, arrived = max(x.stalled, n.now-arrived), n.now
		n.send(n.server, c, verdictSize)
	}
	n.client.queueBytes, n.server.queueBytes = 1<<20, 1<<20
	for range count {
		n.send(n.client, 1, size)
	}
	for done := false; !done; done = n.runUntil(100*ms, func() bool { return len(n.client.got[1]) == want }) {
		if n.now-began > time.Minute {
			n.t.Fatalf("%d verdicts are missing after a minute", want-len(n.client.got[1]))
		}
		stepped = append(stepped, n.now)
		n.send(n.client, 0, 30)
	}
	x.took = n.now - began
	return x
}

func TestABacklogCrossesAThinLinkNearlyAsFastAsTCP(t *testing.T) {
	for _, queue := range []int{6000, 16_000, 64_000, 1_000_000} {
		for _, roundTrip := range []time.Duration{40 * ms, 120 * ms} {
			for _, size := range []int{100, 1000, 20_000} {
				limit := tcpTime * 13 / 10
				if size != 1000 && queue == 6000 {
					limit = tcpTime * 14 / 10 // the queue overflows, and the last losses wait for their timers
				}
				x := thin(t, roundTrip, queue).upload(bulk/size, size, 10)
				t.Logf("queue %d, round trip %v, events of %d: %v", queue, roundTrip, size, x)
				if x.took > limit || x.step(90) > roundTrip+250*ms {
					t.Error("that is too slow")
				}
			}
		}
	}
}

func TestABacklogIsNotStarvedWhenBothWaysShareAQueue(t *testing.T) {
	for _, queue := range []int{6000, 16_000, 64_000, 1_000_000} {
		for _, verdictSize := range []int{10, 1000} {
			for _, controlled := range []bool{true, false} {
				n := thin(t, 40*ms, queue)
				if n.down = n.up; !controlled {
					n.server.uncontrolled()
				}
				x := n.upload(bulk/1000, 1000, verdictSize)
				t.Logf("queue %d, verdicts of %d, the server has control %v: %v", queue, verdictSize, controlled, x)
				// A server without control overflows a shallow queue with its own verdicts.
				limit := tcpTime * time.Duration(1000+verdictSize) / 1000 * 3 / 2
				if x.stalled > time.Second || x.took > limit && (controlled || queue > 6000) {
					t.Error("that is too slow")
				}
			}
		}
	}
}

func TestABacklogMovesBesideOneThatIsNotControlled(t *testing.T) {
	for _, queue := range []int{16_000, 64_000} {
		n := thin(t, 40*ms, queue)
		n.down = n.up
		n.server.uncontrolled()
		for range bulk / 1000 {
			n.send(n.server, 2, 1000)
		}
		x := n.upload(bulk/1000, 1000, 10)
		if t.Logf("queue %d: %v", queue, x); x.took > 5*tcpTime {
			t.Error("that is too slow")
		}
	}
}

func TestTheServersBacklogIsControlledToo(t *testing.T) {
	n := thin(t, 40*ms, 64_000)
	for range bulk / 1000 {
		n.send(n.server, 1, 1000)
	}
	n.within(tcpTime*13/10, "all arrives", n.delivered)
}

func TestOneBacklogDoesNotStarveAnother(t *testing.T) {
	n := thin(t, 120*ms, 64_000)
	for range bulk / 1000 {
		n.send(n.client, 1, 1000)
	}
	n.run(time.Second)
	n.send(n.client, 2, 10_000)
	n.within(2*time.Second, "the later channel's message arrives", func() bool { return len(n.server.got[2]) == 1 })
}

func TestRandomLossIsNotTakenForCongestion(t *testing.T) {
	n := thin(t, 120*ms, 16_000)
	n.loss = 0.1
	x := n.upload(bulk/1000, 1000, 10)
	if t.Log("thin: ", x); x.took > tcpTime*13/10 {
		t.Error("that is too slow")
	}

	// Beside a backlog, a lost step still comes with the next at the latest.
	n = thin(t, 120*ms, 16_000)
	n.up, n.down, n.loss = nil, nil, 0.1
	x = n.upload(900, 1000, 10)
	if t.Log("wide: ", x); x.took > 10*time.Second || x.step(50) != n.delay || x.step(90) > n.delay+100*ms {
		t.Error("that is too slow")
	}
}

func TestStepsAloneNeverMeetCongestionControl(t *testing.T) {
	n := newNetwork(t, 1)
	n.delay, n.loss = 150*ms, 0.1
	for range 3000 {
		before := len(n.log)
		n.send(n.client, 0, 30)
		n.run(0)
		if !slices.ContainsFunc(n.log[before:], func(f *flight) bool { return f.from == n.client && f.has(partMessage) }) {
			t.Fatalf("at %v a step was held back", n.now)
		}
		n.run(100 * ms)
	}
	if n.client.congestion != (congestion{}) {
		t.Errorf("its state is %+v", n.client.congestion)
	}
}

func TestAThinPathIsNotTakenForANarrowOne(t *testing.T) {
	for _, queue := range []int{6000, 64_000} {
		n := thin(t, 40*ms, queue)
		n.setTunnel(true)
		n.client.Await(n.time(), 1)
		if n.upload(bulk/1000, 1000, 10); n.client.switches != 0 {
			t.Errorf("with a queue of %d, play took the tunnel", queue)
		}
	}
}

func TestALaterBacklogLearnsALongerRoundTrip(t *testing.T) {
	n := connected(t)
	n.upload(bulk/1000, 1000, 10)
	n.within(time.Second, "the steps arrive", n.delivered)
	n.delay = 150 * ms
	n.walk(60)
	n.run(time.Second)
	if x := n.upload(bulk/1000, 1000, 10); x.took > 3*time.Second {
		t.Errorf("on a wide link: %v", x)
	}
}

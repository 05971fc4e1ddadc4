package cryptoudp

import (
	"testing"
	"time"
)

// limitUDP drops the datagrams of over so many bytes that an end sends by UDP.
func (n *network) limitUDP(from *end, size int) {
	n.drop = func(f *flight) bool { return f.from == from && !f.path.Tunnel && len(f.datagram) > size }
}

// ask sends requests, awaits an answer of the same size to each, and returns how long that took.
func (n *network) ask(count, size int) time.Duration {
	n.t.Helper()
	began := n.now
	n.server.onMessage = func(c uint8, m []byte) { n.send(n.server, c, len(m)) }
	for range count {
		n.send(n.client, 1, size)
	}
	n.client.Await(n.time(), 1)
	n.within(20*time.Second, "all is answered", func() bool { return len(n.client.got[1]) == len(n.client.sent[1]) })
	n.client.Await(n.time(), 0)
	return n.now - began
}

func TestPlayLeavesAPathThatDropsLargeDatagrams(t *testing.T) {
	for side := range 2 {
		for _, limit := range []int{500, 1100, MaxDatagram - 1} {
			for _, delay := range []time.Duration{5 * ms, 150 * ms} {
				// Small messages make large datagrams too, when they leave together.
				for _, load := range [][2]int{{1, maxWhole}, {1, MaxMessage}, {200, 20}} {
					n := newNetwork(t, 1)
					n.delay, n.tunnelDelay = delay, delay
					n.setTunnel(true)
					n.limitUDP(n.ends()[side], limit)
					n.walk(20)
					allowed := 4 * time.Second
					if load[1] == MaxMessage {
						allowed += 2 * 3 * 2 * delay // each way, the flight doubles three times
					}
					if took := n.ask(load[0], load[1]); took > allowed {
						t.Errorf("side %d, limit %d, delay %v: %v took %v", side, limit, delay, load, took)
					}
				}
			}
		}
	}
}

func TestEachStayOnTheTunnelIsTwiceAsLongUpToALimit(t *testing.T) {
	n := connected(t)
	n.setTunnel(true)
	n.limitUDP(n.server, 500)
	for _, seconds := range []time.Duration{30, 60, 120, 240, 480, 480} {
		n.ask(1, 600)
		began := n.now
		n.log = nil
		n.within(10*time.Minute, "UDP is tried again", func() bool { return !n.client.tunnel })
		stay, probes := n.now-began, len(n.sentBy(n.client, partChallenge))
		if (stay-seconds*time.Second).Abs() > 2*time.Second || probes > int(seconds)+4 {
			t.Fatalf("a stay of %d s took %v and %d probes", seconds, stay, probes)
		}
	}
}

func TestAStayEndsWithItsTunnel(t *testing.T) {
	n := connected(t)
	n.setTunnel(true)
	n.limitUDP(n.client, 500)
	n.ask(1, 600)
	n.tunnelDead = true
	if took := n.ask(1, 20); took > 2*time.Second || n.client.tunnel {
		t.Errorf("after %v, on the tunnel: %v", took, n.client.tunnel)
	}
}

func TestASlowAnswerIsNoSignOfANarrowPath(t *testing.T) {
	n := connected(t)
	n.setTunnel(true)
	n.client.Await(n.time(), 1)
	n.walk(100)
	if n.client.switches != 0 {
		t.Errorf("switched %d times", n.client.switches)
	}
}

func TestOrdinaryLossIsNoSignOfANarrowPath(t *testing.T) {
	n := connected(t)
	n.setTunnel(true)
	n.delay, n.jitter, n.loss = 50*ms, 20*ms, 0.1
	for range 300 {
		n.ask(1, 3000)
	}
	if n.client.narrow.stay != 0 {
		t.Errorf("the last stay on the tunnel was of %v", n.client.narrow.stay)
	}
}

func TestAnOutageIsNoSignOfANarrowPath(t *testing.T) {
	for outage := 500 * ms; outage < 8*time.Second; outage += 300 * ms {
		n := connected(t)
		n.setTunnel(true)
		n.drop = func(f *flight) bool { return f.sentAt < 500*ms+outage }
		if n.ask(1, 5000); n.client.narrow.stay != 0 {
			t.Errorf("an outage of %v began a stay on the tunnel", outage)
		}
	}
}

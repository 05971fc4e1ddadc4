package cryptoudp

import (
	"flag"
	"math"
	"net/netip"
	"os"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// TestMain fixes rapid's seed. -rapid.seed=N replays a failure, and -rapid.seed=0 explores.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func drawMillis(t *rapid.T, label string, most int) time.Duration {
	return time.Duration(rapid.IntRange(0, most).Draw(t, label)) * ms
}

func drawNetwork(t *rapid.T) *network {
	n := newNetwork(t, rapid.Uint64().Draw(t, "seed"))
	n.loss = rapid.SampledFrom([]float64{0, 0.5, 0.1, 0.3}).Draw(t, "loss")
	n.duplicate = rapid.SampledFrom([]float64{0, 0.3}).Draw(t, "duplicate")
	n.delay, n.jitter = drawMillis(t, "delay", 150), drawMillis(t, "jitter", 100)
	n.tunnelDelay = drawMillis(t, "tunnel delay", 150)
	return n
}

// The network checks content, order and exactly-once at each delivery; this adds that all arrive.
func TestMessagesArriveOnceAndInOrderOnAnyNetwork(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := drawNetwork(t)
		wrap := rapid.Bool().Draw(t, "positions wrap")
		for _, e := range n.ends() {
			e.timeout = time.Hour // outages may follow each other
			if wrap {
				e.startPositions(math.MaxUint32 - 20)
			}
		}
		side := rapid.SampledFrom([]int{0, 1})
		size := rapid.SampledFrom([]int{4, 30, riderSize + 1, maxWhole, maxWhole + 1, 2 * fragmentSize, 5000, MaxMessage})
		t.Repeat(map[string]func(*rapid.T){
			"send": func(t *rapid.T) {
				n.send(n.ends()[side.Draw(t, "side")], rapid.Uint8Max(3).Draw(t, "channel"), size.Draw(t, "size"))
			},
			"burst": func(t *rapid.T) {
				e, channel := n.ends()[side.Draw(t, "side")], rapid.Uint8Max(3).Draw(t, "channel")
				for range rapid.IntRange(1, 300).Draw(t, "count") {
					n.send(e, channel, n.random.IntN(400))
				}
			},
			"wait": func(t *rapid.T) { n.run(drawMillis(t, "wait", 3000)) },
			"step": func(*rapid.T) { n.run(100 * ms) },
			"block": func(t *rapid.T) {
				n.client.blocked, n.server.blocked = rapid.Bool().Draw(t, "up"), rapid.Bool().Draw(t, "down")
			},
			"move": func(t *rapid.T) {
				n.address = netip.AddrPortFrom(clientAddr.Addr(), 4000+rapid.Uint16Max(3).Draw(t, "port"))
			},
			"tunnel": func(t *rapid.T) {
				n.setTunnel(rapid.Bool().Draw(t, "attached"))
				n.tunnelDead = rapid.Bool().Draw(t, "dead")
			},
		})
		// One way must work in the end: the tunnel if there is a live one, otherwise UDP.
		if !n.client.paths.attached || n.tunnelDead {
			n.client.blocked, n.server.blocked = false, false
		}
		n.within(10*time.Minute, "all is delivered and acked", n.delivered)
	})
}

// startPositions starts the positions that are allowed to wrap at base.
func (e *end) startPositions(base uint32) {
	e.Peer.sent.partsBase = base
	for i := range e.channels {
		e.channels[i].out.partsBase, e.channels[i].out.bytesBase = base, base
	}
}

func TestPlayFindsTheWorkingPathAfterAnyHistory(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := drawNetwork(t)
		n.loss, n.client.timeout, n.server.timeout = 0, time.Hour, time.Hour
		n.setTunnel(true)
		for range rapid.IntRange(1, 6).Draw(t, "phases") {
			n.client.blocked, n.server.blocked = rapid.Bool().Draw(t, "up"), rapid.Bool().Draw(t, "down")
			udp := !n.client.blocked && !n.server.blocked
			n.tunnelDead = udp && rapid.Bool().Draw(t, "tunnel dead")
			n.address = netip.AddrPortFrom(clientAddr.Addr(), 4000+rapid.Uint16Max(1).Draw(t, "port"))
			n.send(n.server, 1, 500)
			n.within(3*time.Second, "an idle client gets a message", func() bool {
				return len(n.client.got[1]) == len(n.server.sent[1])
			})
			if rapid.Bool().Draw(t, "drain") {
				n.run(6 * time.Second)
				switches := n.client.switches + n.server.switches
				n.walk(20)
				if n.client.tunnel == udp || n.server.tunnel == udp || n.client.switches+n.server.switches != switches {
					t.Fatalf("UDP works: %v, but on the tunnel: client %v, server %v", udp, n.client.tunnel, n.server.tunnel)
				}
			}
			n.run(drawMillis(t, "pause", 2000))
		}
	})
}

func TestReplayFilterAgreesWithASet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var f replayFilter
		seen, highest := map[int64]bool{0: true}, int64(0)
		at := rapid.SampledFrom([]int64{0, math.MaxUint32 - 3000}).Draw(t, "start")
		steps := rapid.OneOf(rapid.Int64Range(-1100, 1100), rapid.SampledFrom([]int64{-1024, -1023, 1023, 1024}))
		for _, step := range rapid.SliceOfN(steps, 50, 200).Draw(t, "steps") {
			at = min(max(at+step, 0), math.MaxUint32)
			want := !seen[at] && at > highest-1024
			if f.fresh(uint32(at)) != want {
				t.Fatalf("packet %d, highest %d: fresh is not %v", at, highest, want)
			}
			if want {
				f.mark(uint32(at))
				seen[at], highest = true, max(highest, at)
			}
		}
	})
}

package cryptoudp

import (
	"net/netip"
	"testing"
	"time"
)

func TestFirstReplyWaitsOnlyForTheChallenge(t *testing.T) {
	n := newNetwork(t, 1)
	n.server.onMessage = func(uint8, []byte) { n.send(n.server, 1, 10) }
	n.send(n.client, 1, 10)
	n.within(4*n.delay, "the reply arrives", func() bool { return len(n.client.got[1]) == 1 })
	if n.client.State() != Connected || n.server.State() != Connected {
		t.Errorf("states are %v and %v", n.client.State(), n.server.State())
	}
}

func TestAttachedTunnelNeedsNoChallenge(t *testing.T) {
	n := newNetwork(t, 1)
	n.client.blocked, n.server.blocked = true, true
	n.setTunnel(true)
	n.send(n.server, 1, 10)
	n.within(n.tunnelDelay, "the message arrives", func() bool { return len(n.client.got[1]) == 1 })
}

func TestUnprovenAddressGetsAtMostThreeTimesItsBytes(t *testing.T) {
	n := newNetwork(t, 1)
	n.server.blocked = true
	n.drop = func(f *flight) bool { return f.from == n.client && f.sentAt > 0 }
	n.send(n.server, 1, MaxMessage)
	n.run(9 * time.Second)
	if got := len(n.sentBy(n.server, partChallenge)); got != 2 || len(n.sentBy(n.server, 0)) != 2 {
		t.Errorf("a 43-byte PING drew %d datagrams, %d of them challenges; want 2 challenges", len(n.sentBy(n.server, 0)), got)
	}
	if n.server.State() != Connecting {
		t.Errorf("server is %v", n.server.State())
	}
}

func TestOnlyTheHighestPacketProposesAnAddress(t *testing.T) {
	s := newScript(t)
	s.from = Path{Remote: otherAddr}
	s.number = 10
	s.mustSend(part{typ: partPing})
	s.from, s.number = Path{Remote: netip.MustParseAddrPort("203.0.113.10:1")}, 5
	s.mustSend(part{typ: partPing})
	out := s.flush()
	if len(out) != 2 || out[0].path.Remote != otherAddr || !out[0].has(partChallenge) || out[1].path.Remote != clientAddr {
		t.Fatalf("want a challenge to the newest address and an ack to the proven one, got %+v", out)
	}

	s.from, s.number = Path{Remote: otherAddr}, 11
	s.mustSend(part{typ: partResponse, data: []byte("a guess!")})
	if got := s.Stats().Path.Remote; got != clientAddr {
		t.Errorf("a wrong RESPONSE moved replies to %v", got)
	}
	s.mustSend(part{typ: partResponse, data: out[0].parts[0].data})
	if got := s.Stats().Path.Remote; got != otherAddr {
		t.Errorf("replies go to %v after the RESPONSE", got)
	}
}

func TestRepliesLeaveFromTheAddressWrittenTo(t *testing.T) {
	s := newScript(t)
	s.from.Local = netip.MustParseAddr("192.0.2.200")
	s.prove()
	s.mustSend(part{typ: partPing})
	if out := s.flush(); len(out) != 1 || out[0].path != s.from {
		t.Errorf("want one ack by %v, got %+v", s.from, out)
	}
}

func TestAddressChangeWithMessagesUnacked(t *testing.T) {
	n := connected(t)
	for _, e := range n.ends() {
		n.send(e, 0, 20)
		n.send(e, 1, 5000)
	}
	n.run(ms)
	n.address = otherAddr
	n.within(700*ms, "all is delivered", n.delivered)
	if got := n.server.Stats().Path.Remote; got != otherAddr {
		t.Errorf("replies go to %v", got)
	}
}

func TestBlockedUDPMovesPlayToTheTunnelAndBack(t *testing.T) {
	blocks := map[string][2]bool{"both ways": {true, true}, "up": {true, false}, "down": {false, true}}
	for name, block := range blocks {
		t.Run(name, func(t *testing.T) {
			for _, delay := range []time.Duration{5 * ms, 150 * ms} {
				for start := time.Duration(0); start < 3*time.Second; start += 170 * ms {
					n := newNetwork(t, 1)
					n.delay, n.tunnelDelay = delay, delay
					n.setTunnel(true)
					if start > 0 {
						n.run(start)
					}
					n.client.blocked, n.server.blocked = block[0], block[1]
					n.send(n.server, 1, 300)
					n.within(2500*ms, "the idle client gets a message", func() bool { return len(n.client.got[1]) == 1 })
					n.walk(100)
					n.within(500*ms, "every step is answered", n.delivered)
					if !n.client.tunnel || !n.server.tunnel || n.client.switches != 1 || n.server.switches > 3 {
						t.Fatalf("blocked at %v: client switched %d times, server %d", start, n.client.switches, n.server.switches)
					}

					n.client.blocked, n.server.blocked = false, false
					n.within(3*time.Second, "both are on UDP", func() bool { return !n.client.tunnel && !n.server.tunnel })
				}
			}
		})
	}
}

func TestProbesDoNotDisturbPlayOnTheTunnel(t *testing.T) {
	n := connected(t)
	n.setTunnel(true)
	n.server.blocked = true
	n.run(3 * time.Second)
	n.log = nil
	n.walk(100)
	for _, f := range n.log {
		if !f.path.Tunnel && (f.has(partMessage) || f.has(partPing)) {
			t.Fatalf("at %v play took UDP", f.sentAt)
		}
	}
	if probes, resends := len(n.sentBy(n.client, partChallenge)), n.server.Stats().Resends; probes != 10 || resends != 0 {
		t.Errorf("%d probes in 10 s and %d resends", probes, resends)
	}
}

func TestReturnToUDPThatIsSlowerThanABusyTunnel(t *testing.T) {
	n := newNetwork(t, 1)
	n.delay, n.tunnelDelay, n.client.blocked = 250*ms, 5*ms, true
	n.setTunnel(true)
	n.walk(30)
	n.client.blocked = false
	n.walk(60)
	if n.client.tunnel || n.server.tunnel || n.client.switches != 2 {
		t.Errorf("on the tunnel: client %v, server %v, after %d switches", n.client.tunnel, n.server.tunnel, n.client.switches)
	}
}

func TestModerateLossDoesNotLeaveUDP(t *testing.T) {
	n := connected(t)
	n.setTunnel(true)
	n.delay, n.jitter, n.loss = 125*ms, 50*ms, 0.1
	n.walk(600)
	if n.client.switches != 0 {
		t.Errorf("switched %d times", n.client.switches)
	}
}

func TestHalfLostPacketsNeverEndASession(t *testing.T) {
	for seed := range uint64(12) {
		n := newNetwork(t, seed)
		n.delay, n.loss, n.tunnelDead = 150*ms, 0.5, true
		n.setTunnel(seed%2 == 0)
		n.run(time.Minute)
		n.walk(100)
		n.within(10*time.Second, "every step is answered", n.delivered)
	}
}

func TestNewTunnelGetsWhatTheOldOneLost(t *testing.T) {
	n := newNetwork(t, 1)
	n.client.blocked = true
	n.setTunnel(true)
	n.run(2 * time.Second)
	n.send(n.client, 1, 500)
	n.send(n.server, 1, 500)
	n.run(ms)
	n.setTunnel(true)
	n.within(n.tunnelDelay, "both arrive", func() bool { return len(n.client.got[1])+len(n.server.got[1]) == 2 })
}

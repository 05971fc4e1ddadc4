package cryptoudp

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestNewPeerRefusesABadConfig(t *testing.T) {
	for want, cfg := range map[string]Config{
		"Config.Remote": {},
		"role":          {Role: 2},
		"kind":          {Role: Server, Channels: []Kind{3}},
		"at most 256":   {Role: Server, Channels: make([]Kind, 257)},
		"negative":      {Role: Server, Timeout: -1},
	} {
		if _, err := NewPeer(cfg, testEpoch); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a word about %q", err, want)
		}
	}
}

func TestPrintedConfigHidesItsKey(t *testing.T) {
	cfg := Config{Key: Key{0xab, 0xcd}}
	if text := fmt.Sprintf("%v %#v %x", cfg, cfg, cfg.Key); strings.Contains(text, "171") || strings.Contains(text, "abcd") || strings.Contains(text, "0xab") {
		t.Error(text)
	}
}

func TestSendRefusesWhatItCannotCarry(t *testing.T) {
	p := newTestPeer(t, Client)
	if err := p.Send(4, nil); !errors.Is(err, ErrChannel) {
		t.Errorf("channel 4: %v", err)
	}
	if err := p.Send(0, make([]byte, MaxMessage+1)); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a byte too long: %v", err)
	}
	for channel, c := range []struct{ size, fit int }{{0, 8192}, {MaxMessage, 7}} {
		for range c.fit {
			if err := p.Send(uint8(channel), make([]byte, c.size)); err != nil {
				t.Fatal(err)
			}
		}
		if err := p.Send(uint8(channel), make([]byte, c.size)); !errors.Is(err, ErrQueueFull) {
			t.Errorf("after %d of %d bytes: %v", c.fit, c.size, err)
		}
	}
}

func TestEverySizeArrivesOnEveryKind(t *testing.T) {
	n := connected(t)
	for _, size := range []int{4, maxWhole, maxWhole + 1, 2 * fragmentSize, 2*fragmentSize + 1, MaxMessage} {
		for c := range uint8(4) {
			n.send(n.client, c, size)
		}
	}
	n.within(time.Second, "all arrives", n.delivered)
	if got, resends := len(n.server.got[3]), n.client.Stats().Resends; got != 6 || resends != 0 {
		t.Errorf("%d of 6 unreliable messages arrived, with %d resends", got, resends)
	}
}

func TestSenderStaysWithinItsWindow(t *testing.T) {
	for size, want := range map[int]uint32{4: 256, 1024: 64, MaxMessage: 2} {
		n := connected(t)
		// Only the start of message 0 stays unacked.
		n.drop = func(f *flight) bool {
			return slices.ContainsFunc(f.parts, func(p part) bool { return p.count > 0 && p.id == 0 && p.index == 0 })
		}
		for range want + 3 {
			n.send(n.client, 1, size)
		}
		n.run(2 * time.Second)
		var ids uint32
		for _, f := range n.log {
			for _, p := range f.parts {
				ids = max(ids, p.id+1)
			}
		}
		if ids != want {
			t.Errorf("%d messages of %d bytes left, want %d", ids, size, want)
		}
		n.drop = nil
		n.within(5*time.Second, "the rest follows", n.delivered)
	}
}

func TestResendWaitDoublesToEightTimesTheFirst(t *testing.T) {
	n := connected(t)
	n.server.blocked, n.client.blocked = true, true
	n.server.rtt = newTestPeer(t, Server).rtt
	n.server.timeout, n.client.timeout = time.Minute, time.Minute
	n.send(n.server, 0, 10)
	n.run(11 * time.Second)
	var waits []time.Duration
	for i, f := range n.sentBy(n.server, partMessage)[1:] {
		waits = append(waits, f.sentAt-n.sentBy(n.server, partMessage)[i].sentAt)
	}
	const first = (100 + 4*50 + 150) * ms
	if want := []time.Duration{first, 2 * first, 4 * first, 8 * first, 8 * first}; !slices.Equal(waits, want) {
		t.Errorf("waits are %v, want %v", waits, want)
	}
}

func TestBacklogFollowsAnOutagePromptly(t *testing.T) {
	for _, block := range [][2]bool{{true, true}, {true, false}, {false, true}} {
		for outage := 4 * time.Second; outage < 7*time.Second; outage += 300 * ms {
			n := newNetwork(t, 1)
			n.delay = 150 * ms
			n.run(2 * time.Second)
			n.client.blocked, n.server.blocked = block[0], block[1]
			n.send(n.client, 1, 4*fragmentSize) // what leaves before the first ack
			n.send(n.server, 1, 4*fragmentSize)
			n.run(outage)
			n.client.blocked, n.server.blocked = false, false
			n.within(1500*ms, fmt.Sprint("the backlog arrives after ", outage, block), n.delivered)
		}
	}
}

func TestSteadyWalkerCostsOneDatagramEachWayPerStep(t *testing.T) {
	for _, delay := range []time.Duration{ms, 60 * ms, 150 * ms} {
		n := newNetwork(t, 1)
		n.delay = delay
		n.walk(20)
		n.log = nil
		n.walk(200)
		if up, down := len(n.sentBy(n.client, 0)), len(n.sentBy(n.server, 0)); up != 200 || down != 200 {
			t.Errorf("delay %v: 200 steps took %d datagrams up and %d down", delay, up, down)
		}
	}
}

func TestLostStepArrivesWithTheNext(t *testing.T) {
	n := newNetwork(t, 1)
	n.delay = 150 * ms
	n.walk(20)
	n.client.blocked = true
	n.walk(1)
	n.client.blocked = false
	n.send(n.client, 0, 30)
	n.within(n.delay, "both steps arrive", func() bool { return len(n.server.got[0]) == 22 })
}

func TestIdleClientPingsOnceASecond(t *testing.T) {
	n := connected(t)
	n.run(time.Minute)
	if pings, all := len(n.sentBy(n.client, partPing)), len(n.log); pings != 60 || all != 120 {
		t.Errorf("%d pings among %d datagrams", pings, all)
	}
}

func TestStatsDescribeTheLink(t *testing.T) {
	n := newNetwork(t, 1)
	n.delay = 70 * ms
	n.walk(100)
	n.within(time.Second, "all is acked", n.delivered)
	c, s := n.client.Stats(), n.server.Stats()
	bytes := 0
	for _, f := range n.sentBy(n.client, 0) {
		bytes += len(f.datagram)
	}
	if (c.RoundTrip-140*ms).Abs() > ms || (s.RoundTrip-140*ms).Abs() > ms || c.RoundTripVariance > ms ||
		c.Loss != 0 || c.PacketsLost != 0 || c.PacketsSent != uint64(len(n.sentBy(n.client, 0))) || c.PacketsSent != s.PacketsReceived ||
		c.BytesSent != uint64(bytes) || s.BytesReceived != c.BytesSent || !s.LastHeard.Equal(n.time()) {
		t.Errorf("on a clean link:\nclient %+v\nserver %+v", c, s)
	}

	dropped := uint64(0)
	n.drop = func(f *flight) bool {
		if f.from == n.client && len(f.parts) > 0 && packetNumber(f.datagram)%4 == 0 {
			dropped++
			return true
		}
		return false
	}
	n.walk(400)
	n.drop = nil
	n.run(2 * time.Second)
	if c = n.client.Stats(); math.Abs(c.Loss-0.25) > 0.05 || c.PacketsLost != dropped {
		t.Errorf("with %d packets dropped, one in four: %+v", dropped, c)
	}
}

package cryptoudp

import (
	"fmt"
	"runtime"
	"testing"
	"time"
)

// pair joins two peers directly, without allocating.
type pair struct {
	t              tester
	client, server *Peer
	now            time.Time
	packets, lose  int // every lose-th datagram is lost
	answers        int
}

func newPair(t tester) *pair {
	return &pair{t: t, client: newTestPeer(t, Client), server: newTestPeer(t, Server), now: testEpoch}
}

// step lets 100 ms pass, in which the server echoes message, if there is one.
func (p *pair) step(channel uint8, message []byte) {
	p.now = p.now.Add(100 * ms)
	if message != nil {
		p.check(p.client.Send(channel, message))
	}
	p.flush(p.client, p.server, func(c uint8, m []byte) { p.check(p.server.Send(c, m)) })
	p.flush(p.server, p.client, func(uint8, []byte) { p.answers++ })
}

func (p *pair) flush(from, to *Peer, deliver func(uint8, []byte)) {
	if from.Deadline().After(p.now) {
		return
	}
	from.Flush(p.now, func(_ Path, datagram []byte) {
		if p.packets++; p.lose == 0 || p.packets%p.lose != 0 {
			p.check(to.Receive(p.now, Path{Remote: clientAddr}, datagram, deliver))
		}
	})
}

func (p *pair) check(err error) {
	if err != nil {
		p.t.Fatalf("%v", err)
	}
}

func (p *pair) steps(count int, channel uint8, message []byte) {
	for range count {
		p.step(channel, message)
	}
}

func TestDatagramPathDoesNotAllocate(t *testing.T) {
	for _, c := range []struct {
		channel    uint8
		size, lose int
	}{{0, 30, 0}, {0, 30, 5}, {2, 300, 0}, {3, 30, 0}, {1, 5000, 0}, {3, 5000, 0}} {
		p, message := newPair(t), make([]byte, c.size)
		p.lose = c.lose
		p.steps(300, c.channel, message)
		// One long run, because the average over many would round a rare allocation away.
		if n := testing.AllocsPerRun(1, func() { p.steps(300, c.channel, message) }); n != 0 || p.answers < 890 {
			t.Errorf("%+v: %v allocations in 300 steps; %d answers", c, n, p.answers)
		}
	}
}

func TestJunkDoesNotAllocate(t *testing.T) {
	s := newScript(t)
	forged := s.datagram(s.body())
	forged[20]++
	buf := make([]byte, len(mendCRC(forged)))
	if n := testing.AllocsPerRun(100, func() {
		copy(buf, forged)
		if s.Receive(testEpoch, s.from, buf, nil) == nil || s.Receive(testEpoch, s.from, buf[1:], nil) == nil {
			t.Error("junk was accepted")
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// heldBy returns the heap that a server Peer keeps after use, besides its ciphers.
func heldBy(t tester, use func(*pair)) int {
	heap := func() int {
		var m runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&m)
		return int(m.HeapAlloc)
	}
	servers := make([]*Peer, 40)
	for i := range servers {
		p := newPair(t)
		use(p)
		servers[i], p.server.in, p.server.out = p.server, sealer{}, sealer{}
	}
	with := heap()
	clear(servers)
	return (with - heap()) / len(servers)
}

func TestPeerHoldsLittleMemory(t *testing.T) {
	step := make([]byte, 30)
	burst := func(p *pair) {
		for c := range uint8(4) {
			p.step(c, make([]byte, MaxMessage))
		}
		p.steps(20, 0, nil)
	}
	for name, use := range map[string]func(*pair){
		"idle":          func(p *pair) { p.steps(50, 0, nil) },
		"walking":       func(p *pair) { p.steps(100, 0, step) },
		"lossy":         func(p *pair) { p.lose = 5; p.steps(100, 0, step) },
		"after a burst": func(p *pair) { burst(p); p.steps(60, 0, step) },
		"closed":        func(p *pair) { burst(p); p.server.DisconnectNow(p.now, ReasonKicked, "") },
	} {
		held := heldBy(t, use)
		if t.Logf("%s: %d bytes", name, held); held > 4608 || held < MaxDatagram {
			t.Errorf("%s: holds %d bytes", name, held)
		}
	}
}

func TestHistoryIsBoundedWhenNothingIsAcked(t *testing.T) {
	s := newScript(t)
	for range 100 {
		if err := s.Send(0, nil); err != nil {
			t.Fatal(err)
		}
	}
	for range 2000 {
		s.now += ms
		s.mustSend(part{typ: partPing})
		s.flush()
	}
	if packets, parts := s.sent.packets.len(), s.sent.parts.len(); packets > maxSentPackets || parts > maxSentParts+200 {
		t.Errorf("remembers %d packets of %d parts", packets, parts)
	}
}

// BenchmarkRoundTrip is the work of both ends for one message and its echo.
func BenchmarkRoundTrip(b *testing.B) {
	for _, size := range []int{30, 1000, 16000} {
		b.Run(fmt.Sprint(size, "B"), func(b *testing.B) {
			p, message := newPair(b), make([]byte, size)
			p.steps(100, 0, message)
			b.SetBytes(2 * int64(size))
			b.ReportAllocs()
			for b.Loop() {
				p.step(0, message)
			}
		})
	}
}

func BenchmarkSessionOf(b *testing.B) {
	s := newScript(b)
	datagram := s.datagram(s.body(message(0, 0, string(make([]byte, 30)))))
	for b.Loop() {
		if _, err := SessionOf(datagram); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkDeadline(b *testing.B) {
	p := newPair(b)
	p.steps(10, 0, make([]byte, 30))
	for b.Loop() {
		p.server.Deadline()
	}
}

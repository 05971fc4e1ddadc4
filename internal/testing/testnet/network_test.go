package testnet

import (
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

type pair struct {
	client    *Host
	near, far net.Conn // a stream's ends
	udp       net.Conn
	server    net.PacketConn
}

func newPair(t *testing.T, seed uint64) pair {
	n := New(seed)
	server, p := n.Host("192.0.2.1", "game.test"), pair{client: n.Host("192.0.2.2")}
	l := must(server.Listen(":1"))
	p.near = must(p.client.Dial(t.Context(), "tcp", "game.test:1"))
	p.far = must(l.Accept())
	p.server = must(server.ListenPacket(":1"))
	p.udp = must(p.client.Dial(t.Context(), "udp", "game.test:1"))
	return p
}

// drain returns the first byte of each datagram of the next second, and the last sender.
func drain(conn net.PacketConn) (got []byte, sender net.Addr) {
	_ = conn.SetReadDeadline(time.Now().Add(time.Second))
	for b := make([]byte, 1); ; got = append(got, b[0]) {
		_, from, err := conn.ReadFrom(b)
		if err != nil {
			return got, sender
		}
		sender = from
	}
}

func TestTheSeedDecidesWhichDatagramsAreLostDoubledAndReordered(t *testing.T) {
	run := func(seed uint64) (got []byte) {
		synctest.Test(t, func(t *testing.T) {
			p := newPair(t, seed)
			p.client.SetConditions(Conditions{Delay: 50 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.3, Duplicate: 0.2})
			for i := range 200 {
				must(p.udp.Write([]byte{byte(i)}))
			}
			got, _ = drain(p.server)
		})
		return got
	}
	got := run(1)
	distinct := len(slices.Compact(slices.Sorted(slices.Values(got))))
	if distinct < 120 || distinct > 160 || distinct == len(got) || slices.IsSorted(got) {
		t.Errorf("%d datagrams, %d distinct: %v", len(got), distinct, got)
	}
	if !slices.Equal(got, run(1)) || slices.Equal(got, run(2)) {
		t.Error("the outcome does not follow the seed")
	}
}

func TestAStreamKeepsItsOrderThroughLossAndAnOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, start := newPair(t, 1), time.Now()
		p.client.SetConditions(Conditions{Delay: 50 * time.Millisecond, Jitter: 40 * time.Millisecond, Loss: 0.3})
		p.client.SetOutage(true)
		time.AfterFunc(5*time.Second, func() { p.client.SetOutage(false) })
		for i := range 100 {
			must(p.near.Write([]byte{byte(i)}))
		}
		_ = p.near.Close()
		if got := must(io.ReadAll(p.far)); len(got) != 100 || !slices.IsSorted(got) || time.Since(start) != 5*time.Second {
			t.Errorf("after %v: %v", time.Since(start), got)
		}
	})
}

func TestAReaderThatStopsBlocksTheWriter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPair(t, 1)
		p.client.StopReading(true)
		go func() { _, _ = io.Copy(io.Discard, p.near) }()
		_ = p.far.SetWriteDeadline(time.Now().Add(time.Second))
		if n, err := p.far.Write(make([]byte, 3*StreamBuffer)); n != StreamBuffer || !errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("wrote %d bytes: %v", n, err)
		}
		p.client.StopReading(false)
		_ = p.far.SetWriteDeadline(time.Time{})
		must(p.far.Write(make([]byte, 3*StreamBuffer)))
		_ = p.far.Close()
		synctest.Wait()
		if got := p.client.Traffic().StreamBytesReceived; got != 4*StreamBuffer {
			t.Errorf("read %d bytes", got)
		}
	})
}

func TestAKilledStreamIsSilentAndAResetOneFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPair(t, 1)
		p.client.KillStreams()
		must(p.near.Write([]byte{1}))
		_ = p.far.SetReadDeadline(time.Now().Add(time.Minute))
		if _, err := p.far.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("killed: %v", err)
		}
		p.client.ResetStreams()
		if _, err := p.near.Read(make([]byte, 1)); !errors.Is(err, syscall.ECONNRESET) {
			t.Errorf("reset: %v", err)
		}
	})
}

func TestUDPFollowsBlocksRebindsAndMoves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPair(t, 1)
		p.client.BlockUDP(true, false)
		must(p.udp.Write([]byte{1}))
		p.client.BlockUDP(false, false)
		p.client.Rebind("192.0.2.3")
		must(p.udp.Write([]byte{2}))
		got, sender := drain(p.server)
		if !slices.Equal(got, []byte{2}) || sender.(*net.UDPAddr).IP.String() != "192.0.2.3" {
			t.Errorf("got %v from %v", got, sender)
		}
		must(p.server.WriteTo([]byte{3}, p.udp.LocalAddr()))
		must(p.server.WriteTo([]byte{4}, sender))
		if got, _ := drain(p.udp.(net.PacketConn)); !slices.Equal(got, []byte{4}) {
			t.Errorf("replies: %v", got)
		}
		p.client.Move("192.0.2.4")
		if _, err := p.udp.Write([]byte{5}); !errors.Is(err, syscall.ENETUNREACH) {
			t.Errorf("after a move: %v", err)
		}
	})
}

package udp

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"runtime"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

// echo answers each datagram by the route that it came.
type echo struct {
	writer   Writer
	failures atomic.Int32
}

func (e *echo) ReadFailed(error) { e.failures.Add(1) }

func (e *echo) Receive(batch []Datagram) {
	for _, d := range batch {
		e.writer.Write(d.Data, d.Route)
	}
	e.writer.Flush()
}

func serve(t *testing.T, socket Socket, e *echo) {
	e.writer = socket.NewWriter()
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- socket.Serve(ctx) }()
	t.Cleanup(func() {
		cancel()
		if err := <-done; err != nil {
			t.Error(err)
		}
		socket.Close()
	})
}

// exchange sends datagrams from a connected socket, which hears only the address that it wrote to.
func exchange(t *testing.T, to netip.AddrPort, n int) {
	t.Helper()
	conn, err := net.Dial("udp", to.String())
	if err != nil {
		t.Skipf("this system cannot reach %v: %v", to, err)
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(30 * time.Second))
	for i := range n {
		if _, err := conn.Write([]byte{byte(i)}); err != nil {
			t.Fatal(err)
		}
	}
	for i := range n {
		reply := make([]byte, 2)
		if size, err := conn.Read(reply); err != nil || size != 1 || reply[0] != byte(i) {
			t.Fatalf("reply %d from %v: %x, %v", i, to, reply[:size], err)
		}
	}
}

func TestASocketBoundToAllAddressesAnswersFromTheOneWrittenTo(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has 127.0.0.2 without setting it up")
	}
	openers := map[string]func(net.PacketConn, Receiver) Socket{
		"batched":  Open,
		"portable": func(conn net.PacketConn, r Receiver) Socket { return openPortable(conn, r) },
	}
	for name, open := range openers {
		for network, targets := range map[string][]string{
			"udp4": {"127.0.0.2", "127.0.0.1"}, "udp6": {"::1"}, "udp": {"127.0.0.2", "127.0.0.1", "::1"},
		} {
			t.Run(name+" "+network, func(t *testing.T) {
				conn, err := net.ListenPacket(network, ":0")
				if err != nil {
					t.Skipf("this system has no %s: %v", network, err)
				}
				port, e := conn.LocalAddr().(*net.UDPAddr).AddrPort().Port(), &echo{}
				socket := open(conn, e)
				serve(t, socket, e)
				if _, fellBack := socket.(*portable); fellBack != (name == "portable") {
					t.Errorf("opened a %T", socket)
				}
				for _, target := range targets {
					exchange(t, netip.AddrPortFrom(netip.MustParseAddr(target), port), 1)
					exchange(t, netip.AddrPortFrom(netip.MustParseAddr(target), port), 100) // more than a batch
				}
			})
		}
	}
}

// flaky fails its first reads as Windows does after an ICMP "port unreachable".
type flaky struct {
	net.PacketConn
	failures int
}

func (f *flaky) ReadFrom(b []byte) (int, net.Addr, error) {
	if f.failures--; f.failures >= 0 {
		return 0, nil, syscall.ECONNRESET
	}
	return f.PacketConn.ReadFrom(b)
}

func listen(t *testing.T) (net.PacketConn, netip.AddrPort) {
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return conn, conn.LocalAddr().(*net.UDPAddr).AddrPort()
}

func TestReadErrorsAreCountedAndOutlived(t *testing.T) {
	conn, address := listen(t)
	e := &echo{}
	serve(t, Open(&flaky{conn, errorsBeforePause + 2}, e), e)
	if exchange(t, address, 1); e.failures.Load() != errorsBeforePause+2 {
		t.Errorf("counted %d", e.failures.Load())
	}
}

func TestServeReportsASocketThatWasClosed(t *testing.T) {
	conn, _ := listen(t)
	conn.Close()
	if err := Open(conn, &echo{}).Serve(t.Context()); !errors.Is(err, net.ErrClosed) {
		t.Error(err)
	}
}

func TestARefusedDatagramDoesNotHoldBackTheRest(t *testing.T) {
	conn, _ := listen(t)
	other, address := listen(t)
	defer other.Close()
	socket := Open(conn, &echo{})
	defer socket.Close()
	w := socket.NewWriter()
	w.Write([]byte("lost"), Route{Remote: netip.AddrPortFrom(address.Addr(), 0)})
	w.Write([]byte("kept"), Route{Remote: address})
	failed, got := w.Flush(), make([]byte, 4)
	_ = other.SetDeadline(time.Now().Add(30 * time.Second))
	if _, _, err := other.ReadFrom(got); err != nil || failed != 1 || string(got) != "kept" {
		t.Errorf("%d failed; got %q, %v", failed, got, err)
	}
}

package relay

import (
	"io"
	"net"
	"testing"
	"time"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestARelayDelaysStreamsAndLosesDatagrams(t *testing.T) {
	const delay = 20 * time.Millisecond
	r := New(1, Conditions{Delay: delay, Loss: 0.5})
	defer r.Close()
	l, server := must(net.Listen("tcp", "127.0.0.1:0")), must(net.ListenPacket("udp", "127.0.0.1:0"))
	near := must(net.Dial("tcp", must(r.TCP(l.Addr().String()))))
	far := must(l.Accept())
	udp := must(net.Dial("udp", must(r.UDP(server.LocalAddr().String()))))
	for _, c := range []io.Closer{l, server, far, udp} {
		t.Cleanup(func() { _ = c.Close() })
	}
	start := time.Now()
	must(near.Write([]byte("hello")))
	_ = near.Close()
	if got := must(io.ReadAll(far)); string(got) != "hello" || time.Since(start) < delay {
		t.Errorf("got %q after %v", got, time.Since(start))
	}
	for range 40 {
		must(udp.Write([]byte{1}))
	}
	b := make([]byte, 1)
	_, sender, _ := server.ReadFrom(b)
	for range 40 {
		must(server.WriteTo([]byte{2}, sender))
	}
	if must(udp.Read(b)); b[0] != 2 || r.Dropped() == 0 {
		t.Errorf("got %v, with %d dropped", b, r.Dropped())
	}
}

func TestAFaultHoldsOneWayOfAStreamAndACutLosesWhatIsHeld(t *testing.T) {
	r := New(1, Conditions{})
	defer r.Close()
	l := must(net.Listen("tcp", "127.0.0.1:0"))
	defer l.Close()
	address := must(r.TCP(l.Addr().String()))
	near, far := must(net.Dial("tcp", address)), must(l.Accept())
	defer near.Close()
	defer far.Close()
	read := func(conn net.Conn) string {
		one := make([]byte, 1)
		must(conn.Read(one))
		return string(one)
	}

	r.SetFault(Fault{Up: true})
	must(near.Write([]byte("a")))
	must(far.Write([]byte("b")))
	passed := read(near)
	r.SetFault(Fault{Down: true, Refuse: true})
	if held := read(far); passed != "b" || held != "a" {
		t.Errorf("%q passed, and %q was held", passed, held)
	}

	must(far.Write([]byte("c")))
	refused := must(net.Dial("tcp", address))
	defer refused.Close()
	if _, _ = io.ReadAll(refused); r.Refused() != 1 {
		t.Errorf("%d connections were refused", r.Refused())
	}
	r.Cut()
	r.SetFault(Fault{})
	if rest, _ := io.ReadAll(near); len(rest) > 0 {
		t.Errorf("%q came after the cut", rest)
	}
}

package conns

import (
	"errors"
	"io"
	"net"
	"testing"
	"testing/synctest"
	"time"
)

// pipes accepts connections whose clients say hello, and then only listen.
type pipes struct {
	net.Listener
	t *testing.T
}

func (l pipes) Accept() (net.Conn, error) {
	near, far := net.Pipe()
	l.t.Cleanup(func() { far.Close() })
	go func() { _, _ = far.Write([]byte("hello")) }()
	go func() { _, _ = io.Copy(io.Discard, far) }()
	return near, nil
}

func TestHandshakesTakeTurnsAndNeverWaitForAClient(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := TakingTurns(pipes{t: t}, 2)
		read := func(c net.Conn) <-chan error {
			done := make(chan error, 1)
			go func() {
				_, err := c.Read(make([]byte, 4))
				done <- err
			}()
			synctest.Wait()
			return done
		}
		expect := func(what string, done <-chan error, want int) {
			t.Helper()
			if time.Sleep(time.Second); len(done) != want {
				t.Fatalf("%s: %d reads have returned, not %d", what, len(done), want)
			}
		}
		var conns [4]net.Conn
		for i := range conns {
			conns[i], _ = l.Accept()
			defer conns[i].Close()
		}
		slow, answered, failed, evicted := conns[0], conns[1], conns[2], conns[3]

		expect("the first in line", read(slow), 1)
		expect("the rest of its hello", read(slow), 1)
		second := read(answered)
		expect("while another computes", second, 0)
		read(slow) // its client has no more to say
		expect("while another waits for its client", second, 1)

		third := read(failed)
		if _, err := answered.Write([]byte("answer")); err != nil {
			t.Fatal(err)
		}
		expect("after another has answered", third, 1)
		expect("a connection that is past its hello", read(answered), 1)

		fourth := read(evicted)
		evicted.Close()
		if err := <-fourth; !errors.Is(err, net.ErrClosed) {
			t.Fatalf("closed while in line, a read gives %v", err)
		}
		failed.Close()
		last, _ := l.Accept()
		defer last.Close()
		expect("after the holder was closed", read(last), 1)
	})
}

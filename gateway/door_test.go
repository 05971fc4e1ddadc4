package gateway_test

import (
	"errors"
	"net"
	"syscall"
	"testing"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/gateway"
	"github.com/superserver/superserver/internal/protocol/wire"
)

func TestConnectionsThatNeverAttachAreBoundedAndLockNobodyOut(t *testing.T) {
	simulated(t, gateway.Config{}, func(r *rig) {
		slow, idler := r.dial(r.network.Host("10.0.0.3"), "tcp", r.feed), r.network.Host("10.0.0.2")
		hello := readFrame(slow)
		for range 4200 {
			r.dial(idler, "tcp", r.feed)
		}
		r.play(1) // from the idler's own address
		if stats := r.Stats(); stats.Waiting > 4096 || stats.Drops["feed_evicted"] < 100 {
			r.Errorf("stats: %+v", stats)
		}
		session := must(r.Admit(2, uncounted))
		_, attach, err := wire.Attach(hello, session.ID, session.Key, [16]byte{1}, 0)
		must(slow.Write(must(attach, err)))
		equal(r, "the oldest connection's answer", readFrame(slow).Command(), wire.FrameWorld)
		time.Sleep(10 * time.Second)
		equal(r, "waiting", r.Stats().Waiting, 0)
	})
}

// exhausted fails its first accepts, as when the process has no descriptor left.
type exhausted struct {
	net.Listener
	failures int
}

func (e *exhausted) Accept() (net.Conn, error) {
	if e.failures--; e.failures >= 0 {
		return nil, syscall.EMFILE
	}
	return e.Listener.Accept()
}

func TestAcceptErrorsAreOutlivedButALostListenerEndsRun(t *testing.T) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	r := loopback(t, gateway.Config{Feed: &exhausted{listener, 3}})
	c := r.play(1)
	equal(r, "counted", r.Stats().Drops["feed_accept"], 3)
	listener.Close()
	c.awaitClose(cryptoudp.ReasonRestart)
	if err := r.stop(); !errors.Is(err, net.ErrClosed) {
		t.Errorf("Run returned %v", err)
	}
}

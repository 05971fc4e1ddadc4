//go:build unix

package acceptance_test

import (
	"context"
	"errors"
	"net"
	"sync/atomic"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/servertest"
)

// deafConn loses all that arrives while its client is cut off.
type deafConn struct {
	net.Conn
	cut *atomic.Bool
}

func (c deafConn) Read(p []byte) (int, error) {
	for {
		if n, err := c.Conn.Read(p); err != nil || !c.cut.Load() {
			return n, err
		}
	}
}

func TestAClientThatWasCutOffStaysOutAtEveryGateway(t *testing.T) {
	s := openSplit(t, 0)
	var cut atomic.Bool
	join := func(name string) *servertest.Player {
		cfg := s.gateways[0].TokenConfig(enrol(t, s.gateways[0], name).Token)
		cfg.Server += "," + s.gateways[1].URL()
		cfg.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
			if cut.Load() || address == s.gateways[1].Login && !s.gateways[0].Exited() {
				return nil, errors.New("no way there")
			}
			conn, err := new(net.Dialer).DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return deafConn{conn, &cut}, nil
		}
		return servertest.Join(t, cfg)
	}
	replaced, kicked, honest := join("replaced"), join("kicked"), join("honest")

	cut.Store(true)
	newer := servertest.Join(t, s.gateways[1].TokenConfig(replaced.Token()))
	s.operate(s.manager, 0, "kick", "kicked", "--reason", "spam")
	s.gateways[0].Stop() // all return to a gateway that never had their sessions
	for _, p := range []*servertest.Player{replaced, kicked, honest} {
		servertest.Await(p, func(h client.Closed) bool { return !h.Final })
	}
	cut.Store(false)

	endsAs(t, replaced, "replaced", "")
	endsAs(t, kicked, "kicked", "spam")
	servertest.Await[client.Welcome](honest, nil)
	if newer.Do("balance", nil); newer.Stats().Sessions != 1 {
		t.Errorf("the newer client has %+v", newer.Stats())
	}
}

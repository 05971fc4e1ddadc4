package server_test

import (
	"net"
	"net/netip"
	"testing"

	"go.uber.org/goleak"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/server"
)

func TestPlayersOnIPv4AndIPv6MeetOnAServerBoundToAllAddresses(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{World: netRules(), Login: ":0", Events: ":0", Feed: ":0"})
	_, port, _ := net.SplitHostPort(s.Config.Login)
	var players []*netPlayer
	for _, c := range [][2]string{{"ana", "127.0.0.1"}, {"bo", "::1"}} {
		name, ip := c[0], netip.MustParseAddr(c[1])
		probe, err := net.ListenUDP("udp", &net.UDPAddr{IP: ip.AsSlice()})
		if err != nil {
			t.Skipf("this machine has no %v: %v", ip, err)
		}
		probe.Close()

		cfg := s.ClientConfig(name)
		cfg.Server = net.JoinHostPort(ip.String(), port)
		p := &netPlayer{Player: servertest.Join(t, cfg), t: t}
		// The feed would hide a broken UDP path, so play until a verdict comes without it.
		for walks := 1; walks == 1 || p.Stats().Tunnelled; walks++ {
			if walks > 200 {
				t.Fatalf("%s never played by UDP: %+v", name, p.Stats())
			}
			p.Walk(float64(walks%2), 0)
		}
		if stats := p.Stats(); stats.Path.Remote.Addr() != ip {
			t.Errorf("%s plays at %v", name, stats.Path.Remote)
		}
		players = append(players, p)
	}
	for i, p := range players {
		p.talk("hello")
		servertest.Await(players[1-i].Player, func(h client.Talk) bool { return h.Name == p.Self().Name })
	}
}

func TestNoGoroutineOutlivesRunOrAClosedClient(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	s := servertest.Start(t, server.Config{World: netRules()})
	replaced, ana, bo := s.Join("ana"), s.Join("ana"), s.Join("bo")
	<-replaced.Done()
	ana.Do("herd", map[string]any{"count": 3})
	s.Metric(`superserver_drops_total{reason="datagram_crc"}`)
	for _, address := range []string{s.Config.Login, s.Config.Feed} { // connections that never speak
		idle, err := net.Dial("tcp", address)
		if err != nil {
			t.Fatal(err)
		}
		defer idle.Close()
	}
	if err := bo.Logoff(t.Context()); err != nil {
		t.Error(err)
	}
	s.Stop()
	servertest.Await[client.Closed](ana, nil)
	_ = ana.Close() // while it tries to return
}

package server_test

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/bench/relay"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testnet"
	"github.com/superserver/superserver/server"
)

func TestAChangeOfAddressLosesNoEventAndRunsNoneTwice(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*testnet.Host){
		"a new port":        func(h *testnet.Host) { h.Rebind(h.IP().String()) },
		"a new NAT":         func(h *testnet.Host) { h.Rebind("203.0.113.7") },
		"another network":   func(h *testnet.Host) { h.Move("203.0.113.7") },
		"a network of IPv6": func(h *testnet.Host) { h.Move("2001:db8::7") },
	} {
		t.Run(name, func(t *testing.T) {
			onNetwork(t, func(w *netWorld) {
				ana, bo := w.join("ana", homeLink), w.join("bo", homeLink)
				tickets := ana.count(10)
				time.Sleep(homeLink.Delay / 2)
				change(ana.host)
				ana.expectCounted(append(tickets, ana.count(10)...))

				// The feed is back long before its silence would tell.
				time.Sleep(1500 * time.Millisecond)
				bo.talk("still there?")
				time.Sleep(time.Second)
				if heard := ana.heard(); !slices.Equal(heard, []string{"still there?"}) {
					w.t.Errorf("ana heard %q", heard)
				}
				if stats := ana.Stats(); stats.Sessions != 1 || stats.Tunnelled || len(seen[client.Welcome](ana)) != 1 {
					w.t.Errorf("%+v", stats)
				}
			})
		})
	}
}

func TestPlayGoesOnOverTheFeedWhileUDPIsBlocked(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ fromTheStart, out, in bool }{
		"from the start": {true, true, true}, "in mid-game": {false, true, true},
		"outward": {false, true, false}, "inward": {false, false, true}, "inward from the start": {true, false, true},
	} {
		t.Run(name, func(t *testing.T) {
			onNetwork(t, func(w *netWorld) {
				host := w.newHost(homeLink)
				host.BlockUDP(c.fromTheStart && c.out, c.fromTheStart && c.in)
				ana := w.joinFrom(host, w.ClientConfig("ana"))
				if !c.fromTheStart {
					time.Sleep(5 * time.Second)
					host.BlockUDP(c.out, c.in)
				}
				blocked := time.Now()
				tickets := ana.count(5)
				ana.expectCounted(tickets)
				if took := time.Since(blocked); took > 3*time.Second || !ana.Stats().Tunnelled {
					w.t.Errorf("the verdicts took %v: %+v", took, ana.Stats())
				}
				ana.Walk(180, 0)

				host.BlockUDP(false, false)
				time.Sleep(10 * time.Second)
				written := host.Traffic().StreamBytesSent
				ana.expectCounted(append(tickets, ana.count(5)...))
				if stats := ana.Stats(); stats.Tunnelled || stats.Sessions != 1 || stats.Feeds != 1 || host.Traffic().StreamBytesSent != written {
					w.t.Errorf("once UDP was back: %+v", stats)
				}
			})
		})
	}
}

func TestAfterAnOutageTheBacklogArrivesOnceAndInOrder(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		ana, bo := w.join("ana", homeLink), w.join("bo", homeLink)
		walked := make(chan error, 1)
		go func() { walked <- ana.WalkTo(w.t.Context(), 15, 0) }()
		ana.host.SetOutage(true)
		var tickets []*client.Ticket
		var said []string
		for i := range 10 {
			tickets, said = append(tickets, ana.count(3)...), append(said, strconv.Itoa(i))
			bo.talk(said[i])
			time.Sleep(500 * time.Millisecond)
		}
		ana.host.SetOutage(false)
		ana.expectCounted(tickets)
		if err := <-walked; err != nil {
			w.t.Error(err)
		}
		time.Sleep(time.Second)
		if heard := ana.heard(); !slices.Equal(heard, said) || ana.Stats().Sessions != 1 {
			w.t.Errorf("ana heard %q: %+v", heard, ana.Stats())
		}
		bo.expectTrueView()
	})
}

func TestManyPlayersBehindOneAddressCanAllPlay(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		var class []*netPlayer
		for i := range 24 {
			host := w.network.Host("203.0.113.1")
			host.SetConditions(homeLink)
			class = append(class, w.joinFrom(host, w.ClientConfig(fmt.Sprint("pupil", i))))
		}
		tickets := map[*netPlayer][]*client.Ticket{}
		for _, p := range class {
			tickets[p] = p.count(3)
		}
		time.Sleep(time.Second)
		for _, p := range class {
			p.expectCounted(tickets[p])
			if others := len(p.Newest().Entities); others != len(class)-1 {
				w.t.Errorf("%s sees %d others", p.Self().Name, others)
			}
		}
	})
}

func TestAnIdleClientCostsAPingASecond(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		ana := w.join("ana", homeLink)
		time.Sleep(time.Second)
		before := ana.host.Traffic()
		time.Sleep(time.Minute)
		after := ana.host.Traffic()
		if sent := after.DatagramsSent - before.DatagramsSent; sent > 61 || after.StreamsOpened != before.StreamsOpened || !ana.Stats().InWorld {
			w.t.Errorf("from %+v to %+v", before, after)
		}
	})
}

func TestTwoPlayersMeetOverRealSocketsThroughALossyRelay(t *testing.T) {
	t.Parallel()
	lossy := relay.New(1, relay.Conditions{Delay: 20 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.2, Duplicate: 0.1})
	t.Cleanup(lossy.Close)
	s := servertest.Start(t, server.Config{World: netRules()})
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		forward := lossy.TCP
		if network == "udp" {
			forward = lossy.UDP
		}
		through, err := forward(address)
		if err != nil {
			return nil, err
		}
		return new(net.Dialer).DialContext(ctx, network, through)
	}
	join := func(name string) *netPlayer {
		cfg := s.ClientConfig(name)
		cfg.Dial = dial
		return &netPlayer{Player: servertest.Join(t, cfg), t: t}
	}
	ana, bo := join("ana"), join("bo")
	var tickets []*client.Ticket
	for lossy.Dropped() < 10 {
		tickets = append(tickets, ana.count(5)...)
		ana.expectCounted(tickets)
	}
	ana.Walk(4, 3)
	ana.talk("here I am")
	servertest.Await(bo.Player, func(h client.Talk) bool { return h.Text == "here I am" })
	if e, _ := bo.Newest().Named("ana"); e.Position.X != 4 || e.Position.Y != 3 {
		t.Errorf("bo sees %+v", e)
	}
}

func TestUDPGoesToTheAddressAtWhichTCPReachedTheName(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		cfg, host := w.ClientConfig("ana"), w.newHost(homeLink)
		cfg.Server = strings.Replace(cfg.Server, "127.0.0.1", "localhost", 1)
		cfg.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
			if network == "udp" { // a dialer takes a name's first address, and cannot tell that nobody listens
				address = strings.Replace(address, "localhost", "[::1]", 1)
			}
			return host.Dial(ctx, network, address)
		}
		ana := &netPlayer{Player: servertest.Join(w.t, cfg), t: w.t}
		if ana.expectCounted(ana.count(1)); ana.Stats().Tunnelled || ana.Stats().Path.Remote.String() != w.Config.Events {
			w.t.Errorf("%+v", ana.Stats())
		}
	})
}

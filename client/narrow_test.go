package client_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testnet"
	"github.com/superserver/superserver/server"
)

// joinFromHome returns a player on a machine of their own, in a world that echoes.
func joinFromHome(t *testing.T) (*servertest.Player, *testnet.Host) {
	network := testnet.New(1)
	s := servertest.StartOn(t, network.Host("127.0.0.1", "localhost"), server.Config{World: servertest.World(map[string]string{
		"rules.lua": `event "echo" { run = function(_, args) return args end }`,
	})})
	cfg, home := s.ClientConfig("ana"), network.Host("192.0.2.2")
	cfg.Dial = home.Dial
	home.SetConditions(testnet.Conditions{Delay: 40 * time.Millisecond})
	return servertest.Join(t, cfg), home
}

func text(size int) map[string]string { return map[string]string{"text": strings.Repeat("x", size)} }

func TestLargeEventsAndRepliesCrossAPathThatDropsLargeDatagrams(t *testing.T) {
	for _, limit := range []struct{ out, in int }{{500, 0}, {0, 500}, {1100, 1100}} {
		t.Run(fmt.Sprintf("%+v", limit), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ana, home := joinFromHome(t)
				home.LimitUDP(limit.out, limit.in)
				echo := func(within time.Duration) {
					t.Helper()
					began := time.Now()
					large, err := ana.Send("echo", text(1120))
					// Steps are answered meanwhile, which must not hide that one event is not.
					if err := ana.WalkToward(ana.Position().X+30, ana.Position().Y); err != nil {
						t.Fatal(err)
					}
					if v := ana.Verdict(large, err); len(v.Reply) < 1120 || time.Since(began) > within {
						t.Fatalf("after %v of simulated time: %.100v", time.Since(began), v)
					}
				}
				echo(4 * time.Second)
				time.Sleep(25 * time.Second)
				echo(100 * time.Millisecond)

				home.LimitUDP(0, 0)
				servertest.Eventually(t, "play is on UDP again", func() bool { return !ana.Stats().Tunnelled })
				echo(100 * time.Millisecond)
			})
		})
	}
}

func TestVerdictsThatTrickleThroughANarrowPathDoNotHideIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ana, home := joinFromHome(t)
		home.LimitUDP(1100, 1100)
		for range 300 {
			if _, err := ana.Send("echo", text(100)); err != nil {
				t.Fatal(err)
			}
		}
		time.Sleep(7 * time.Second) // the first round may hold only the first event
		if open := ana.Stats().OpenEvents; open > 0 {
			t.Errorf("%d events are still open", open)
		}
	})
}

func TestSteadyPlayOnALossyLinkStaysOnUDP(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ana, home := joinFromHome(t)
		home.SetConditions(testnet.Conditions{Delay: 80 * time.Millisecond, Loss: 0.05})
		for range 200 { // some event is open at every moment
			if _, err := ana.Send("echo", nil); err != nil || ana.Stats().Path.Tunnel {
				t.Fatalf("%v, %+v", err, ana.Stats())
			}
			time.Sleep(50 * time.Millisecond)
		}
	})
}

package client_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testnet"
	"github.com/superserver/superserver/server"
)

func TestPlayersAreBackAtAnotherAddressSoonAfterAFailover(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := servertest.StartOn(t, testnet.New(1).Host("127.0.0.1", "localhost"), server.Config{Login: "127.0.0.1:1"})
		var players []*servertest.Player
		for _, name := range []string{"ana", "ben", "cai", "dev"} {
			cfg := s.ClientConfig(name)
			cfg.Server = "127.0.0.1:1,127.0.0.1:2"
			players = append(players, servertest.Join(t, cfg))
		}
		s.Stop()
		stopped := time.Now()
		time.Sleep(10 * time.Second)
		s.Config.Login = "127.0.0.1:2"
		s.Start()
		for _, p := range players {
			servertest.Await[client.Closed](p, nil)
			servertest.Await[client.Welcome](p, nil)
		}
		if took := time.Since(stopped); took > 13*time.Second {
			t.Errorf("the last was back after %v of simulated time", took)
		}
	})
}

// A password login revokes the token, but two copies of a game may both hold a valid one.
func TestACopyThatMissedItsReplacementStaysOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := testnet.New(1)
		s := servertest.StartOn(t, network.Host("127.0.0.1", "localhost"), server.Config{})
		cfg, away := s.ClientConfig("ana"), network.Host("192.0.2.2")
		cfg.Dial = away.Dial
		first := servertest.Join(t, cfg)
		away.SetOutage(true)
		cfg = s.ClientConfig("")
		cfg.Password, cfg.Token = "", first.Token()
		second := servertest.Join(t, cfg)
		time.Sleep(time.Minute)
		away.SetOutage(false)
		time.Sleep(time.Minute)

		if closed := servertest.Await(first, func(h client.Closed) bool { return h.Final }); closed.Reason != "replaced" {
			t.Errorf("the first copy: %+v", closed)
		}
		if stats := second.Stats(); !stats.InWorld || stats.Sessions != 1 {
			t.Errorf("the second copy: %+v", stats)
		}
	})
}

func TestABanReadsTheSameInASessionAndOnTheWayBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := servertest.StartOn(t, testnet.New(1).Host("127.0.0.1", "localhost"), server.Config{})
		db, err := store.Open(t.Context(), store.Config{Dir: s.Config.Data})
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		for _, c := range []struct {
			name, reason, says string
			away               bool
		}{
			{"ana", "spam (again)", " (spam (again))", false},
			{"ben", "spam (again)", " (spam (again))", true},
			{"cai", "", "", true},
		} {
			p := s.Join(c.name)
			if c.away {
				s.Stop()
			}
			if err := db.BanAccount(t.Context(), c.name, c.reason); err != nil {
				t.Fatal(err)
			}
			if c.away {
				s.Start()
			}
			closed := servertest.Await(p, func(h client.Closed) bool { return h.Final })
			want := "the client is closed: " + client.ErrBanned.Error() + c.says
			if closed.Reason != "banned" || closed.Detail != c.reason || p.Err().Error() != want {
				t.Errorf("%s: %+v, and the error %q", c.name, closed, p.Err())
			}
		}
	})
}

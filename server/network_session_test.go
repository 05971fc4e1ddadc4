package server_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/internal/testing/servertest"
)

func TestAfterItsSessionEndsAClientReturnsByTokenAndResendsNothing(t *testing.T) {
	t.Parallel()
	for reason, end := range map[string]func(*netWorld, *netPlayer){
		"restart": func(w *netWorld, _ *netPlayer) {
			w.Stop()
			time.Sleep(5 * time.Second)
			w.Start()
		},
		"refused": func(w *netWorld, p *netPlayer) { // it missed the CLOSE
			p.host.KillStreams()
			p.host.SetOutage(true)
			w.Restart()
			p.host.SetOutage(false)
			p.host.ResetStreams()
		},
		"timeout": func(_ *netWorld, p *netPlayer) {
			p.host.SetOutage(true)
			p.host.KillStreams()
			time.Sleep(time.Minute)
			p.host.SetOutage(false)
		},
	} {
		t.Run(reason, func(t *testing.T) {
			onNetwork(t, func(w *netWorld) {
				ana := w.join("ana", homeLink)
				servertest.Await[client.Welcome](ana.Player, nil)
				tickets := ana.count(3)
				ana.expectCounted(tickets)
				ana.Walk(3, 0)

				ana.host.BlockUDP(true, false)
				open := ana.count(2)
				end(w, ana)
				ana.host.BlockUDP(false, false)
				if closed := servertest.Await[client.Closed](ana.Player, nil); closed.Reason != reason || closed.Final {
					w.t.Errorf("%+v", closed)
				}
				for _, ticket := range open {
					if v := ana.Verdict(ticket, nil); v.Reason != events.ReasonUnknown {
						w.t.Errorf("%+v", v)
					}
				}
				if _, err := ana.Talk("anyone?"); !errors.Is(err, client.ErrNotInWorld) {
					w.t.Errorf("between sessions: %v", err)
				}
				if welcome := servertest.Await[client.Welcome](ana.Player, nil); welcome.Self.Position.X != 3 {
					w.t.Errorf("%+v", welcome)
				}
				ana.expectCounted(append(tickets, ana.count(1)...))
			})
		})
	}
}

func TestAClientStaysOutOnceItIsNotWanted(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		reason string
		end    func(*netWorld, *netPlayer)
	}{
		"replaced": {"replaced", func(w *netWorld, _ *netPlayer) { w.join("ana", homeLink) }},
		"kicked":   {"kicked", func(_ *netWorld, p *netPlayer) { p.send("kick", nil) }},
		"kicked, and the CLOSE is lost": {"kicked", func(_ *netWorld, p *netPlayer) {
			p.host.BlockUDP(false, true)
			p.send("kick", nil)
			p.host.KillStreams()
			time.Sleep(time.Second)
			p.host.ResetStreams()
			p.host.BlockUDP(false, false)
		}},
		"banned": {"banned", func(w *netWorld, _ *netPlayer) { w.ban("ana") }},
		"replaced while away": {"replaced", func(w *netWorld, p *netPlayer) {
			p.host.SetOutage(true)
			time.Sleep(time.Minute)
			w.join("ana", homeLink)
			p.host.SetOutage(false)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			onNetwork(t, func(w *netWorld) {
				w.passwords = true
				ana := w.join("ana", homeLink)
				c.end(w, ana)
				if closed := servertest.Await(ana.Player, func(h client.Closed) bool { return h.Final }); closed.Reason != c.reason {
					w.t.Errorf("%+v", closed)
				}
				<-ana.Done()
				synctest.Wait() // net/http closes the refused login's connection in the background
				before := ana.host.Traffic()
				time.Sleep(time.Minute)
				_, errSend := ana.Talk("let me in")
				_, errNext := ana.Next(w.t.Context())
				if !errors.Is(errSend, client.ErrClosed) || !errors.Is(errNext, client.ErrClosed) || ana.host.Traffic() != before {
					w.t.Errorf("a send gives %v and Next %v; traffic went from %+v to %+v", errSend, errNext, before, ana.host.Traffic())
				}
			})
		})
	}
}

func TestLogoffDeliversWhatWasSentAndGetsItsVerdicts(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		ana := w.join("ana", badLink)
		tickets := ana.count(50)
		if err := ana.Logoff(w.t.Context()); err != nil {
			w.t.Error(err)
		}
		ana.expectCounted(tickets)
		if closed := seen[client.Closed](ana); len(closed) != 1 || closed[0].Reason != "logoff" || !closed[0].Final {
			w.t.Errorf("%+v", closed)
		}
	})
}

func TestAGameCanLogInLoadAndEnterLater(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		bo := w.join("bo", homeLink)
		ana, err := client.Login(w.t.Context(), w.ClientConfig("ana"))
		if err != nil {
			w.t.Fatal(err)
		}
		defer ana.Close()
		time.Sleep(time.Minute)
		if _, err := ana.Talk("too soon"); !errors.Is(err, client.ErrNotInWorld) || len(bo.Newest().Entities) != 0 {
			w.t.Errorf("before entering: %v, and bo sees %+v", err, bo.Newest().Entities)
		}
		if err := ana.Enter(w.t.Context()); err != nil || len(ana.World().Entities) != 1 || ana.Stats().Sessions != 1 {
			w.t.Errorf("%v: ana sees %+v: %+v", err, ana.World(), ana.Stats())
		}
	})
}

func TestAGameThatLoadsPastTheDeadlineEntersOnANewSession(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		ana, err := client.Login(w.t.Context(), w.ClientConfig("ana"))
		if err != nil {
			w.t.Fatal(err)
		}
		defer ana.Close()
		time.Sleep(16 * time.Minute)
		if err := ana.Enter(w.t.Context()); err != nil || ana.Stats().Sessions != 2 {
			w.t.Errorf("%v: %+v", err, ana.Stats())
		}
	})
}

func TestTheSDKTellsWhyTheServerRefusedALogin(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		w.passwords = true
		token := w.join("ana", homeLink).Token()
		for _, c := range []struct {
			name, password, token string
			register              bool
			want                  error
		}{
			{name: "ana", password: "not her password", want: client.ErrWrongPassword},
			{name: "ana", password: "not her password", register: true, want: client.ErrNameTaken},
			{name: "bo", password: "short", register: true, want: client.ErrBadPassword},
			{name: "b\x00o", password: servertest.Password, register: true, want: client.ErrBadName},
			{token: token + "x", want: client.ErrBadToken},
			{token: token},
		} {
			cfg := w.ClientConfig(c.name)
			cfg.Password, cfg.Token, cfg.Register = c.password, c.token, c.register
			player, err := client.Connect(w.t.Context(), cfg)
			if !errors.Is(err, c.want) {
				w.t.Errorf("got %v, want %v", err, c.want)
			}
			if err == nil {
				_ = player.Close()
			}
		}
	})
}

// ban acts as an operator's command does: through the database.
func (w *netWorld) ban(name string) {
	db, err := store.Open(w.t.Context(), store.Config{Dir: w.Config.Data})
	if err != nil {
		w.t.Fatal(err)
	}
	defer db.Close()
	if err := db.BanAccount(w.t.Context(), name, "cheating"); err != nil {
		w.t.Fatal(err)
	}
}

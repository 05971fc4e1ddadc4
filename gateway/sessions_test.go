package gateway_test

import (
	"errors"
	"net"
	"net/netip"
	"sync"
	"testing"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/gateway"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/internal/wiring"
)

func TestNewRefusesAnIncompleteConfig(t *testing.T) {
	end, _ := link.Pair()
	for _, cfg := range []gateway.Config{{}, {Events: &net.UDPConn{}, Feed: &net.TCPListener{}, Link: end, Timeout: -1}} {
		if _, err := gateway.New(cfg); err == nil {
			t.Errorf("accepted %+v", cfg)
		}
	}
}

func TestAFullServerStillLetsAPlayerReplaceTheirSession(t *testing.T) {
	simulated(t, gateway.Config{MaxPlayers: 2}, func(r *rig) {
		first := r.play(1)
		r.play(2)
		_, err := r.Admit(3, uncounted)
		equal(r, "a third", err, gateway.ErrFull)

		oldHandle, second := first.handle(), r.login(1)
		equal(r, "left before Admit returned", r.got(link.Leave)[0].Session, oldHandle)
		second.attach(0).expect("welcome", "end")
		first.awaitClose(cryptoudp.ReasonReplaced)
		if second.handle() == oldHandle || second.session.ID == first.session.ID || second.session.Key == first.session.Key {
			r.Error("the new session shares something with the old")
		}
		equal(r, "sessions", r.Stats().Sessions, 2)
		equal(r, "ended", r.End(1, cryptoudp.ReasonBanned, "cheating"), true)
		equal(r, "ended again", r.End(1, cryptoudp.ReasonKicked, ""), false)
		equal(r, "text", second.awaitClose(cryptoudp.ReasonBanned).Text, "cheating")
		r.play(3)
		equal(r, "counted", r.Stats().Ended["replaced"]+r.Stats().Ended["banned"], 2)
	})
}

func TestAnAccountHasOneSessionWhicheverCharacterItPlays(t *testing.T) {
	simulated(t, gateway.Config{MaxPlayers: 1}, func(r *rig) {
		must(r.Wiring().Admit(wiring.Login{Account: 7, Character: 1, Number: 1}, uncounted))
		must(r.Wiring().Admit(wiring.Login{Account: 7, Character: 2, Number: 2}, uncounted))
		r.await("the first to end", func() bool { return r.Stats().Ended["replaced"] == 1 })
		_, err := r.Wiring().Admit(wiring.Login{Account: 1, Character: 7, Number: 1}, uncounted)
		equal(r, "another account", err, gateway.ErrFull)
		equal(r, "ending the first character", r.End(1, 0, ""), false)
		equal(r, "ending the second", r.End(2, 0, ""), true)
		must(r.Wiring().Admit(wiring.Login{Account: 1, Character: 7, Number: 1}, uncounted))
		_, err = r.Wiring().Admit(wiring.Login{Account: 7, Character: 1, Number: 3}, uncounted)
		equal(r, "the account that left", err, gateway.ErrFull)
	})
}

func TestOneAddressHasOnlyItsShareOfThePlaces(t *testing.T) {
	simulated(t, gateway.Config{MaxPlayersPerAddress: 2}, func(r *rig) {
		home, cafe := netip.MustParsePrefix("203.0.113.1/32"), netip.MustParsePrefix("2001:db8::/64")
		admit := func(what string, character uint64, source netip.Prefix, want error) {
			r.Helper()
			_, err := r.Admit(character, source)
			equal(r, what, err, want)
		}
		admit("the first", 1, home, nil)
		admit("the second", 2, home, nil)
		admit("a third", 3, home, gateway.ErrAddressFull)
		admit("the second again", 2, home, nil)
		admit("the third elsewhere", 3, cafe, nil)
		admit("the third moving to a full address", 3, home, nil)
		admit("a fourth", 4, cafe, nil)
		admit("a fifth, where the third still counts", 5, cafe, gateway.ErrAddressFull)
		r.End(1, cryptoudp.ReasonKicked, "")
		admit("the fourth moving to a free place", 4, home, nil)
		admit("the fifth in the place that it took", 5, home, gateway.ErrAddressFull)
		admit("the fifth in the place that it left", 5, cafe, nil)

		time.Sleep(11 * time.Second) // all fall silent
		for character := range uint64(2) {
			admit("at home after the timeouts", 10+character, home, nil)
			admit("at the cafe after the timeouts", 20+character, cafe, nil)
		}
	})
}

func TestLoginsThatRaceLeaveOneSession(t *testing.T) {
	simulated(t, gateway.Config{}, func(r *rig) {
		var logins sync.WaitGroup
		for range 50 {
			logins.Go(func() { must(r.Admit(1, uncounted)) })
		}
		logins.Wait()
		r.await("the rest to end", func() bool { return r.Stats().Ended["replaced"] == 49 })
		equal(r, "players", len(r.Players()), 1)
	})
}

func TestLogoffWaitsForOpenVerdictsAndLastNotices(t *testing.T) {
	onBothNetworks(t, func(r *rig) {
		c := r.play(1)
		r.ignore(link.Event, link.Leave)
		c.send(1, lines(1)[0], events.Event{Kind: events.KindLogoff}, lines(1)[0])
		r.awaitInputs(link.Leave, 1)
		equal(r, "an event after LOGOFF", c.awaitVerdicts(1)[0].Reason, events.ReasonStale)
		c.accept(1, "")
		c.notify(1, "")
		r.manager.Send(&link.Down{Closed: []link.Closed{{Session: c.handle()}}})
		c.awaitClose(cryptoudp.ReasonLogoff)
		equal(r, "accepted", c.outcomes(2)[""], 1)
		if r.network != nil {
			equal(r, "notices that came before CLOSE", len(c.feed.unread()), 1)
		}
		c.feed.expect("notice 1")
		c.feed.awaitEnd()
		equal(r, "events", len(r.got(link.Event)), 1)
	})
}

func TestASilentManagerDelaysCloseOnlyUntilADeadline(t *testing.T) {
	simulated(t, gateway.Config{}, func(r *rig) {
		c := r.play(1)
		r.ignore(link.Leave)
		r.End(1, cryptoudp.ReasonKicked, "")
		time.Sleep(4900 * time.Millisecond)
		equal(r, "closed early", c.stats().ClosedByPeer, false)
		time.Sleep(200 * time.Millisecond)
		equal(r, "closed", c.stats().ClosedByPeer, true)
	})
}

func TestTheManagerClosesASessionWithNoticesEvenBeforeItsSnapshot(t *testing.T) {
	simulated(t, gateway.Config{}, func(r *rig) {
		r.ignore(link.Join)
		c := r.login(1)
		f := c.attach(0)
		r.awaitInputs(link.Join, 1)
		c.notify(1, "")
		r.manager.Send(&link.Down{Closed: []link.Closed{{Session: c.handle(), Reason: cryptoudp.ReasonKicked, Text: "no entry"}}})
		equal(r, "text", c.awaitClose(cryptoudp.ReasonKicked).Text, "no entry")
		f.expect("notice 1")
		equal(r, "leaves", len(r.got(link.Leave)), 0)
		equal(r, "sessions", r.Stats().Sessions, 0)
	})
}

func TestAClientsCloseOrSilenceTakesItOutOfTheWorld(t *testing.T) {
	simulated(t, gateway.Config{Timeout: 4 * time.Second}, func(r *rig) {
		polite, silent := r.play(1), r.play(2)
		equal(r, "timeout", must(r.Admit(3, uncounted)).Timeout, 4*time.Second) // and never heard from
		polite.do(func() { polite.peer.DisconnectNow(time.Now(), 77, "") })
		silent.host.SetOutage(true)
		time.Sleep(3 * time.Second)
		equal(r, "leaves", len(r.got(link.Leave)), 1)
		time.Sleep(1100 * time.Millisecond)
		equal(r, "leaves", len(r.got(link.Leave)), 2)
		stats := r.Stats()
		if stats.Ended["other"] != 1 || stats.Ended["timeout"] != 2 || stats.Sessions+stats.Feeds != 0 {
			r.Errorf("stats: %+v", stats)
		}
		silent.host.SetOutage(false)
		silent.awaitClose(cryptoudp.ReasonTimeout)
	})
}

func TestAGameMayLoadForMinutesBeforeItAttaches(t *testing.T) {
	simulated(t, gateway.Config{}, func(r *rig) {
		c := r.login(1)
		time.Sleep(5 * time.Minute)
		equal(r, "in the world", r.Players()[0].InWorld, false)
		c.attach(0).expect("welcome", "end")
		equal(r, "in the world", r.Players()[0].InWorld, true)
	})
}

func TestASessionThatPingsButNeverEntersLosesItsPlace(t *testing.T) {
	simulated(t, gateway.Config{MaxPlayers: 4}, func(r *rig) {
		loading, waiting, late, feedless := r.login(1), r.login(2), r.login(3), r.play(4)
		feedless.host.ResetStreams()
		r.ignore(link.Join)
		waiting.attach(0)
		time.Sleep(15*time.Minute - 5*time.Second)
		r.ignore()
		late.attach(0).expect("welcome", "end")
		equal(r, "sessions before the deadline", r.Stats().Sessions, 4)

		time.Sleep(10 * time.Second)
		equal(r, "sessions after it", r.Stats().Sessions, 2)
		for _, c := range []*client{loading, waiting} {
			equal(r, "text", c.awaitClose(cryptoudp.ReasonTimeout).Text, "the player did not enter the world in time")
		}
		equal(r, "leaves", len(r.got(link.Leave)), 1)
		r.play(5)
	})
}

func TestCloseIsRepeatedFor30Seconds(t *testing.T) {
	simulated(t, gateway.Config{}, func(r *rig) {
		early, late := r.login(1), r.login(2)
		for _, c := range []*client{early, late} {
			c.host.SetOutage(true)
			r.End(c.character, cryptoudp.ReasonBanned, "")
		}
		time.Sleep(28 * time.Second)
		early.host.SetOutage(false)
		early.awaitClose(cryptoudp.ReasonBanned)
		time.Sleep(3 * time.Second)
		late.host.SetOutage(false)
		r.awaitDrops("datagram_session", 3)
		equal(r, "closed", late.stats().ClosedByPeer, false)
		conn, _ := r.greet(late.host, late.session, 0)
		equal(r, "answer", readFrame(conn).Command(), wire.FrameRefused)
	})
}

func TestEndedSessionsAreBoundedInNumber(t *testing.T) {
	simulated(t, gateway.Config{MaxPlayers: 1, Workers: 1}, func(r *rig) {
		oldest := must(r.Admit(1, uncounted))
		for range 1100 {
			must(r.Admit(1, uncounted))
		}
		time.Sleep(time.Second)
		conn, _ := r.greet(r.newHost(), oldest, 0)
		equal(r, "answer", readFrame(conn).Command(), wire.FrameRefused)
	})
}

func TestAClientWithoutUDPLearnsWhyItEnded(t *testing.T) {
	simulated(t, gateway.Config{}, func(r *rig) {
		present, away := r.play(1), r.play(2)
		present.host.BlockUDP(true, true)
		away.host.BlockUDP(true, true)
		away.host.ResetStreams()
		time.Sleep(3 * time.Second)
		r.End(1, cryptoudp.ReasonKicked, "")
		r.End(2, cryptoudp.ReasonBanned, "")
		present.awaitClose(cryptoudp.ReasonKicked)
		present.feed.awaitEnd()

		f := away.attach(0)
		away.awaitClose(cryptoudp.ReasonBanned)
		f.awaitEnd()
		equal(r, "joins and resyncs", len(r.got(link.Join))+len(r.got(link.Resync)), 2)
	})
}

func TestShutdownDeliversTheLastVerdictsAndClosesEverything(t *testing.T) {
	simulated(t, gateway.Config{}, func(r *rig) {
		playing, loading, gone := r.play(1), r.login(2), r.play(3)
		idle := r.dial(playing.host, "tcp", r.feed)
		readFrame(idle)
		gone.host.SetOutage(true)
		gone.accept(1, "")
		playing.accept(1, "")
		playing.notify(1, "")
		r.manager.Send(&link.Down{Closed: []link.Closed{{Session: playing.handle(), Reason: cryptoudp.ReasonRestart, Text: "back soon"}}})

		began := time.Now()
		if err := r.stop(); err != nil || time.Since(began) > 1500*time.Millisecond {
			r.Errorf("Run returned %v after %v", err, time.Since(began))
		}
		equal(r, "text", playing.awaitClose(cryptoudp.ReasonRestart).Text, "back soon")
		playing.awaitVerdicts(1)
		playing.feed.expect("notice 1")
		loading.awaitClose(cryptoudp.ReasonRestart)
		equal(r, "the idle connection", len(readFrame(idle)), 0)
		_, err := r.Admit(4, uncounted)
		equal(r, "a login", err, gateway.ErrClosing)
	})
}

func TestShutdownFreesThePorts(t *testing.T) {
	r := loopback(t, gateway.Config{})
	c := r.play(1)
	equal(r, "Run", r.stop(), nil)
	c.awaitClose(cryptoudp.ReasonRestart)
	must(net.ListenPacket("udp", r.events)).Close()
	must(net.Listen("tcp", r.feed)).Close()
}

func TestABrokenLinkEndsEverySessionAndRun(t *testing.T) {
	onBothNetworks(t, func(r *rig) {
		c := r.play(1)
		r.manager.Close()
		c.awaitClose(cryptoudp.ReasonRestart)
		<-r.stopped
		if err := r.stop(); !errors.Is(err, link.ErrClosed) {
			r.Errorf("Run returned %v", err)
		}
	})
}

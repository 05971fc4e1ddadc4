package conformance_test

import (
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/bench/relay"
	"github.com/superserver/superserver/internal/testing/servertest"
)

// staysOut checks that the client is closed for good, and that a send's error has some words of the cause.
func (p *player) staysOut(cause string) {
	p.t.Helper()
	p.talk("hello?").fails("closed", cause)
	p.walkTo(1, 1).fails("closed", cause)
	now, all := p.state(), p.all()
	if last := all[len(all)-1]; !now.Closed || now.InWorld || !last.Final {
		p.t.Errorf("%s's last happening is %v, and the state %+v", p.name, last, now)
	}
}

func (p *player) awaitRestart() {
	p.t.Helper()
	if end := p.next("closed"); end.Reason != "restart" || end.Final {
		p.t.Errorf("the session ended with %v", end)
	}
}

func TestAPlayerReturnsByTokenAfterARestart(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana := s.join("ana", fields{"servers": []string{proxyAlone(t), s.url}})
		ana.next("welcome")
		equal(t, "the count", ana.play("count", fields{}), "1")
		ana.next("notice")
		s.stop()
		ana.awaitRestart()
		ana.until("the server is unreachable", func(now state) bool { return now.LoginError == "unreachable" })
		s.start()
		ana.next("welcome")
		equal(t, "the stored count", ana.play("count", fields{}), "2")
		equal(t, "the new session's first notice", ana.next("notice").Data, "2")
		if now := ana.state(); now.LoginError != "" || now.Sessions != 2 || !now.InWorld {
			t.Errorf("after the return: %+v", now)
		}
	})
}

func TestAServerThatForgotTheSessionIsReturnedTo(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana := s.join("ana")
		ana.next("welcome")
		s.relay.SetFault(relay.Fault{Up: true, Down: true, Refuse: true})
		s.relay.Cut()
		s.server.Stop()
		lost := ana.send("count", fields{})
		s.start()
		if end := ana.next("closed"); end.Reason != "refused" || end.Final {
			t.Errorf("the session ended with %v", end)
		}
		equal(t, "the open event", lost.verdict().Reason, "unknown")
		ana.next("welcome")
		equal(t, "the count", ana.play("count", fields{}), "1")
	})
}

func TestAKickComesAfterTheLastNoticeAndIsFinal(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		// A client waits only half a second for a notice that the end has overtaken by UDP, which a busy machine can miss.
		for tries := 3; ; tries-- {
			ana := s.join("ana")
			ana.send("kick", fields{})
			ana.closes("kicked", "Out.", true)
			ana.staysOut("Out.")
			if notices := ana.all("notice"); len(notices) > 0 || tries == 1 || s.sdk.webSocket {
				equal(t, "the notices", notices, []happening{{Type: "notice", Name: "farewell"}})
				return
			}
		}
	})
}

func TestABanIsFinalInASessionAndOnTheWayBack(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana, ben, cat := s.join("ana"), s.join("ben"), s.join("cat")
		s.ban("ana", "spam (again)")
		ana.closes("banned", "spam (again)", true)
		ana.staysOut("spam (again)")
		s.stop()
		s.ban("ben", "gold selling")
		s.ban("cat", "")
		s.start()
		for p, reason := range map[*player]string{ben: "gold selling", cat: ""} {
			p.awaitRestart()
			p.closes("banned", reason, true)
			p.staysOut(reason)
		}
	})
}

func TestARevokedTokenEndsTheWayBack(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana := s.byPassword("ana", "correct horse", registering)
		ana.login.ok()
		s.stop()
		must(t, s.accounts.SetPassword(t.Context(), "ana", "another horse"))
		s.start()
		ana.awaitRestart()
		if end := ana.next("closed"); end.Reason != "bad_token" {
			t.Errorf("the return ended with %v", end)
		}
		ana.staysOut("")
	})
}

func TestAPlayerKickedOrReplacedWhileCutOffStaysOut(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana, ben := s.join("ana"), s.join("ben")
		s.relay.SetFault(outage)
		s.kick("ben", "spam")
		newer := s.witness("ana")
		ana.closes("timeout", "", false)
		ben.closes("timeout", "", false)
		s.relay.Cut()
		s.mend()
		ana.closes("replaced", "", true)
		ben.closes("kicked", "spam", true)
		ana.staysOut("")
		ben.staysOut("spam")
		equal(t, "the newer login's count", newer.Do("count", nil), "1")
	}, usualTimeout)
}

func TestAKickDuringAShortCutIsLearned(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana := s.join("ana")
		s.relay.SetFault(relay.Fault{Up: true, Down: true, Refuse: true})
		s.relay.Cut()
		s.kick("ana", "spam")
		s.mend()
		equal(t, "the end", ana.await("closed", func(h happening) bool { return h.Final }), happening{Type: "closed", Reason: "kicked", Detail: "spam", Final: true})
		ana.staysOut("spam")
		equal(t, "welcomes", len(ana.all("welcome")), 1)
	})
}

func TestALogoffDeliversWhatWasSent(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana, gus := s.join("ana"), s.witness("gus")
		sends := ana.count(50)
		ana.do("logoff", nil).ok()
		equal(t, "the replies", each(ana.verdictsOnce(sends), reply), numbers(50))
		ana.closes("logoff", "", true)
		ana.staysOut("")
		equal(t, "who left", servertest.Await[client.Leave](gus, nil).Name, "ana")
	}, lossy)
}

func TestALogoffThatIsNotConfirmedFailsAndClosesAllTheSame(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana, ben := s.join("ana"), s.join("ben")
		s.relay.SetFault(outage)
		lost, logoff := ana.send("count", fields{}), ana.do("logoff", nil)
		ben.do("close", nil).ok()
		ben.closes("logoff", "", true)
		logoff.fails("unreachable", "")
		equal(t, "the open event", lost.verdict().Reason, "unknown")
		ana.closes("logoff", "", true)
		ana.staysOut("")
	})
}

func TestClosingBetweenSessionsEndsTheWayBack(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana := s.join("ana")
		s.stop()
		ana.awaitRestart()
		ana.do("close", nil).ok()
		ana.do("close", nil).ok()
		ana.closes("logoff", "", true)
		ana.staysOut("")
	})
}

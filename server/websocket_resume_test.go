package server_test

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testnet"
	"github.com/superserver/superserver/internal/testing/wstest"
	"github.com/superserver/superserver/server"
)

func TestEachEventRunsOnceThroughRandomCutsOfAWebSocket(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{World: servertest.World(map[string]string{"tally.lua": wstest.Script}), EventRate: 10_000})
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			wstest.PlayThroughCuts(t, wstest.Target{URL: s.URL(), CAFile: s.CAFile()}, fmt.Sprint("ana", seed), seed, 7)
		})
	}
}

func TestEachEventRunsOnceThroughCutsOfAWebSocketOnABadLink(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		network := testnet.New(1)
		world := servertest.World(map[string]string{"tally.lua": wstest.Script})
		w := &netWorld{t: t, network: network, Server: servertest.StartOn(t, network.Host("127.0.0.1", "localhost"), server.Config{World: world, EventRate: 10_000})}
		to, _ := w.webTarget(homeLink)
		wstest.PlayThroughCuts(t, to, "ana", 9, 60)
	})
}

func resumeOf(c *wstest.Conn, replies uint32) login.Resume {
	return login.Resume{Session: c.Answer.Session, Secret: c.Answer.Secret, Replies: replies}
}

func TestAResumeReplacesTheOldConnectionAndTakesNothingMoreFromIt(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		far, _ := w.webTarget(testnet.Conditions{Delay: 100 * time.Millisecond})
		near, _ := w.webTarget(testnet.Conditions{})
		old := far.Enter(w.t, "ana")
		old.Send(wstest.Game(1, "count", "{}")) // arrives after the resume
		c := near.Ask(w.t, resumeOf(old, 0))
		if c.Answer.Code != "" || c.Answer.Events != 0 {
			w.t.Fatalf("the answer is %+v", c.Answer)
		}
		w.expectEnd(old, 0, wire.CloseResumed)
		c.Send(wstest.Game(1, "count", "{}"))
		if v := c.Verdict(); v.Reply != `{"count":1}` {
			w.t.Errorf("the event that was sent again got %+v", v)
		}
	})
}

func TestAResumeNeedsItsOwnSessionsSecret(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		to, _ := w.webTarget(homeLink)
		ana, bo := to.Enter(w.t, "ana"), to.Enter(w.t, "bo")
		for _, resume := range []login.Resume{
			{Session: ana.Answer.Session, Secret: bo.Answer.Secret},
			{Session: ana.Answer.Session},
			{Session: "0123456789abcdef", Secret: ana.Answer.Secret},
			{Session: "ana", Secret: ana.Answer.Secret},
		} {
			w.expectRefusal(to.Ask(w.t, resume), login.NoSession)
		}
		if ana.Send(wstest.Game(1, "count", "{}")); !ana.Verdict().Accepted {
			w.t.Error("the refusals have disturbed the session")
		}
	})
}

func TestAResumeThatTheNetworkDelayedLeavesTheSessionAlone(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		to, _ := w.webTarget(homeLink)
		c := to.Enter(w.t, "ana")
		c.Send(wstest.Game(1, "count", "{}"))
		c.Verdict()
		c.Send(wire.AppendNumberPart(nil, wire.PartAck, 2)) // the placement and the verdict
		w.expectRefusal(to.Ask(w.t, resumeOf(c, 1)), login.BadRequest)
		if c.Send(wstest.Game(2, "count", "{}")); !c.Verdict().Accepted {
			w.t.Error("the session has not gone on")
		}
		w.expectEnd(to.Ask(w.t, resumeOf(c, 4)), cryptoudp.ReasonProtocolError, 4005)
	})
}

func TestAResumeBeforeEnteringBringsNoSnapshot(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		to, _ := w.webTarget(homeLink)
		c := to.Ask(w.t, resumeOf(to.LogIn(w.t, "ana"), 0))
		if c.Send(wstest.Game(1, "count", "{}")); c.Verdict().Reason != events.ReasonStale || w.Metric("superserver_resyncs_total") != 0 {
			w.t.Error("the player is in the world without ENTER")
		}
		c.Send(wire.AppendPart(nil, wire.PartEnter, nil))
		c.Await(wire.RecordSnapshotEnd)
	})
}

func TestAClientThatWasCutOffResumesToItsLastVerdictAndItsKick(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		to, _ := w.webTarget(homeLink)
		cut := to.Enter(w.t, "ana")
		cut.Send(slices.Concat(wstest.Game(1, "count", "{}"), wstest.Game(2, "kick", "{}")))
		time.Sleep(5 * time.Second)

		c := to.Ask(w.t, resumeOf(cut, 1))
		if v := c.Verdict(); c.Answer.Events != 2 || v.Reply != `{"count":1}` {
			w.t.Errorf("after %d events came %+v", c.Answer.Events, v)
		}
		if text := w.expectEnd(c, cryptoudp.ReasonKicked, 4003); text != "go away" {
			w.t.Errorf("the kick says %q", text)
		}
		time.Sleep(10 * time.Second) // the replies are gone, and the reason is not
		w.expectEnd(to.Ask(w.t, resumeOf(cut, 1)), cryptoudp.ReasonKicked, 4003)
		time.Sleep(20 * time.Second)
		w.expectRefusal(to.Ask(w.t, resumeOf(cut, 1)), login.NoSession)

		back := to.Ask(w.t, login.Request{Token: cut.Answer.Token, ReturnTo: cut.Answer.Login})
		if w.expectRefusal(back, login.Kicked); back.Answer.Reason != "go away" {
			w.t.Errorf("the return got %+v", back.Answer)
		}
	})
}

func TestResumesAreLimitedAsAttachesAre(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		to, _ := w.webTarget(testnet.Conditions{})
		resume := resumeOf(to.LogIn(w.t, "ana"), 0)
		for range 20 {
			to.Ask(w.t, resume)
		}
		if err := to.Open(w.t).TryAsk(resume); websocket.CloseStatus(err) != wire.CloseTryLater {
			w.t.Errorf("one resume too many got %v", err)
		}
		time.Sleep(time.Second)
		if c := to.Ask(w.t, resume); c.Answer.Code != "" {
			w.t.Errorf("a later one got %+v", c.Answer)
		}
	})
}

package server_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"go.uber.org/goleak"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testnet"
	"github.com/superserver/superserver/internal/testing/wstest"
	"github.com/superserver/superserver/server"
)

func (w *netWorld) webTarget(link testnet.Conditions) (wstest.Target, *testnet.Host) {
	host := w.newHost(link)
	return wstest.Target{URL: w.URL(), CAFile: w.CAFile(), Dial: host.Dial}, host
}

// expectEnd reads to the end of a connection, and returns the text of its CLOSED. A reason of 0 expects none.
func (w *netWorld) expectEnd(c *wstest.Conn, reason cryptoudp.Reason, code int) string {
	w.t.Helper()
	closed, got := c.End()
	if closed.Reason != uint8(reason) || got != code {
		w.t.Errorf("it ended with %+v and code %d; want %v and %d", closed, got, reason, code)
	}
	return closed.Text
}

func (w *netWorld) expectRefusal(c *wstest.Conn, code string) {
	w.t.Helper()
	if c.Answer.Code != code {
		w.t.Fatalf("the answer is %+v; want %s", c.Answer, code)
	}
	w.expectEnd(c, 0, wire.CloseRefused)
}

func TestPlayersOnAWebSocketAndOnUDPMeetAndLeaveNoGoroutine(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	s := servertest.Start(t, server.Config{World: netRules()})
	w := &netWorld{Server: s, t: t}
	to := wstest.Target{URL: s.URL(), CAFile: s.CAFile()}
	bo, ana, silent := s.Join("bo"), to.Enter(t, "ana"), to.Open(t)
	ana.Send(wstest.Event(events.Event{Kind: events.KindTalk, Generation: 1, Text: "hello"}))
	servertest.Await(bo, func(h client.Talk) bool { return h.Name == "ana" && h.Text == "hello" })
	bo.Verdict(bo.Talk("welcome"))
	for talk := (wire.Talk{}); talk.Text != "welcome"; {
		if err := talk.Parse(ana.Await(wire.RecordTalk)); err != nil {
			t.Fatal(err)
		}
	}
	bo.Close()
	s.Stop()
	w.expectEnd(ana, cryptoudp.ReasonRestart, 4129)
	w.expectEnd(silent, 0, wire.CloseTryLater)
}

func TestALoginOnEitherTransportReplacesOneOnTheOther(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		w.passwords = true
		to, _ := w.webTarget(homeLink)
		first := to.Enter(w.t, "ana")
		cfg := w.ClientConfig("ana")
		cfg.Password = wstest.Password
		second := w.joinFrom(w.newHost(homeLink), cfg)
		w.expectEnd(first, cryptoudp.ReasonReplaced, 4002)
		w.expectRefusal(to.Ask(w.t, login.Request{Token: first.Answer.Token, ReturnTo: first.Answer.Login}), login.Replaced)
		to.Enter(w.t, "ana")
		if closed := servertest.Await[client.Closed](second.Player, nil); closed.Reason != "replaced" {
			w.t.Errorf("the session on UDP ended as %+v", closed)
		}
	})
}

func TestALogoffOnAWebSocketGetsItsVerdictsAndNoticesFirst(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		to, _ := w.webTarget(homeLink)
		c := to.Enter(w.t, "ana")
		unknown := wire.AppendPart(nil, 200, []byte("later"))
		c.Send(slices.Concat(unknown, wstest.Game(1, "notify", `{"count":1}`), wstest.Event(events.Event{Kind: events.KindLogoff})))
		got := map[wire.RecordKind]int{}
		for got[wire.PartClosed] == 0 {
			part, err := c.Next()
			if err != nil {
				w.t.Fatal(err)
			}
			if part.Kind != wire.PartReply || wire.Accepts(part.Body) {
				got[part.Kind]++
			}
		}
		if w.expectEnd(c, 0, 4001); got[wire.PartReply] != 1 || got[wire.RecordNotice] != 1 {
			w.t.Errorf("before CLOSED came these kinds: %v", got)
		}
	})
}

func TestAClientThatOnlyAnswersStaysAndASilentOneTimesOut(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		to, _ := w.webTarget(testnet.Conditions{})
		c := to.LogIn(w.t, "ana")
		var last time.Time
		for range 40 {
			last = time.Now()
			if c.Await(wire.PartAck); time.Since(last) > time.Second {
				w.t.Fatalf("an ACK took %v", time.Since(last))
			}
			c.Send(wire.AppendNumberPart(nil, wire.PartAck, 0))
		}
		c.Send(wire.AppendNumberPart(nil, wire.PartPing, 77))
		last = time.Now()
		if n, _ := wire.ParseNumberPart(c.Await(wire.PartPong)); n != 77 || time.Since(last) > 0 {
			w.t.Errorf("PONG %d came after %v", n, time.Since(last))
		}
		if w.expectEnd(c, cryptoudp.ReasonTimeout, 4128); time.Since(last) != 10*time.Second {
			w.t.Errorf("the session ended after %v of silence", time.Since(last))
		}
	})
}

func TestABadMessageEndsTheSessionAndNamesTheCause(t *testing.T) {
	t.Parallel()
	for _, bad := range []struct {
		kind    websocket.MessageType
		message []byte
		says    string
		code    int
	}{
		{websocket.MessageText, []byte("{}"), "text", 4005},
		{websocket.MessageBinary, []byte{64, 5, 1}, "part", 4005},
		{websocket.MessageBinary, []byte{66, 0}, "part", 4005},
		{websocket.MessageBinary, []byte{64, 0}, "event", 4005},
		{websocket.MessageBinary, wire.AppendNumberPart(nil, wire.PartAck, 9), "not sent", 4005},
		{websocket.MessageBinary, make([]byte, wire.MaxMessage+1), "too large", 1009},
		{websocket.MessageBinary, make([]byte, 1<<20), "too large", 1009},
	} {
		onNetwork(t, func(w *netWorld) {
			to, _ := w.webTarget(testnet.Conditions{})
			c := to.Enter(w.t, "ana")
			c.Send(make([]byte, wire.MaxMessage)) // empty parts of an unknown kind
			if c.Send(wstest.Game(1, "count", "{}")); !c.Verdict().Accepted {
				w.t.Fatal("the largest message was not taken")
			}
			_ = c.Write(w.t.Context(), bad.kind, bad.message) // the server need not read it all
			if text := w.expectEnd(c, cryptoudp.ReasonProtocolError, bad.code); !strings.Contains(text, bad.says) {
				w.t.Errorf("%.10q was answered with %q", bad.message, text)
			}
		})
	}
}

func TestABrokenOrHalfFrameCostsOnlyTheConnection(t *testing.T) {
	t.Parallel()
	for name, frame := range map[string]string{
		"unmasked":        "\x82\x00",
		"unknown opcode":  "\x83\x80mask",
		"only its header": "\x82\x85mask",
		"cut between two": "\x02\x82\x00\x00\x00\x00\x40\x05",
	} {
		t.Run(name, func(t *testing.T) {
			onNetwork(t, func(w *netWorld) {
				to, _ := w.webTarget(homeLink)
				c := to.Enter(w.t, "ana")
				if _, err := c.Raw.Write([]byte(frame)); err != nil {
					w.t.Fatal(err)
				}
				if strings.HasPrefix(name, "un") {
					w.expectEnd(c, 0, wire.CloseMalformed)
				}
				c.Raw.Close()
				time.Sleep(time.Second)
				c = to.Ask(w.t, resumeOf(c, 0))
				if c.Send(wstest.Game(1, "count", "{}")); !c.Verdict().Accepted {
					w.t.Error("the session has not gone on")
				}
			})
		})
	}
}

func TestEventsOnAWebSocketHaveTheSessionsRate(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		to, _ := w.webTarget(testnet.Conditions{})
		c := to.Enter(w.t, "ana")
		var flood []byte
		for ref := range uint32(1100) {
			flood = append(flood, wstest.Game(ref+1, "freeze", "{}")...)
		}
		c.Send(flood)
		limited := 0
		for range 1100 {
			if c.Verdict().Reason == events.ReasonRateLimited {
				limited++
			}
		}
		if limited != 100 {
			w.t.Errorf("%d were limited", limited)
		}
	})
}

func TestOnlyAWalkersAcceptedStepsWaitForTheNextTick(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		to, _ := w.webTarget(testnet.Conditions{})
		c := to.Enter(w.t, "ana")
		wait := func(e events.Event) time.Duration {
			e.Ref, e.Generation = 1, 1
			began := time.Now()
			c.Send(wstest.Event(e))
			c.Verdict()
			return time.Since(began)
		}
		step := events.Event{Kind: events.KindWalk}
		if time.Sleep(time.Second); wait(step) != 0 {
			w.t.Error("a step waited in a world where nothing moves")
		}
		wait(events.Event{Kind: events.KindGame, Name: "herd", Args: `{"count":10,"spread":10}`})
		c.Await(wire.RecordMove)
		if took := wait(step); took == 0 || took > 50*time.Millisecond {
			w.t.Errorf("a step among moving sheep took %v", took)
		}
		for _, e := range []events.Event{{Kind: events.KindWalk, Stop: true}, {Kind: events.KindTalk, Text: "hi"}, {Kind: events.KindWalk, Position: events.Position{X: 99}}} {
			if took := wait(e); took != 0 {
				w.t.Errorf("%+v took %v", e, took)
			}
		}
	})
}

// flood has others send a stalled client more than its connection holds, while it keeps its session alive.
func (w *netWorld) flood(stalled *wstest.Conn, lasting time.Duration) {
	bo := w.join("bo", testnet.Conditions{})
	for began := time.Now(); time.Since(began) < lasting; time.Sleep(100 * time.Millisecond) {
		bo.Do("shout", map[string]any{"text": strings.Repeat("x", 20_000)})
		bo.drain()
		stalled.Send(wire.AppendNumberPart(nil, wire.PartAck, 0))
		if held := w.Metric("superserver_feed_pending_bytes"); held > 1<<20+128<<10 {
			w.t.Fatalf("the server holds %v bytes", held)
		}
	}
}

func TestASlowReaderOnAWebSocketLosesTicksAndCatchesUpByASnapshot(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		to, _ := w.webTarget(testnet.Conditions{})
		c := to.Enter(w.t, "ana")
		w.flood(c, 8*time.Second)
		c.Send(wstest.Game(1, "count", "{}"))
		if !c.Verdict().Accepted || w.Metric(`superserver_drops_total{reason="view_slow_feed"}`) == 0 {
			w.t.Error("it lost its verdict, or no tick")
		}
		c.Await(wire.RecordSnapshotEnd)
	})
}

func TestAClientThatHasStoppedReadingEndsAsOverloaded(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		to, _ := w.webTarget(testnet.Conditions{})
		c := to.Enter(w.t, "ana")
		w.flood(c, 20*time.Second)
		if held := w.Metric("superserver_feed_pending_bytes"); held != 0 {
			w.t.Errorf("the server still holds %v bytes", held)
		}
		if text := w.expectEnd(to.Ask(w.t, resumeOf(c, 0)), cryptoudp.ReasonOverloaded, 4130); !strings.Contains(text, "stopped reading") {
			w.t.Errorf("it was told %q", text)
		}
	})
}

func TestAClientThatNeverAcksEndsAsOverloaded(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		to, _ := w.webTarget(testnet.Conditions{})
		c := to.LogIn(w.t, "ana")
		for range 25 { // each is rejected in some 60 bytes
			c.Send(slices.Repeat(wstest.Game(1, "count", "{}"), 1000))
		}
		w.expectEnd(c, cryptoudp.ReasonOverloaded, 4130)
	})
}

func TestABurstOfLargeNoticesComesInMessagesOfTheLimitsSize(t *testing.T) {
	t.Parallel()
	onNetwork(t, func(w *netWorld) {
		to, _ := w.webTarget(homeLink)
		c := to.Enter(w.t, "ana")
		c.Send(wstest.Game(1, "notify", fmt.Sprintf(`{"count":20,"padding":%q}`, strings.Repeat("x", 15_000))))
		for number := range uint32(20) { // the client refuses a larger message
			var notice wire.Notice
			if err := notice.Parse(c.Await(wire.RecordNotice)); err != nil || notice.Number != number+1 {
				w.t.Fatalf("notice %d came as %d: %v", number+1, notice.Number, err)
			}
		}
	})
}

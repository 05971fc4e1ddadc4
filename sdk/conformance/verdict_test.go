package conformance_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/bench/relay"
	"github.com/superserver/superserver/internal/testing/servertest"
)

// verdictsOnce checks that the player's verdicts are those of these sends, each once, and returns them in the order sent.
func (p *player) verdictsOnce(sends []*call) []happening {
	p.t.Helper()
	tickets := each(sends, (*call).verdict)
	servertest.Eventually(p.t, "every verdict is a happening", func() bool { return len(p.all("verdict")) >= len(sends) })
	byRef := func(a, b happening) int { return cmp.Compare(a.Ref, b.Ref) }
	happenings := slices.SortedFunc(slices.Values(p.all("verdict")), byRef)
	if len(happenings) != len(tickets) {
		p.t.Fatalf("%d events got %d verdicts", len(tickets), len(happenings))
	}
	for i, ticket := range tickets {
		if ticket.String() != happenings[i].String() || i > 0 && ticket.Ref <= tickets[i-1].Ref {
			p.t.Fatalf("event %d has %v in its ticket, and %v as a happening", i+1, ticket, happenings[i])
		}
	}
	return tickets
}

func TestEachEventGetsOneVerdictInItsTicketAndAsAHappening(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana := s.join("ana")
		ana.do("send_only", fields{"name": "wave", "args": fields{}}).ok()
		equal(t, "what an event without a verdict did", ana.next("emit").Name, "wave")
		args := fields{"list": []any{1, -2.5, true, "x"}, "large": 1 << 53}
		got := ana.verdictsOnce([]*call{
			ana.send("echo", args),
			ana.do("send_unordered", fields{"name": "refuse", "args": fields{}}),
			ana.send("wave", fields{}),
			ana.send("nonsense", fields{}),
		})
		for i, want := range []happening{
			{Event: "echo", Accepted: true, Reply: valueOf(args)},
			{Event: "refuse", Reason: "no", Detail: "Not now."},
			{Event: "wave", Accepted: true},
			{Event: "nonsense", Reason: "unknown_event", Detail: got[3].Detail},
		} {
			want.Type, want.Ref, want.Tick, want.Position = "verdict", got[i].Ref, got[i].Tick, spawn
			equal(t, "the verdict", got[i], want)
		}
		ana.next("emit") // a tick has passed
		if later := ana.send("echo", fields{}).accepted(); later.Tick <= got[0].Tick || ana.state().OpenEvents != 0 {
			t.Errorf("after %v came %v, or an event is still open", got[0], later)
		}
	})
}

func TestLargeAndDeepArgumentsCrossALossyLink(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana, large, deep := s.join("ana"), fields{"text": strings.Repeat("żółw🐢", 2500)}, fields{"a": 1}
		for range 31 {
			deep = fields{"a": deep}
		}
		for _, args := range []fields{large, deep} {
			if got := ana.play("echo", args); got != valueOf(args) {
				t.Errorf("%.100s came back as %.100s", valueOf(args), got)
			}
		}
		equal(t, "a level too deep", ana.send("echo", fields{"a": deep}).verdict().Reason, "bad_args")
	}, lossy)
}

func TestAnEventPastALimitIsNotSent(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana := s.join("ana")
		sized := func(bytes int) fields { return fields{"a": strings.Repeat("x", bytes-len(`{"a":""}`))} }
		for what, send := range map[string]*call{
			"no talk":             ana.talk(""),
			"2,001 bytes of talk": ana.talk(strings.Repeat("ż", 1000) + "x"),
			"no name":             ana.send("", fields{}),
			"a name of 65 bytes":  ana.send(strings.Repeat("ż", 32)+"x", fields{}),
			"a built-in's name":   ana.send("walk", fields{}),
			"a reserved name":     ana.do("send_only", fields{"name": "$prompt", "args": fields{}}),
			"large arguments":     ana.send("echo", sized(30_001)),
			"no spell":            ana.do("cast", fields{"spell": ""}),
			"a far point":         ana.do("cast", fields{"spell": "ice", "position": at(0, -1_000_001)}),
			"a far step":          ana.step(1_000_001, 0, true),
			"a far goal":          ana.walkTo(1_000_001, 0),
			"a negative choice":   ana.answer(1, -1),
		} {
			send.what = what
			send.fails("bad_event", "")
		}
		for _, v := range ana.verdictsOnce([]*call{
			ana.talk(strings.Repeat("ż", 1000)),
			ana.send("echo", sized(30_000)),
			ana.do("cast", fields{"spell": strings.Repeat("ż", 32), "position": at(0, -1_000_000)}),
		}) {
			equal(t, v.Event+" at its limit", v.Reason, "")
		}
	})
}

func TestSendsBackUpAt256KiBUntilTheServerHasThem(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana, large := s.join("ana"), fields{"text": strings.Repeat("x", 28_000)}
		s.relay.SetFault(outage)
		var sends []*call
		for range 9 {
			sends = append(sends, ana.send("refuse", large))
		}
		ana.send("refuse", large).fails("backed_up", "")
		s.mend()
		ana.verdictsOnce(sends)
		ana.play("echo", large)
	})
}

func TestALostSessionLeavesItsEventsUnknownAndNeverRepeatsThem(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana, gus := s.join("ana"), s.witness("gus")
		ana.ask()
		s.relay.SetFault(relay.Fault{Down: true})
		sends := ana.count(1) // this one runs, and its verdict is lost
		awaitCount(t, gus, "ana", 1)
		s.relay.SetFault(outage)
		sends = slices.Concat(sends, []*call{ana.step(3, 3, true)}, ana.count(1022))
		ana.send("count", fields{}).fails("backed_up", "")

		if end := ana.next("closed"); end.Reason != "timeout" || end.Final {
			t.Errorf("the session ended with %v", end)
		}
		equal(t, "the verdicts before the end", len(ana.all("verdict")), 1+1024)
		for _, send := range sends {
			if v := send.verdict(); v.Accepted || v.Reason != "unknown" || !strings.Contains(v.Detail, "may or may not have run") {
				t.Fatalf("an open event got %v", v)
			}
		}
		ana.send("count", fields{}).fails("not_in_world", "")
		now := ana.until("her step is undone", func(now state) bool { return now.World.Self.Position == spawn })
		if now.InWorld || now.Closed || now.OpenEvents != 0 || now.Prompt.ID != 0 || now.World.named("Brom").ID == 0 {
			t.Errorf("between sessions: %+v", now)
		}

		s.relay.Cut() // what the old connection held is lost
		s.mend()
		ana.next("welcome")
		ana.next("welcome")
		equal(t, "the count", ana.play("count", fields{}), "2")
		if now := ana.state(); now.Sessions != 2 || !s.sdk.webSocket && now.Feeds != 2 {
			t.Errorf("it took %d sessions and %d feeds", now.Sessions, now.Feeds)
		}
	}, usualTimeout)
}

package conformance_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/bench/relay"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/server"
)

// awaitCount waits until a witness sees that a player's event "count" has run n times.
func awaitCount(t *testing.T, witness *servertest.Player, name string, n int) {
	t.Helper()
	servertest.Eventually(t, fmt.Sprint(name, " has counted to ", n), func() bool {
		e, _ := witness.Newest().Named(name)
		return value(e.Properties) == valueOf(fields{"count": n})
	})
}

// meet has players walk, talk and leave, each in the sight of all others.
func meet(t *testing.T, players ...*player) {
	for i, p := range players {
		goal, line := at(4.25, 3.125+float64(i)/2), "żółw 🐢 你好, from "+p.name
		p.walkTo(goal.X, goal.Y).ok()
		p.talk(line).accepted()
		self := p.state().Newest.Self
		for _, other := range players {
			equal(t, "what "+other.name+" hears", other.next("talk"), happening{Type: "talk", ID: self.ID, Name: p.name, Text: line})
			if other != p {
				equal(t, "where "+other.name+" sees the stop", other.await("move", stops).Position.ground(), goal)
				other.until(p.name+" is drawn there", func(now state) bool { return now.World.named(p.name) == self })
			}
		}
	}
	for i, p := range players {
		large := fields{"text": strings.Repeat("x", 20_000)}
		last := p.send("echo", large)
		p.do("logoff", nil).ok()
		equal(t, "the last reply is whole", last.accepted().Reply == valueOf(large), true)
		for _, other := range players[i+1:] {
			equal(t, "who leaves", other.next("leave").Name, p.name)
		}
	}
}

func TestPlayersOnEverySDKMeet(t *testing.T) {
	t.Parallel()
	var present []*sdk
	for _, of := range sdks {
		t.Run(of.name, func(t *testing.T) { // so that an SDK which lacks its tools, or which -run leaves out, is only absent
			of.start(t)
			present = append(present, of)
		})
	}
	if len(present) < 2 {
		t.Skip("it takes two SDKs")
	}
	s := newStage(t, nil, lossy)
	meet(t, each(present, func(of *sdk) *player {
		s.sdk = of
		return s.join("on" + of.name)
	})...)
}

func TestPlayersMeetThroughALossyRelay(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		meet(t, s.join("ana"), s.join("ben"))
		if !s.sdk.webSocket && s.relay.Dropped() == 0 {
			t.Error("the relay lost nothing")
		}
	}, lossy)
}

func TestStoredEventsRunOnceThroughCutAfterCut(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		const cuts, batch = 9, 20
		ana, gus := s.join("ana"), s.witness("gus")
		var sends []*call
		for i := range cuts {
			// In turn the cut takes events on their way, the answers to events that have run, and whatever it finds.
			fault := []relay.Fault{{Up: true}, {Down: true}, {}}[i%3]
			s.relay.SetFault(fault)
			sends = append(sends, ana.count(batch/2)...)
			if ana.state(); fault.Down {
				awaitCount(t, gus, "ana", len(sends))
			} else {
				time.Sleep(time.Duration(i) * 5 * time.Millisecond)
			}
			s.relay.Cut()
			s.mend()
			sends = append(sends, ana.count(batch/2)...)
			ana.await("notice", func(h happening) bool { return h.Data == valueOf(len(sends)) })
		}
		equal(t, "the replies", each(ana.verdictsOnce(sends), reply), numbers(cuts*batch))
		equal(t, "the notices", each(ana.all("notice", "gap"), data), numbers(cuts*batch))
		equal(t, "welcomes and ends", len(ana.all("welcome", "closed")), 1)
		if now := ana.state(); now.Sessions != 1 || !s.sdk.webSocket && now.Feeds != 1+cuts {
			t.Errorf("it took %d sessions and %d feeds", now.Sessions, now.Feeds)
		}
		equal(t, "the stored count", ana.play("count", fields{}), valueOf(cuts*batch+1))
	}, func(_ *server.Config, link *relay.Conditions) { link.Delay = 10 * time.Millisecond })
}

func TestAfterACutComeTheMissedNoticesAndWhatChanged(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ben, cat, ana := s.witness("ben"), s.witness("cat"), s.join("ana")
		ben.Do("notes", fields{"from": 1, "to": 3})
		ana.await("notice", func(h happening) bool { return h.Data == "3" })
		s.relay.SetFault(relay.Fault{Refuse: true})
		s.relay.Cut()
		ben.Do("notes", fields{"from": 4, "to": 6})
		ben.Verdict(ben.Step(client.Position{X: 6, Y: 3}, true))
		ben.Do("show", fields{"key": "hp", "value": 9})
		must(t, cat.Logoff(t.Context()))
		s.witness("dan")
		s.mend()

		ana.await("notice", func(h happening) bool { return h.Data == "6" })
		equal(t, "who left", ana.next("leave").Name, "cat")
		equal(t, "where ben went", ana.next("move").Position, at(6, 3))
		equal(t, "what changed", ana.next("change").Changed, `{"hp":9}`)
		ana.await("enter", func(h happening) bool { return h.Entity.Name == "dan" })
		ana.until("all is drawn where it is", func(now state) bool { return reflect.DeepEqual(now.World, now.Newest) })
		equal(t, "the notices", each(ana.all("notice", "gap"), data), numbers(6))
		entered := each(ana.all("enter"), func(h happening) string { return h.Entity.Name })
		equal(t, "who entered", slices.Sorted(slices.Values(entered)), []string{"Brom", "ben", "cat", "dan"})
		equal(t, "one each of a welcome, a move, a change and a leave", len(ana.all("welcome", "move", "change", "leave", "closed")), 4)
	})
}

func TestNoticesThatTheServerCouldNotKeepAreCounted(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana, gus := s.join("ana"), s.witness("gus")
		s.relay.SetFault(relay.Fault{Refuse: true})
		s.relay.Cut()
		servertest.Eventually(t, "ana has noticed, as the server has", func() bool { return s.relay.Refused() >= 3 })
		gus.Do("notes", fields{"from": 1, "to": 300})
		servertest.Await(gus, func(h client.Notice) bool { return h.Data == "300" })
		s.mend()
		lost := ana.next("gap").Notices
		ana.await("notice", func(h happening) bool { return h.Data == "300" })
		equal(t, "the gap, and then the rest", each(ana.all("gap", "notice"), data), append([]value{""}, numbers(300)[lost:]...))
	})
}

// The outage outlasts a WebSocket client's wait for a silent connection.
func TestASilentLinkCostsNoSession(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana := s.join("ana")
		ana.next("welcome")
		s.relay.SetFault(outage)
		sends := ana.count(10)
		time.Sleep(4500 * time.Millisecond)
		s.mend()
		equal(t, "the replies", each(ana.verdictsOnce(sends), reply), numbers(10))
		ana.none("closed")
	})
}

package server_test

import (
	"strings"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
	"github.com/superserver/superserver/server"
)

func TestPlayersMeetShopAndFindTheirPurchaseAfterARestart(t *testing.T) {
	testdb.Each(t, func(t *testing.T, url string) {
		t.Parallel()
		s := servertest.Start(t, server.Config{Database: url})
		far := s.Join("far")
		spawn := far.Position()
		far.Walk(spawn.X+38, spawn.Y)
		far.Verdict(far.Talk("out here"))
		servertest.Await(far, func(talk client.Talk) bool { return talk.Text == "out here" })
		far.Seen = nil

		ana, bo := s.Join("ana"), s.Join("bo")
		servertest.Await(ana, func(talk client.Talk) bool { return talk.Name == "Brom" && talk.Text == "Welcome, ana." })
		for _, pair := range [][2]*servertest.Player{{ana, bo}, {bo, ana}} {
			actor, watcher := pair[0], pair[1]
			name, goal := actor.Self().Name, spawn.X+float64(len(actor.Self().Name))
			actor.Walk(goal, spawn.Y)
			servertest.Await(watcher, func(m client.Move) bool { return m.Name == name && m.Position.X == goal })
			if v := actor.Verdict(actor.Talk("I am " + name)); !v.Accepted {
				t.Fatalf("talk: %+v", v)
			}
			servertest.Await(watcher, func(talk client.Talk) bool { return talk.Name == name && talk.Text == "I am "+name })
		}

		stood := ana.Position()
		leap := ana.Verdict(ana.Step(client.Position{X: stood.X + 20, Y: stood.Y}, true))
		if leap.Reason != events.ReasonTooFast || leap.Position != stood || ana.Position() != stood {
			t.Fatalf("a leap from %+v got %+v, and left ana at %+v", stood, leap, ana.Position())
		}
		if reply := ana.Do("buy", map[string]any{"item": "sword"}); !strings.Contains(reply, `"gold":40`) {
			t.Errorf("buying gave %s", reply)
		}
		if v := bo.Verdict(bo.Send("buy", map[string]any{"item": "sword", "count": 6})); v.Reason != "not_enough_gold" {
			t.Errorf("overspending got %+v", v)
		}

		// The feed is in order, so all that far was sent comes before its own words.
		far.Verdict(far.Talk("anyone?"))
		servertest.Await(far, func(talk client.Talk) bool { return talk.Text == "anyone?" })
		for _, h := range far.Seen {
			name := ""
			switch h := h.(type) {
			case client.Enter:
				name = h.Name
			case client.Move:
				name = h.Name
			case client.Talk:
				name = h.Name
			}
			if name == "ana" || name == "bo" || name == "Brom" {
				t.Errorf("far was sent %+v", h)
			}
		}

		s.Restart()
		for player, want := range map[*servertest.Player]string{ana: `"gold":40`, bo: `"gold":50`} {
			servertest.Await(player, func(c client.Closed) bool { return c.Reason == "restart" })
			servertest.Await[client.Welcome](player, nil)
			bag := player.Do("inventory", nil)
			if !strings.Contains(bag, want) || strings.Contains(bag, `"sword":1`) != (player == ana) {
				t.Errorf("after the restart %s has %s", player.Self().Name, bag)
			}
		}
		if ana.Position() != stood {
			t.Errorf("ana came back at %+v, not %+v", ana.Position(), stood)
		}
	})
}

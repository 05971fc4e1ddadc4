package client_test

import (
	"testing"
	"testing/synctest"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testnet"
	"github.com/superserver/superserver/server"
)

const smith = `
npc "smith" {
  name = "Brom",
  dialogue = function(self, player)
    if self:ask(player, "A blade?", { "Yes", "On credit" }) == "On credit" then reject("no_credit") end
  end,
}
on("join", function(player) zone:spawn("smith", player.x + 1, player.y) end)`

func TestAPromptReturnsOnlyIfNoAnswerReachedIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		world := servertest.World(map[string]string{"rules.lua": smith})
		ana := servertest.StartOn(t, testnet.New(1).Host("127.0.0.1", "localhost"), server.Config{World: world}).Join("ana")
		brom := servertest.Await[client.Enter](ana, nil).ID
		for _, c := range []struct {
			what    string
			choices []int
			open    bool
		}{
			{"an answer that the script rejects", []int{2}, false},
			{"no such choice, and at once a good one", []int{9, 1}, false},
			{"a good one, and at once another", []int{1, 1}, false},
			{"no such choice", []int{9}, true},
		} {
			ana.Verdict(ana.Interact(brom))
			prompt := servertest.Await[client.Prompt](ana, nil)
			var last *client.Ticket
			var err error
			for _, choice := range c.choices {
				last, err = ana.Answer(prompt.ID, choice)
			}
			ana.Verdict(last, err)
			if _, open := ana.Prompt(); open != c.open {
				t.Errorf("after %s, the prompt is open: %v", c.what, open)
			}
		}
	})
}

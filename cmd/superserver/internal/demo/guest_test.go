package demo

import (
	"context"
	"strings"
	"testing"

	"github.com/superserver/superserver/client"
)

func TestAVisitorSellsToOneOfTheTownsBots(t *testing.T) {
	t.Parallel()
	err := start(t).Host(t.Context(), func(ctx context.Context, c *client.Client) error {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		p, guest := &playthrough{ctx: ctx}, &Bot{Client: c, Name: "Guest"}
		for _, step := range [][2]string{
			{"/buy sword", "You buy"}, {"/trade Gus", "/accept 1"}, {"/offer sword", "gives 5 gold"}, {"/accept 3", "The trade is done"},
		} {
			p.accepted(c.Talk(step[0]))
			next(p, guest, func(n client.Notice) bool { return strings.Contains(n.Data, step[1]) })
		}
		return p.err
	})
	if err != nil {
		t.Fatal(err)
	}
}

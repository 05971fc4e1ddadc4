package admin_test

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/testing/browsertest"
	"github.com/superserver/superserver/internal/testing/servertest"
)

func TestAGatewaysConsoleShowsTheWholeClusterAndOutlivesItsManager(t *testing.T) {
	b := browsertest.Open(t)
	manager, here, there := startCluster(t, rules, yard)
	bo := there.Join("bo")

	b.Do(chromedp.Navigate("http://" + here.Config.Admin))
	b.Enter("#token", must(admin.ReadToken(here.Config.Data)))
	b.Shows("#state", "Ready")
	b.Shows("#gateways", "0 players")
	b.Shows("#gateways", "1 player")
	b.Shows("#roster td", "bo")
	paints(b, "#map", "player")

	manager.Stop()
	b.Shows("#manager", "No manager")
	manager.Start()
	b.Shows("#state", "Ready")
	servertest.Await(bo, func(client.Welcome) bool { return bo.Stats().Sessions > 1 })
	b.Shows("#roster td", "bo")
	b.Click("#roster .kick")
	b.Enter("#kick-reason", "rude")
	servertest.Await(bo, func(closed client.Closed) bool { return closed.Reason == "kicked" })
}

package admin_test

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/testing/servertest"
)

func TestAGatewaysConsoleShowsTheWholeClusterAndOutlivesItsManager(t *testing.T) {
	b := openTab(t)
	manager, here, there := startCluster(t, rules, yard)
	bo := there.Join("bo")

	b.do(chromedp.Navigate("http://" + here.Config.Admin))
	b.enter("#token", must(admin.ReadToken(here.Config.Data)))
	b.shows("#state", "Ready")
	b.shows("#gateways", "0 players")
	b.shows("#gateways", "1 player")
	b.shows("#roster td", "bo")
	b.paints("#map", "player")

	manager.Stop()
	b.shows("#manager", "No manager")
	manager.Start()
	b.shows("#state", "Ready")
	servertest.Await(bo, func(client.Welcome) bool { return bo.Stats().Sessions > 1 })
	b.shows("#roster td", "bo")
	b.click("#roster button")
	b.enter("#kick-reason", "rude")
	servertest.Await(bo, func(closed client.Closed) bool { return closed.Reason == "kicked" })
}

package admin_test

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/proctest"
	"github.com/superserver/superserver/internal/servertest"
	"github.com/superserver/superserver/internal/testdb"
	"github.com/superserver/superserver/server"
)

func TestAGatewaysConsoleShowsTheWholeClusterAndOutlivesItsManager(t *testing.T) {
	b := openTab(t)
	cfg := server.Config{
		NATS: proctest.StartNATS(t, "").URL(), Database: testdb.SQLite(t), Data: t.TempDir(),
		World: servertest.World(map[string]string{"rules/game.lua": rules, "zones/yard.tmx": yard}),
	}
	cfg.Role = server.RoleManager
	manager := servertest.Start(t, cfg)
	cfg.Role = server.RoleGateway
	here, there := servertest.Start(t, cfg), servertest.Start(t, cfg)
	servertest.Eventually(t, "both gateways are ready", func() bool { return here.Metric("superserver_ready")+there.Metric("superserver_ready") == 2 })
	bo := there.Join("bo")

	b.do(chromedp.Navigate("http://" + here.Config.Admin))
	b.enter("#token", must(admin.ReadToken(cfg.Data)))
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

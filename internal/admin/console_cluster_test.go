package admin_test

import (
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/servertest"
)

func TestAGatewaysConsoleShowsTheWholeClusterAndOutlivesItsManager(t *testing.T) {
	t.Parallel()
	manager, here, there := startCluster(t, rules, yard)
	bo := there.Join("bo")

	b := signIn(rigOn(t, here))
	b.Shows("#gateways", "0 players")
	b.Shows("#gateways", "1 player")
	b.Shows("#roster td", "bo")
	b.patch("player")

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

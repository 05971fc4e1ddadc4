//go:build unix

package acceptance_test

import (
	"testing"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/testdb"
	"github.com/superserver/superserver/internal/testing/wstest"
)

func TestAWebSocketInAClusterSurvivesCutsAndObeysTheOperator(t *testing.T) {
	t.Parallel()
	database := testdb.MariaDB(t)
	cluster := proctest.NewCluster(t, database)
	manager := cluster.Manager("--world", proctest.World(t, map[string]string{"tally.lua": wstest.Script}))
	gateways := [2]*proctest.Server{cluster.Gateway("--event-rate", "10000"), cluster.Gateway()}
	s := &split{bank: &bank{t: t}}
	var at [2]wstest.Target
	for i, gateway := range gateways {
		at[i] = wstest.Target{URL: gateway.URL(), CAFile: gateway.CAFile()}
	}
	ends := func(c *wstest.Conn, reason cryptoudp.Reason) {
		t.Helper()
		if closed, code := c.End(); closed.Reason != uint8(reason) || code != wire.CloseEnded+int(reason) {
			t.Fatalf("it ended with %+v and code %d; want %v", closed, code, reason)
		}
	}
	wstest.PlayThroughCuts(t, at[0], "ana", 5, 8)

	c := at[0].Enter(t, "bob")
	mentions(t, s.operate(manager, 0, "players"), "websocket")
	if elsewhere := at[1].Ask(t, login.Resume{Session: c.Answer.Session, Secret: c.Answer.Secret}); elsewhere.Answer.Code != login.NoSession {
		t.Errorf("a resume at another gateway got %+v", elsewhere.Answer)
	}
	// Each step starts with a message, so that a slow machine does not time the session out.
	c.Send(wire.AppendNumberPart(nil, wire.PartAck, 0))
	s.operate(gateways[0], 0, "drain", "--over", "0s")
	ends(c, cryptoudp.ReasonRestart)
	back := login.Request{Token: c.Answer.Token, ReturnTo: c.Answer.Login}
	if drained := at[0].Ask(t, back); drained.Answer.Code != login.Busy || drained.Answer.RetryAfter == 0 {
		t.Errorf("a return to the drained gateway got %+v", drained.Answer)
	}

	c = at[1].Ask(t, back)
	c.Send(wire.AppendPart(nil, wire.PartEnter, nil))
	c.Await(wire.RecordSnapshotEnd)
	if got := (proctest.Command{Args: []string{"account", "ban", "bob", "--database", database}}).Run(t); got.Status != 0 {
		t.Fatalf("the ban: %+v", got)
	}
	ends(c, cryptoudp.ReasonBanned)
}

//go:build unix

package cluster_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/internal/cluster"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/link/linktest"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
)

// uplink is a running Uplink, and the sessions that were closed on it.
type uplink struct {
	*cluster.Uplink
	t      *testing.T
	closed chan link.Closed
}

func runUplink(t *testing.T, n *cluster.Node) uplink {
	u := uplink{n.Uplink(), t, make(chan link.Closed, 1<<16)}
	u.Listen(func(down *link.Down) {
		for _, c := range down.Closed {
			u.closed <- c
		}
	})
	var running sync.WaitGroup
	running.Go(u.Run)
	t.Cleanup(func() {
		u.Close()
		running.Wait()
	})
	return u
}

func (u uplink) join(session link.Session) {
	u.Send(&link.Up{Inputs: []link.Input{{Kind: link.Join, Session: session, Character: 1}}})
}

func (u uplink) awaitLink() {
	u.t.Helper()
	servertest.Eventually(u.t, "the gateway has a manager", func() bool { return u.Problem() == nil })
}

func (u uplink) restarts(session link.Session) {
	u.t.Helper()
	if c := linktest.Next(u.t, u.closed); c.Session != session || c.Reason != cryptoudp.ReasonRestart || len(u.closed) > 0 {
		u.t.Fatalf("got %+v and %d more; want session %d alone, as a restart", c, len(u.closed), session)
	}
}

func (r *rig) hostJoins(n *cluster.Node) (<-chan link.ManagerEnd, <-chan link.Session) {
	joins := make(chan link.Session, 1<<16)
	return r.host(n, func(up *link.Up) { joins <- up.Inputs[0].Session }), joins
}

func TestWithoutAManagerAJoinIsClosedAndTheProblemSaysWhy(t *testing.T) {
	r := newRig(t, "")
	u := runUplink(t, r.node("gateway"))
	for holder, want := range map[string]string{"": "start `superserver manager`", "absent": "does not answer on NATS"} {
		r.holder.Store(holder)
		servertest.Eventually(t, "the problem says "+want, func() bool { return strings.Contains(u.Problem().Error(), want) })
	}
	u.join(1)
	u.restarts(1)
}

func TestAGatewayFollowsTheLeaseAwayFromAManagerThatStillRuns(t *testing.T) {
	r := newRig(t, "")
	u := runUplink(t, r.node("gateway"))
	ends, joins := r.hostJoins(r.node("first"))
	u.awaitLink()
	u.join(1)
	u.join(2)
	first := linktest.Next(t, ends)
	first.Send(&link.Down{Closed: []link.Closed{{Session: linktest.Next(t, joins)}}})
	linktest.Next(t, u.closed)

	_, joins = r.hostJoins(r.node("second"))
	u.restarts(2)
	linktest.Next(t, first.Done())
	u.awaitLink()
	if u.join(3); linktest.Next(t, joins) != 3 || u.Err() != nil {
		t.Error("the second manager got another join, or the gateway's own link broke")
	}
}

func TestLinksMoveToAnotherServerOfANATSCluster(t *testing.T) {
	const routes = `cluster { name: test, listen: "127.0.0.1:-1" %s }`
	r := newRig(t, fmt.Sprintf(routes, ""))
	r.AwaitLog("route connections on ", 1)
	_, route, _ := strings.Cut(r.Stderr(), "route connections on ")
	other := proctest.StartNATS(t, fmt.Sprintf(routes, fmt.Sprintf(`, routes: ["nats://%s"]`, strings.Fields(route)[0])))
	other.AwaitLog("Route connection created", 1)

	_, joins := r.hostJoins(r.nodeAt(r.URL(), "manager"))
	u := runUplink(t, r.nodeAt(other.URL(), "gateway"))
	u.awaitLink()
	u.join(1)
	linktest.Next(t, joins)

	// The second server told the gateway of the first. The link itself survives
	// the move only if no message was lost in it.
	other.Kill()
	session := link.Session(1)
	servertest.Eventually(t, "a join reaches the manager", func() bool {
		session++
		u.join(session)
		return len(joins) > 0
	})
}

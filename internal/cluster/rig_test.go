//go:build unix

package cluster_test

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/superserver/superserver/internal/cluster"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/link/linktest"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
)

const heartbeat = 20 * time.Millisecond

// rig is a NATS server, and a lease that a test hands out.
type rig struct {
	*proctest.NATS
	t       *testing.T
	holder  atomic.Value
	silence time.Duration
	caFile  string
	answer  func(context.Context, []byte) []byte

	mu  sync.Mutex
	log strings.Builder // of every node
}

func (r *rig) Write(line []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.log.Write(line)
}

func (r *rig) logText() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.log.String()
}

// logged counts a text in the nodes' log.
func (r *rig) logged(text string) int { return strings.Count(r.logText(), text) }

func (r *rig) awaitLogged(text string, times int) {
	r.t.Helper()
	servertest.Eventually(r.t, "a node logs "+text, func() bool { return r.logged(text) >= times })
}

func newRig(t *testing.T, configuration string) *rig {
	t.Parallel()
	r := &rig{NATS: proctest.StartNATS(t, configuration), t: t, silence: servertest.Patience}
	r.holder.Store("")
	t.Cleanup(func() { // after the nodes have closed
		if t.Failed() {
			t.Logf("the nodes said:\n%s", r.logText())
		}
	})
	return r
}

func (r *rig) node(name string) *cluster.Node { return r.nodeAt(r.URL(), name) }

func (r *rig) nodeAt(url, name string) *cluster.Node {
	r.t.Helper()
	n, err := cluster.Connect(cluster.Config{
		URL: url, CAFile: r.caFile, Name: name, Build: "v-" + name, Answer: r.answer, Log: slog.New(slog.NewTextHandler(r, nil)),
		Holder: func(context.Context) (store.Holder, error) { return store.Holder{ID: r.holder.Load().(string)}, nil },
	})
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(n.Close)
	n.SetTiming(heartbeat, r.silence, servertest.Patience)
	return n
}

// host gives a node the lease, and returns its links as they come.
func (r *rig) host(n *cluster.Node, hear func(*link.Up)) <-chan link.ManagerEnd {
	r.t.Helper()
	ends := make(chan link.ManagerEnd, 16)
	_, err := n.Host(n.Name(), func(end link.ManagerEnd) {
		if hear != nil {
			end.Listen(hear)
		}
		ends <- end
	})
	if err != nil {
		r.t.Fatal(err)
	}
	r.holder.Store(n.Name())
	return ends
}

// dial tries until NATS has heard of the manager.
func (r *rig) dial(n *cluster.Node) (end link.GatewayEnd) {
	r.t.Helper()
	servertest.Eventually(r.t, "the manager answers", func() bool {
		var err error
		end, err = n.Dial(r.t.Context(), r.holder.Load().(string))
		return err == nil
	})
	return end
}

type linked struct {
	gateway, manager *cluster.Node
	up               link.GatewayEnd
	down             link.ManagerEnd
}

func (r *rig) link() linked {
	r.t.Helper()
	l := linked{gateway: r.node("gateway"), manager: r.node("manager")}
	ends := r.host(l.manager, nil)
	l.up = r.dial(l.gateway)
	l.down = linktest.Next(r.t, ends)
	servertest.Eventually(r.t, "the manager has heard the gateway", func() bool { return len(l.manager.Gateways()) == 1 })
	return l
}

// bystander is a plain client of the same NATS.
func (r *rig) bystander() *nats.Conn {
	r.t.Helper()
	conn, err := nats.Connect(r.URL())
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(conn.Close)
	return conn
}

func brokeBy(t *testing.T, n *cluster.Node, done <-chan struct{}, cause string) {
	t.Helper()
	linktest.Next(t, done)
	if stats := n.Stats(); stats.Breaks[cause] != 1 || stats.Links != 0 {
		t.Errorf("want one break by %s: %+v", cause, stats)
	}
}

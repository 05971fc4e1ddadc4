//go:build unix

package acceptance_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
)

const tillRules = `job "grant" { args = { order = "string" }, run = function(args)
  local till = shared.hold("till")
  till:add(args.order, 1)
  return till:add("total", 1)
end }`

// webShop sends each paid order until it has an answer, as a backend should.
type webShop struct {
	t       *testing.T
	server  *admin.Client
	granted atomic.Int32
}

func newWebShop(t *testing.T, at *proctest.Server) *webShop {
	server, err := admin.NewClient(at.Admin, at.Data)
	noError(t, err)
	return &webShop{t: t, server: server}
}

func tillWorld(t *testing.T) string {
	return proctest.World(t, map[string]string{"till.lua": tillRules})
}

// send sends one order three times at once.
func (w *webShop) send(order string) {
	ctx, cancel := context.WithTimeout(w.t.Context(), servertest.Patience)
	defer cancel()
	var replies [3]string
	var copies sync.WaitGroup
	for i := range replies {
		copies.Go(func() {
			for ; ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
				if answer, err := w.server.RunJob(ctx, "grant", json.RawMessage(`{"order": "`+order+`"}`), &order); err == nil {
					replies[i] = string(answer.Reply)
					return
				}
			}
		})
	}
	copies.Wait()
	if replies[0] == "" || replies[0] != replies[1] || replies[0] != replies[2] {
		w.t.Errorf("the order %s got the replies %q", order, replies)
	}
	w.granted.Add(1)
}

// tradeThrough keeps orders coming before, between and after some failures.
func (w *webShop) tradeThrough(failures ...func()) {
	var over atomic.Bool
	var customers sync.WaitGroup
	defer customers.Wait()
	defer over.Store(true)
	for customer := range 8 {
		customers.Go(func() {
			for n := 0; !over.Load() && !w.t.Failed(); n++ {
				w.send(fmt.Sprintf("%d-%d", customer, n))
			}
		})
	}
	for _, fail := range append(failures, func() {}) {
		goal := w.granted.Load() + 30
		servertest.Eventually(w.t, "more orders are granted", func() bool { return w.granted.Load() >= goal })
		fail()
	}
}

func (w *webShop) audit() {
	w.t.Helper()
	found, err := w.server.Shared(w.t.Context(), "till", "")
	noError(w.t, err)
	till, orders := found.Objects[0].Values, int(w.granted.Load())
	if string(till["total"]) != strconv.Itoa(orders) || len(till) != orders+1 {
		w.t.Errorf("%d orders were paid, and the till has %s", orders, till)
	}
}

func TestAnOrderIsGrantedOnceAcrossCrashes(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, url string) {
		s := proctest.Serve(t, "--database", url, "--world", tillWorld(t))
		crash := func() { s.Kill(); s.Start() }
		w := newWebShop(t, s)
		w.tradeThrough(crash, crash, crash, func() { s.Stop(); s.Start() })
		w.audit()
	})
}

func TestAnOrderIsGrantedOnceWhenAStandbyTakesOver(t *testing.T) {
	t.Parallel()
	c, world := proctest.NewCluster(t, testdb.MariaDB(t)), tillWorld(t)
	first, gateway := c.Manager("--world", world), c.Gateway()
	c.Manager("--world", world)
	w := newWebShop(t, gateway)
	w.tradeThrough(first.Kill)
	w.audit()
}

func TestAnOrderIsGrantedOnceWhenItsCommitIsInDoubt(t *testing.T) {
	t.Parallel()
	proxy := testdb.NewProxy(t, testdb.MariaDB(t))
	s := proctest.Serve(t, "--database", proxy.URL(), "--world", tillWorld(t))
	w := newWebShop(t, s)
	w.tradeThrough(
		func() { <-proxy.LoseCommitReply() },
		func() { <-proxy.LoseCommit() },
		func() { <-proxy.LoseReplyTo("INSERT INTO ss_receipts") },
		func() { <-proxy.LoseCommitReply(); s.Kill(); s.Start() },
	)
	w.audit()
}

func TestAnOrderIsGrantedOnceWhenItsZoneIsReloaded(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "game.db")
	s := proctest.Serve(t, "--database", "sqlite:"+path, "--world", tillWorld(t))
	db, err := sql.Open("sqlite", path+"?_pragma=busy_timeout(60000)")
	noError(t, err)
	defer db.Close()
	w := newWebShop(t, s)
	w.tradeThrough(func() {
		_, err := db.Exec("UPDATE ss_zones SET epoch = epoch + 1") // its next commit is refused
		noError(t, err)
		s.AwaitLog("reloading a zone", 1)
	})
	w.audit()
}

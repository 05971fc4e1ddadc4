//go:build unix

package acceptance_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
)

// bank is a server, its traders, and their own record of what they were told.
type bank struct {
	*proctest.Server
	t       *testing.T
	tables  *sql.DB
	traders []*trader
	// mostGold bounds a payment.
	mostGold int

	accepted atomic.Int64
	mu       sync.Mutex
	random   *rand.Rand
	lastID   int
	payments map[int]*payment
	opening  map[int]int // by uid: the gold before those payments
}

type trader struct {
	enrolled
	player atomic.Pointer[servertest.Player]
}

type payment struct {
	ID      int `json:"id"`
	To      int `json:"to"`
	Amount  int `json:"amount"`
	from    int
	outcome outcome
}

type outcome int

const (
	inDoubt outcome = iota
	confirmed
	refused
)

// openBank starts a server on the database at url, with traders in the world.
func openBank(t *testing.T, url string, traders int, script string) *bank {
	t.Helper()
	return bankOn(t, proctest.Serve(t, "--world", bankWorld(t, script), "--database", url), url, traders)
}

func bankOn(t *testing.T, s *proctest.Server, url string, traders int) *bank {
	t.Helper()
	b := &bank{
		Server: s, t: t, tables: openTables(t, url),
		mostGold: 200, random: rand.New(rand.NewPCG(1, 2)), payments: map[int]*payment{}, opening: map[int]int{},
	}
	for i := range traders {
		tr := &trader{enrolled: enrol(t, b.Server, fmt.Sprint("trader", i))}
		b.traders, b.opening[tr.UID] = append(b.traders, tr), openingGold
	}
	b.join(b.traders...)
	return b
}

// join gives traders new clients, by their tokens, and waits until their gold is stored.
func (b *bank) join(traders ...*trader) {
	b.t.Helper()
	for _, tr := range traders {
		tr.player.Store(tr.join(b.t, b.Server))
		tr.player.Load().Do("balance", nil)
	}
}

func (b *bank) dropClients() {
	for _, tr := range b.traders {
		dropClient(tr.player.Load().Client)
	}
}

func (b *bank) newPayment(from, to *trader) *payment {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.lastID++
	amount := 1 + b.random.IntN(b.mostGold)
	if to == nil {
		to = b.traders[b.random.IntN(len(b.traders))]
		if b.lastID%10 == 0 {
			amount = 1_000_000 // so that every flow has rejections
		}
	}
	p := &payment{ID: b.lastID, from: from.UID, To: to.UID, Amount: amount}
	b.payments[p.ID] = p
	return p
}

// pay sends one payment, to anyone if to is nil, and records its verdict.
func (b *bank) pay(ctx context.Context, event string, from, to *trader) {
	p := b.newPayment(from, to)
	verdict := client.Verdict{Reason: "unsent"}
	ticket, err := from.player.Load().Send(event, p)
	if err == nil {
		if verdict, err = ticket.Wait(ctx); err != nil {
			return
		}
	}
	b.mu.Lock()
	switch {
	case verdict.Accepted:
		p.outcome = confirmed
		b.accepted.Add(1)
	case ticket == nil:
		delete(b.payments, p.ID)
	case verdict.Reason != events.ReasonUnknown:
		p.outcome = refused
	}
	b.mu.Unlock()
	if verdict.Reason == events.ReasonScriptError || verdict.Reason == events.ReasonBadArgs {
		b.t.Errorf("%s: %+v", event, verdict)
	}
	if !verdict.Accepted {
		idle()
	}
}

// flow has each sender keep three payments open, until stop is called.
// Stop waits for the open verdicts.
func (b *bank) flow(event string, senders ...*trader) (stop func()) {
	var jobs []func()
	for _, from := range senders {
		for range 3 {
			jobs = append(jobs, func() { b.pay(b.t.Context(), event, from, nil) })
		}
	}
	return repeatAll(b.t, jobs)
}

// repeatAll runs each job again and again, side by side, until stop is called.
func repeatAll(t *testing.T, jobs []func()) (stop func()) {
	var running sync.WaitGroup
	var stopped atomic.Bool
	for _, job := range jobs {
		running.Go(func() {
			for !stopped.Load() {
				job()
			}
		})
	}
	ended := make(chan struct{})
	go func() {
		running.Wait()
		close(ended)
	}()
	t.Cleanup(func() {
		stopped.Store(true)
		<-ended
	})
	return func() {
		t.Helper()
		stopped.Store(true)
		servertest.Eventually(t, "every event has its verdict", func() bool { return isClosed(ended) })
	}
}

func (b *bank) awaitPayments(more int) {
	b.t.Helper()
	goal := b.accepted.Load() + int64(more)
	servertest.Eventually(b.t, "more payments are accepted", func() bool { return b.accepted.Load() >= goal })
}

// accountsAt is what a database holds at one moment.
type accountsAt struct {
	values map[int]map[string]int // by uid and key
	posted map[int]int            // the gold that waits in posts, by payment
}

func (b *bank) readAccounts(tables *sql.DB) accountsAt {
	b.t.Helper()
	a := accountsAt{map[int]map[string]int{0: {}}, map[int]int{}}
	rows, err := tables.Query("SELECT character_id, name, value FROM ss_character_values UNION ALL SELECT 0, topic, data FROM ss_posts")
	noError(b.t, err)
	defer rows.Close()
	for rows.Next() {
		var uid int
		var key, value string
		noError(b.t, rows.Scan(&uid, &key, &value))
		if uid == 0 {
			var p payment
			noError(b.t, json.Unmarshal([]byte(value), &p))
			a.posted[p.ID] += p.Amount
			continue
		}
		if a.values[uid] == nil {
			a.values[uid] = map[string]int{}
		}
		a.values[uid][key], err = strconv.Atoi(value)
		noError(b.t, err)
	}
	noError(b.t, rows.Err())
	return a
}

// outcomes count payments by what their senders were told.
type outcomes struct{ accepted, rejected, unknownStored, unknownLost int }

func (n *outcomes) count(told outcome, stored bool) {
	switch {
	case told == confirmed:
		n.accepted++
	case told == refused:
		n.rejected++
	case stored:
		n.unknownStored++
	default:
		n.unknownLost++
	}
}

// audit checks the database against every verdict.
func (b *bank) audit() (outcomes, accountsAt) {
	b.t.Helper()
	b.mu.Lock()
	defer b.mu.Unlock()
	stored := b.readAccounts(b.tables)
	var n outcomes
	change := map[int]int{}
	for id, p := range b.payments {
		paid, got := stored.values[p.from][fmt.Sprint("paid:", id)], stored.values[p.To][fmt.Sprint("got:", id)]
		switch {
		case paid != got+stored.posted[id] || paid != 0 && paid != p.Amount:
			b.t.Fatalf("payment %d of %d is not whole: %d paid, %d received, %d in the post", id, p.Amount, paid, got, stored.posted[id])
		case p.outcome == confirmed && paid == 0:
			b.t.Fatalf("payment %d was accepted, and is not stored", id)
		case p.outcome == refused && paid != 0:
			b.t.Fatalf("payment %d was rejected, and is stored", id)
		}
		n.count(p.outcome, paid != 0)
		change[p.from] -= paid
		change[p.To] += got
	}
	total := 0
	for uid, before := range b.opening {
		gold := stored.values[uid]["gold"]
		if total += gold; gold != before+change[uid] {
			b.t.Fatalf("character %d has %d gold; its payments make it %d", uid, gold, before+change[uid])
		}
	}
	for _, gold := range stored.posted {
		total += gold
	}
	if want := openingGold * len(b.traders); total != want {
		b.t.Fatalf("there is %d gold in all, not %d", total, want)
	}
	return n, stored
}

// auditLive is audit, and checks that players see what is stored.
func (b *bank) auditLive() outcomes {
	b.t.Helper()
	n, stored := b.audit()
	for _, tr := range b.traders {
		p := tr.player.Load()
		var verdict client.Verdict
		servertest.Eventually(b.t, "a trader is told its balance", func() bool {
			if ticket, err := p.Send("balance", nil); err == nil {
				verdict = p.Verdict(ticket, nil)
			}
			return verdict.Accepted
		})
		if want := fmt.Sprintf(`{"gold":%d}`, stored.values[tr.UID]["gold"]); verdict.Reply != want {
			b.t.Fatalf("character %d sees %s, and the database has %s", tr.UID, verdict.Reply, want)
		}
	}
	return n
}

// closeBooks forgets audited payments, since a character's keys are limited.
// Nobody may be in the world.
func (b *bank) closeBooks(stored accountsAt) {
	b.t.Helper()
	_, err := b.tables.Exec("DELETE FROM ss_character_values WHERE name LIKE 'paid:%' OR name LIKE 'got:%'")
	noError(b.t, err)
	clear(b.payments)
	for uid := range b.opening {
		b.opening[uid] = stored.values[uid]["gold"]
	}
}

// awaitReturn waits until each trader's client has logged in again by itself.
func (b *bank) awaitReturn() {
	b.t.Helper()
	for _, tr := range b.traders {
		servertest.Eventually(b.t, "a trader is back", func() bool {
			stats := tr.player.Load().Stats()
			return stats.Sessions > 1 && stats.InWorld
		})
	}
}

// expectNoFaults fails if a script has failed, or if the database has refused
// a commit, which makes the server reload the zone.
func expectNoFaults(t *testing.T, s *proctest.Server) {
	t.Helper()
	for _, fault := range []string{"reloading a zone", "script error", "a job failed"} {
		if strings.Contains(s.Stderr(), fault) {
			t.Fatalf("the log says %q", fault)
		}
	}
}

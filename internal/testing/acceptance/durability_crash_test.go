//go:build unix

package acceptance_test

import (
	"cmp"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/testing/servertest"
)

// crash kills the server at a random moment of a flow of payments.
func (b *bank) crash(moments *rand.Rand) {
	b.t.Helper()
	b.awaitPayments(5 + moments.IntN(60))
	time.Sleep(time.Duration(moments.IntN(5000)) * time.Microsecond)
	b.Kill()
}

func killsWanted(t *testing.T) int {
	t.Helper()
	kills, err := strconv.Atoi(cmp.Or(os.Getenv("SUPERSERVER_TEST_KILLS"), "10"))
	noError(t, err)
	return kills
}

// SUPERSERVER_TEST_KILLS sets the number of kills on each database.
func TestAcceptedTradesSurviveKills(t *testing.T) {
	kills := killsWanted(t)
	onEachDatabase(t, func(t *testing.T, url string) {
		b := openBank(t, url, 4, "")
		moments := rand.New(rand.NewPCG(3, 4))
		var total outcomes
		var slowest time.Duration
		count := func(n outcomes) {
			total = outcomes{total.accepted + n.accepted, total.rejected + n.rejected, total.unknownStored + n.unknownStored, total.unknownLost + n.unknownLost}
		}
		restart := func() {
			began := time.Now()
			b.Start()
			slowest = max(slowest, time.Since(began))
		}
		// A client backs off longer after each lost session, so each round has new clients with the same tokens.
		for range kills - 1 {
			stop := b.flow("trade", b.traders...)
			b.crash(moments)
			restart()
			b.dropClients()
			stop()
			n, stored := b.audit()
			count(n)
			b.closeBooks(stored)
			b.join(b.traders...)
		}
		stop := b.flow("trade", b.traders...)
		b.crash(moments)
		restart()
		b.awaitReturn()
		b.awaitPayments(20)
		stop()
		count(b.auditLive())
		t.Logf("%d kills: %+v; the slowest restart took %s", kills, total, slowest.Round(time.Millisecond))
		if total.rejected == 0 || total.unknownStored+total.unknownLost == 0 {
			t.Fatal("the run met no rejection, or no kill caught a trade open")
		}
	})
}

func TestRestartAfterKillDoesNotWaitForTheLease(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, url string) {
		b := openBank(t, url, 0, "")
		b.Kill()
		_, err := b.tables.Exec("UPDATE ss_lease SET length_ms = ?", time.Hour.Milliseconds())
		noError(t, err)
		b.Start()
		b.AwaitLog("took over the database", 1)
	})
}

func TestPostsArriveOnceAcrossKills(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, url string) {
		b := openBank(t, url, 4, "")
		moments := rand.New(rand.NewPCG(5, 6))
		absent, senders := b.traders[0], b.traders[1:]
		noError(t, absent.player.Load().Logoff(t.Context()))
		mail := func(letters int) {
			for i := range letters {
				b.pay(t.Context(), "mail", senders[i%len(senders)], absent)
			}
		}
		b.mostGold = 3 // so that the senders never run dry
		for round := range 4 {
			mail(40) // several pages of posts
			_, stored := b.audit()
			if len(stored.posted) < 40 {
				t.Fatalf("only %d posts wait for the absent player", len(stored.posted))
			}
			stop := b.flow("mail", senders...)
			if round%2 == 0 {
				b.crash(moments)
			} else { // in the middle of the delivery
				absent.player.Store(absent.join(t, b.Server))
				b.Kill()
			}
			b.Start()
			b.dropClients()
			stop()
			b.audit()
			b.join(senders...)
		}
		b.join(absent)
		servertest.Eventually(t, "every post is delivered", func() bool { return len(b.readAccounts(b.tables).posted) == 0 })
		b.auditLive()
		expectNoFaults(b.t, b.Server)
	})
}

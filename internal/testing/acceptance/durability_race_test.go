//go:build unix

package acceptance_test

import (
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/servertest"
)

// oneAvatarEach checks the count that the join and leave hooks keep in the database.
func (b *bank) oneAvatarEach() {
	b.t.Helper()
	for uid, values := range b.readAccounts(b.tables).values {
		if uid != 0 && (values["avatars"] != 1 || values["most_avatars"] != 1) {
			b.t.Fatalf("character %d has %d avatars, and had up to %d", uid, values["avatars"], values["most_avatars"])
		}
	}
	servertest.Eventually(b.t, "the zones hold each trader once", func() bool {
		return int(b.Metric(`superserver_players{zone="east"}`)+b.Metric(`superserver_players{zone="west"}`)) == len(b.traders)
	})
	expectNoFaults(b.t, b.Server)
}

func TestSecondLoginRacesTrades(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, url string) {
		b := openBank(t, url, 3, "")
		stop := b.flow("trade", b.traders...)
		for i := range 30 {
			tr := b.traders[i%len(b.traders)]
			old := tr.player.Swap(tr.join(t, b.Server))
			if closed := servertest.Await[client.Closed](old, nil); closed.Reason != "replaced" || !closed.Final {
				t.Fatalf("the earlier session ended as %+v", closed)
			}
			b.awaitPayments(3)
		}
		stop()
		b.auditLive()
		b.oneAvatarEach()
	})
}

func TestTravelRacesTradesPostsAndLogins(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, url string) {
		b := openBank(t, url, 4, "")
		stopTrades, stopMail := b.flow("trade", b.traders...), b.flow("mail", b.traders[0])
		for i := range 40 {
			tr := b.traders[i%len(b.traders)]
			p := tr.player.Load()
			from := p.Newest().Zone
			var ticket *client.Ticket
			servertest.Eventually(t, "a trader sets out", func() bool {
				var err error
				ticket, err = p.Send("cross", nil)
				return err == nil && (i%3 == 0 || p.Verdict(ticket, nil).Accepted)
			})
			if i%3 == 0 { // the second login meets the traveller anywhere on the way
				tr.player.Store(tr.join(t, b.Server))
				if !p.Verdict(ticket, nil).Accepted {
					continue
				}
			}
			servertest.Eventually(t, "a trader arrives", func() bool { return tr.player.Load().Newest().Zone != from })
		}
		stopTrades()
		stopMail()
		servertest.Eventually(t, "every post is delivered", func() bool { return len(b.readAccounts(b.tables).posted) == 0 })
		if n := b.auditLive(); n.accepted == 0 {
			t.Fatal("no payment went through")
		}
		b.oneAvatarEach()
	})
}

package scripts_test

import (
	"os"
	"strings"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
	"github.com/superserver/superserver/server"
)

func TestMain(m *testing.M) { os.Exit(testdb.Main(m)) }

func notice(p *servertest.Player, name string) string {
	return servertest.Await(p, func(n client.Notice) bool { return n.Name == name }).Data
}

// A zone's queries run in order, so each of these finds the rows that earlier events wrote.
func TestTheWorldsSQLWorksOnEveryDatabase(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, url string) {
		s := servertest.Start(t, server.Config{Database: url})
		// A four-byte letter, a quote, and two names that a lax collation takes for one.
		const champion = "𠮷田 O'Ж"
		winner, accented, plain := s.Join(champion), s.Join("René"), s.Join("Rene")

		for range 2 { // so that a row is replaced
			winner.Verdict(winner.Talk("/duel rene"))
			plain.Do("duel", map[string]any{"with": winner.Self().ID})
			plain.Do("duel_concede", nil)
		}
		winner.Do("top", nil)
		want := `"rows":[{"duels":2,"fame":6,"name":"` + champion + `","wolves":0}]`
		if got := notice(winner, "leaderboard"); !strings.Contains(got, want) {
			t.Errorf("the leaderboard is %s, not %s", got, want)
		}

		winner.Do("whisper", map[string]any{"to": "RENÉ", "message": "well met"})
		notice(accented, "whisper")

		winner.Close()
		plain.Do("whisper", map[string]any{"to": "𠮷田 o'ж", "message": "rematch?"})
		servertest.Await(plain, func(n client.Notice) bool { return strings.Contains(n.Data, "You whisper to") })
		accented.Close()
		plain.Close()
		s.Restart()
		if got := notice(s.Join(champion), "whisper"); !strings.Contains(got, "Rene whispers: rematch?") {
			t.Errorf("the whisper is %s", got)
		}
		if strings.Contains(s.Log(), "level=ERROR") {
			t.Error("the server logged an error")
		}
	})
}

// A Lua test sends one event at a time, so the race is here.
func TestOfTwoBuyersInDifferentZonesOneGetsTheLot(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, url string) {
		s := servertest.Start(t, server.Config{Database: url})
		seller, buyers := s.Join("seller"), []*servertest.Player{s.Join("ana"), s.Join("ben")}
		buyers[0].Do("crypt", nil)
		servertest.Await(buyers[0], func(w client.Welcome) bool { return w.Map == "crypt.tmx" })
		lot := map[string]any{"item": "sword", "price": 12}
		seller.Do("buy", map[string]any{"item": "sword"})
		seller.Do("auction_sell", lot)

		first, firstErr := buyers[0].Send("auction_buy", lot)
		second, secondErr := buyers[1].Send("auction_buy", lot)
		verdicts := []client.Verdict{buyers[0].Verdict(first, firstErr), buyers[1].Verdict(second, secondErr)}
		if verdicts[0].Accepted == verdicts[1].Accepted {
			t.Errorf("the verdicts are %+v", verdicts)
		}
		for i, buyer := range buyers {
			want := map[bool]string{true: `{"gold":38,"items":{"sword":1}}`, false: `{"gold":50,"items":{}}`}[verdicts[i].Accepted]
			if got := buyer.Do("inventory", nil); got != want || verdicts[i].Reason == "script_error" {
				t.Errorf("after %+v, a buyer has %s", verdicts[i], got)
			}
		}
		notice(seller, "auction")
		if got := seller.Do("inventory", nil); got != `{"gold":52,"items":{}}` {
			t.Errorf("the seller has %s", got)
		}
	})
}

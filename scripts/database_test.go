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

package realm

import (
	"fmt"
	"testing"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/store"
)

// joinAs has a login join through a gateway of its own.
func (f *fixture) joinAs(character, account, login uint64) *client {
	c := f.sendJoin(character, account, login)
	f.RunUntilIdle()
	return c
}

func (f *fixture) sendJoin(character, account, login uint64) *client {
	c := &client{f: f, id: link.Session(len(f.clients) + 1), character: character, gateway: f.connect()}
	f.clients = append(f.clients, c)
	c.input(link.Input{Kind: link.Join, Character: character, Account: account, Login: login})
	return c
}

// withTwoCharacters is a world where account 1 has the characters 1 and 2.
func withTwoCharacters(t *testing.T) *fixture {
	f := newFarewells(t)
	must(f.db.EnsureCharacter(t.Context(), "ana"))
	must(f.db.CreateCharacter(t.Context(), 1, store.NewCharacter{Name: "bo", NameKey: "bo"}, 2, nil))
	return f
}

func TestTheNewestLoginHasTheAccountsOneSeatInWhateverOrderTheyJoin(t *testing.T) {
	for _, order := range [][3]uint64{{1, 2, 3}, {1, 3, 2}, {2, 1, 3}, {2, 3, 1}, {3, 1, 2}, {3, 2, 1}} {
		t.Run(fmt.Sprint(order), func(t *testing.T) {
			atEveryStep(t, func(t *testing.T, reach func(*fixture)) {
				f, byLogin := withTwoCharacters(t), map[uint64]*client{}
				for i, login := range order {
					if byLogin[login] = f.sendJoin(1+login%2, 1, login); i == 0 {
						reach(f)
					}
				}
				for f.step() {
					if f.avatars(1)+f.avatars(2) > 1 {
						t.Fatal("two characters of one account are in the world")
					}
				}
				expect(t, "the newest login's account", byLogin[3].ask("account", ""), "1")
				expect(t, "the older ones", [2]cryptoudp.Reason{byLogin[1].closed.Reason, byLogin[2].closed.Reason},
					[2]cryptoudp.Reason{cryptoudp.ReasonReplaced, cryptoudp.ReasonReplaced})
				byLogin[3].logOff()
				expect(t, "seats", len(f.directory.seats)+len(f.directory.byAccount), 0)
			})
		})
	}
}

func TestACharacterIsInOnePlaceWhenAGatewayNamesNoAccount(t *testing.T) {
	f := withTwoCharacters(t)
	f.joinAs(1, 1, 1)
	waiting, unnamed := f.sendJoin(2, 1, 2), f.sendJoin(2, 0, 0)
	f.RunUntilIdle()
	expect(t, "avatars", [2]int{f.avatars(1), f.avatars(2)}, [2]int{0, 1})
	expect(t, "one of the two is closed", waiting.closed == nil, unnamed.closed != nil)
}

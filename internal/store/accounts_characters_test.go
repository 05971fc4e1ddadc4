package store

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/superserver/superserver/internal/testing/testdb"
)

func (f fixture) rename(from, to string) string {
	account, character, err := f.s.Rename(f.ctx, from, to, strings.ToLower(to))
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint("account ", account, ", character ", character)
}

func TestARenameChangesWhateverHasTheName(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		ana := f.character("ana")
		f.another("ana", "bo")
		f.character("other")
		wantEqual(t, f.rename("ana", "Anna"), "account true, character true")
		wantEqual(t, f.rename("bo", "BO"), "account false, character true")
		wantEqual(t, f.rename("bo", "other"), ErrAccountExists.Error())
		wantEqual(t, f.rename("bo", "anna"), ErrAccountExists.Error())
		wantEqual(t, f.rename("ana", "cy"), ErrNoAccount.Error())
		succeed(t, f.s.DeleteCharacter(f.ctx, ana.Account, ana.ID, nil))
		f.eraseAll()
		wantEqual(t, f.rename("other", "anna"), ErrAccountExists.Error())
		wantEqual(t, f.rename("anna", "Bo"), "account true, character false")
		a := f.account("bo")
		wantEqual(t, [2]string{a.Name, a.CharacterName}, [2]string{"Bo", "BO"})
	})
}

func TestOfThoseWhoRaceForANameOrALastPlaceOneAtMostWins(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		race := func(tries ...func() error) int32 {
			var wins atomic.Int32
			var racing sync.WaitGroup
			for _, try := range tries {
				racing.Go(func() {
					if try() == nil {
						wins.Add(1)
					}
				})
			}
			racing.Wait()
			return wins.Load()
		}
		create := func(account uint64, name string, limit int) func() error {
			return func() error {
				_, err := f.s.CreateCharacter(f.ctx, account, NewCharacter{Name: name, NameKey: name}, limit, nil)
				return err
			}
		}
		// An account without a character of its name writes a new name to its own table alone.
		first, maker := f.character("name0"), f.character("maker")
		f.another("name0", "second")
		succeed(t, f.s.DeleteCharacter(f.ctx, first.Account, first.ID, nil))
		f.eraseAll()
		for i := range 10 {
			name, now := fmt.Sprint("name", i+1), f.account("second").NameKey
			wantEqual(t, race(create(maker.Account, name, 99), func() error {
				_, _, err := f.s.Rename(f.ctx, now, name, name)
				return err
			}, func() error {
				_, err := f.s.CreateAccount(f.ctx, Account{Name: name, NameKey: name})
				return err
			}), 1)
		}
		account := f.character("ana").Account
		wantEqual(t, race(create(account, "a", 2), create(account, "b", 2), create(account, "c", 2)), 1)
		ids, err := f.s.CharacterIDs(f.ctx, account)
		succeed(t, err)
		wantEqual(t, race(
			func() error { return f.s.DeleteCharacter(f.ctx, account, ids[0], nil) },
			func() error { return f.s.DeleteCharacter(f.ctx, account, ids[1], nil) }), 1)
	})
}

func TestMakingACharacterCanBeRepeatedUntilItIsPlayed(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		ana, other := f.character("ana").Account, f.character("cy").Account
		bo := NewCharacter{Name: "Bo", NameKey: "bo", Options: `{"class":"🧙"}`}
		first, err := f.s.CreateCharacter(f.ctx, ana, bo, 2, nil)
		succeed(t, err)
		again, err := f.s.CreateCharacter(f.ctx, ana, bo, 2, nil)
		succeed(t, err)
		wantEqual(t, again, first)

		taken := func(account uint64, c NewCharacter) {
			t.Helper()
			_, err := f.s.CreateCharacter(f.ctx, account, c, 9, nil)
			wantIs(t, err, ErrAccountExists)
		}
		taken(other, bo)
		taken(ana, NewCharacter{Name: "BO", NameKey: "bo", Options: bo.Options})
		taken(ana, NewCharacter{Name: "Bo", NameKey: "bo"})
		_, err = f.LoadCharacter(f.ctx, first)
		succeed(t, err)
		taken(ana, bo)
	})
}

// A server of schema 1 can go on registering players after the migration.
func TestAccountsOfSchemaOneTakeFurtherCharacters(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, url string) {
		restoreDump(t, url, 1)
		f := newFixture(t, url)
		_, err := f.StartWorld(f.ctx)
		succeed(t, err)
		f.raw("INSERT INTO ss_accounts (name_key, created_at) VALUES (?, 0)", []byte("late"))
		f.raw("INSERT INTO ss_characters (account_id, name) VALUES (3, 'Late')")
		for id, name := range map[uint64]string{1: "Ána", 3: "Late"} {
			key := strings.ToLower(name)
			found, err := f.ProfilesNamed(f.ctx, key)
			succeed(t, err)
			wantEqual(t, found[0].ID, id)
			for _, account := range []uint64{id, 2} {
				_, err = f.s.CreateCharacter(f.ctx, account, NewCharacter{Name: name, NameKey: key}, 9, nil)
				wantIs(t, err, ErrAccountExists)
			}
			second := f.another(key, key+" 2")
			wantEqual(t, f.account(key).Character, id)
			succeed(t, f.s.DeleteCharacter(f.ctx, id, id, nil))
			f.eraseAll()
			a := f.account(key)
			wantEqual(t, []any{a.Name, a.Character}, []any{name, second.ID})
		}
	})
}

func TestTheMigrationOfCharactersKeepsIdsAndAGamesTablesAndCanRunAgain(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, url string) {
		skipIDs := "UPDATE sqlite_sequence SET seq = 40"
		if !strings.HasPrefix(url, "sqlite:") {
			skipIDs = "ALTER TABLE ss_characters AUTO_INCREMENT = 41"
		}
		restoreDump(t, url, 1, skipIDs,
			"CREATE TABLE pets (owner BIGINT, FOREIGN KEY (owner) REFERENCES ss_characters (id) ON DELETE CASCADE)",
			"INSERT INTO pets VALUES (1)", "CREATE VIEW heroes AS SELECT name FROM ss_characters")
		f := newFixture(t, url)
		wantEqual(t, f.another("ána", "cy").ID, 41)
		guest, err := f.s.CreateAccount(f.ctx, Account{Name: "Di", NameKey: "di", GuestHash: "hash"})
		succeed(t, err)
		before := f.account("cy")

		f.raw("DELETE FROM ss_schema WHERE version_id = 3")
		f.s = openStore(t, Config{URL: url})
		wantEqual(t, f.account("cy"), before)
		found, err := f.s.AccountByGuestHash(f.ctx, "hash")
		succeed(t, err)
		wantEqual(t, found.ID, guest.ID)
		wantEqual(t, len(f.rows("SELECT * FROM pets")), 1)
		wantEqual(t, len(f.rows("SELECT * FROM heroes")), 4)
		_, err = f.s.db.ExecContext(f.ctx, "INSERT INTO pets VALUES (99)")
		wantEqual(t, isBadData(err), true) // foreign keys are checked again
	})
}

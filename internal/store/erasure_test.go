package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"
)

func (f fixture) account(name string) Account {
	f.t.Helper()
	a, err := f.s.AccountByAnyName(f.ctx, name)
	succeed(f.t, err)
	return a
}

// another adds a character to the account that has a name.
func (f fixture) another(to, name string) Character {
	f.t.Helper()
	_, err := f.s.CreateCharacter(f.ctx, f.account(to).ID, NewCharacter{Name: name, NameKey: name}, 9, nil)
	succeed(f.t, err)
	return f.character(name)
}

// eraseAll does the manager's part, for a world without the job.
func (f fixture) eraseAll() {
	f.t.Helper()
	pending, err := f.Deletions(f.ctx, 0, 100)
	succeed(f.t, err)
	for _, d := range pending {
		succeed(f.t, f.Erase(f.ctx, d.Character))
	}
}

// counts returns how many rows each of the server's tables has.
func (f fixture) counts() map[string]int {
	f.t.Helper()
	counts := map[string]int{}
	for _, table := range dataTables() {
		counts[table] = f.count(table)
	}
	return counts
}

// live gives a character something of every kind that is stored.
func (f fixture) live(town *Zone, c Character) {
	f.t.Helper()
	change := setting(c, "gold", "5")
	change.Location, change.Return = Location{"house#1.1", 1, 2, 0, 90}, &Location{Zone: "town", X: 3}
	f.commit(town, Commit{
		Characters: []CharacterChange{change}, Posts: []Post{{To: c.ID, Topic: "gift", Data: `{"n":1}`}},
		Edits: []Edit{{At: 2e12, Character: c.ID, Key: "gold", Value: "5", Reason: "a refund"}},
	})
	for _, name := range []string{"house", "house-2"} {
		z, err := f.LoadInstance(f.ctx, Instance{Zone: name + "#1.1", Map: name, Key: OwnInstanceKey(c.ID)}, true)
		succeed(f.t, err)
		f.commit(&z, Commit{Kept: z.Kept, Values: valuesOf("chair", `"oak"`)})
	}
	succeed(f.t, f.s.LogIn(f.ctx, c.Account, c.Name, &NewToken{Hash: [32]byte{byte(c.ID)}, Expires: time.UnixMilli(2e12), Keep: 8},
		func(_ Account, l Logins) (uint64, error) { return l.Newest + 1, nil }))
	succeed(f.t, f.s.RecordKick(f.ctx, c.Account, 1, "spam"))
}

func TestAnExportHasAllThatIsStoredAndAnErasureLeavesNone(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		town := f.zone("town")
		f.live(&town, f.character("other"))
		want := f.counts()
		ana := f.character("ana")
		f.live(&town, ana)
		bo := f.another("ana", "bo")
		cave := Instance{Zone: "cave#1.2", Map: "cave", Key: OwnInstanceKey(bo.ID)}
		f.commit(&town, Commit{Instances: []Instance{cave}})
		inside := f.zone(cave.Zone)
		f.commit(&inside, Commit{Values: valuesOf("boss", "damaged {")})
		succeed(t, f.s.BanAccount(f.ctx, "bo", "cheating"))

		export, err := f.s.Export(f.ctx, ana.Account)
		succeed(t, err)
		text, err := json.Marshal(export)
		succeed(t, err)
		got := regexp.MustCompile(`"20[0-9-]+T[0-9:.]+Z"`).ReplaceAllString(string(text), "T")
		if want := `{"account":{"id":2,"name":"ana","role":"player","banned":true,"ban_reason":"cheating","created_at":T,"identity":"","guest":false,"has_password":false},` +
			`"logins":{"newest":1,"kicked":1},"tokens":[{"expires_at":T,"revoked":true}],` +
			`"changes":[{"at":T,"kind":"kicked","text":"spam"},{"at":T,"kind":"banned","text":"cheating"}],"characters":[` +
			`{"uid":2,"name":"ana","deleted":false,"last_played":T,"location":{"zone":"house#1.1","x":1,"y":2,"z":0,"facing":90},` +
			`"return":{"zone":"town","x":3,"y":0,"z":0,"facing":0},"values":{"gold":5},"posts":[{"topic":"gift","data":{"n":1}}],` +
			`"instances":[{"map":"house-2","kept":true,"values":{"chair":"oak"}},{"map":"house","kept":true,"values":{"chair":"oak"}}],` +
			`"edits":[{"at":T,"key":"gold","was":null,"value":5,"reason":"a refund"}]},` +
			`{"uid":3,"name":"bo","deleted":false,"last_played":T,"location":null,"return":null,"values":{},"posts":[],` +
			`"instances":[{"map":"cave","kept":false,"values":{"boss":"damaged {"}}],"edits":[]}]}`; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}

		// More than one transaction erases.
		f.commit(&town, Commit{Posts: slices.Repeat([]Post{{To: bo.ID}}, purgeRows+1)})
		ids, err := f.s.DeleteAccount(f.ctx, ana.Account, nil)
		succeed(t, err)
		wantEqual(t, ids, []uint64{2, 3})
		wantIs(t, f.s.RecordKick(f.ctx, ana.Account, 1, "late"), ErrNoAccount)
		succeed(t, f.PurgeInstance(f.ctx, cave.Zone))
		f.eraseAll()
		succeed(t, f.Erase(f.ctx, ana.ID)) // as after a lost answer
		f.commit(&town, Commit{Posts: []Post{{To: ana.ID}, {To: bo.ID}}})

		// What stays is each uid: in the list of the deleted, and for a week in the changes.
		want["ss_deleted"], want["ss_account_changes"] = 2, want["ss_account_changes"]+2
		wantEqual(t, f.counts(), want)
		gone, err := f.LoadCharacter(f.ctx, ana.ID)
		succeed(t, err)
		wantEqual(t, gone, Character{ID: ana.ID, Deleted: true})
		again := f.character("ana")
		wantEqual(t, [2]uint64{again.Account, again.ID}, [2]uint64{3, 4})
	})
}

func TestErasingOneCharacterLeavesItsAccountAndItsBan(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		town, ana := f.zone("town"), f.character("ana")
		bo := f.another("ana", "bo")
		f.live(&town, bo)
		f.live(&town, ana)
		succeed(t, f.s.BanAccount(f.ctx, "ana", "cheating"))
		succeed(t, f.s.DeleteCharacter(f.ctx, ana.Account, ana.ID, nil))
		wantIs(t, f.s.DeleteCharacter(f.ctx, ana.Account, bo.ID, nil), ErrLastCharacter)
		wantIs(t, f.s.DeleteCharacter(f.ctx, ana.Account, ana.ID, nil), ErrNoCharacter)
		f.eraseAll()

		a := f.account("ana")
		wantEqual(t, []any{a.Name, a.CharacterName, a.Banned}, []any{"ana", "bo", true})
		wantEqual(t, f.character("bo").Values, valuesOf("gold", "5"))
		wantEqual(t, f.counts()["ss_kept_values"], 2)
		changes, err := f.s.AccountChanges(f.ctx, 1, 9) // as a gateway that was cut off reads them
		succeed(t, err)
		wantEqual(t, changes, []AccountChange{{2, a.ID, bo.ID, AccountBanned, "cheating"}, {3, 0, ana.ID, CharacterDeleted, CharacterDeletedText}})
		_, err = f.s.CreateCharacter(f.ctx, f.character("cy").Account, NewCharacter{Name: "ana", NameKey: "ana"}, 9, nil)
		wantIs(t, err, ErrAccountExists)
		f.another("ana", "ana")
	})
}

func TestAnErasureWaitsForItsJobWhichIsStoredOnce(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		town, ana := f.zone("town"), f.character("Ána")
		pending := func(want ...Deletion) {
			t.Helper()
			got, err := f.Deletions(f.ctx, 0, 9)
			succeed(t, err)
			wantEqual(t, got, want)
		}
		_, err := f.s.DeleteAccount(f.ctx, ana.Account, nil)
		succeed(t, err)
		pending(Deletion{ana.ID, false})
		succeed(t, errors.Join(f.ScheduleDeletionJob(f.ctx, ana.ID, 5), f.ScheduleDeletionJob(f.ctx, ana.ID, 6)))
		pending()
		jobs, _, err := f.DueJobs(f.ctx, 9, nil, 9)
		succeed(t, err)
		wantEqual(t, jobs, []Job{{ID: 1, Name: "character_deleted", Args: `{"account":1,"name":"Ána","uid":1}`, Due: 5}})
		f.commit(&town, Commit{JobRuns: []JobRun{{Job: jobs[0]}}})
		pending(Deletion{ana.ID, true})
		f.eraseAll()
		pending()
	})
}

func TestNoPostInFlightOutlivesAnErasure(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		stays := f.character("stays")
		zones := []Zone{f.zone("a"), f.zone("b"), f.zone("c")}
		const rounds, commits = 8, 4
		for round := range rounds {
			doomed := f.character(fmt.Sprint("doomed", round))
			var posting sync.WaitGroup
			for i := range zones {
				posting.Go(func() {
					for range commits {
						if err := f.retry(nextCommit(zones[i], Commit{Posts: []Post{{To: doomed.ID}, {To: stays.ID}}})); err != nil {
							t.Error(err)
						}
						zones[i].Commit++
					}
				})
			}
			_, err := f.s.DeleteAccount(f.ctx, doomed.Account, nil)
			err = errors.Join(err, f.Erase(f.ctx, doomed.ID))
			posting.Wait()
			succeed(t, err)
			wantEqual(t, len(f.posts(doomed.ID)), 0)
		}
		wantEqual(t, len(f.posts(stays.ID)), rounds*commits*len(zones))
	})
}

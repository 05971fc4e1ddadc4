package store

import (
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/superserver/superserver/internal/testing/testdb"
)

func TestValuesAndPositionsComeBackExactly(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		values := valuesOf("gold", "9007199254740992", "Gold", "1", "gold ", "2", "é", "3", "e\u0301", "4", "e", "5", "", "6",
			"🗡", `{"a":["🐉"]}`, "a\x00b", "x\x00y", "\xff", "\xfe\xbf'", `'?\`, `\'; --?`, "007", "1.50",
			strings.Repeat("k", MaxKey), strings.Repeat("'", MaxValue))
		z, ana := f.zone("town"), f.character("Ána")
		wantEqual(t, ana, Character{ID: ana.ID, Account: 1, Name: "Ána", Role: "player", Epoch: 1, Values: valuesOf()})
		at := Location{"🏰 town", 0.1 + 0.2, -math.MaxFloat64, 5e-324, 0.00012345678901234567}
		f.commit(&z, Commit{Values: values, Characters: []CharacterChange{{ID: ana.ID, Epoch: ana.Epoch, Location: at, Values: values}}})

		wantEqual(t, f.zone("town"), Zone{Name: "town", Epoch: 2, Commit: 1, Values: values})
		wantEqual(t, f.character("ÁNA"), Character{ID: ana.ID, Account: 1, Name: "Ána", Role: "player", Epoch: 2, Location: at, Values: values})
		wantEqual(t, f.zone("Town"), Zone{Name: "Town", Epoch: 1, Commit: 0, Values: valuesOf()})
		wantEqual(t, f.zone("town "), Zone{Name: "town ", Epoch: 1, Commit: 0, Values: valuesOf()})
		for _, id := range []uint64{0, ana.ID + 1, math.MaxUint64} {
			_, err := f.LoadCharacter(f.ctx, id)
			wantIs(t, err, ErrNotFound)
		}
	})
}

func TestCommitsAgreeWithAMap(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		random := rand.New(rand.NewPCG(1, 2))
		draw := func(model map[string]string) map[string]string {
			values := valuesOf()
			for range random.IntN(700) {
				values[strconv.Itoa(random.IntN(900))] = []string{"", "1", "22"}[random.IntN(3)]
			}
			maps.Copy(model, values)
			maps.DeleteFunc(model, func(_, v string) bool { return v == "" })
			return values
		}
		z, ana := f.zone("town"), f.character("ana")
		inZone, onAna, at := valuesOf(), valuesOf(), Location{Zone: "town", X: 3}
		f.commit(&z, Commit{Characters: []CharacterChange{{ID: ana.ID, Epoch: ana.Epoch, Location: at, Values: nil}, setting(ana)}})
		for range 6 {
			f.commit(&z, Commit{Values: draw(inZone), Characters: []CharacterChange{
				{ID: ana.ID, Epoch: ana.Epoch, Values: draw(onAna)}, {ID: ana.ID, Epoch: ana.Epoch, Values: draw(onAna)},
			}})
		}
		ana = f.character("ana")
		wantEqual(t, f.zone("town").Values, inZone)
		wantEqual(t, ana.Values, onAna)
		wantEqual(t, ana.Location, at)
	})
}

func TestARefusedCommitChangesNothing(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		f.zone("town")
		stale := f.character("bob")
		z, ana := f.zone("town"), f.character("ana")
		f.character("bob")
		f.commit(&z, Commit{Values: valuesOf("a", "1")})
		for name, spoil := range map[string]func(*Commit){
			"old zone epoch":      func(c *Commit) { c.Epoch-- },
			"another's number":    func(c *Commit) { c.Epoch--; c.Number-- },
			"skipped number":      func(c *Commit) { c.Number++ },
			"unknown zone":        func(c *Commit) { c.Zone = "nowhere" },
			"old character epoch": func(c *Commit) { c.Characters = append(c.Characters, setting(stale)) },
			"unknown character":   func(c *Commit) { c.Characters = append(c.Characters, CharacterChange{ID: math.MaxUint64}) },
			"long key":            func(c *Commit) { c.Values[strings.Repeat("k", MaxKey+1)] = "1" },
			"long value":          func(c *Commit) { c.Characters[0].Values["v"] = strings.Repeat("v", MaxValue+1) },
			"long topic":          func(c *Commit) { c.Posts[0].Topic = strings.Repeat("t", MaxTopic+1) },
			"huge recipient":      func(c *Commit) { c.Posts[0].To = math.MaxUint64 },
			"long zone name":      func(c *Commit) { c.Characters[0].Location.Zone = strings.Repeat("z", MaxZoneName+1) },
			"NaN":                 func(c *Commit) { c.Characters[0].Location = Location{Zone: "town", Y: math.NaN()} },
			"absent post":         func(c *Commit) { c.Delivered = []uint64{77} },
		} {
			c := nextCommit(z, Commit{Values: valuesOf("a", "2"), Characters: []CharacterChange{setting(ana, "b", "2")}, Posts: []Post{{To: 1}}})
			spoil(c)
			t.Run(name, func(t *testing.T) { wantIs(t, f.Commit(f.ctx, c), ErrRefused) })
		}
		wantEqual(t, f.zone("town"), Zone{Name: "town", Epoch: 3, Commit: 1, Values: valuesOf("a", "1")})
		wantEqual(t, f.character("ana").Values, valuesOf())
		wantEqual(t, len(f.posts(1)), 0)
	})
}

func TestPostsArriveOnceAndInOrder(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		z := f.zone("town")
		c := nextCommit(z, Commit{Posts: []Post{{To: 9, Topic: "a", Data: "1"}, {To: 8}, {To: 9, Topic: "b", Data: "2", Chain: 7}}})
		succeed(t, f.Commit(f.ctx, c))
		succeed(t, f.Commit(f.ctx, c))
		z = f.zone("town")
		succeed(t, f.Commit(f.ctx, c)) // still known to have happened
		wantEqual(t, f.posts(9), []Post{{1, 9, "a", "1", 0}, {3, 9, "b", "2", 7}})
		for after, want := range map[uint64]uint64{0: 1, 1: 3} {
			page, err := f.Posts(f.ctx, 9, after, 1)
			succeed(t, err)
			wantEqual(t, []uint64{uint64(len(page)), page[0].ID}, []uint64{1, want})
		}
		f.commit(&z, Commit{Delivered: []uint64{3, 1, 2, 3}})
		f.commit(&z, Commit{Posts: []Post{{To: 9}}})
		wantEqual(t, f.posts(9), []Post{{ID: 4, To: 9}})
	})
}

func TestAReaderMissesNoPostFromParallelZones(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		const zones, each = 4, 15
		var group errgroup.Group
		for i := range zones {
			z := f.zone(fmt.Sprint("zone", i))
			group.Go(func() (err error) {
				for ; z.Commit < each && err == nil; z.Commit++ {
					err = f.Commit(f.ctx, nextCommit(z, Commit{Posts: []Post{{To: 1}}}))
				}
				return err
			})
		}
		var last uint64
		f.until("every post is read", func() bool {
			posts, err := f.Posts(f.ctx, 1, last, 0)
			succeed(t, err)
			for _, p := range posts {
				last++
				wantEqual(t, p.ID, last)
			}
			return last == zones*each
		})
		succeed(t, group.Wait())
	})
}

func TestALoadThatRacesACommitSeesItOrRefusesIt(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		z, ana := f.zone("town"), f.character("ana")
		for i := range 20 {
			c := nextCommit(z, Commit{Characters: []CharacterChange{setting(ana, "n", strconv.Itoa(i))}})
			result := make(chan error, 1)
			go func() { result <- f.Commit(f.ctx, c) }()
			ana = f.character("ana")
			err := <-result
			if err == nil {
				z.Commit++
			} else {
				wantIs(t, err, ErrRefused)
			}
			wantEqual(t, ana.Values["n"] == strconv.Itoa(i), err == nil)
		}
	})
}

func TestACommitMayHoldSixteenMiB(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		z, values := f.zone("town"), valuesOf()
		for i := range 16 << 20 / MaxValue {
			values[strconv.Itoa(i)] = strings.Repeat(string(rune('!'+i)), MaxValue)
		}
		f.commit(&z, Commit{Values: values})
		wantEqual(t, f.zone("town").Values, values)
	})
}

// crowd makes n characters and returns a new position for each.
func crowd(f fixture, n int) (changes []CharacterChange) {
	succeed(f.t, f.s.transact(f.ctx, func(ctx context.Context, q querier) error {
		accounts := f.s.newBatch(q, "INSERT INTO ss_accounts (id, name_key, created_at) VALUES ", "(?,?,0)", "")
		for id := range uint64(n) {
			accounts.add(ctx, id+1, fmt.Append(nil, "bot", id+1))
			changes = append(changes, CharacterChange{ID: id + 1, Location: Location{Zone: "town", X: float64(id) / 7}})
		}
		return accounts.flush(ctx)
	}))
	f.raw("INSERT INTO ss_characters (id, account_id, name) SELECT id, id, 'bot' FROM ss_accounts")
	return changes
}

func TestAThousandPositionsTakeFewRoundTrips(t *testing.T) {
	t.Parallel()
	check := func(t *testing.T, url string, queries func() int) {
		f := newFixture(t, url)
		changes, z := crowd(f, 1000), f.zone("town")
		before := queries()
		f.commit(&z, Commit{Characters: changes})
		// Seven for the commit, and two if it has to connect.
		if n := queries() - before; n > 9 {
			t.Errorf("the commit took %d statements", n)
		}
		for _, i := range []int{0, 499, 500, 999} {
			c := f.character(fmt.Sprint("bot", i+1))
			wantEqual(t, c, Character{ID: changes[i].ID, Account: changes[i].ID, Name: "bot", Role: "player", Epoch: 1, Location: changes[i].Location, Values: valuesOf()})
		}
	}
	t.Run("sqlite", func(t *testing.T) { check(t, testdb.SQLite(t), func() int { return 0 }) })
	testdb.EachServer(t, func(t *testing.T, url string) {
		proxy := testdb.NewProxy(t, url)
		check(t, proxy.URL(), proxy.Queries)
	})
}

func BenchmarkCommit(b *testing.B) {
	for name, url := range map[string]func(testing.TB) string{"sqlite": testdb.SQLite, "mariadb": testdb.MariaDB, "mysql": testdb.MySQL} {
		for _, n := range []int{1, 1000} {
			b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
				f := newFixture(b, url(b))
				changes, z := crowd(f, n), f.zone("town")
				for b.Loop() {
					for i := range changes {
						changes[i].Location.Y++
					}
					f.commit(&z, Commit{Characters: changes})
				}
			})
		}
	}
}

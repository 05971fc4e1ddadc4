package store

import (
	"database/sql"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/superserver/superserver/internal/testing/testdb"
)

func (f fixture) claim(epoch uint64, names ...string) []Object {
	f.t.Helper()
	objects, err := f.Claim(f.ctx, names, epoch)
	succeed(f.t, err)
	return objects
}

func (f fixture) object(name string) map[string]string {
	f.t.Helper()
	values, err := f.ReadObject(f.ctx, name)
	succeed(f.t, err)
	return values
}

func (f fixture) list(ask Listing) []Object {
	f.t.Helper()
	objects, err := f.ListObjects(f.ctx, ask)
	succeed(f.t, err)
	return objects
}

// putObjects gives each object the same values.
func (f fixture) putObjects(names []string, values map[string]string) {
	f.t.Helper()
	z, objects := f.zone("town"), f.claim(1, names...)
	for i := range objects {
		objects[i].Values = values
	}
	f.commit(&z, Commit{Objects: objects})
}

func (f fixture) count(from string) (n int) {
	f.t.Helper()
	succeed(f.t, f.s.reads.QueryRowContext(f.ctx, "SELECT COUNT(*) FROM "+from).Scan(&n))
	return n
}

func changing(name string, epoch uint64, pairs ...string) []Object {
	return []Object{{name, epoch, valuesOf(pairs...)}}
}

func TestOnlyTheLatestClaimCanWriteAnObject(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		const epoch = 1 << 60
		east, west, ana := f.zone("east"), f.zone("west"), f.character("ana")
		refused := func(objects []Object) {
			t.Helper()
			c := nextCommit(east, Commit{Values: valuesOf("a", "1"), Characters: []CharacterChange{setting(ana, "a", "1")}, Objects: objects, Jobs: []Job{{Name: "j"}}})
			wantIs(t, f.Commit(f.ctx, c), ErrRefused)
			wantEqual(t, f.count("ss_zone_values")+f.count("ss_character_values")+f.count("ss_jobs"), 0)
		}
		refused(changing("bank", 0, "gold", "1"))
		wantEqual(t, f.claim(epoch, "lot", "bank"), []Object{{"bank", epoch, valuesOf()}, {"lot", epoch, valuesOf()}})
		f.commit(&east, Commit{Objects: changing("bank", epoch, "gold", "5", "name", `"b"`)})

		wantEqual(t, f.claim(epoch+1, "bank"), changing("bank", epoch+1, "gold", "5", "name", `"b"`))
		refused(append(changing("bank", epoch, "gold", "6"), changing("lot", epoch, "price", "1")...))
		wantEqual(t, f.object("lot"), valuesOf())
		// Neither the first claim nor its deletion does harm by coming late.
		f.claim(epoch, "bank")
		refused(changing("bank", epoch, "gold", "6"))
		succeed(t, f.DropClaims(f.ctx, []Object{{Name: "bank", Epoch: epoch}, {Name: "lot", Epoch: epoch}}))
		refused(changing("lot", epoch, "price", "1"))
		f.commit(&west, Commit{Objects: changing("bank", epoch+1, "gold", "7", "name", "")})
		wantEqual(t, f.object("bank"), valuesOf("gold", "7"))

		f.commit(&west, Commit{Objects: changing("bank", epoch+1, "gold", "")})
		succeed(t, f.DropClaims(f.ctx, []Object{{Name: "bank", Epoch: epoch + 1}}))
		wantEqual(t, f.count("ss_shared_values")+f.count("ss_claims"), 0)
	})
}

func TestThousandsOfObjectsAreClaimedWrittenAndDropped(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		names := numbered("lot:", 1200)
		f.putObjects(names, valuesOf("a", "1"))
		wantEqual(t, f.count("ss_shared_values"), len(names))
		claimed := f.claim(2, names...)
		wantEqual(t, len(claimed), len(names))
		for _, o := range claimed {
			wantEqual(t, o.Values, valuesOf("a", "1"))
		}
		succeed(t, f.DropClaims(f.ctx, claimed))
		wantEqual(t, f.count("ss_claims"), 0)
	})
}

func numbered(prefix string, n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprintf("%s%07d", prefix, i))
	}
	return names
}

// A claim that races a commit sees all of it, or the commit is refused.
func TestAClaimAndACommitNeverBothWin(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		z := f.zone("town")
		f.claim(1, "bank")
		for epoch := uint64(1); epoch < 60; epoch++ {
			var committed error
			var group errgroup.Group
			group.Go(func() error {
				committed = f.Commit(f.ctx, nextCommit(z, Commit{Objects: changing("bank", epoch, "by", fmt.Sprint(epoch))}))
				return nil
			})
			for range epoch % 8 { // so that each is sometimes first
				f.object("bank")
			}
			seen := f.claim(epoch+1, "bank")[0].Values
			succeed(t, group.Wait())
			wantEqual(t, seen, f.object("bank"))
			wantEqual(t, seen["by"] == fmt.Sprint(epoch), committed == nil)
			if committed == nil {
				z.Commit++
			} else {
				wantIs(t, committed, ErrRefused)
			}
		}
	})
}

func TestListingsAgreeWithASortedList(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		long := strings.Repeat("z", MaxObjectName-1)
		names := []string{"a", "a ", "a  ", "a\x00", "a\x00\x00", "a\x00b", "a\x01", "a\t", "A", "a%", "a_", "ab", `a\`, "a'", "a?", "a\x7f", "aé", "ae\u0301", "a\uffff",
			"a🐉", "a\U0010ffff", "a\U0010ffffb", "b", "10", "9", "09", "1e1", " ", long, long + "\x00", long + "y", long + "z"}
		values := valuesOf("k", "1", "K", "2", "k\x00", `"🐉"`)
		f.putObjects(names, values)
		random, edges := rand.New(rand.NewPCG(1, 2)), append([]string{"", "", "aa", "c", "{"}, names...)
		for _, prefix := range edges {
			for _, after := range []string{"", prefix, edges[random.IntN(len(edges))], edges[random.IntN(len(edges))], long + "y"} {
				for _, descending := range []bool{false, true} {
					ask := Listing{prefix, after, []int{1, 3, 100}[random.IntN(3)], descending}
					order, behind := slices.Sorted(slices.Values(names)), 1
					if descending {
						slices.Reverse(order)
						behind = -1
					}
					var want []Object
					for _, name := range order {
						if strings.HasPrefix(name, prefix) && (after == "" || strings.Compare(name, after) == behind) && len(want) < ask.Limit {
							want = append(want, Object{Name: name, Values: values})
						}
					}

					if got := f.list(ask); !reflect.DeepEqual(got, want) {
						t.Fatalf("%#v gives %#v, not %#v", ask, got, want)
					}
				}
			}
		}
	})
}

func TestAListingThatIsTooLargeIsRefused(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		f.putObjects(numbered("big:", 17), valuesOf("v", strings.Repeat("x", MaxValue)))
		_, err := f.ListObjects(f.ctx, Listing{Prefix: "big:", Limit: 17})
		wantIs(t, err, ErrListTooLarge)
		wantEqual(t, len(f.list(Listing{Prefix: "big:", Limit: 15})), 15)
	})
}

// fillLots stores the objects lot:0000000 and up, with three values each. n is a power of ten.
func (f fixture) fillLots(n int) {
	f.t.Helper()
	const digits = "(SELECT '0' AS d UNION SELECT '1' UNION SELECT '2' UNION SELECT '3' UNION SELECT '4' UNION SELECT '5' UNION SELECT '6' UNION SELECT '7' UNION SELECT '8' UNION SELECT '9')"
	for _, prefix := range numbered("lot:", n/1000) {
		f.raw("INSERT INTO ss_shared_values SELECT CONCAT('lot:" + prefix[len(prefix)-4:] + "', a.d, b.d, c.d), k.d, '12345' FROM " +
			digits + " a, " + digits + " b, " + digits + " c, " + digits + " k WHERE k.d < '3' ORDER BY 1, 2")
	}
}

func lotListings() map[string]Listing {
	return map[string]Listing{
		"first":    {Prefix: "lot:", Limit: 20},
		"next":     {Prefix: "lot:", Limit: 20, After: "lot:0000500"},
		"last":     {Prefix: "lot:", Limit: 20, Descending: true},
		"previous": {Prefix: "lot:", Limit: 20, Descending: true, After: "lot:0000900"},
		"all":      {Limit: 20, Descending: true},
	}
}

func TestAListingReadsOnlyItsOwnRows(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		f.fillLots(10_000)
		for _, statistics := range []string{"SELECT 1", f.s.pick("ANALYZE", "ANALYZE TABLE ss_shared_values")} {
			f.raw(statistics)
			for name, ask := range lotListings() {
				wantEqual(t, len(f.list(ask)), ask.Limit)
				query, args := f.s.listQuery(ask)
				if f.s.mysql {
					if read := f.rowsRead(query, args); read > 20*ask.Limit {
						t.Errorf("%s: %d rows were read for %d objects", name, read, ask.Limit)
					}
				} else if plan := f.plan(query, args); strings.Contains(plan, "TEMP B-TREE") || strings.Count(plan, "SEARCH") != 2 {
					t.Errorf("%s: %s", name, plan)
				}
			}
		}
	})
}

// rowsRead is what a query costs on MySQL.
func (f fixture) rowsRead(query string, args []any) (read int) {
	f.t.Helper()
	conn, err := f.s.slow.Conn(f.ctx) // a new session, whose counts are 0
	succeed(f.t, err)
	defer conn.Close()
	_, err = conn.ExecContext(f.ctx, query, args...)
	succeed(f.t, err)
	succeed(f.t, eachRow(f.ctx, conn, `SHOW SESSION STATUS LIKE 'Handler\_read%'`, nil, func(rows *sql.Rows) error {
		var n int
		err := rows.Scan(new(string), &n)
		read += n
		return err
	}))
	return read
}

// plan is how SQLite runs a query.
func (f fixture) plan(query string, args []any) string {
	f.t.Helper()
	steps, err := readRows(f.ctx, f.s.db, "EXPLAIN QUERY PLAN "+query, args, func(rows *sql.Rows) (step string, err error) {
		err = rows.Scan(new(int), new(int), new(int), &step)
		return step, err
	})
	succeed(f.t, err)
	return strings.Join(steps, "; ")
}

// BenchmarkList lists 20 objects of three values, from either end and from the middle.
func BenchmarkList(b *testing.B) {
	for name, url := range map[string]func(testing.TB) string{"sqlite": testdb.SQLite, "mariadb": testdb.MariaDB, "mysql": testdb.MySQL} {
		for _, n := range []int{1000, 1_000_000} {
			b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
				f := newFixture(b, url(b))
				f.ctx = b.Context() // filling takes long
				f.fillLots(n)
				for _, name := range slices.Sorted(maps.Keys(lotListings())) {
					ask := lotListings()[name]
					b.Run(name, func(b *testing.B) {
						for b.Loop() {
							wantEqual(b, len(f.list(ask)), ask.Limit)
						}
					})
				}
			})
		}
	}
}

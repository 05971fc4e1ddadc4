//go:build linux

package soak_test

import (
	"database/sql"
	"fmt"
	"net/url"
	"testing"
	"time"

	_ "github.com/go-sql-driver/mysql"

	"github.com/superserver/superserver/internal/testing/servertest"
)

// The sample world's sums of gold.
const startGold, potionPrice, guildFee = 50, 5, 10

// stored reads the world's database, as the judge of what the server kept.
type stored struct {
	t  *testing.T
	db *sql.DB
}

func openStored(t *testing.T, database string) stored {
	u, err := url.Parse(database)
	must(t, err)
	db, err := sql.Open("mysql", fmt.Sprintf("%s@tcp(%s)%s", u.User, u.Host, u.Path))
	must(t, err)
	t.Cleanup(func() { db.Close() })
	return stored{t, db}
}

// number returns the one value of a query, with 0 for NULL.
func (s stored) number(query string, args ...any) int {
	s.t.Helper()
	var n sql.Null[int]
	must(s.t, s.db.QueryRow(query, args...).Scan(&n))
	return n.V
}

// awaitNone waits until a selection has no rows.
func (s stored) awaitNone(what, rows string) {
	s.t.Helper()
	servertest.Eventually(s.t, "the database has no "+what, func() bool {
		left := s.number("SELECT COUNT(*) FROM " + rows)
		if left > 0 {
			time.Sleep(100 * time.Millisecond)
		}
		return left == 0
	})
}

// checkTidy waits until the server has cleared up after players who have all gone.
func (s stored) checkTidy(long bool) {
	s.awaitNone("deleted character", "ss_deleted d JOIN ss_characters c ON c.id = d.character_id")
	s.awaitNone("deleted character's value", "ss_deleted JOIN ss_character_values USING (character_id)")
	s.awaitNone("deleted character's guild", "ss_shared_values WHERE object LIKE 'guild:"+hunters+"%'")
	s.awaitNone("job", "ss_jobs")
	s.awaitNone("auction lot", "ss_shared_values WHERE object LIKE 'lot:%'")
	s.awaitNone("instance", "ss_instances")
	s.awaitNone("instance's zone", "ss_zones WHERE name LIKE 'crypt%'")
	s.awaitNone("instance's value", "ss_zone_values WHERE zone LIKE 'crypt%'")
	if long { // a zone keeps an idle object for up to 25 s
		s.awaitNone("hold on a shared object", "ss_claims")
	}
}

// checkTraders checks that each pair of traders has the gold that it began with.
func (s stored) checkTraders() {
	t := s.t
	rows, err := s.db.Query(`SELECT SUBSTRING_INDEX(c.name, '-', 2) AS pair, SUM(CAST(v.value AS SIGNED))
		FROM ss_characters c LEFT JOIN ss_character_values v ON v.character_id = c.id AND v.name = 'gold'
		WHERE c.name LIKE ? GROUP BY pair`, traders+"%")
	must(t, err)
	defer rows.Close()
	pairs := 0
	for ; rows.Next(); pairs++ {
		var pair string
		var gold int
		if must(t, rows.Scan(&pair, &gold)); gold != 2*startGold {
			t.Errorf("the pair %s has %d gold, and began with %d", pair, gold, 2*startGold)
		}
	}
	if must(t, rows.Err()); pairs == 0 {
		t.Error("the database holds no traders")
	}
	t.Logf("checked the gold of %d pairs of traders", pairs)
}

// checkBands adds up what the bands' members carry, what their banks hold, and
// what the auction house has posted to members who are offline.
func (s stored) checkBands(counted map[string]int) {
	carried := func(key string) int {
		return s.number(`SELECT SUM(CAST(v.value AS SIGNED)) FROM ss_characters c
			JOIN ss_character_values v ON v.character_id = c.id WHERE c.name LIKE ? AND v.name = ?`, members+"%", key)
	}
	posted := func(item string) int {
		return s.number("SELECT SUM(CAST(JSON_VALUE(CONVERT(data USING utf8mb4), ?) AS SIGNED)) FROM ss_posts WHERE topic = 'auction'", "$.goods."+item)
	}
	const banks = " FROM ss_shared_values WHERE object LIKE 'guild:" + members + "%' AND name = 'gold'"
	characters, guilds := s.number("SELECT COUNT(*) FROM ss_characters WHERE name LIKE ?", members+"%"), s.number("SELECT COUNT(*)"+banks)
	potions := carried("item:potion") + posted("potion")
	gold := carried("gold") + s.number("SELECT SUM(CAST(value AS SIGNED))"+banks) + posted("gold")

	// An order whose verdict never came may or may not have been filled.
	if bought, ordered := counted[byMembers+"buy"], counted[orderedPotion]; potions < bought || potions > ordered {
		s.t.Errorf("the bands have %d potions, but ordered %d, of which %d were confirmed", potions, ordered, bought)
	}
	if want := characters*startGold - potions*potionPrice - guilds*guildFee; gold != want {
		s.t.Errorf("the bands have %d gold, and should have %d", gold, want)
	}
	s.t.Logf("checked the %d gold and %d potions of %d members in %d guilds", gold, potions, characters, guilds)
}

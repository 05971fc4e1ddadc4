package store

import (
	"context"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/testing/testdb"
)

func TestGameValuesLookAlikeOnEveryDatabase(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		f.raw("CREATE TABLE t (id INTEGER PRIMARY KEY " + f.s.pick("", "AUTO_INCREMENT") +
			", name VARCHAR(20), n BIGINT, x DOUBLE, r FLOAT, price DECIMAL(8,2), ok BOOLEAN, at DATETIME, day DATE, raw BLOB)")
		exec := func(query string, args ...any) [2]int64 {
			t.Helper()
			affected, id, err := f.Exec(f.ctx, query, args)
			succeed(t, err)
			return [2]int64{affected, id}
		}
		wantEqual(t, exec("INSERT INTO t VALUES (?,?,?,?,?,?,?,?,?,?); -- why?", nil, `🐉'\?`, float64(1<<53), 0.5, 0.1, 1.25, true,
			"2030-01-02 03:04:05", "2030-01-02", "\x00\xff"), [2]int64{1, 1})
		wantEqual(t, exec("insert into t (name) values (?)", 5.0), [2]int64{1, 2})
		wantEqual(t, exec("UPDATE t SET n = n"), [2]int64{2, 0})
		wantEqual(t, exec("CREATE INDEX by_name ON t (name)"), [2]int64{0, 0})

		columns, rows, err := f.Query(f.ctx, "SELECT * FROM t ORDER BY id LIMIT ?", []any{2.0})
		succeed(t, err)
		wantEqual(t, strings.Join(columns, " "), "id name n x r price ok at day raw")
		wantEqual(t, rows, [][]any{
			{int64(1), `🐉'\?`, int64(1 << 53), 0.5, 0.1, 1.25, int64(1), "2030-01-02 03:04:05", "2030-01-02", "\x00\xff"},
			{int64(2), "5", nil, nil, nil, nil, nil, nil, nil, nil},
		})
		wantEqual(t, f.rows(`WITH u AS (SELECT id FROM t) SELECT COUNT(*), SUM(id), AVG(id), 'a\' || '?;@ss_x', 'ss_sword' FROM u`),
			[][]any{{int64(2), int64(3), 1.5, `a\?;@ss_x`, "ss_sword"}})
		wantEqual(t, f.rows("SELECT 1 /*! , id FROM ss_accounts */"), [][]any{{int64(1)}})
	})
}

func TestScriptsAreKeptToTheirOwnTablesAndOneStatement(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		for query, phrase := range valuesOf(
			"SELECT * FROM ss_accounts", "belong to the server", "SELECT * FROM main.`SS_tokens`", "belong to the server",
			`SELECT * FROM "ss_lease"`, "belong to the server", "SELECT * FROM 'ss_lease'", "belong to the server",
			"DELETE FROM/**/[ss_posts]", "belong to the server", `SELECT 'a\', id FROM ss_accounts -- '`, "belong to the server",
			"BEGIN", "not allowed", "start transaction", "not allowed", "SET autocommit = 0", "not allowed",
			"PRAGMA query_only = 0", "not allowed", "LOCK TABLES t WRITE", "not allowed", "USE mysql", "not allowed",
			"CREATE TEMPORARY TABLE t (n INT)", "not allowed", "CREATE TABLE temp.t (n INT)", "not allowed", "CALL p()", "not allowed",
			"SELECT @a := 1", "not allowed", "SELECT get_lock('a', 0)", "not allowed", "SELECT LAST_INSERT_ID()", "db.exec returns",
			"SELECT 1; BEGIN", "exactly one", " -- nothing", "exactly one", "SELECT 'a", "never closed", "SELECT ?", "1 ? but 0",
			"SELECT "+strings.Repeat("1", maxGameSQL), "the limit is",
		) {
			_, _, err := f.Query(f.ctx, query, nil)
			wantMessage(t, err, phrase)
			_, _, err = f.Exec(f.ctx, query, nil)
			wantMessage(t, err, phrase)
		}
		_, _, err := f.Query(f.ctx, "WITH u AS (SELECT 1) DELETE FROM t", nil)
		wantMessage(t, err, "use db.exec")
		_, _, err = f.Exec(f.ctx, "SELECT 1", nil)
		wantMessage(t, err, "use db.query")
		for _, arg := range []any{math.NaN(), []int{1}, strings.Repeat("x", maxStatement+1)} {
			_, _, err = f.Query(f.ctx, "SELECT ?", []any{arg})
			wantMessage(t, err, "value")
		}
	})
}

// tens makes a table whose joins with itself have 10, 100, 1,000… rows.
func tens(f fixture, joins int) string {
	f.raw("CREATE TABLE IF NOT EXISTS tens AS SELECT 0 AS n" + strings.Repeat(" UNION ALL SELECT 1", 9))
	from := " FROM tens a"
	for i := 1; i < joins; i++ {
		from += ", tens " + string(rune('a'+i))
	}
	return from
}

func TestResultsAreBounded(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		wantEqual(t, len(f.rows("SELECT a.n"+tens(f, 4))), maxGameRows)
		for _, query := range []string{
			"SELECT a.n" + tens(f, 12), "SELECT a.n" + tens(f, 12) + " LIMIT 99999999999",
			"SELECT " + f.s.pick("zeroblob(1000000)", "REPEAT('x', 1000000)") + tens(f, 2),
			"SELECT " + f.s.pick("zeroblob(900000000)", "REPEAT('x', 9000000)"),
		} {
			_, _, err := f.Query(f.ctx, query, nil)
			wantIs(t, err, errResultTooBig)
		}
		wantEqual(t, len(f.rows("SELECT 1")), 1)
	})
}

func TestAnEndlessResultIsRefusedEvenIfItsStatementCannotBeKilled(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testdb.MariaDB(t))
	query := "SELECT a.n" + tens(f, 12) + " LIMIT 99999999999"
	f.s.reads.SetMaxOpenConns(1)
	killers, err := f.s.reads.Conn(f.ctx)
	succeed(t, err)
	defer killers.Close()
	_, _, err = f.Query(f.ctx, query, nil)
	wantIs(t, err, errResultTooBig)
}

func TestSlowScriptsAreStoppedAndCommitsGoOn(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		slow := "SELECT " + f.s.pick("SUM(a.n + l.n)", "SLEEP(600)") + tens(f, map[bool]int{false: 12, true: 1}[f.s.mysql])
		z := f.zone("town")
		ctx, cancel := context.WithCancel(f.ctx)
		defer cancel()
		const calls = 2 * gamePoolSize
		results := make(chan error, calls)
		for i := range calls {
			go func() {
				var err error
				if i < 2 {
					_, _, err = f.Exec(ctx, "INSERT INTO tens "+slow, nil)
				} else {
					_, _, err = f.Query(ctx, slow, nil)
				}
				results <- err
			}()
		}
		f.until("the scripts fill their pool", func() bool { return f.s.game.Stats().InUse == gamePoolSize })
		f.commit(&z, Commit{Values: valuesOf("a", "1")})
		cancel()
		for range calls {
			wantRetryable(t, <-results)
		}

		f.s.timeout = 100 * time.Millisecond
		_, _, err := f.Query(f.ctx, slow, nil)
		wantMessage(t, err, "did not finish within")
		f.s.timeout = defaultTimeout
		wantEqual(t, f.rows("SELECT COUNT(*) FROM tens"), [][]any{{int64(10)}})
		if f.s.mysql {
			f.until("the server drops the statements", func() bool {
				running, err := readColumn(f.ctx, f.s.reads, "SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND state = 'User sleep'")
				return err == nil && len(running) == 0
			})
		}
	})
}

func FuzzSplitSQL(f *testing.F) {
	f.Add("CREATE TRIGGER t BEGIN SELECT 'a;''' /* ; */; END; -- x\nDELIMITER $$\nSELECT `a`$$", true)
	f.Add("SELECT 1 -/**/- 2 # '\n; /*!1*/", false)
	f.Fuzz(func(t *testing.T, text string, native bool) {
		all, err := splitSQL(text, native)
		if err != nil || strings.Contains(strings.ToUpper(text), "DELIMITER") {
			return
		}
		// What is sent must read as what was checked.
		for _, st := range all {
			again, err := splitSQL(st.text, native)
			succeed(t, err)
			wantEqual(t, len(again), 1)
			wantEqual(t, again[0].tokens, st.tokens)
		}
	})
}

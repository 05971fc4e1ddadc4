package store

import (
	"bytes"
	"database/sql"
	"fmt"
	"log/slog"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/testing/testdb"
)

// The dumps in testdata are what each schema wrote. Once it is released they
// never change: every later release has to open them.
func TestADatabaseOfEachSchemaOpens(t *testing.T) {
	t.Parallel()
	for version := 1; version <= schemaVersion; version++ {
		t.Run(fmt.Sprint(version), func(t *testing.T) {
			testdb.Each(t, func(t *testing.T, url string) {
				restoreDump(t, url, version)
				var log bytes.Buffer
				f := hold(t, openStore(t, Config{URL: url, Log: slog.New(slog.NewTextHandler(&log, nil))}))
				succeed(t, f.MigrateWorld(f.ctx, folderOf("001_notes.sql", createNotes+"INSERT INTO notes VALUES (1, 'kept');")))
				wantEqual(t, f.notes(), []string{"kept"})
				wantEqual(t, strings.Contains(log.String(), "001_notes.sql"), false)
				if version == 1 {
					f.addSchemaTwoData()
				}
				f.wantSchemaOneData()
				f.wantSchemaTwoData()
			})
		})
	}
}

func TestAnUpgradeOfSchemaOneThatDiedAtAnyStepCanBeRepeated(t *testing.T) {
	t.Parallel()
	testdb.EachServer(t, func(t *testing.T, url string) {
		restoreDump(t, url, 1)
		text, err := schemaFiles.ReadFile("schema/mysql/0002_worlds.sql")
		succeed(t, err)
		proxy, steps := testdb.NewProxy(t, url), regexp.MustCompile(`(?m)^[A-Z][^(;\n]*`).FindAllString(string(text), -1)
		wantEqual(t, len(steps) >= 7, true)
		for _, step := range steps {
			proxy.LoseReplyTo(step)
			wantOpenError(t, Config{URL: proxy.URL()}, "try again")
		}
		proxy.Lose("INSERT INTO ss_schema (version_id, is_applied) VALUES (2")
		wantOpenError(t, Config{URL: proxy.URL()}, "try again")
		f := newFixture(t, url)
		f.addSchemaTwoData()
		f.wantSchemaOneData()
		f.wantSchemaTwoData()
	})
}

func TestAnUpgradeOfSQLiteThatFailsAtItsEndChangesNothing(t *testing.T) {
	t.Parallel()
	url := testdb.SQLite(t)
	restoreDump(t, url, 1)
	db := sqlitePool(fileURI(strings.TrimPrefix(url, "sqlite:"), ""), 1)
	defer db.Close()
	_, err := db.Exec("CREATE TRIGGER fail BEFORE INSERT ON ss_schema WHEN NEW.version_id = 2 BEGIN SELECT RAISE(ABORT, 'cut short'); END")
	succeed(t, err)
	wantOpenError(t, Config{URL: url}, "cut short", "try again")
	_, err = db.Exec("SELECT * FROM ss_shared_values")
	wantMessage(t, err, "no such table")
	_, err = db.Exec("DROP TRIGGER fail")
	succeed(t, err)
	newFixture(t, url).wantSchemaOneData()
}

func TestACopyAndABackupHaveEveryTable(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, url string) {
		source := testdb.SQLite(t)
		restoreDump(t, source, schemaVersion)
		from := openStore(t, Config{URL: source})
		if path, isFile := strings.CutPrefix(url, "sqlite:"); isFile {
			succeed(t, from.Backup(t.Context(), path))
		} else {
			succeed(t, Copy(t.Context(), from, openStore(t, Config{URL: url}), folderOf("001_notes.sql", createNotes+"INSERT INTO notes VALUES (1, 'kept');")))
		}
		f := newFixture(t, url)
		f.wantSchemaOneData()
		f.wantSchemaTwoData()
	})
}

func (f fixture) wantSchemaOneData() {
	t := f.t
	z := f.zone("town")
	wantEqual(t, z, Zone{Name: "town", Epoch: 2, Commit: 2, Values: valuesOf("weather", `"rain"`)})
	wantEqual(t, f.character("ÁNA"), Character{ID: 1, Name: "Ána", Role: "admin", Epoch: 2, Location: Location{"town", 12.5, 8.1, 0, 1.5},
		Values: valuesOf("gold", "9007199254740992", "Gold", "1", "bag", `{"items":["🗡","it's"]}`)})
	f.commit(&z, Commit{Posts: []Post{{To: 1}}})
	wantEqual(t, f.posts(1), []Post{{1, 1, "gift", `{"gold":5}`, 2}, {ID: 3, To: 1}})

	ana, _, err := f.s.AccountByToken(f.ctx, [32]byte{1, 0xff})
	succeed(t, err)
	wantEqual(t, ana.PasswordHash, "a hash")
	bob, err := f.s.AccountByExternalID(f.ctx, "steam:7")
	succeed(t, err)
	wantEqual(t, bob.BanReason, "cheating")
	wantEqual(t, f.character("new").ID, 3)
}

// firstSerial is the first epoch of a world's first start.
const firstSerial = 1<<40 + 1

func dumpedRuns() (crypt, house Instance) {
	return Instance{"crypt#1.2", firstSerial + 1, "crypt", "party:🐉", Closed}, Instance{"house#1.3", firstSerial + 2, "house", "uid:2", Running}
}

// addSchemaTwoData puts rows in the tables that schema 2 added to the dump of schema 1.
func (f fixture) addSchemaTwoData() {
	f.start()
	crypt, house := dumpedRuns()
	z, bob := f.zone("field"), f.character("bob")
	f.claim(firstSerial, "guild:🐉")
	f.commit(&z, Commit{
		Objects: changing("guild:🐉", firstSerial, "gold", "5", "Gold", `"it's"`), Instances: []Instance{crypt, house},
		Characters: []CharacterChange{{ID: bob.ID, Epoch: bob.Epoch, Location: Location{crypt.Zone, 1, 2, 0, 0}, Return: &Location{"field", 0.1, 8.5, 1, 90}}},
		Jobs:       []Job{{Name: "expire", Args: `{"lot":"🗡"}`, Due: 1}, {Name: "reset", Cron: "0 4 * * * Europe/Berlin", Due: 1893553200000}, {Name: "done"}},
	})
	f.commit(&z, Commit{JobRuns: []JobRun{{Job{ID: 1, Due: 1}, &Job{Due: 2, Failures: 3, Error: "boom"}}, {Job: Job{ID: 3}}}})
	z = f.instance(crypt, false)
	f.commit(&z, Commit{Values: valuesOf("slain", "true"), Stage: Closed})
	z = f.instance(house, true)
	f.commit(&z, Commit{Kept: z.Kept, Values: valuesOf("chair", `"oak"`)})
}

func (f fixture) wantSchemaTwoData() {
	t := f.t
	for _, table := range dataTables() {
		if f.count(table) == 0 {
			t.Errorf("%s has no rows", table)
		}
	}
	crypt, house := dumpedRuns()
	wantEqual(t, f.start(), Start{2, []Instance{crypt, house}, map[string]JobCount{"expire": {1, 1, "boom"}, "reset": {Stored: 1}}})
	wantEqual(t, f.list(Listing{Prefix: "guild:", Limit: 9}), changing("guild:🐉", 0, "gold", "5", "Gold", `"it's"`))
	wantEqual(t, f.instance(crypt, false).Values, valuesOf("slain", "true"))
	wantEqual(t, f.instance(house, true).Values, valuesOf("chair", `"oak"`))
	wantEqual(t, f.character("bob").Return, Location{"field", 0.1, 8.5, 1, 90})
	z := f.zone("field")
	f.commit(&z, Commit{Jobs: []Job{{Name: "new"}}})
	f.wantJobs(Job{ID: 4, Name: "new"}, Job{1, "expire", `{"lot":"🗡"}`, "", 2, 3, "boom"}, Job{ID: 2, Name: "reset", Cron: "0 4 * * * Europe/Berlin", Due: 1893553200000})
}

func dumpFile(version int, mysql bool) string {
	if mysql {
		return fmt.Sprintf("testdata/schema%d.mysql.sql", version)
	}
	return fmt.Sprintf("testdata/schema%d.sqlite.sql", version)
}

func restoreDump(t *testing.T, url string, version int) {
	var db *sql.DB
	path, isFile := strings.CutPrefix(url, "sqlite:")
	if isFile {
		succeed(t, createPrivate(path))
		db = sqlitePool(fileURI(path, ""), 1)
	} else {
		cfg, _, err := parseMySQL(strings.TrimPrefix(url, "mysql://"))
		succeed(t, err)
		cfg.Timeout = patience
		db = newStore(Config{}).mysqlPool(cfg, 1)
	}
	defer db.Close()
	conn, err := db.Conn(t.Context())
	succeed(t, err)
	defer conn.Close()
	text, err := os.ReadFile(dumpFile(version, !isFile))
	succeed(t, err)
	statements, err := splitSQL(string(text), !isFile)
	succeed(t, err)
	for _, st := range statements {
		_, err := conn.ExecContext(t.Context(), st.text)
		succeed(t, err)
	}
}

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
				f.addDataAfter(version)
				f.wantAllData()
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
		f.addDataAfter(1)
		f.wantAllData()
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
		newFixture(t, url).wantAllData()
	})
}

func dumpFile(version int, mysql bool) string {
	if mysql {
		return fmt.Sprintf("testdata/schema%d.mysql.sql", version)
	}
	return fmt.Sprintf("testdata/schema%d.sqlite.sql", version)
}

// restoreDump runs further statements after the dump's.
func restoreDump(t *testing.T, url string, version int, more ...string) {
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
	statements, err := splitSQL(string(text)+"\n"+strings.Join(more, ";\n"), !isFile)
	succeed(t, err)
	for _, st := range statements {
		_, err := conn.ExecContext(t.Context(), st.text)
		succeed(t, err)
	}
}

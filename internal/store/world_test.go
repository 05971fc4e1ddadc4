package store

import (
	"bytes"
	"log/slog"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/superserver/superserver/internal/testing/testdb"
)

func (f fixture) notes() (all []string) {
	f.t.Helper()
	for _, row := range f.rows("SELECT note FROM notes ORDER BY n") {
		all = append(all, row[0].(string))
	}
	return all
}

const createNotes = "CREATE TABLE notes (n INT, note VARCHAR(40));\n"

func TestMigrationsRunOnceAsDesignersWriteThem(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("INSERT INTO notes VALUES (3, '🐉')")
		succeed(t, err)
		folder := folderOf(
			"1_notes.SQL", "\ufeff--it's first;\r\nBEGIN;\r\n"+createNotes+"/* ; */ INSERT INTO notes VALUES (1, 'a;\r\n''b?\\');;\r\nCOMMIT;\r\n-- end",
			"2_goose.sql", "-- +goose Up\nUPDATE notes SET n = n + 1;\n-- +goose Down\nDROP TABLE notes;",
			"10_wide.sql", wide, "11_empty.sql", "",
			"12_trigger.sql", "this is replaced by the variants",
			"12_trigger.sqlite.sql", "CREATE TABLE log (n INT); CREATE TRIGGER t AFTER INSERT ON log BEGIN\n"+
				"INSERT INTO notes VALUES (CASE WHEN 1 THEN 4 END, 'it''s'); END; INSERT INTO log VALUES (1);",
			"12_trigger.mysql.sql", "CREATE TABLE log (n INT); CREATE TRIGGER t AFTER INSERT ON log FOR EACH ROW BEGIN\n"+
				"IF 1 THEN INSERT INTO notes VALUES (CASE WHEN 1 THEN 4 END, 'it\\'s'); END IF; END; /*!40101 SET @n = 1 */;\n"+
				"DELIMITER $$\nCREATE PROCEDURE p() BEGIN INSERT INTO log VALUES (@n); END$$\nDELIMITER ;\nCALL p();",
			"README.md", "not SQL", "._1_notes.sql", "\x00", "2_goose.down.sql", "DROP TABLE notes")
		want := []string{"a;\n'b?\\", "🐉", "it's"}
		var log bytes.Buffer
		f.s.log = slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelWarn}))
		for range 2 {
			succeed(t, f.MigrateWorld(f.ctx, folder))
			wantEqual(t, f.notes(), want)
			folder["2_goose.sql"].Data = []byte("update notes\r\n  set n = n+1 -- laid out anew")
		}
		wantEqual(t, log.String(), "")

		folder["2_goose.sql"].Data = []byte("DELETE FROM notes")
		succeed(t, f.MigrateWorld(f.ctx, folder))
		wantEqual(t, f.notes(), want)
		wantEqual(t, strings.Contains(log.String(), "2_goose.sql"), true)
		succeed(t, f.MigrateWorld(f.ctx, nil))
		succeed(t, f.MigrateWorld(f.ctx, os.DirFS(t.TempDir()+"/absent")))
	})
}

func TestAFailedMigrationIsNamedAndCanBeMended(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		const start = createNotes + "INSERT INTO notes VALUES (1, 'a');\n\n"
		for bad, phrase := range valuesOf("SELECT 'a", "line 4", "DROP TABLE ss_posts", "belong to the server", "USE mysql", "remove it", "\xe9", "UTF-8") {
			wantMessage(t, f.MigrateWorld(f.ctx, folderOf("1.sql", start+bad)), "migrations/1.sql", phrase)
		}
		for _, bad := range []string{"INSERT INTO notes VALUS\n(2,\n'b')", createNotes, createNotes} {
			wantMessage(t, f.MigrateWorld(f.ctx, folderOf("1.sql", start+bad)), "migrations/1.sql:4: statement 3")
		}
		if f.s.mysql {
			wantMessage(t, f.MigrateWorld(f.ctx, folderOf("1.sql", "DO 1; "+start)), "first 2 statements", "changed")
		}
		succeed(t, f.MigrateWorld(f.ctx, folderOf("1.sql", start+"INSERT INTO notes VALUES (2, 'b')")))
		wantEqual(t, f.notes(), []string{"a", "b"})
	})
}

func TestAMigrationThatDiedResumesWithNothingDoneTwice(t *testing.T) {
	throughProxy(t, func(t *testing.T, f fixture, proxy *testdb.Proxy, _ string) {
		folder := folderOf("1.sql", "SET @a = 'a'; CREATE TABLE notes (n INT); ALTER TABLE notes ADD note VARCHAR(9);"+
			"INSERT INTO notes VALUES (1, @a); CREATE INDEX i ON notes (n); INSERT INTO notes VALUES (2, 'b')")
		for _, at := range []string{"CREATE TABLE", "ALTER TABLE", "INSERT INTO notes", "COMMIT", "CREATE INDEX"} {
			lost := proxy.LoseReplyTo(at)
			wantRetryable(t, f.MigrateWorld(f.ctx, folder))
			f.await(lost)
		}
		succeed(t, f.MigrateWorld(f.ctx, folder))
		wantEqual(t, f.notes(), []string{"a", "b"})
	})
}

func TestRebuildingASQLiteTableKeepsItsChildren(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	succeed(t, f.MigrateWorld(f.ctx, folderOf(
		"1.sql", "CREATE TABLE p (id INT PRIMARY KEY); CREATE TABLE notes (n INT REFERENCES p ON DELETE CASCADE, note TEXT);"+
			"INSERT INTO p VALUES (1); INSERT INTO notes VALUES (1, 'a')",
		"2.sql", "PRAGMA foreign_keys = OFF; BEGIN; CREATE TABLE q (id INT PRIMARY KEY); INSERT INTO q SELECT id FROM p;"+
			"DROP TABLE p; ALTER TABLE q RENAME TO p; COMMIT")))
	wantEqual(t, f.notes(), []string{"a"})
	_, _, err := f.Exec(f.ctx, "INSERT INTO notes VALUES (2, 'b')", nil)
	wantMessage(t, err, "FOREIGN KEY")
}

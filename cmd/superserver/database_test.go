package main

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// releasedDatabase returns the path of a SQLite database of schema 1, in which Ána has an account.
func releasedDatabase(t *testing.T) string {
	dump, err := os.ReadFile("../../internal/store/testdata/schema1.sqlite.sql")
	noError(t, err)
	path := filepath.Join(t.TempDir(), "superserver.db")
	_, err = openSQLite(t, path).Exec(string(dump))
	noError(t, err)
	return path
}

func openSQLite(t *testing.T, path string) *sql.DB {
	db, err := sql.Open("sqlite", path)
	noError(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

// printed runs a command, which must succeed, and returns its standard output.
func printed(t *testing.T, args ...string) string {
	t.Helper()
	out, err := os.Create(filepath.Join(t.TempDir(), "out"))
	noError(t, err)
	defer out.Close()
	defer func(was *os.File) { os.Stdout = was }(os.Stdout)
	os.Stdout = out
	if status := run(args); status != 0 {
		t.Fatalf("%q exited with %d", args, status)
	}
	text, err := os.ReadFile(out.Name())
	noError(t, err)
	return string(text)
}

func TestABackupUpgradesNeitherTheDatabaseNorItsCopy(t *testing.T) {
	path, backup := releasedDatabase(t), filepath.Join(t.TempDir(), "backup.db")
	printed(t, "backup", backup, "--data", filepath.Dir(path))
	for _, file := range []string{path, backup} {
		var schema, accounts int
		noError(t, openSQLite(t, file).QueryRow("SELECT MAX(version_id), (SELECT COUNT(*) FROM ss_accounts) FROM ss_schema").Scan(&schema, &accounts))
		if schema != 1 || accounts != 2 {
			t.Errorf("%s has schema %d and %d accounts", file, schema, accounts)
		}
	}
}

func TestAnExportCanDoNothingToATerminal(t *testing.T) {
	path := releasedDatabase(t)
	_, err := openSQLite(t, path).Exec("UPDATE ss_character_values SET value = ? WHERE name = 'bag'", "\"\u009b2J\u202e\"")
	noError(t, err)
	if export := printed(t, "account", "export", "Ána", "--data", filepath.Dir(path)); !strings.Contains(export, `"bag": "\u009b2J\u202e"`) {
		t.Errorf("got %q", export)
	}
}

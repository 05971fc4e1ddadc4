package store

import (
	"bytes"
	"database/sql"
	"log/slog"
	"os"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/testing/testdb"
)

// The dumps in testdata are what schema 1 wrote. They never change: every
// later release has to open them.
func TestADatabaseOfSchemaOneOpens(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, url string) {
		restoreDump(t, url)
		var log bytes.Buffer
		f := hold(t, openStore(t, Config{URL: url, Log: slog.New(slog.NewTextHandler(&log, nil))}))
		succeed(t, f.MigrateWorld(f.ctx, folderOf("001_notes.sql", createNotes+"INSERT INTO notes VALUES (1, 'kept');")))
		wantEqual(t, f.notes(), []string{"kept"})
		wantEqual(t, strings.Contains(log.String(), "001_notes.sql"), false)

		z := f.zone("town")
		wantEqual(t, z, Zone{Name: "town", Epoch: 2, Commit: 2, Values: valuesOf("weather", `"rain"`)})
		wantEqual(t, f.character("ÁNA"), Character{ID: 1, Account: 1, Name: "Ána", Role: "admin", Epoch: 2, Location: Location{"town", 12.5, 8.1, 0, 1.5},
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
	})
}

// restoreDump makes a database of schema 1, and runs further statements on it.
func restoreDump(t *testing.T, url string, more ...string) {
	var db *sql.DB
	file := "testdata/schema1.sqlite.sql"
	path, isFile := strings.CutPrefix(url, "sqlite:")
	if isFile {
		succeed(t, createPrivate(path))
		db = sqlitePool(fileURI(path, ""), 1)
	} else {
		cfg, _, err := parseMySQL(strings.TrimPrefix(url, "mysql://"))
		succeed(t, err)
		cfg.Timeout = patience
		db, file = newStore(Config{}).mysqlPool(cfg, 1), "testdata/schema1.mysql.sql"
	}
	defer db.Close()
	conn, err := db.Conn(t.Context())
	succeed(t, err)
	defer conn.Close()
	text, err := os.ReadFile(file)
	succeed(t, err)
	statements, err := splitSQL(string(text)+"\n"+strings.Join(more, ";\n"), !isFile)
	succeed(t, err)
	for _, st := range statements {
		_, err := conn.ExecContext(t.Context(), st.text)
		succeed(t, err)
	}
}

package store

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/testing/testdb"
)

func wantOpenError(t *testing.T, cfg Config, phrases ...string) {
	t.Helper()
	_, err := Open(t.Context(), cfg)
	wantMessage(t, err, phrases...)
	if strings.Contains(err.Error(), "hunter2") {
		t.Fatalf("the password shows: %v", err)
	}
}

func TestABadURLIsExplainedWithoutItsPassword(t *testing.T) {
	for address, phrase := range map[string]string{
		"postgres://u:hunter2@127.0.0.1/db":                  "not understood",
		"u:hunter2@tcp(127.0.0.1)/db":                        "not understood",
		"sqlite:":                                            "not understood",
		"mysql://u:hunter2/db":                               "no user",
		"mysql://u:hunter2@127.0.0.1":                        "no database",
		"mysql://u:hunter2@127.0.0.1:x/db":                   "malformed",
		"mysql://u:hunter2@127.0.0.1:99999/db":               "port",
		"mysql://u@127.0.0.1/db?password=hunter2":            "unknown option",
		"mysql://u:hunter2@127.0.0.1/db?tls=maybe":           "use true",
		"mysql://u:hunter2@127.0.0.1/db?ca=absent":           "cannot read",
		"mysql://u:hunter2@127.0.0.1/db?ca=store.go":         "no PEM certificate",
		"mysql://u:hunter2@127.0.0.1/db?ca=a&tls=false":      "needs tls=true",
		"mysql://u:hunter2@/db?socket=" + t.TempDir() + "/s": "server is running",
	} {
		wantOpenError(t, Config{URL: address}, phrase)
	}
}

func TestTLSIsPreferredOnlyAcrossANetwork(t *testing.T) {
	for address, want := range map[string]bool{"u@db.example/x": true, "u@db.example/x?tls=false": false, "u@[::1]/x": false, "u@localhost/x": false} {
		cfg, _, err := parseMySQL(address)
		succeed(t, err)
		wantEqual(t, cfg.TLS != nil, want)
	}
}

func TestAnyPasswordWorksAndAWrongOneIsExplained(t *testing.T) {
	everywhereOnServers(t, func(t *testing.T, f fixture, address string) {
		_, place, _ := strings.Cut(address, "@")
		_, name, _ := strings.Cut(place, "/")
		for i, password := range []string{"hunter2@/:?#%", "hunter2%41 é+"} {
			user := fmt.Sprint(name, "u", i)
			f.raw("CREATE USER " + user + "@'127.0.0.1' IDENTIFIED BY '" + password + "'")
			wantOpenError(t, Config{URL: "mysql://" + user + ":" + password + "@" + place}, "GRANT ALL")
			f.raw("GRANT SELECT, INSERT, UPDATE, DELETE ON " + name + ".* TO " + user + "@'127.0.0.1'")
			for _, written := range []string{password, url.PathEscape(password)} {
				s := openStore(t, Config{URL: "MariaDB://" + user + ":" + written + "@" + place})
				succeed(t, s.Ping(f.ctx))
				wantEqual(t, strings.Contains(s.String(), "hunter2"), false)
			}
			wantOpenError(t, Config{URL: "mysql://" + user + ":hunter2@" + place}, "check the user and password")
		}
		wantOpenError(t, Config{URL: address + "-new", MustExist: true}, "CREATE DATABASE")
		newFixture(t, address+"-new").zone("town")
	})
}

func everywhereOnServers(t *testing.T, test func(t *testing.T, f fixture, address string)) {
	t.Parallel()
	testdb.EachServer(t, func(t *testing.T, address string) { test(t, newFixture(t, address), address) })
}

func TestTLSSocketsAndRiskySettings(t *testing.T) {
	t.Parallel()
	web := httptest.NewTLSServer(nil) // only for its certificate, which names 127.0.0.1
	web.Close()
	key, err := x509.MarshalPKCS8PrivateKey(web.TLS.Certificates[0].PrivateKey)
	succeed(t, err)
	certFile, keyFile := filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	succeed(t, os.WriteFile(certFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: web.Certificate().Raw}), 0o600))
	succeed(t, os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	server := testdb.Start(t, testdb.KindMariaDB, "--ssl-cert="+certFile, "--ssl-key="+keyFile, "--innodb-flush-log-at-trx-commit=2",
		"--max-allowed-packet=4M", "--autocommit=0", "--sql-mode=ANSI,NO_BACKSLASH_ESCAPES", "--wait-timeout=1")
	address := server.Database(t)

	var log bytes.Buffer
	f := hold(t, openStore(t, Config{URL: address + "?ca=" + certFile, Log: slog.New(slog.NewTextHandler(&log, nil))}))
	wantEqual(t, strings.Contains(log.String(), "innodb_flush_log_at_trx_commit=1"), true)
	var name, cipher string
	succeed(t, f.s.db.QueryRow("SHOW STATUS LIKE 'Ssl_cipher'").Scan(&name, &cipher))
	wantEqual(t, cipher != "", true)
	z, values := f.zone("town"), valuesOf()
	for i := range 20 {
		values[fmt.Sprint(i)] = strings.Repeat(`\'`, MaxValue/2)
	}
	f.commit(&z, Commit{Values: values})
	wantEqual(t, f.zone("town").Values, values)

	wantOpenError(t, Config{URL: address + "?tls=true"}, "?ca=FILE")
	wantOpenError(t, Config{URL: testdb.MariaDB(t) + "?tls=true"}, "turn on TLS")
	succeed(t, openStore(t, Config{URL: "mysql://root@/test1?socket=" + server.Socket()}).Ping(f.ctx))
	f.raw("SET GLOBAL max_allowed_packet = 1048576")
	wantOpenError(t, Config{URL: address}, "max_allowed_packet=16M")
}

func TestSQLiteFilesArePrivateDurableAndWhereAsked(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a b#c%41&é'")
	if runtime.GOOS != "windows" {
		dir += "?mode=ro"
	}
	wantOpenError(t, Config{Dir: dir, MustExist: true}, "no database at")
	f := hold(t, openStore(t, Config{Dir: dir}))
	f.zone("town")
	for pragma, want := range valuesOf("journal_mode", "wal", "synchronous", "2", "foreign_keys", "1") {
		got, err := readColumn(f.ctx, f.s.db, "PRAGMA "+pragma)
		succeed(t, err)
		wantEqual(t, got, []string{want})
	}
	entries, err := os.ReadDir(dir)
	succeed(t, err)
	wantEqual(t, len(entries), 4) // the database, its log and index, and the lease's lock
	for _, entry := range entries {
		info, err := entry.Info()
		succeed(t, err)
		if runtime.GOOS != "windows" {
			wantEqual(t, info.Mode(), 0o600)
		}
	}
	other := filepath.Join(dir, "notes.txt")
	succeed(t, os.WriteFile(other, bytes.Repeat([]byte("text "), 100), 0o600))
	wantOpenError(t, Config{URL: "sqlite:" + other}, "not a SQLite database")
	wantOpenError(t, Config{Dir: other}, "choose a folder")
}

func TestTheSchemaSurvivesARerunButNotTheFuture(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, address string) {
		f := newFixture(t, address)
		z := f.zone("town")
		f.commit(&z, Commit{Values: valuesOf("a", "1")})
		f.raw("DELETE FROM ss_schema")
		f.raw("DROP TABLE ss_posts")
		openStore(t, Config{URL: address})
		f.commit(&z, Commit{Posts: []Post{{To: 1}}})
		wantEqual(t, f.zone("town").Values, valuesOf("a", "1"))

		tables, err := f.s.contentTables(f.ctx, f.s.reads)
		succeed(t, err)
		slices.Sort(tables)
		wantEqual(t, tables, slices.Sorted(slices.Values(dataTables())))
		files, err := fs.ReadDir(schemaFiles, f.s.pick("schema/sqlite", "schema/mysql"))
		succeed(t, err)
		wantEqual(t, len(files), schemaVersion)

		f.raw("INSERT INTO ss_schema (version_id, is_applied) VALUES (?, 1)", schemaVersion+1)
		wantOpenError(t, Config{URL: address}, "newer than", "upgrade")
	})
}

func TestAStartThatDiedWhileMigratingCanBeRepeated(t *testing.T) {
	t.Parallel()
	testdb.EachServer(t, func(t *testing.T, address string) {
		proxy := testdb.NewProxy(t, address)
		for _, at := range []string{"CREATE TABLE IF NOT EXISTS ss_schema", "CREATE TABLE IF NOT EXISTS ss_zones", "INSERT IGNORE INTO ss_lease", "EXECUTE ss_change"} {
			proxy.LoseReplyTo(at)
			wantOpenError(t, Config{URL: proxy.URL()}, "try again")
		}
		newFixture(t, address).character("ana")
	})
}

func TestAnUpgradeThatMeetsADeadlockIsTriedAgain(t *testing.T) {
	t.Parallel()
	testdb.EachServer(t, func(t *testing.T, url string) {
		f := hold(t, openStore(t, Config{URL: url}))
		f.raw("DELETE FROM ss_schema")
		f.raw("CREATE TABLE tries (n INT) ENGINE = MEMORY") // which no rollback empties
		f.raw(`CREATE TRIGGER deadlock BEFORE INSERT ON ss_schema FOR EACH ROW BEGIN
			INSERT INTO tries VALUES (1);
			IF (SELECT COUNT(*) FROM tries) < 3 THEN SIGNAL SQLSTATE '40001' SET MYSQL_ERRNO = 1213; END IF;
		END`)
		version, err := openStore(t, Config{URL: url}).storedVersion(f.ctx)
		succeed(t, err)
		wantEqual(t, version, schemaVersion)
	})
}

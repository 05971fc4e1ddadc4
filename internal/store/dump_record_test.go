package store

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/testing/testdb"
	"github.com/superserver/superserver/internal/testing/testtool"
)

// With SUPERSERVER_RECORD_DUMP=1, this first writes the newest schema's dumps, from those of the one before.
func TestTheNewestDumpHasTodaysColumns(t *testing.T) {
	t.Parallel()
	for name, create := range map[string]func(testing.TB) string{"sqlite": testdb.SQLite, "mariadb": testdb.MariaDB} {
		t.Run(name, func(t *testing.T) {
			if os.Getenv("SUPERSERVER_RECORD_DUMP") != "" {
				recordDump(t, create(t))
			}
			url := create(t)
			restoreDump(t, url, schemaVersion)
			if got, want := newFixture(t, url).columns(), newFixture(t, create(t)).columns(); got != want {
				t.Fatalf("the dump has %s\nand not %s\nIf no release has schema %d, run this test with SUPERSERVER_RECORD_DUMP=1.", got, want, schemaVersion)
			}
		})
	}
}

func TestEveryTableIsListedAndDocumented(t *testing.T) {
	t.Parallel()
	tables := newFixture(t, testdb.SQLite(t)).column("SELECT name FROM sqlite_schema WHERE type = 'table' AND name LIKE 'ss%' ORDER BY 1")
	wantEqual(t, slices.Sorted(slices.Values(append(dataTables(), bookkeepingTables()...))), tables)
	page, err := os.ReadFile("../../docs/storage.md")
	succeed(t, err)
	for _, table := range tables {
		if !strings.Contains(string(page), "`"+table+"`") {
			t.Errorf("docs/storage.md does not describe %s", table)
		}
	}
}

func (f fixture) column(query string, args ...any) []string {
	f.t.Helper()
	values, err := readColumn(f.ctx, f.s.reads, query, args...)
	succeed(f.t, err)
	return values
}

func (f fixture) columns() string {
	return strings.Join(f.column(f.s.pick(
		"SELECT t.name || '.' || c.name || ' ' || c.type FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.name LIKE 'ss%' ORDER BY 1",
		"SELECT CONCAT(table_name, '.', column_name, ' ', column_type) FROM information_schema.columns "+
			"WHERE table_schema = DATABASE() AND table_name LIKE 'ss%' ORDER BY 1")), ", ")
}

func recordDump(t *testing.T, url string) {
	restoreDump(t, url, schemaVersion-1)
	f := newFixture(t, url)
	f.addDataAfter(schemaVersion - 1)
	f.Release()
	f.raw("UPDATE ss_lease SET host = 'game1', pid = 4242, server_boot = 0")
	dump := f.dumpSQLite
	if f.s.mysql {
		dump = f.dumpMariaDB
	}
	succeed(t, os.WriteFile(dumpFile(schemaVersion, f.s.mysql), dump(), 0o600))
}

func (f fixture) dumpMariaDB() []byte {
	dump, err := exec.Command(testtool.Need(f.t, "mariadb-dump", "apt install mariadb-client"), "--no-defaults", "--user=root",
		"--socket="+f.column("SELECT @@socket")[0], "--hex-blob", "--skip-comments", "--skip-add-drop-table", "--skip-add-locks",
		"--skip-disable-keys", f.column("SELECT DATABASE()")[0]).Output()
	succeed(f.t, err)
	return dump
}

func (f fixture) dumpSQLite() []byte {
	lines := f.column("SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL AND name <> 'sqlite_sequence' ORDER BY type DESC, name")
	for _, table := range f.column("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name = 'sqlite_sequence', name") {
		if table == "sqlite_sequence" {
			lines = append(lines, "DELETE FROM sqlite_sequence")
		}
		values := strings.Join(f.column("SELECT 'quote(' || name || ')' FROM pragma_table_info(?)", table), " || ',' || ")
		lines = append(lines, f.column(fmt.Sprintf("SELECT 'INSERT INTO %[1]s VALUES(' || %s || ')' FROM %[1]s", table, values))...)
	}
	return []byte("BEGIN TRANSACTION;\n" + strings.Join(lines, ";\n") + ";\nCOMMIT;\n")
}

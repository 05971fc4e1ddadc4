//go:build unix

package acceptance_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
	"github.com/superserver/superserver/internal/testing/testtool"
)

// documented returns the lines of the first block of code that follows a phrase in a page of the manual.
func documented(t *testing.T, page, phrase string) []string {
	t.Helper()
	text, err := os.ReadFile("../../../docs/" + page)
	noError(t, err)
	block := regexp.MustCompile("(?s)" + regexp.QuoteMeta(phrase) + ".*?```\\w+\n(.*?)\n```").FindSubmatch(text)
	if block == nil {
		t.Fatalf("%s has no code after %q", page, phrase)
	}
	return strings.Split(string(block[1]), "\n")
}

// onEachCarefulServer starts a server as a careful administrator sets it up: with GTIDs,
// with safety settings such as sql_safe_updates, and with the manual's database and user.
func onEachCarefulServer(t *testing.T, test func(t *testing.T, kind testdb.Kind, db *testdb.Server, gameURL string)) {
	t.Parallel()
	for kind, flags := range map[testdb.Kind][]string{
		testdb.KindMariaDB: {"--gtid-strict-mode"},
		testdb.KindMySQL:   {"--gtid-mode=ON", "--enforce-gtid-consistency"},
	} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			db := testdb.Start(t, kind, append(flags, "--log-bin=binlog", "--server-id=1")...)
			db.Exec(t, documented(t, "storage.md", "**MySQL** needs a database and a user.")...)
			db.Exec(t, "SET GLOBAL sql_safe_updates = 1")
			test(t, kind, db, "mysql://game:a long password@/world?socket="+db.Socket())
		})
	}
}

// These change rows without naming a key, which sql_safe_updates forbids.
const counterScript = `
event "counter" { run = function(p)
  p:task(function()
    db.exec("UPDATE counter SET n = n + 1")
    p:send("counter", db.query("SELECT n FROM counter"))
  end)
end }
`

// A visit writes to the tables of shared objects, jobs and instances, and its end deletes from them.
const houseScript = `
event "visit" { waits = true, run = function(p)
  local visits = shared.hold("visitors"):add("n", 1)
  schedule("close", now())
  p:travel("house")
  return { visits = visits }
end }
job "close" { run = function() shared.hold("door"):set("open", nil) end }
event "sit" { run = function() return { sat = zone:add("sat", 1) } end }
event "go_home" { run = function(p) p:travel_back() end }
`

func TestTheDocumentedBackupRestoresOnACarefullySetUpServer(t *testing.T) {
	onEachCarefulServer(t, func(t *testing.T, kind testdb.Kind, db *testdb.Server, url string) {
		heading, find := "On MariaDB:", testtool.Need
		if kind == testdb.KindMySQL {
			heading, find = "On MySQL:", testdb.MySQLProgram
		}
		commands, dir := documented(t, "storage.md", heading), t.TempDir()
		options := append(documented(t, "storage.md", "`game.cnf`"), "socket = "+db.Socket())
		noError(t, os.WriteFile(filepath.Join(dir, "game.cnf"), []byte(strings.Join(options, "\n")+"\n"), 0o600))
		run := func(line string) {
			t.Helper()
			name, rest, _ := strings.Cut(line, " ")
			program := find(t, name, "install the database's client programs (conda-forge has mysql-client)")
			if !strings.HasPrefix(rest, "--defaults-file=game.cnf ") {
				t.Fatalf("%s would not go to this test's server", line)
			}
			got := proctest.Command{Program: "sh", Args: []string{"-c", `"$0" ` + rest, program}, Dir: dir}.Run(t)
			if got.Status != 0 || got.Stderr != "" {
				t.Fatalf("%s: %+v", line, got)
			}
		}
		world := bankWorld(t, counterScript+houseScript)
		noError(t, os.CopyFS(world, servertest.World(map[string]string{
			"migrations/1.sql": "CREATE TABLE counter (n INT); INSERT INTO counter VALUES (0), (5); DELETE FROM counter WHERE n = 5;",
			"zones/house.tmj":  instancedMap("kept"),
		})))
		b := bankOn(t, proctest.Serve(t, "--world", world, "--database", url), db.URL("world"), 3)
		counter := func(want string) {
			t.Helper()
			p := b.traders[0].player.Load()
			p.Do("counter", nil)
			if got := servertest.Await[client.Notice](p, nil).Data; got != `[{"n":`+want+`}]` {
				t.Fatalf("the counter is %s, not %s", got, want)
			}
		}
		guest := enrol(t, b.Server, "guest")
		// visit finds the guest in the house unless it is the first, and leaves them there.
		visit := func(want string) {
			t.Helper()
			p := guest.join(t, b.Server)
			if want != "1" {
				p.Do("go_home", nil)
				servertest.Await(p, func(w client.Welcome) bool { return w.Zone == "east" })
			}
			got := p.Do("visit", nil)
			servertest.Eventually(t, "the guest is in the house", func() bool { return strings.HasPrefix(p.World().Zone, "house") })
			if got += p.Do("sit", nil); got != `{"visits":`+want+`}{"sat":`+want+`}` {
				t.Fatalf("visit %s gives %s", want, got)
			}
			servertest.Eventually(t, "the job has run, and ended runs are deleted", func() bool {
				return db.Value(t, "SELECT (SELECT COUNT(*) FROM world.ss_jobs) + (SELECT COUNT(*) FROM world.ss_instances)") == "1"
			})
		}
		counter("1")
		visit("1")
		stop := b.flow("trade", b.traders...)
		b.awaitPayments(30)
		stop()
		run(commands[0])

		counter("2")
		visit("2")
		succeeds(t, proctest.Command{Args: []string{"account", "ban", "trader0", "--database", url}})
		db.Exec(t, "CREATE TABLE world.later (n INT)")
		b.Stop()
		b.dropClients()
		run(commands[1])

		b.Start()
		b.join(b.traders...)
		b.auditLive()
		counter("2")
		visit("2")
		db.Exec(t, "CREATE TABLE world.later (n INT)") // the restore dropped it
		expectNoFaults(b.t, b.Server)
	})
}

// Both tests pass only on a database that is fresh and is not SQLite.
const halvingTests = `
for _, name in ipairs({ "first", "second" }) do
  test(name, function(t)
    local ana = t:join("ana")
    t:ok(ana:event("earn"))
    t:advance(1)
    t:equal(ana:get("earned"), 1)
    t:equal(t:query("SELECT SUM(n) / 2 AS half FROM earnings"), { { half = 3.5 } })
  end)
end
`

func TestAWorldsTestsRunOnScratchDatabasesAndNeverOnAGames(t *testing.T) {
	onEachCarefulServer(t, func(t *testing.T, _ testdb.Kind, db *testdb.Server, gameURL string) {
		world := proctest.World(t, map[string]string{
			"migrations/1.sql": "CREATE TABLE earnings (n INT);",
			"earn.lua":         `event "earn" { run = function(p) p:add("earned", 1) task(function() db.exec("INSERT INTO earnings VALUES (7)") end) end }`,
			"earn_test.lua":    halvingTests,
		})
		test := func(env []string, args ...string) proctest.Result {
			return proctest.Command{Args: append([]string{"test", world}, args...), Env: env}.Run(t)
		}
		succeeds(t, proctest.Command{Args: []string{"migrate", "--database", gameURL}})
		db.Exec(t, documented(t, "testing.md", "### On MySQL")...)
		const everything = "SELECT CONCAT((SELECT COUNT(*) FROM information_schema.schemata), ' ', COUNT(*), ' ', (SELECT COUNT(*) FROM world.ss_zones)) " +
			"FROM information_schema.tables WHERE table_schema = 'world'"
		before := db.Value(t, everything)

		scratch := func(name string) string { return "mysql://tester:secret@/" + name + "?socket=" + db.Socket() }
		if got := test(nil, "--database", scratch("scratch")); got.Status != 0 || !strings.Contains(got.Stdout, "2 passed, 0 failed") {
			t.Errorf("on the scratch server: %+v", got)
		}
		failsInOneLine(t, test(nil, "--database", gameURL), 1, `can reach a game's database, "world"`, "GRANT")
		failsInOneLine(t, test(nil, "--database", db.URL("scratch")), 1, "can reach a game's database")
		failsInOneLine(t, test(nil, "--database", scratch("world")), 1, "GRANT ALL ON `world\\_%`.*")
		failsInOneLine(t, test(nil, "--database", testdb.SQLite(t)), 1, "mysql://")
		failsInOneLine(t, test(nil, "--database", ""), 2, "is empty")

		settings := filepath.Join(t.TempDir(), "superserver.toml")
		noError(t, os.WriteFile(settings, []byte(`database = "`+gameURL+`"`), 0o600))
		onSQLite := test([]string{"SUPERSERVER_DATABASE=" + gameURL, "SUPERSERVER_CONFIG=" + settings})
		mentions(t, onSQLite.Stdout, "got 3, want 3.5", "0 passed, 2 failed")
		if after := db.Value(t, everything); after != before {
			t.Errorf("the counts of databases, the game's tables and its zones went from %s to %s", before, after)
		}
	})
}

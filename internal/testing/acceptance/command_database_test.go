//go:build unix

package acceptance_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
)

// openLocalBank is a bank on the SQLite database in the server's data folder.
func openLocalBank(t *testing.T, world string) *bank {
	t.Helper()
	s := proctest.Serve(t, "--world", world)
	return bankOn(t, s, "sqlite:"+filepath.Join(s.Data, "superserver.db"), 3)
}

func TestBackupUnderTradesIsConsistentAndCanBeRestored(t *testing.T) {
	t.Parallel()
	b := openLocalBank(t, bankWorld(t, ""))
	stop := b.flow("trade", b.traders...)
	b.awaitPayments(100)
	b.mu.Lock()
	confirmedBefore := map[int]bool{}
	for id, p := range b.payments {
		confirmedBefore[id] = p.outcome == confirmed
	}
	b.mu.Unlock()
	file := filepath.Join(t.TempDir(), "world-backup.db")
	backup := proctest.Command{Args: []string{"backup", file, "--data", b.Data}}
	mentions(t, succeeds(t, backup), file)
	failsInOneLine(t, backup.Run(t), 1, "exists")
	failsInOneLine(t, proctest.Command{Args: []string{"backup", "copy.db"}}.Run(t), 1, "no database", "data folder")
	b.awaitPayments(50)
	stop()
	b.auditLive()
	b.Kill() // which leaves a log behind, as the restore must expect
	b.dropClients()

	database := filepath.Join(b.Data, "superserver.db")
	noError(t, os.Remove(database+"-wal"))
	noError(t, os.Remove(database+"-shm"))
	noError(t, os.Rename(file, database))
	b.Start()
	b.join(b.traders...)
	for id, p := range b.payments {
		if p.outcome == confirmed && !confirmedBefore[id] {
			p.outcome = inDoubt // it may have come after the copy
		}
	}
	if n := b.auditLive(); n.accepted < 100 || n.unknownLost == 0 {
		t.Errorf("the copy should have the earlier trades and lack the last: %+v", n)
	}
}

const guildScript = `
event "found" { run = function(p)
  p:task(function() p:send("founded", { rows = db.exec("INSERT INTO guilds (founder, name) VALUES (?, ?)", p.uid, "Ærø 😀") }) end)
end }
event "guilds" { run = function(p)
  p:task(function() p:send("guilds", db.query("SELECT name FROM guilds")) end)
end }
`

func TestMigrateMovesAWholeWorldToMySQL(t *testing.T) {
	onEachDatabaseServer(t, func(t *testing.T, url string) {
		world := bankWorld(t, guildScript)
		noError(t, os.CopyFS(world, servertest.World(map[string]string{
			"migrations/1_guilds.sql": "CREATE TABLE guilds (founder BIGINT PRIMARY KEY, name VARCHAR(64) NOT NULL);",
		})))
		b := openLocalBank(t, world)
		ana := servertest.Join(t, b.ClientConfig("ana"))
		ana.Do("found", nil)
		servertest.Await[client.Notice](ana, nil)
		ana.Do("cross", nil)
		servertest.Await(ana, func(w client.Welcome) bool { return w.Zone == "west" })
		ana.Walk(18, 15)
		noError(t, ana.Logoff(t.Context()))
		noError(t, b.traders[0].player.Load().Logoff(t.Context()))
		b.pay(t.Context(), "mail", b.traders[1], b.traders[0])
		stop := b.flow("trade", b.traders[1:]...)
		b.awaitPayments(30)
		stop()

		migrate := proctest.Command{Args: []string{"migrate", "--to", url, "--data", b.Data, "--world", world}}
		failsInOneLine(t, migrate.Run(t), 1, "stop the server")
		b.Stop()
		b.dropClients()
		succeeds(t, migrate)
		failsInOneLine(t, migrate.Run(t), 1, "empty")

		noError(t, os.Remove(filepath.Join(b.Data, "superserver.db")))
		b.Flags, b.tables = append(b.Flags, "--database", url), openTables(t, url)
		b.Start()
		if _, stored := b.audit(); len(stored.posted) != 1 {
			t.Fatalf("%d posts were moved, not 1", len(stored.posted))
		}
		b.join(b.traders...)
		stop = b.flow("trade", b.traders...)
		b.awaitPayments(30)
		stop()
		servertest.Eventually(t, "the post is delivered", func() bool { return len(b.readAccounts(b.tables).posted) == 0 })
		b.auditLive()

		returning := b.ClientConfig("ana")
		returning.Register = false
		ana = servertest.Join(t, returning)
		if at := ana.Position(); ana.Newest().Zone != "west" || at.X != 18 || at.Y != 15 {
			t.Errorf("ana is at %+v in %s", at, ana.Newest().Zone)
		}
		ana.Do("guilds", nil)
		if got := servertest.Await[client.Notice](ana, nil).Data; got != `[{"name":"Ærø 😀"}]` {
			t.Errorf("the game's table holds %s", got)
		}
		if newcomer := enrol(t, b.Server, "newcomer"); newcomer.UID <= len(b.traders)+1 {
			t.Errorf("a new character got the old id %d", newcomer.UID)
		}
	})
}

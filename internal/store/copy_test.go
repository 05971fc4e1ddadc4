package store

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/testing/testdb"
)

func TestABackupOfALiveDatabaseIsConsistent(t *testing.T) {
	t.Parallel()
	f := hold(t, openStore(t, Config{URL: testdb.SQLite(t), Lease: endlessLease}))
	z, ana := f.zone("town"), f.character("ana")
	ctx, stop := context.WithCancel(f.ctx)
	defer stop()
	running, done := make(chan struct{}), make(chan error, 1)
	go func() {
		var err error
		for ; err == nil; z.Commit++ {
			n := strconv.FormatUint(z.Commit+1, 10)
			err = f.Commit(ctx, nextCommit(z, Commit{Values: valuesOf("n", n), Characters: []CharacterChange{setting(ana, "n", n)}}))
			if z.Commit == 0 {
				close(running)
			}
		}
		done <- err
	}()
	f.await(running)
	dir := t.TempDir()
	path := filepath.Join(dir, "it's 100%.db")
	succeed(t, openStore(t, Config{URL: "sqlite:" + f.s.path}).Backup(f.ctx, path))
	stop()
	wantIs(t, <-done, context.Canceled)
	wantMessage(t, f.s.Backup(f.ctx, path), "already exists")
	wantMessage(t, f.s.Backup(f.ctx, filepath.Join(dir, "absent", "b.db")), "choose a folder")
	entries, err := os.ReadDir(dir)
	succeed(t, err)
	wantEqual(t, len(entries), 1)

	restored := newFixture(t, "sqlite:"+path)
	saved := restored.zone("town")
	wantEqual(t, saved.Values, valuesOf("n", strconv.FormatUint(saved.Commit, 10)))
	wantEqual(t, restored.character("ana").Values, saved.Values)
}

func TestCopyMovesEverythingAndSurvivesDying(t *testing.T) {
	t.Parallel()
	const rest = " name VARCHAR(20), raw BLOB, at DATETIME, x DOUBLE); INSERT INTO items (name) VALUES ('seed'), ('sold');"
	world := folderOf(
		"1.sqlite.sql", "CREATE TABLE items (id INTEGER PRIMARY KEY AUTOINCREMENT,"+rest,
		"1.mysql.sql", "CREATE TABLE items (id INTEGER PRIMARY KEY AUTO_INCREMENT,"+rest,
		"2.sql", "CREATE TABLE bids (item INTEGER, `order` INT, FOREIGN KEY (item) REFERENCES items (id))")
	testdb.EachServer(t, func(t *testing.T, url string) {
		old := hold(t, openStore(t, Config{URL: testdb.SQLite(t), Lease: endlessLease}))
		old.s.lease = shortLease
		kept := old.keep()
		succeed(t, old.MigrateWorld(old.ctx, world))
		old.raw("INSERT INTO items VALUES (0, '🐉', x'00ff', '2030-01-02 03:04:05', 0.1), (7, '', x'', NULL, NULL), (9, 'gone', NULL, NULL, NULL);" +
			"DELETE FROM items WHERE id IN (2, 9); INSERT INTO bids VALUES (7, 1); CREATE TABLE of_an_earlier_world (id INT)")
		z, ana := old.zone("town"), old.character("Ána")
		values, at := valuesOf("a", `"🐉"`, "A", "\xff\x00"), Location{"town", 0.1, 2, 3, 4}
		old.commit(&z, Commit{Values: values, Characters: []CharacterChange{{ID: ana.ID, Epoch: ana.Epoch, Location: at, Values: values}}, Posts: []Post{{To: 5, Topic: "t"}, {To: 6}}})
		old.commit(&z, Commit{Delivered: []uint64{2}})
		items := old.rows("SELECT * FROM items ORDER BY id")

		proxy := testdb.NewProxy(t, url)
		to := openStore(t, Config{URL: proxy.URL()})
		wantMessage(t, to.Backup(old.ctx, filepath.Join(t.TempDir(), "b")), "mysqldump")
		wantMessage(t, Copy(old.ctx, to, old.s, world), "source must be SQLite")
		from := openStore(t, Config{URL: "sqlite:" + old.s.path})
		wantIs(t, Copy(old.ctx, from, to, world), ErrHeld)
		old.Release()
		succeed(t, <-kept)
		wantIs(t, Copy(old.ctx, from, to, world), ErrHeld) // as by a gateway, which has no lease
		succeed(t, old.s.Close())
		wantMessage(t, Copy(old.ctx, from, to, nil), "no migration makes", "bids")
		wantMessage(t, Copy(old.ctx, from, to, folderOf("3.sql", "")), "3.sql has not run")
		lost := proxy.LoseReplyTo("INSERT INTO `ss_zones`")
		wantRetryable(t, Copy(old.ctx, from, to, world))
		old.await(lost)
		target := fixture{&Lease{s: to}, t, old.ctx}
		target.raw("CREATE TRIGGER twice BEFORE INSERT ON bids FOR EACH ROW SET NEW.item = 0")
		wantMessage(t, Copy(old.ctx, from, to, world), "trigger twice")
		target.raw("DROP TRIGGER twice")
		succeed(t, Copy(old.ctx, from, to, world))
		wantMessage(t, Copy(old.ctx, from, to, world), "already has data")

		f := hold(t, to)
		succeed(t, f.MigrateWorld(f.ctx, world))
		z = f.zone("town")
		wantEqual(t, z, Zone{Name: "town", Epoch: 2, Commit: 2, Values: values})
		wantEqual(t, f.character("ána"), Character{ID: ana.ID, Account: 1, Name: "Ána", Role: "player", Epoch: 2, Location: at, Values: values})
		f.commit(&z, Commit{Posts: []Post{{To: 5}}})
		wantEqual(t, f.posts(5), []Post{{1, 5, "t", "", 0}, {3, 5, "", "", 0}})
		wantEqual(t, f.rows("SELECT * FROM items ORDER BY id"), items)
		wantEqual(t, f.rows("SELECT * FROM bids"), [][]any{{int64(7), int64(1)}})
		_, id, err := f.Exec(f.ctx, "INSERT INTO items (name) VALUES ('new')", nil)
		succeed(t, err)
		wantEqual(t, id, 10)
	})
}

// watchedFolder calls a function whenever one of its files is opened.
type watchedFolder struct {
	folder fs.FS
	opened func()
}

func (w watchedFolder) Open(name string) (fs.File, error) {
	w.opened()
	return w.folder.Open(name)
}

func TestAGatewayThatStartsDuringACopyLosesNoAccount(t *testing.T) {
	t.Parallel()
	testdb.EachServer(t, func(t *testing.T, url string) {
		ctx, file := t.Context(), testdb.SQLite(t)
		from, to, registered := openStore(t, Config{URL: file}), openStore(t, Config{URL: url}), false
		world := watchedFolder{folderOf("1.sql", "CREATE TABLE bids (item INTEGER)"), func() {
			var reserved bool
			succeed(t, to.reads.QueryRowContext(ctx, "SELECT COUNT(*) FROM ss_counters WHERE name = 'copy'").Scan(&reserved))
			if !reserved || registered {
				return
			}
			registered = true
			_, err := to.CreateAccount(ctx, Account{Name: "Bo", NameKey: "bo"})
			succeed(t, err)
			_, err = Open(ctx, Config{URL: file, Timeout: 100 * time.Millisecond})
			wantMessage(t, err, "locked", "migrate --to")
		}}
		wantMessage(t, Copy(ctx, from, to, world), "already has data in ss_accounts")
		_, err := to.AccountByName(ctx, "bo")
		succeed(t, err)
		succeed(t, from.Ping(ctx))
		succeed(t, openStore(t, Config{URL: file}).Ping(ctx))
	})
}

//go:build unix

package store

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// town is a SQLite database with one commit in a backup, and a later one only in its log.
type town struct {
	fixture
	z            Zone
	path, backup string
}

func openTown(t *testing.T) *town {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	succeed(t, err)
	s, err := Open(t.Context(), Config{Dir: filepath.Join(dir, "data")})
	succeed(t, err)
	t.Cleanup(func() { _ = s.Close() })
	w := &town{fixture: hold(t, s), path: s.path, backup: filepath.Join(dir, "backup.db")}
	w.z = w.zone("town")
	w.raw("CREATE TABLE t (n INT)")
	w.commit(&w.z, Commit{Values: valuesOf("gold", "1")})
	succeed(t, s.Backup(w.ctx, w.backup))
	w.commit(&w.z, Commit{Values: valuesOf("gold", "2")})
	return w
}

func contentOf(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	succeed(t, err)
	return content
}

// goldIn opens a file as a restarted server would.
func goldIn(t *testing.T, path string) string {
	t.Helper()
	f := newFixture(t, "sqlite:"+path)
	verdict, err := readColumn(f.ctx, f.s.reads, "PRAGMA integrity_check")
	succeed(t, err)
	wantEqual(t, verdict, []string{"ok"})
	return f.zone("town").Values["gold"]
}

func TestNothingIsStoredOnceTheFilesAreGoneAndWhatWasStoredIsRescued(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(*town) error{
		"database deleted":  func(w *town) error { return os.Remove(w.path) },
		"database replaced": func(w *town) error { return os.Rename(w.backup, w.path) },
		"log deleted":       func(w *town) error { return os.Remove(w.path + "-wal") },
		"log replaced":      func(w *town) error { return os.Rename(w.backup, w.path+"-wal") },
		"index deleted":     func(w *town) error { return os.Remove(w.path + "-shm") },
		"folder deleted":    func(w *town) error { return os.RemoveAll(filepath.Dir(w.path)) },
		"folder moved":      func(w *town) error { return os.Rename(filepath.Dir(w.path), filepath.Dir(w.path)+".old") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := openTown(t)
			// In the middle of a transaction, where only a check after the commit can notice.
			wantIs(t, w.s.transact(w.ctx, func(ctx context.Context, q querier) error {
				succeed(t, spoil(w))
				_, err := q.ExecContext(ctx, "INSERT INTO t VALUES (1)")
				return err
			}), ErrFilesGone)
			_, accountErr := w.s.CreateAccount(w.ctx, Account{Name: "ana", NameKey: "ana"})
			_, _, execErr := w.Exec(w.ctx, "INSERT INTO t VALUES (2)", nil)
			commitErr := w.Commit(w.ctx, nextCommit(w.z, Commit{Values: valuesOf("gold", "3")}))
			for _, err := range []error{accountErr, execErr, commitErr, w.s.Ping(w.ctx), w.renew(w.ctx)} {
				wantIs(t, err, ErrFilesGone)
				wantRetryable(t, err) // a refusal would be reported as "nothing of it is stored"
			}

			err := w.s.Watch(w.ctx)
			saved, _ := filepath.Glob(w.path + "-rescued-*")
			wantEqual(t, len(saved), 1)
			wantMessage(t, err, "Every confirmed event is saved in "+saved[0], "delete "+w.path+"-stopped")
			wantIs(t, w.s.Close(), ErrFilesGone)
			wantOpenError(t, Config{URL: "sqlite:" + w.path}, err.Error())
			wantEqual(t, goldIn(t, saved[0]), "2")
		})
	}
}

func TestABackupRestoredUnderARunningServerIsNotDamaged(t *testing.T) {
	t.Parallel()
	for _, how := range []string{"mv", "cp", "rm and mv", "rm and cp"} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			w := openTown(t)
			backup := contentOf(t, w.backup)
			if strings.HasPrefix(how, "rm") {
				succeed(t, os.Remove(w.path+"-wal"))
				succeed(t, os.Remove(w.path+"-shm"))
			}
			if strings.HasSuffix(how, "mv") {
				succeed(t, os.Rename(w.backup, w.path))
			} else {
				succeed(t, os.WriteFile(w.path, backup, 0o600))
			}
			_, _, err := w.Query(w.ctx, "SELECT 1", nil) // on a connection that has yet to be made
			wantIs(t, err, ErrFilesGone)
			wantIs(t, w.s.Close(), ErrFilesGone)
			wantEqual(t, contentOf(t, w.path), backup)

			// The restart is another process, which shares no open files with this one.
			restarted := filepath.Join(t.TempDir(), "data")
			succeed(t, os.CopyFS(restarted, os.DirFS(filepath.Dir(w.path))))
			wantOpenError(t, Config{Dir: restarted}, "stays shut")
			succeed(t, os.Remove(filepath.Join(restarted, "superserver.db-stopped")))
			wantEqual(t, goldIn(t, filepath.Join(restarted, "superserver.db")), "1")
		})
	}
}

func TestAnEmptiedDatabaseIsNoticedWithoutAWrite(t *testing.T) {
	t.Parallel()
	w := openTown(t)
	succeed(t, os.Truncate(w.path, 0))
	wantMessage(t, w.s.Watch(w.ctx), "was overwritten", "could not be saved")
}

func TestAProcessThatCannotSaveTheDataKeepsItUntilItCan(t *testing.T) {
	t.Parallel()
	w := openTown(t)
	dir := filepath.Dir(w.path)
	succeed(t, os.RemoveAll(dir))
	succeed(t, os.WriteFile(dir, nil, 0o600)) // which keeps even root from making the folder
	gone := w.s.checkFiles()
	wantIs(t, gone, ErrFilesGone)
	succeed(t, w.s.rescue(gone, 0)) // so Watch does not return
	succeed(t, os.Remove(dir))
	wantMessage(t, w.s.Watch(w.ctx), "Every confirmed event is saved")
}

func TestSQLitesOwnChangesToItsFilesAreNoAlarm(t *testing.T) {
	t.Parallel()
	w := openTown(t)
	other := openStore(t, Config{URL: "sqlite:" + w.path})
	for _, pool := range []interface{ SetMaxIdleConns(int) }{w.s.db, w.s.reads} {
		pool.SetMaxIdleConns(0)
	}
	for i, statement := range []string{"PRAGMA wal_checkpoint(TRUNCATE)", "VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"} {
		w.commit(&w.z, Commit{Values: valuesOf(fmt.Sprint(i), strings.Repeat("x", MaxValue))})
		_, err := other.db.ExecContext(w.ctx, statement)
		succeed(t, err)
	}
	succeed(t, other.Close())
	w.commit(&w.z, Commit{Values: valuesOf("gold", "3")})
	succeed(t, w.s.Close())
	wantEqual(t, goldIn(t, w.path), "3")
}

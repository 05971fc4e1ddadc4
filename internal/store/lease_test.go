package store

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/superserver/superserver/internal/testing/testdb"
)

const holderVariable = "SUPERSERVER_TEST_HOLD"

// runHolder is a process that holds the lease until it is killed.
func runHolder(url string) {
	s, err := Open(context.Background(), Config{URL: url, Lease: endlessLease})
	var l *Lease
	if err == nil {
		l, err = s.Acquire(context.Background())
	}
	fmt.Println(err)
	_, _ = io.Copy(io.Discard, os.Stdin)
	l.Release()
	os.Exit(0)
}

// wantWaiting checks that s neither takes the lease nor gives up on it.
func wantWaiting(t *testing.T, s *Store) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	_, err := s.Acquire(ctx)
	wantIs(t, err, context.DeadlineExceeded)
}

func TestASecondServerIsRefusedBesideALiveOne(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, url string) {
		first := hold(t, openStore(t, Config{URL: url, Lease: endlessLease}))
		first.s.lease = shortLease // quick renewals of a lease that load cannot end
		kept := first.keep()
		second := openStore(t, Config{URL: url})
		_, err := second.Acquire(first.ctx)
		wantIs(t, err, ErrHeld)
		host, _ := os.Hostname()
		wantMessage(t, err, host, fmt.Sprint("process ", os.Getpid()))

		first.Release()
		succeed(t, <-kept)
		hold(t, second).zone("town")
	})
}

func TestAKilledServerIsReplacedAtOnce(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, url string) {
		child := exec.Command(os.Args[0])
		child.Env = append(os.Environ(), holderVariable+"="+url)
		_, err := child.StdinPipe()
		succeed(t, err)
		out, err := child.StdoutPipe()
		succeed(t, err)
		succeed(t, child.Start())
		defer func() { _ = child.Process.Kill(); _ = child.Wait() }()
		line, _ := bufio.NewReader(out).ReadString('\n')
		wantEqual(t, line, "<nil>\n")

		s := openStore(t, Config{URL: url})
		wantWaiting(t, s)
		succeed(t, child.Process.Kill())
		_ = child.Wait()
		hold(t, s).Release()
		if s.path != "" {
			left, err := filepath.Glob(s.path + "-lease-*")
			succeed(t, err)
			wantEqual(t, left, nil)
		}
	})
}

func TestASilentServerIsReplacedAndCannotWriteAgain(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, url string) {
		old := newFixture(t, url)
		z, ana := old.zone("town"), old.character("ana")
		start := time.Now()
		successor := newFixture(t, url)
		if waited := time.Since(start); waited < shortLease {
			t.Errorf("took over after only %s", waited)
		}
		wantIs(t, old.Commit(old.ctx, nextCommit(z, Commit{Values: valuesOf("by", "old")})), ErrLeaseLost)
		z, ana = successor.zone("town"), successor.character("ana")

		_, err := old.LoadZone(old.ctx, "town")
		wantIs(t, err, ErrLeaseLost)
		_, err = old.LoadCharacter(old.ctx, ana.ID)
		wantIs(t, err, ErrRefused)
		_, _, err = old.Exec(old.ctx, "CREATE TABLE t (n INT)", nil)
		wantIs(t, err, ErrLeaseLost)
		wantIs(t, old.MigrateWorld(old.ctx, folderOf("1.sql", "CREATE TABLE t (n INT)")), ErrLeaseLost)
		wantIs(t, <-old.keep(), ErrLeaseLost)
		old.Release()

		successor.commit(&z, Commit{Characters: []CharacterChange{setting(ana, "by", "new")}})
		wantEqual(t, successor.zone("town").Values, valuesOf())
	})
}

func TestAServerFrozenInASQLiteWriteIsNamed(t *testing.T) {
	t.Parallel()
	url := testdb.SQLite(t)
	old, successor := newFixture(t, url), openStore(t, Config{URL: url})
	successor.timeout = time.Second
	succeed(t, old.s.transactOn(old.ctx, old.s.db, patience, func(ctx context.Context, _ querier) error {
		// On a loaded machine an earlier step can run out of time first.
		old.until("the frozen process is named", func() bool {
			_, err := successor.Acquire(ctx)
			wantRetryable(t, err)
			return strings.Contains(err.Error(), fmt.Sprint("process ", os.Getpid(), " is frozen"))
		})
		return nil
	}))
}

func TestOneOfManyStartingServersWins(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, url string) {
		const servers = 4
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		results := make(chan error, servers)
		for range servers {
			go func() {
				s, err := Open(ctx, Config{URL: url, Lease: endlessLease})
				if err == nil {
					var l *Lease
					if l, err = s.Acquire(ctx); err == nil {
						s.lease = shortLease
						err = l.Keep(ctx)
						l.Release()
					}
					_ = s.Close()
				}
				results <- err
			}()
		}
		for range servers - 1 {
			wantIs(t, <-results, ErrHeld)
		}
		cancel()
		succeed(t, <-results)
	})
}

func TestLeasesOfTwoDatabasesOnOneServerAreSeparate(t *testing.T) {
	t.Parallel()
	a := hold(t, openStore(t, Config{URL: testdb.MariaDB(t), Lease: endlessLease}))
	b := hold(t, openStore(t, Config{URL: testdb.MariaDB(t), Lease: endlessLease}))
	wantEqual(t, a.zone("town"), b.zone("town"))
}

func TestSQLiteWorksInFakeTime(t *testing.T) {
	for _, url := range []string{"", testdb.SQLite(t)} {
		synctest.Test(t, func(t *testing.T) {
			s, err := OpenMemory(t.Context())
			succeed(t, err)
			defer s.Close()
			if strings.HasPrefix(url, "sqlite:") {
				s = openStore(t, Config{URL: url})
			}
			f := hold(t, s)
			f.keep()
			succeed(t, f.MigrateWorld(f.ctx, folderOf("1.sql", "CREATE TABLE t (n INT); INSERT INTO t VALUES (4)")))
			z := f.zone("town")
			f.commit(&z, Commit{Values: valuesOf("a", "1")})
			time.Sleep(3 * defaultLease)
			_, err = s.Acquire(f.ctx)
			wantIs(t, err, ErrHeld)
			wantEqual(t, f.zone("town").Values, valuesOf("a", "1"))
			wantEqual(t, f.rows("SELECT n FROM t"), [][]any{{int64(4)}})
			f.Release()
		})
	}
}

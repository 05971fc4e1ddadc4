//go:build unix

package acceptance_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/testdb"
)

func TestAServerWhoseFilesAreDeletedStopsAndLosesNoConfirmedEvent(t *testing.T) {
	t.Parallel()
	b := openLocalBank(t, bankWorld(t, ""))
	database := filepath.Join(b.Data, "superserver.db")
	stop := b.flow("trade", b.traders...)
	b.awaitPayments(50)
	for _, suffix := range []string{"", "-wal", "-shm"} {
		_ = os.Remove(database + suffix) // the server may have set its log aside already
	}
	ended := b.Wait()
	b.dropClients()
	stop()
	way := regexp.MustCompile(`superserver: .* was deleted.* saved in (\S+): .* Then delete (\S+) and start again\n$`).FindStringSubmatch(ended.Stderr)
	if ended.Status != 1 || way == nil {
		t.Fatalf("the server ended with %d", ended.Status)
	}

	if b.TryStart() {
		t.Fatal("a restart began an empty world")
	}
	failsInOneLine(t, b.Wait(), 1, "stays shut", way[1], way[2])

	noError(t, os.Rename(way[1], database))
	noError(t, os.Remove(way[2]))
	b.Start()
	b.join(b.traders...)
	b.auditLive()
}

func TestEveryRoleStopsWhenItsSQLiteFilesAreDeleted(t *testing.T) {
	t.Parallel()
	url := testdb.SQLite(t)
	cluster := proctest.NewCluster(t, url)
	all := []*proctest.Server{cluster.Manager(), cluster.Manager(), cluster.Gateway()}
	noError(t, os.Remove(url[len("sqlite:"):]))
	for _, s := range all {
		if ended := s.Wait(); ended.Status != 1 {
			t.Errorf("a %s ended with %d", s.Command, ended.Status)
		}
		mentions(t, s.Stderr(), "was deleted", "Every confirmed event is saved")
	}
}

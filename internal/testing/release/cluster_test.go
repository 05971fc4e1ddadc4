//go:build unix

package release_test

import (
	"testing"

	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
)

// Today's gateway migrates the database under the release's processes, which go on serving.
func TestAReleasesClusterIsUpgradedOneProcessAtATime(t *testing.T) {
	eachRelease(t, func(t *testing.T, r *release) {
		cluster, world := proctest.NewCluster(t, testdb.MariaDB(t)), proctest.World(t, contents(t, "testdata/world"))
		manager, old := cluster.NewServer("manager", "--world", world), cluster.NewServer("gateway")
		for _, s := range []*proctest.Server{manager, old} {
			s.Program = r.binary(t)
			s.Start()
		}
		old.AwaitLog("joined the manager", 1)
		ana := servertest.Join(t, old.ClientConfig("ana"))
		fresh := cluster.Gateway()
		ana.Do("keep", map[string]any{"values": map[string]int{"gold": 5}})
		sameJSON(t, "at the new gateway", servertest.Join(t, fresh.ClientConfig("bo")).Do("whoami", nil), `[2, "bo", "player"]`)

		manager.Stop()
		manager.Program = ""
		manager.Start()
		old.AwaitLog("joined the manager", 2)
		fresh.AwaitLog("joined the manager", 2)
		sameJSON(t, "at the old gateway", servertest.Join(t, old.ClientConfig("cy")).Do("whoami", nil), `[3, "cy", "player"]`)
		sameJSON(t, "at the other gateway", servertest.Join(t, fresh.ClientConfig("cy")).Do("whoami", nil), `[3, "cy", "player"]`)
	})
}

//go:build unix

package acceptance_test

import (
	"testing"

	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/testdb"
)

func TestMigrateIsRefusedWhileAGatewayCanStillMakeAccounts(t *testing.T) {
	t.Parallel()
	from, to := testdb.SQLite(t), testdb.MariaDB(t)
	gateway := proctest.NewCluster(t, from).NewServer("gateway")
	gateway.Start()
	migrate := proctest.Command{Args: []string{"migrate", "--database", from, "--to", to}}
	failsInOneLine(t, migrate.Run(t), 1, "every gateway")
	enrol(t, gateway, "latecomer")
	gateway.Kill()
	succeeds(t, migrate)
	mentions(t, succeeds(t, proctest.Command{Args: []string{"account", "list", "--database", to}}), "latecomer")
}

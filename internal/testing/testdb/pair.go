package testdb

import (
	"fmt"
	"strconv"
	"testing"
)

// Pair is a MariaDB primary and its replica, behind a proxy that leads to the primary.
type Pair struct {
	*Proxy
	Primary, Replica *Server
}

// StartPair starts both servers for this test alone. The proxy's URL has a user
// with rights to the database "world" only, because root may write to a read-only server.
func StartPair(t testing.TB) *Pair {
	t.Helper()
	start := func(id string) *Server { return Start(t, KindMariaDB, "--log-bin=binlog", "--server-id="+id) }
	p := &Pair{Primary: start("1"), Replica: start("2")}
	p.Replica.Exec(t, "SET GLOBAL read_only = 1",
		fmt.Sprintf("CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = %d, MASTER_USER = 'root', MASTER_USE_GTID = slave_pos", p.Primary.port),
		"START SLAVE")
	p.Primary.Exec(t, "CREATE DATABASE world", "CREATE USER game@'127.0.0.1'", "GRANT ALL ON world.* TO game@'127.0.0.1'")
	p.Proxy = NewProxy(t, "mysql://game@"+p.Primary.address()+"/world")
	return p
}

// Demote begins a switchover: the primary turns read-only, and the replica catches up.
func (p *Pair) Demote(t testing.TB) {
	t.Helper()
	p.Primary.Exec(t, "SET GLOBAL read_only = 1")
	position := p.Primary.Value(t, "SELECT @@gtid_binlog_pos")
	if p.Replica.Value(t, "SELECT MASTER_GTID_WAIT("+strconv.Quote(position)+", 120)") != "0" {
		t.Fatalf("the replica did not catch up:\n%s", p.Replica.output())
	}
}

// Promote ends a switchover: the replica takes writes and new connections. Open
// connections stay on the old primary, whose data grows old.
func (p *Pair) Promote(t testing.TB) {
	t.Helper()
	p.Replica.Exec(t, "STOP SLAVE", "SET GLOBAL read_only = 0")
	p.set(func() { p.target = p.Replica.address() })
}

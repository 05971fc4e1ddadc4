// Package testdb gives tests real databases: private MariaDB and MySQL servers
// on loopback, and a proxy that breaks connections in chosen ways.
//
// A test binary owns one shared server of each kind, started on first use, and
// each test gets a fresh database on it. Servers and their files go when the
// test process ends, however it ends.
package testdb

import (
	"path/filepath"
	"sync"
	"testing"
)

// Kind is a make of database server.
type Kind string

// The kinds of server.
const (
	KindMariaDB Kind = "mariadb"
	KindMySQL   Kind = "mysql"
)

// shared is global because it has to outlive every single test.
var shared = struct {
	sync.Mutex
	servers map[Kind]*Server
}{servers: map[Kind]*Server{}}

// Main runs the tests and then stops the shared servers. Call it from TestMain:
//
//	func TestMain(m *testing.M) { os.Exit(testdb.Main(m)) }
//
// Without it they stop a moment after the process has ended.
func Main(m *testing.M) int {
	code := m.Run()
	shared.Lock()
	defer shared.Unlock()
	for _, s := range shared.servers {
		s.remove()
	}
	clear(shared.servers)
	return code
}

// Each runs test on a fresh database of SQLite, MariaDB and MySQL.
func Each(t *testing.T, test func(t *testing.T, url string)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	EachServer(t, test)
}

// EachServer runs test on a fresh database of MariaDB and MySQL.
func EachServer(t *testing.T, test func(t *testing.T, url string)) {
	t.Helper()
	t.Run("mariadb", func(t *testing.T) { test(t, MariaDB(t)) })
	t.Run("mysql", func(t *testing.T) { test(t, MySQL(t)) })
}

// SQLite returns the URL of a file that does not exist yet.
func SQLite(t testing.TB) string { return "sqlite:" + filepath.Join(t.TempDir(), "superserver.db") }

// MariaDB returns the URL of an empty database on the shared MariaDB.
func MariaDB(t testing.TB) string {
	t.Helper()
	return sharedServer(t, KindMariaDB).Database(t)
}

// MySQL returns the URL of an empty database on the shared MySQL.
func MySQL(t testing.TB) string {
	t.Helper()
	return sharedServer(t, KindMySQL).Database(t)
}

func sharedServer(t testing.TB, kind Kind) *Server {
	t.Helper()
	shared.Lock()
	defer shared.Unlock()
	if shared.servers[kind] == nil {
		shared.servers[kind] = launch(t, kind, nil)
	}
	return shared.servers[kind]
}

package testdb

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/superserver/superserver/internal/testing/testtool"
)

// startLimit is generous, for a machine that is heavily loaded.
const startLimit = 3 * time.Minute

// watchScript waits for its input to end, which it does when the test process
// dies. It then kills the last process named there and removes the folder.
const watchScript = `trap '' INT TERM HUP
while read -r line; do pid=$line; done
[ -n "$pid" ] && kill -9 "$pid" && sleep 1
rm -rf "$0"`

// Server is a private database server. Kill, Restart, Freeze and Thaw are for
// one goroutine at a time.
type Server struct {
	dir       string
	port      int
	serve     []string
	process   *exec.Cmd
	watcher   *exec.Cmd
	watched   io.WriteCloser
	databases atomic.Int64
}

// Start starts a server for this test alone, with extra flags if given.
func Start(t testing.TB, kind Kind, flags ...string) *Server {
	t.Helper()
	s := launch(t, kind, flags)
	t.Cleanup(s.remove)
	return s
}

func launch(t testing.TB, kind Kind, flags []string) *Server {
	t.Helper()
	shell := testtool.Need(t, "sh", "database servers are tested only on Unix")
	// Not t.TempDir: a socket's path must be short.
	dir, err := os.MkdirTemp("", "ssdb")
	must(t, err)
	s := &Server{dir: dir}
	ready := false
	defer func() {
		if !ready {
			s.remove()
		}
	}()
	install, serve := commands(t, kind, dir)
	s.serve = append(serve, flags...)

	watcher := exec.Command(shell, "-c", watchScript, dir)
	s.watched, err = watcher.StdinPipe()
	must(t, err)
	must(t, watcher.Start())
	s.watcher = watcher

	must(t, s.spawn(install))
	err = s.process.Wait()
	s.forget()
	if err != nil {
		t.Fatalf("%s: %v\n%s", install[0], err, s.output())
	}
	// Another process can take the port before the server does.
	for range 3 {
		s.port = freePort(t)
		if err = s.run(); err == nil {
			break
		}
	}
	must(t, err)
	ready = true
	return s
}

func freePort(t testing.TB) int {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer l.Close()
	return l.Addr().(*net.TCPAddr).Port
}

func (s *Server) spawn(command []string) error {
	log, err := os.Create(filepath.Join(s.dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return err
	}
	s.process = cmd
	_, err = fmt.Fprintln(s.watched, cmd.Process.Pid)
	return err
}

// forget stops the watcher from killing a process id that may be reused.
func (s *Server) forget() {
	s.process = nil
	_, _ = fmt.Fprintln(s.watched)
}

func (s *Server) output() string {
	text, _ := os.ReadFile(filepath.Join(s.dir, "log"))
	return string(text)
}

func (s *Server) run() error {
	err := s.spawn(append(s.serve[:len(s.serve):len(s.serve)], "--socket="+s.Socket(), "--bind-address=127.0.0.1",
		"--port="+strconv.Itoa(s.port), "--pid-file="+filepath.Join(s.dir, "pid"), "--max-connections=1000"))
	if err != nil {
		return err
	}
	for deadline := time.Now().Add(startLimit); ; time.Sleep(50 * time.Millisecond) {
		if err = s.exec("DO 1"); err == nil {
			return nil
		}
		if log := s.output(); strings.Contains(log, "Aborting") || time.Now().After(deadline) {
			s.Kill()
			return fmt.Errorf("%s did not start: %w\n%s", s.serve[0], err, log)
		}
	}
}

// exec goes by the socket, which cannot belong to any other server. With
// results, it scans the statement's first row into them.
func (s *Server) exec(statement string, results ...any) error {
	cfg := mysql.NewConfig()
	cfg.User, cfg.Net, cfg.Addr, cfg.Logger = "root", "unix", s.Socket(), &mysql.NopLogger{}
	connector, err := mysql.NewConnector(cfg)
	if err != nil {
		return err
	}
	db := sql.OpenDB(connector)
	defer db.Close()
	ctx, cancel := context.WithTimeout(context.Background(), startLimit)
	defer cancel()
	if len(results) > 0 {
		return db.QueryRowContext(ctx, statement).Scan(results...)
	}
	_, err = db.ExecContext(ctx, statement)
	return err
}

// Exec runs statements as root, each in a session of its own.
func (s *Server) Exec(t testing.TB, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		must(t, s.exec(statement))
	}
}

// Value returns the one value that a query gives root.
func (s *Server) Value(t testing.TB, query string) (value string) {
	t.Helper()
	must(t, s.exec(query, &value))
	return value
}

// Database returns the URL of a new, empty database, as root.
func (s *Server) Database(t testing.TB) string {
	t.Helper()
	name := fmt.Sprintf("test%d", s.databases.Add(1))
	s.Exec(t, "CREATE DATABASE "+name)
	return s.URL(name)
}

// URL returns the URL of a database, as root.
func (s *Server) URL(database string) string { return "mysql://root@" + s.address() + "/" + database }

func (s *Server) address() string { return "127.0.0.1:" + strconv.Itoa(s.port) }

// Socket returns the path of the server's Unix socket.
func (s *Server) Socket() string { return filepath.Join(s.dir, "s.sock") }

// Kill ends the server as a crash would.
func (s *Server) Kill() {
	if s.process != nil {
		_ = s.process.Process.Kill()
		_ = s.process.Wait()
		s.forget()
	}
}

// clockSlack covers a server that reads a coarse clock.
const clockSlack = 20 * time.Millisecond

// Restart kills the server if it runs, and starts it on the same data and port.
func (s *Server) Restart(t testing.TB) {
	t.Helper()
	s.Kill()
	// Only the second in which it started tells one run of a server from the next.
	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second + clockSlack)))
	must(t, s.run())
}

// Freeze stops the server's process, leaving its connections open.
func (s *Server) Freeze(t testing.TB) {
	t.Helper()
	must(t, freeze(s.process.Process))
}

// Thaw lets a frozen server go on.
func (s *Server) Thaw(t testing.TB) {
	t.Helper()
	must(t, thaw(s.process.Process))
}

func (s *Server) remove() {
	s.Kill()
	if s.watcher != nil {
		_ = s.watched.Close()
		_ = s.watcher.Wait()
	}
	_ = os.RemoveAll(s.dir)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

package proctest

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/servertest"
)

// These ports are below those that systems hand out, so no stray connection
// takes one while its server is down.
const firstPort, lastPort = 20000, 32000

func randomPort() int { return firstPort + rand.N(lastPort-firstPort) }

// Server is `superserver serve`, or one role, on loopback and through any number of restarts.
type Server struct {
	*Process // the latest
	// Program runs in place of today's command, if it is set.
	Program string
	// Command is serve, gateway or manager.
	Command string
	// Flags follow those for the data folder and the ports.
	Flags []string
	// Through is a wrapper, such as a shell with its arguments, that runs the server.
	Through                    []string
	Data                       string
	Login, Events, Feed, Admin string
	// Output is as in Command.
	Output *os.File

	t   testing.TB
	dir string
}

// NewServer describes a server with a data folder of its own, and does not start it.
func NewServer(t testing.TB, flags ...string) *Server {
	dir := t.TempDir()
	s := &Server{Command: "serve", Flags: flags, Data: filepath.Join(dir, "data"), t: t, dir: dir}
	s.pickPorts()
	return s
}

// Serve starts a server and waits until it runs.
func Serve(t testing.TB, flags ...string) *Server {
	t.Helper()
	s := NewServer(t, flags...)
	s.Start()
	return s
}

func (s *Server) pickPorts() {
	base := randomPort()
	for i, address := range []*string{&s.Login, &s.Events, &s.Feed, &s.Admin} {
		*address = fmt.Sprintf("127.0.0.1:%d", base+i)
	}
}

// Start starts the server, on its earlier ports if it ran before.
func (s *Server) Start() {
	s.t.Helper()
	if !s.TryStart() {
		s.t.Fatalf("the server did not start: %s", s.Stderr())
	}
}

// TryStart reports whether the server came up; if not, Wait tells how it ended.
func (s *Server) TryStart() (running bool) {
	s.t.Helper()
	first := s.Process == nil
	servertest.Eventually(s.t, "the server has its ports", func() bool {
		args := []string{s.Command, "--data", s.Data, "--admin", s.Admin, "--stop-warning", "0s"}
		if s.Command != "manager" {
			args = append(args, "--login", s.Login, "--events", s.Events, "--feed", s.Feed)
		}
		program := s.Program
		if program == "" {
			program = Binary(s.t)
		}
		args = slices.Concat(s.Through, []string{program}, args, s.Flags)
		s.Process = Command{Program: args[0], Args: args[1:], Dir: s.dir, Output: s.Output}.Start(s.t)
		if s.Output != nil { // with nothing to read, any failure is taken for a port in use
			if running = s.answers(); running {
				return true
			}
		} else if running = s.Serving(); running || !s.portTaken() {
			return true
		}
		if first {
			s.pickPorts()
		}
		return false
	})
	return running
}

// answers waits until the admin port answers, or the process has ended.
func (s *Server) answers() bool {
	s.t.Helper()
	probe := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: time.Second}
	servertest.Eventually(s.t, "the server answers or ends", func() bool {
		response, err := probe.Get("http://" + s.Admin + "/healthz")
		if err == nil {
			response.Body.Close()
		}
		return err == nil || s.Exited()
	})
	return !s.Exited()
}

func (s *Server) portTaken() bool {
	for _, address := range []string{s.Login, s.Events, s.Feed, s.Admin} {
		if strings.Contains(s.Stderr(), address+" is already in use") {
			return true
		}
	}
	return false
}

// Serving waits until a server has announced itself, or has ended.
func (p *Process) Serving() bool {
	p.t.Helper()
	announced := func() bool { return strings.Contains(p.Stdout(), " is running.\n") }
	servertest.Eventually(p.t, "the server starts or ends", func() bool { return announced() || p.Exited() })
	return announced()
}

// Stop sends SIGTERM, after which the process must exit with 0.
func (p *Process) Stop() {
	p.t.Helper()
	p.Signal(syscall.SIGTERM)
	if result := p.Wait(); result.Status != 0 {
		p.t.Fatalf("after SIGTERM the status is %d", result.Status)
	}
}

// URL is the login's.
func (s *Server) URL() string { return "https://" + s.Login }

// CAFile is the development CA's file.
func (s *Server) CAFile() string { return filepath.Join(s.Data, "ca.pem") }

// ClientConfig is how a player reaches the server, registering if need be.
func (s *Server) ClientConfig(name string) client.Config {
	cfg := s.TokenConfig("")
	cfg.Name, cfg.Password, cfg.Register = name, servertest.Password, true
	return cfg
}

// TokenConfig is how a player with a token reaches the server.
func (s *Server) TokenConfig(token string) client.Config {
	return client.Config{Server: s.URL(), CAFile: s.CAFile(), Token: token, PlayoutDelay: client.NoDelay}
}

// Metric returns the value of a series as /metrics prints it.
func (s *Server) Metric(series string) float64 {
	s.t.Helper()
	return servertest.Metric(s.t, &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}, s.Admin, series)
}

// World writes a world's files, by path, to a new folder and returns that.
func World(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, servertest.World(files)); err != nil {
		t.Fatal(err)
	}
	return dir
}

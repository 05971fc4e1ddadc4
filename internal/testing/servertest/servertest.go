// Package servertest runs the real server for a test: on loopback, or on a
// simulated network inside a testing/synctest bubble.
package servertest

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/superserver/superserver/internal/oversee/logqueue"
	"github.com/superserver/superserver/internal/testing/testnet"
	"github.com/superserver/superserver/server"
)

// Server is a running server. It stops when the test ends.
type Server struct {
	*server.Server
	// Config is what Start uses. Its ports stay the same across a restart.
	Config server.Config

	t    testing.TB
	host *testnet.Host
	log  logBuffer
	stop func() error

	flushLog func()
}

// World returns a world's folder with these files, by path.
func World(files map[string]string) fstest.MapFS {
	world := fstest.MapFS{}
	for name, content := range files {
		world[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return world
}

// Start starts a server on free ports of loopback, with a data folder of its own.
func Start(t testing.TB, cfg server.Config) *Server { return StartOn(t, nil, cfg) }

// StartOn starts a server on a host of a simulated network.
func StartOn(t testing.TB, host *testnet.Host, cfg server.Config) *Server {
	t.Helper()
	ip := "127.0.0.1"
	if host != nil {
		ip = host.IP().String()
	}
	for _, address := range []*string{&cfg.Login, &cfg.Events, &cfg.Feed, &cfg.Admin} {
		if *address == "" {
			*address = net.JoinHostPort(ip, "0")
		}
	}
	if cfg.Data == "" {
		cfg.Data = quickData(t)
	}
	s := &Server{Config: cfg, t: t, host: host, flushLog: func() {}}
	if cfg.Log == nil {
		queued := logqueue.New(slog.NewTextHandler(&s.log, nil))
		s.Config.Log, s.flushLog = slog.New(queued), queued.Queue().Flush
	}
	t.Cleanup(func() {
		s.Stop()
		if log := s.Log(); t.Failed() { // Log also waits for the queue's goroutine
			t.Logf("the server's log:\n%s", log)
		}
	})
	s.Start()
	return s
}

// quickData returns a data folder that has an ECDSA key for its CA. That spares
// each of many servers the tenth of a second that its own RSA key would take.
func quickData(t testing.TB) string {
	dir := t.TempDir()
	key, errKey := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	der, errDER := x509.MarshalPKCS8PrivateKey(key)
	text := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})
	if err := errors.Join(errKey, errDER, os.WriteFile(filepath.Join(dir, "ca-key.pem"), text, 0o600)); err != nil {
		t.Fatal(err)
	}
	return dir
}

// Start starts a server that was stopped, on the same ports and data.
func (s *Server) Start() {
	s.t.Helper()
	cfg := s.Config
	var err error
	if s.host != nil {
		l, errs := &cfg.Listeners, make([]error, 4)
		l.Login, errs[0] = s.host.Listen(cfg.Login)
		l.Feed, errs[1] = s.host.Listen(cfg.Feed)
		l.Admin, errs[2] = s.host.Listen(cfg.Admin)
		l.Events, errs[3] = s.host.ListenPacket(cfg.Events)
		err = errors.Join(errs...)
	}
	if err == nil {
		s.Server, err = server.New(context.Background(), cfg)
	}
	if err != nil {
		s.t.Fatalf("starting the server: %v", err)
	}
	a, c := s.Addrs(), &s.Config
	if c.Admin = a.Admin.String(); c.Role != server.RoleManager {
		c.Login, c.Events, c.Feed = a.Login.String(), a.Events.String(), a.Feed.String()
	}
	ctx, cancel := context.WithCancel(context.Background())
	done, running := make(chan error, 1), s.Server
	go func() { done <- running.Run(ctx) }()
	s.stop = sync.OnceValue(func() error {
		cancel()
		return <-done
	})
}

// Stop stops the server as SIGTERM does, and fails the test if Run failed.
func (s *Server) Stop() {
	s.t.Helper()
	if stop := s.stop; stop != nil {
		s.stop = nil
		if err := stop(); err != nil {
			s.t.Errorf("the server ended with: %v", err)
		}
	}
}

// Restart is Stop and Start.
func (s *Server) Restart() {
	s.t.Helper()
	s.Stop()
	s.Start()
}

// URL is the login's.
func (s *Server) URL() string { return "https://" + s.Config.Login }

// Log returns what the server has logged, unless Config had a logger.
func (s *Server) Log() string {
	s.flushLog()
	return s.log.String()
}

// Metric returns the value of a series as /metrics prints it, such as
// `superserver_drops_total{reason="datagram_crc"}`.
func (s *Server) Metric(series string) float64 {
	s.t.Helper()
	transport := &http.Transport{DisableKeepAlives: true}
	if s.host != nil {
		transport.DialContext = s.host.Dial
	}
	return Metric(s.t, &http.Client{Transport: transport}, s.Config.Admin, series)
}

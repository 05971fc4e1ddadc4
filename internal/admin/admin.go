// Package admin is the operator's HTTP port: health, metrics, and the routes
// that need the admin token. It keeps no state but that token.
package admin

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/superserver/superserver/gateway"
	"github.com/superserver/superserver/handshake"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager"
)

const (
	// stuckAfter is how long a zone may go without a tick and still count as alive.
	stuckAfter = 10 * time.Second
	// pingTimeout keeps a probe's answer inside the prober's own timeout.
	pingTimeout = 2 * time.Second
	// stuckCommit is far beyond the largest commit on a database that works.
	stuckCommit = 5 * time.Second
)

// Config describes the admin port. Every field but Version is needed.
type Config struct {
	Listener net.Listener
	Data     string // the folder of the token's file
	Stopping func() bool

	Version           string
	Reload            func(context.Context) error // reads the certificate and the scripts again
	CertificateExpiry func() time.Time
	Log               *slog.Logger // gets a line for each thing that an operator does

	Gateway *gateway.Gateway
	Manager *manager.Manager
	Login   *handshake.Server
	Store   *store.Store
}

// Server is the admin port.
type Server struct {
	cfg   Config
	token string
}

// New reads the admin token, and makes one if there is none.
func New(cfg Config) (*Server, error) {
	token, err := ensureToken(cfg.Data)
	return &Server{cfg: cfg, token: token}, err
}

// Run serves until ctx ends.
func (s *Server) Run(ctx context.Context) error {
	private := http.NewServeMux()
	private.Handle("/v1/tokens", s.cfg.Login.TokenHandler())
	mux := http.NewServeMux()
	mux.Handle("GET /healthz", probe(func(context.Context) error { return s.healthy() }))
	mux.Handle("GET /readyz", probe(s.ready))
	mux.Handle("GET /metrics", s.metrics())
	mux.Handle("/", s.guard(private))
	server := &http.Server{Handler: mux, ReadTimeout: 10 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: 16 << 10}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(s.cfg.Listener); !errors.Is(err, http.ErrServerClosed) {
		return fmt.Errorf("the admin port: %w", err)
	}
	return nil
}

func probe(check func(context.Context) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := check(r.Context()); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	}
}

// healthy fails when only a restart would help.
func (s *Server) healthy() error {
	stats := s.cfg.Manager.Stats()
	for _, zone := range stats.Zones {
		if since := time.Since(zone.LastTick); since > stuckAfter && !stats.DatabaseAway {
			return fmt.Errorf("the zone %q has not ticked for %s", zone.Name, since.Round(time.Second))
		}
	}
	return nil
}

// ready fails when a new player could not get in.
func (s *Server) ready(ctx context.Context) error {
	if s.cfg.Stopping() {
		return errors.New("the server is shutting down")
	}
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	if s.cfg.Store.Ping(ctx) != nil {
		return errors.New("the database does not answer")
	}
	// A database that is locked, full or read-only still answers a read.
	for _, zone := range s.cfg.Manager.Stats().Zones {
		if zone.CommitWait > stuckCommit {
			return fmt.Errorf("the database has not taken a commit of the zone %q for %s", zone.Name, zone.CommitWait.Round(time.Second))
		}
	}
	return s.healthy()
}

// Package admin is the operator's HTTP port: health, metrics, the console, and
// the routes that need the admin token. It keeps no state but that token, and
// does nothing between requests. Client is the other end of those routes.
package admin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/superserver/superserver/gateway"
	"github.com/superserver/superserver/handshake"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager"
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
	cfg     Config
	token   string
	version string
	started time.Time
}

// New reads the admin token, and makes one if there is none.
func New(cfg Config) (*Server, error) {
	s := &Server{cfg: cfg, version: cfg.Version, started: time.Now()}
	if build, ok := debug.ReadBuildInfo(); ok {
		s.version = cmp.Or(s.version, build.Main.Version)
	}
	s.version = cmp.Or(s.version, "(devel)")
	var err error
	s.token, err = ensureToken(cfg.Data)
	return s, err
}

// Run serves until ctx ends.
func (s *Server) Run(ctx context.Context) error {
	server := &http.Server{
		Handler: confine(s.routes()), ReadTimeout: 10 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: 16 << 10,
		ErrorLog: slog.NewLogLogger(s.cfg.Log.Handler(), slog.LevelWarn),
	}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(s.cfg.Listener); !errors.Is(err, http.ErrServerClosed) {
		return fmt.Errorf("the admin port: %w", err)
	}
	return nil
}

func (s *Server) routes() http.Handler {
	private := http.NewServeMux()
	private.Handle("/v1/tokens", s.cfg.Login.TokenHandler())
	private.Handle("GET /v1/status", answer(s.status))
	private.Handle("GET /v1/players", answer(s.players))
	private.Handle("GET /v1/errors", answer(s.scriptErrors))
	private.Handle("GET /v1/map", answer(s.zoneMap))
	private.Handle("GET /v1/scene", answer(s.scene))
	private.Handle("POST /v1/kick", answer(s.kick))
	private.Handle("POST /v1/announce", answer(s.announce))
	private.Handle("POST /v1/reload", answer(s.reload))
	private.HandleFunc("GET /debug/pprof/{name...}", serveProfile)

	mux := http.NewServeMux()
	mux.Handle("GET /healthz", s.probe(func(context.Context) error { return s.cfg.Manager.Stats().Stalled(time.Now()) }))
	mux.Handle("GET /readyz", s.probe(s.ready))
	mux.Handle("GET /metrics", s.guardName(s.metrics()))
	mux.HandleFunc("GET /{$}", s.consolePage)
	mux.HandleFunc("GET /console/{file}", consoleFile)
	mux.Handle("/", s.guard(private))
	return mux
}

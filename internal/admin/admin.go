// Package admin is the operator's HTTP port: health, metrics, the console, and
// the routes that need the admin token. It keeps no state but that token, and
// does nothing between requests. Client is the other end of those routes.
package admin

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/superserver/superserver/certs"
	"github.com/superserver/superserver/gateway"
	"github.com/superserver/superserver/handshake"
	"github.com/superserver/superserver/internal/cluster"
	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/store"
)

// Config describes the admin port.
type Config struct {
	Listener net.Listener
	Data     string // the folder of the token's file
	Backend  Backend
	Version  string
	Store    *store.Store
	Log      *slog.Logger  // gets a line for each thing that an operator does
	LogDrops func() uint64 // counts the lines that the log could not take

	Closed  func() error                // why the process takes no players, the database and the zones aside
	Reload  func(context.Context) error // reads this process's certificate and scripts again
	Manager func() oversee.World        // returns nil in a gateway and a standby

	// These are nil in a manager.
	Gateway     *gateway.Gateway
	Login       *handshake.Server
	Certificate *certs.Pair

	// Node is nil in a whole server. Only a cluster's gateway has the rest.
	Node   *cluster.Node
	Shut   func() (already bool) // takes no more players, until Resume
	Drain  func(ctx context.Context, over time.Duration) (ended int, err error)
	Resume func()
}

// Server is the admin port.
type Server struct {
	cfg     Config
	token   string
	started time.Time
	inside  *http.ServeMux // what the cluster's other processes may ask

	shutting sync.Mutex // keeps a refused drain from reopening a gateway that another drain has shut
}

// New reads the admin token, and makes one if there is none.
func New(cfg Config) (*Server, error) {
	s := &Server{cfg: cfg, started: time.Now()}
	s.inside = s.insideRoutes()
	var err error
	if s.token, err = ensureToken(cfg.Data); err == nil {
		err = cfg.Backend.check(s.token)
	}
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

// worldRoutes are answered by the process that runs the world, whichever was asked.
func (s *Server) worldRoutes() map[string]http.Handler {
	routes := map[string]http.Handler{
		"GET /v1/players":   inWorld(s, s.players),
		"GET /v1/instances": inWorld(s, instances),
		"GET /v1/errors":    inWorld(s, scriptErrors),
		"GET /v1/map":       inWorld(s, showMap),
		"GET /v1/scene":     inWorld(s, s.scene),
		"POST /v1/kick":     inWorld(s, s.kick),
		"POST /v1/announce": inWorld(s, s.announce),
		"POST /v1/reload":   inWorld(s, s.reload),
		runJob:              inWorld(s, s.runJob),
	}
	maps.Copy(routes, s.deskRoutes())
	return routes
}

func (s *Server) routes() http.Handler {
	private := http.NewServeMux()
	for pattern, route := range s.worldRoutes() {
		private.Handle(pattern, s.orForward(route))
	}
	s.addAccountRoutes(private)
	private.Handle("/v1/tokens", s.tokens())
	private.Handle("GET /v1/status", answer(s.status))
	private.Handle("POST /v1/reload/here", answer(s.reloadHere))
	private.Handle("POST /v1/drain", answer(s.drain))
	private.Handle("POST /v1/resume", answer(s.resume))
	private.HandleFunc("GET /debug/pprof/{name...}", serveProfile)

	mux := http.NewServeMux()
	mux.Handle("GET /healthz", s.probe(func(context.Context) error { return s.worldStats().Stalled(time.Now()) }))
	mux.Handle("GET /readyz", s.probe(s.ready))
	mux.Handle("GET /metrics", s.guardName(s.metrics()))
	mux.HandleFunc("GET /{$}", s.consolePage)
	mux.HandleFunc("GET /console/{file}", consoleFile)
	mux.Handle("/", s.guard(private))
	return mux
}

func (s *Server) tokens() http.Handler {
	if s.cfg.Login != nil {
		return s.cfg.Login.TokenHandler()
	}
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		refuse(w, wrongRole("tokens come from the login: ask a gateway's admin port"))
	})
}

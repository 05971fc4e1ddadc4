// Package server runs a SuperServer: the login, the gateway, the manager and
// the admin port in one process, or one role of a cluster. The command, the
// tests and programs that embed a server all use it.
//
// A Server owns its sockets and its connections to the database and NATS. Its
// methods may be called from any goroutine.
package server

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/superserver/superserver/certs"
	"github.com/superserver/superserver/gateway"
	"github.com/superserver/superserver/handshake"
	"github.com/superserver/superserver/internal/accounts"
	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/cluster"
	"github.com/superserver/superserver/internal/jsonplay"
	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/internal/wiring"
	"github.com/superserver/superserver/manager"
)

// Server is a server that is ready to Run.
type Server struct {
	cfg      Config
	addrs    Addrs
	stopping atomic.Bool
	store    *store.Store
	admin    *admin.Server
	node     *cluster.Node // nil in a whole server

	flushLog func()
	logDrops func() uint64

	manager atomic.Pointer[manager.Manager] // nil in a gateway, and while standing by

	// A manager has none of these.
	caFile      string
	certificate *certs.Pair
	gateway     *gateway.Gateway
	login       *handshake.Server
	jsonSockets *jsonplay.Sockets
	site        wiring.Site // nil without Config.Web
	kicks       *accounts.Kicks
	uplink      *cluster.Uplink // nil in a whole server too
	drained     atomic.Bool
}

// New opens the sockets, the database and NATS, and loads the world. Its error is
// one line that names the cause and the way out. After it, call Run or Close.
func New(ctx context.Context, cfg Config) (*Server, error) {
	cfg, err := cfg.withDefaults()
	s := &Server{cfg: cfg}
	s.queueLog()
	if err == nil {
		err = s.open(ctx)
	}
	if err != nil {
		err = s.store.NameFullDisk(err)
		s.Close()
		return nil, err
	}
	s.flushLog()
	return s, nil
}

func (s *Server) open(ctx context.Context) (err error) {
	cfg := &s.cfg
	if err := cfg.Listeners.open(cfg); err != nil {
		return err
	}
	s.addrs = cfg.Listeners.addrs()
	if err := s.openSite(); err != nil {
		return err
	}
	if err := os.MkdirAll(cfg.Data, 0o700); err != nil {
		return fmt.Errorf("cannot make the data folder (%w): choose another with --data DIR", err)
	}
	if cfg.Role != RoleManager {
		if err := s.openCertificate(); err != nil {
			return err
		}
	}
	if s.store, err = store.Open(ctx, store.Config{URL: cfg.Database, Dir: cfg.Data, Log: cfg.Log}); err != nil {
		return err
	}
	if err := s.openRole(ctx); err != nil {
		return err
	}
	parts := admin.Config{
		Listener: cfg.Listeners.Admin, Data: cfg.Data, Version: cfg.Version, Log: cfg.Log, LogDrops: s.logDrops, Store: s.store,
		Closed: s.closed, Reload: s.Reload, Manager: func() oversee.World { return s.manager.Load().Oversee() },
		Gateway: s.gateway, Login: s.login, Certificate: s.certificate, Node: s.node,
		Backend: admin.Backend{Token: cfg.BackendToken, Jobs: cfg.BackendJobs},
	}
	if cfg.Role == RoleGateway {
		parts.Shut, parts.Drain, parts.Resume = s.shut, s.drain, s.resume
	}
	s.admin, err = admin.New(parts)
	return err
}

// Close frees a server that will not be Run.
func (s *Server) Close() {
	s.cfg.Listeners.close()
	if m := s.manager.Load(); m != nil {
		m.Close()
	}
	s.disconnect()
}

func (s *Server) disconnect() {
	if s.node != nil {
		s.node.Close()
	}
	if s.store != nil {
		s.store.Close()
	}
	s.flushLog()
}

// Reload reads the certificate and the world's scripts again, as far as the role
// has them, while the server runs. Whichever of the two fails stays as it was.
func (s *Server) Reload(ctx context.Context) (err error) {
	if s.cfg.Role != RoleManager {
		err = s.certificate.Reload()
	}
	if s.cfg.Role != RoleGateway {
		err = errors.Join(err, s.reloadWorld(ctx))
	}
	return err
}

// Alive returns an error if a zone has stopped ticking, which only a restart
// would mend. A zone that waits for the database to come back counts as alive.
func (s *Server) Alive() error {
	if m := s.manager.Load(); m != nil {
		return m.Oversee().Stats().Stalled(time.Now())
	}
	return nil
}

// closed tells why the process takes no players, if the cause is neither the database nor a zone.
func (s *Server) closed() error {
	switch {
	case s.stopping.Load():
		return errors.New("the server is shutting down")
	case s.drained.Load():
		return errDrained
	case s.node != nil && s.node.Away() > 0:
		return cluster.ErrAway
	case s.uplink != nil:
		return s.uplink.Problem()
	}
	return nil
}

// Addrs returns where the server listens.
func (s *Server) Addrs() Addrs { return s.addrs }

// CAFile returns the development CA's file, which clients must trust; or ""
// for a manager, and for a server that was given a certificate.
func (s *Server) CAFile() string { return s.caFile }

// Database describes the database, without secrets.
func (s *Server) Database() string { return s.store.String() }

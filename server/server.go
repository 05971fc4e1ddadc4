// Package server runs a whole SuperServer in one process: the login, the
// gateway, the manager and the admin port. The command, the tests and programs
// that embed a server all use it.
//
// A Server owns its sockets and its database connections. Its methods may be
// called from any goroutine.
package server

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/superserver/superserver/certs"
	"github.com/superserver/superserver/gateway"
	"github.com/superserver/superserver/handshake"
	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager"
)

// Server is a server that is ready to Run.
type Server struct {
	cfg      Config
	addrs    Addrs
	caFile   string
	stopping atomic.Bool

	certificate *certs.Pair
	store       *store.Store
	manager     *manager.Manager
	gateway     *gateway.Gateway
	login       *handshake.Server
	admin       *admin.Server
}

// New opens the sockets and the database, and loads the world. Its error is one
// line that names the cause and the way out. After it, call Run or Close.
func New(ctx context.Context, cfg Config) (*Server, error) {
	cfg, err := cfg.withDefaults()
	s := &Server{cfg: cfg}
	if err == nil {
		err = s.open(ctx)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Server) open(ctx context.Context) (err error) {
	cfg := &s.cfg
	if err := cfg.Listeners.open(cfg); err != nil {
		return err
	}
	s.addrs = cfg.Listeners.addrs()
	if err := os.MkdirAll(cfg.Data, 0o700); err != nil {
		return fmt.Errorf("cannot make the data folder (%w): choose another with --data DIR", err)
	}
	if cfg.TLSCert != "" {
		s.certificate, err = certs.Load(cfg.TLSCert, cfg.TLSKey)
	} else {
		s.caFile = filepath.Join(cfg.Data, "ca.pem")
		s.certificate, err = certs.Development(cfg.Data, certificateNames(cfg, s.addrs.Login)...)
	}
	if err != nil {
		return err
	}
	if s.store, err = store.Open(ctx, store.Config{URL: cfg.Database, Dir: cfg.Data, Log: cfg.Log}); err != nil {
		return err
	}
	s.manager, err = manager.New(ctx, manager.Config{World: cfg.World, Store: s.store, View: cfg.View, Speed: cfg.Speed, Log: cfg.Log})
	if err != nil {
		return err
	}
	gatewayEnd, managerEnd := link.Pair()
	s.manager.Connect(managerEnd)
	s.gateway, err = gateway.New(gateway.Config{
		Events: cfg.Listeners.Events, Feed: cfg.Listeners.Feed, Link: gatewayEnd,
		MaxPlayers: cfg.MaxPlayers, EventRate: cfg.EventRate, Log: cfg.Log,
	})
	if err != nil {
		return err
	}
	s.login, err = handshake.New(handshake.Config{
		Listener: cfg.Listeners.Login, TLS: s.certificate.TLSConfig(),
		Store: s.store, Admit: s.admit, End: s.end,
		EventsPort: int(addrPort(s.addrs.Events).Port()), FeedPort: int(addrPort(s.addrs.Feed).Port()),
		PublicEvents: cfg.PublicEvents, PublicFeed: cfg.PublicFeed, TrustedProxies: cfg.TrustedProxies,
		CloseRegistration: cfg.CloseRegistration, Log: cfg.Log,
	})
	if err != nil {
		return err
	}
	s.admin, err = admin.New(admin.Config{
		Listener: cfg.Listeners.Admin, Data: cfg.Data, Stopping: s.stopping.Load,
		Version: cfg.Version, Reload: s.Reload, CertificateExpiry: s.certificate.Expiry, Log: cfg.Log,
		Gateway: s.gateway, Manager: s.manager, Login: s.login, Store: s.store,
	})
	return err
}

// Close frees a server that will not be Run.
func (s *Server) Close() {
	s.cfg.Listeners.close()
	if s.manager != nil {
		s.manager.Close()
	}
	if s.store != nil {
		s.store.Close()
	}
}

// Reload reads the certificate and the world's scripts again, while the server
// runs. Whichever of the two fails stays as it was.
func (s *Server) Reload(ctx context.Context) error {
	return errors.Join(s.certificate.Reload(), s.manager.Reload(ctx))
}

// Addrs returns where the server listens.
func (s *Server) Addrs() Addrs { return s.addrs }

// CAFile returns the development CA's file, which clients must trust; or ""
// if the server was given a certificate.
func (s *Server) CAFile() string { return s.caFile }

// Database describes the database, without secrets.
func (s *Server) Database() string { return s.store.String() }

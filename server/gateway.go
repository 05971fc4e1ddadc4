package server

import (
	"context"
	"errors"
	"net/netip"
	"sync"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/gateway"
	"github.com/superserver/superserver/handshake"
	"github.com/superserver/superserver/internal/accounts"
	"github.com/superserver/superserver/internal/jsonplay"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/websock"
	"github.com/superserver/superserver/internal/wiring"
)

// openGateway makes the parts that face players.
func (s *Server) openGateway(toManager link.GatewayEnd) (err error) {
	cfg, files := &s.cfg, s.planFiles()
	s.gateway, err = gateway.New(gateway.Config{
		Events: cfg.Listeners.Events, Feed: cfg.Listeners.Feed, Link: toManager, MaxConnections: files.feeds, Timeout: cfg.SessionTimeout,
		MaxPlayers: files.players, MaxPlayersPerAddress: cfg.MaxPlayersPerAddress, EventRate: cfg.EventRate, Log: cfg.Log,
	})
	if err != nil {
		return err
	}
	s.kicks = accounts.NewKicks(s.store, cfg.Log)
	s.login, err = handshake.New(handshake.Config{
		Listener: cfg.Listeners.Login, TLS: s.certificate.TLSConfig(), MaxConnections: files.logins,
		Store: s.store, End: s.end,
		Wiring:     wiring.Handshake{Admit: s.admit, InWorld: s.inWorld, Granted: s.watchForKick, Play: s.subprotocols(), Site: s.site},
		EventsPort: int(addrPort(s.addrs.Events).Port()), FeedPort: int(addrPort(s.addrs.Feed).Port()),
		PublicEvents: cfg.PublicEvents, PublicFeed: cfg.PublicFeed, TrustedProxies: cfg.TrustedProxies,
		MaxCharacters: cfg.MaxCharacters, Guests: cfg.Guests, MinPassword: cfg.MinPassword, PasswordBlocklist: cfg.PasswordBlocklist,
		CloseRegistration: cfg.CloseRegistration, Log: cfg.Log,
	})
	return err
}

// subprotocols lists what a WebSocket may speak.
func (s *Server) subprotocols() []websock.Subprotocol {
	host := s.gateway.Wiring()
	s.jsonSockets = jsonplay.NewSockets(host)
	return []websock.Subprotocol{s.jsonSockets.Subprotocol(), {
		Name: login.Subprotocol,
		Open: func(c *websock.Conn, session uint64, reply login.PlayReply) error {
			return host.Open(c, session, reply)
		},
		Resume: func(c *websock.Conn, session uint64, resume login.Resume) error {
			return host.Resume(c, session, resume)
		},
	}}
}

// admit is how the login reaches the gateway.
func (s *Server) admit(l wiring.Login, source netip.Prefix) (wiring.Session, error) {
	if err := s.closed(); err != nil {
		return wiring.Session{}, err
	}
	session, err := s.gateway.Wiring().Admit(l, source)
	switch {
	case errors.Is(err, gateway.ErrFull):
		err = handshake.ErrFull
	case errors.Is(err, gateway.ErrAddressFull):
		err = handshake.ErrAddressFull
	}
	return session, err
}

// inWorld looks up s.admin at each call, since the admin port is made after the login.
func (s *Server) inWorld(ctx context.Context, character uint64) (bool, error) {
	return s.admin.InWorld(ctx, character)
}

func (s *Server) end(character uint64, reason cryptoudp.Reason, text string) {
	s.gateway.End(character, reason, text)
}

// watchForKick has a kick stored, since its player may be cut off and not hear of it.
func (s *Server) watchForKick(session, account, login uint64) {
	s.gateway.OnKick(session, func(text string) { s.kicks.Add(account, login, text) })
}

func (s *Server) runGateway(ctx context.Context) error {
	// Kicks are stored for as long as the gateway can make them.
	storing, stopStoring := context.WithCancel(context.WithoutCancel(ctx))
	var kicks sync.WaitGroup
	defer kicks.Wait()
	defer stopStoring()
	kicks.Go(func() { s.kicks.Run(storing) })

	if s.uplink != nil {
		var linking sync.WaitGroup
		defer linking.Wait()
		defer s.uplink.Close()
		linking.Go(s.uplink.Run)
	}
	return s.gateway.Run(ctx)
}

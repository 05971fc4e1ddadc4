// Package handshake is the HTTPS login: it registers players, checks passwords and
// tokens, lets players manage their characters, and hands out the sessions that a
// gateway makes. It also accepts WebSockets, and hands each to the gateway once it
// has logged in.
//
// The database owns accounts and tokens, and the gateway owns sessions. A [Server]
// owns its connections, its hashing pool and its memory of failed attempts.
//
// A program that embeds a server uses the package server, which opens the database
// and joins this login to a gateway.
package handshake

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"runtime"
	"strconv"
	"sync"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/handshake/internal/conns"
	"github.com/superserver/superserver/handshake/internal/sessions"
	"github.com/superserver/superserver/internal/accounts"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/internal/websock"
	"github.com/superserver/superserver/internal/wiring"
)

const (
	maxConnections = 4096             // twice the largest crowd expected at one moment
	maxHeaderBytes = 16 << 10         // room for a proxy's headers and a website's cookies
	readTimeout    = 25 * time.Second // for the TLS handshake, which a crowd slows, and again for a request
	writeTimeout   = 45 * time.Second // from the headers to the reply: more than all waits together
	idleTimeout    = 35 * time.Second // outlasts a busy server's Retry-After
	stopGrace      = 2 * time.Second  // for replies that are being written
	startTimeout   = 30 * time.Second // for the first query
)

// How [Config.Admit] says that there is no room for another player, or none for another from that source.
var (
	ErrFull        = errors.New("the server is full: wait and try again")
	ErrAddressFull = errors.New("the server takes no more players from your network address: wait and try again, or use another network")
)

// Session is what a player needs to reach the gateway.
type Session struct {
	ID      uint64
	Key     [16]byte
	Timeout time.Duration // the silence that ends it
}

// Config sets up a Server. Store, Listener, TLS, Admit and End are required.
type Config struct {
	Store    *store.Store
	Listener net.Listener // plain TCP; Run closes it
	TLS      *tls.Config

	// Admit makes a session for a character, replacing any that it has, or fails
	// and changes nothing. The player is then told to try again: as full for
	// ErrFull and ErrAddressFull, and as busy for any other error. That costs them
	// neither their token nor an attempt. The source is the player's IPv4 address or
	// IPv6 /64, or the zero Prefix for loopback, where load tests run.
	//
	// End ends a character's session, if it has one, with a text for the player.
	//
	// Calls to the two never overlap. They must return promptly and must not wait
	// for the database: Admit runs inside a transaction.
	Admit func(character uint64, source netip.Prefix) (Session, error)
	End   func(character uint64, reason cryptoudp.Reason, text string)
	// Wiring is set by the package server. Its fields are no part of the public API.
	Wiring wiring.Handshake

	// PublicEvents and PublicFeed are the host:port given to players. Without them
	// players get the host that they asked for, with EventsPort (9731 if zero) and
	// FeedPort (9732).
	EventsPort, FeedPort     int
	PublicEvents, PublicFeed string

	// MaxConnections lowers the bound of 4,096 connections, for a process that is short of files.
	MaxConnections int

	MaxCharacters int  // of one account: 1 if zero, and at most 100
	Guests        bool // a guest's login may make an account
	// A new password needs MinPassword characters (8 if zero), and must not be a
	// line of the file PasswordBlocklist.
	MinPassword       int
	PasswordBlocklist string

	CloseRegistration bool
	TrustedProxies    []netip.Prefix // whose X-Forwarded-For is believed
	Log               *slog.Logger   // nil logs nothing
}

// Server is the login port. Any goroutine may use it.
type Server struct {
	cfg      Config
	accounts *accounts.Service
	order    *sessions.Order
	conns    *conns.Table
	counts   counts

	tlsNoise, trouble, faults, crowding, summaries sparseLog
}

// New checks cfg and reads from the database where its log of account changes ends.
func New(cfg Config) (*Server, error) {
	if cfg.Store == nil || cfg.Listener == nil || cfg.TLS == nil || cfg.Admit == nil && cfg.Wiring.Admit == nil || cfg.End == nil {
		return nil, errors.New("handshake: Config needs Store, Listener, TLS, Admit and End")
	}
	if cfg.MaxCharacters < 0 || cfg.MaxCharacters > accounts.MostCharacters {
		return nil, fmt.Errorf("--max-characters must be between 1 and %d", accounts.MostCharacters)
	}
	if cfg.MaxCharacters > 1 && (cfg.Wiring.Admit == nil || cfg.Wiring.InWorld == nil) {
		return nil, errors.New("handshake: MaxCharacters over 1 needs the Wiring that the package server sets")
	}
	if cfg.Wiring.Admit == nil {
		cfg.Wiring.Admit = func(l wiring.Login, source netip.Prefix) (wiring.Session, error) {
			session, err := cfg.Admit(l.Character, source)
			return wiring.Session(session), err
		}
	}
	if cfg.Wiring.InWorld == nil {
		cfg.Wiring.InWorld = func(context.Context, uint64) (bool, error) { return false, nil }
	}
	if err := cmp.Or(checkPublic("events", cfg.PublicEvents), checkPublic("feed", cfg.PublicFeed)); err != nil {
		return nil, err
	}
	cfg.EventsPort, cfg.FeedPort = cmp.Or(cfg.EventsPort, 9731), cmp.Or(cfg.FeedPort, 9732)
	cfg.Log = cmp.Or(cfg.Log, slog.New(slog.DiscardHandler))
	cfg.MaxConnections = min(cmp.Or(max(cfg.MaxConnections, 0), maxConnections), maxConnections)
	cfg.TLS = cfg.TLS.Clone()
	cfg.TLS.NextProtos = []string{"http/1.1"} // one request at a time, so bounding connections bounds requests
	passwords, err := accounts.NewPasswordRule(cfg.MinPassword, cfg.PasswordBlocklist, cfg.Log)
	if err != nil {
		return nil, err
	}

	ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
	defer cancel()
	last, err := cfg.Store.LastAccountChange(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot read the accounts: %w", err)
	}
	return &Server{
		cfg:      cfg,
		accounts: accounts.New(accounts.Config{Store: cfg.Store, MaxCharacters: cfg.MaxCharacters, Passwords: passwords}),
		order:    sessions.New(last),
		conns:    conns.New(cfg.MaxConnections),
	}, nil
}

func checkPublic(what, address string) error {
	if address == "" {
		return nil
	}
	host, port, _ := net.SplitHostPort(address)
	if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 || host == "" || net.ParseIP(host).IsUnspecified() {
		return fmt.Errorf("players cannot reach the public %s address %q: give it as host:port", what, address)
	}
	return nil
}

// Run serves logins and watches for changes to accounts. When ctx ends it answers
// the logins still waiting as busy, and returns nil once all its work has
// stopped. Call it once.
func (s *Server) Run(ctx context.Context) error {
	work, stop := context.WithCancel(ctx)
	server := &http.Server{
		Handler:        s.routes(),
		BaseContext:    func(net.Listener) context.Context { return work },
		ConnState:      s.conns.Track,
		ErrorLog:       s.httpLog(),
		MaxHeaderBytes: maxHeaderBytes,
		ReadTimeout:    readTimeout,
		WriteTimeout:   writeTimeout,
		IdleTimeout:    idleTimeout,
	}
	var wg, plain sync.WaitGroup
	if site := s.cfg.Wiring.Site; site != nil {
		server.Handler = site.Wrap(server.Handler)
		defer context.AfterFunc(work, func() { _ = site.Listener().Close() })()
		plain.Go(func() {
			if err := server.Serve(site.Listener()); work.Err() == nil {
				s.cfg.Log.Error("the web port stopped listening", "error", err)
			}
		})
	}
	wg.Go(func() { s.watchChanges(work) })
	wg.Go(func() { s.sweep(work) })
	wg.Go(func() {
		<-work.Done()
		_ = s.cfg.Listener.Close()
	})
	listener := websock.Listener(s.cfg.Listener)
	if s.cfg.MaxConnections < maxConnections {
		listener = s.conns.Patient(listener)
	}
	err := server.Serve(tls.NewListener(conns.TakingTurns(listener, runtime.GOMAXPROCS(0)), s.cfg.TLS))

	stop()
	plain.Wait()
	s.conns.CloseWaiting()
	deadline := time.AfterFunc(stopGrace, s.conns.CloseAll)
	defer deadline.Stop()
	s.conns.Wait()
	wg.Wait()
	if ctx.Err() != nil {
		return nil
	}
	return fmt.Errorf("the login port stopped listening: %w", err)
}

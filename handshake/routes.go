package handshake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"time"

	"github.com/superserver/superserver/handshake/internal/request"
	"github.com/superserver/superserver/handshake/internal/sessions"
	"github.com/superserver/superserver/internal/accounts"
	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/wiring"
)

// routes is all that the login port serves.
func (s *Server) routes() http.Handler {
	posts := s.handler(s.route)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == login.PlayPath && len(s.cfg.Wiring.Play) > 0 {
			s.play(w, r)
			return
		}
		// A page from anywhere may log in, since no cookie or other credential of the browser's counts here.
		header := w.Header()
		header.Set("Access-Control-Allow-Origin", "*")
		if r.Method == http.MethodOptions && r.Header.Get("Access-Control-Request-Method") != "" {
			header.Set("Access-Control-Allow-Methods", http.MethodPost)
			header.Set("Access-Control-Allow-Headers", "Content-Type")
			header.Set("Access-Control-Max-Age", "7200")
			w.WriteHeader(http.StatusNoContent)
			return
		}
		header.Set("Access-Control-Expose-Headers", "Retry-After")
		posts.ServeHTTP(w, r)
	})
}

func (s *Server) route(r *http.Request) (success, error) {
	switch r.URL.Path {
	case login.RegisterPath:
		return post(r, s.register)
	case login.LoginPath:
		return post(r, s.login)
	case login.ListCharactersPath:
		return post(r, s.forAccount(s.listCharacters))
	case login.CreateCharacterPath:
		return post(r, s.forAccount(s.createCharacter))
	case login.DeleteCharacterPath:
		return post(r, s.forAccount(s.deleteCharacter))
	case login.PasswordPath:
		return post(r, s.forAccount(s.changePassword))
	case login.DeleteAccountPath:
		return post(r, s.forAccount(s.deleteAccount))
	}
	return success{}, request.Refuse(http.StatusNotFound, login.BadRequest,
		"there is no such route: use POST %s or POST %s", login.RegisterPath, login.LoginPath)
}

func post(r *http.Request, serve route) (success, error) {
	if r.Method != http.MethodPost {
		return success{}, request.Refuse(http.StatusMethodNotAllowed, login.BadRequest, "the method is %.16s: use POST", r.Method)
	}
	return serve(r)
}

func (s *Server) register(r *http.Request) (success, error) {
	body, err := request.Register(r.Body)
	if err != nil {
		return success{}, err
	}
	a, err := s.makeAccount(r.Context(), body, request.Client(r, s.cfg.TrustedProxies))
	if err != nil {
		return success{}, err
	}
	return success{"registered", http.StatusCreated, map[string]string{"name": a.Name}}, nil
}

// makeAccount registers an account, which is a guest's if the request has no password.
func (s *Server) makeAccount(ctx context.Context, body login.Request, from netip.Addr) (a accounts.Account, err error) {
	switch {
	case body.Password == "" && !s.cfg.Guests:
		return a, request.Refuse(http.StatusForbidden, login.NoGuests, "this server takes no new guests: register with a name and a password")
	case s.cfg.CloseRegistration:
		return a, request.Refuse(http.StatusForbidden, login.RegistrationClosed, "registration is closed: ask the server's operator for an account")
	case body.Password == "":
		a, err = s.accounts.RegisterGuest(ctx, credentials(body, from))
	default:
		a, err = s.accounts.Register(ctx, body.Name, body.Password, from)
	}
	if err == nil {
		s.cfg.Log.Debug("account registered", "name", a.Name, "uid", a.Character, "address", from)
	}
	return a, err
}

func (s *Server) login(r *http.Request) (success, error) {
	body, err := request.Login(r.Body)
	if err != nil {
		return success{}, err
	}
	in, err := s.logIn(r.Context(), body, request.Client(r, s.cfg.TrustedProxies))
	if err != nil {
		return success{}, err
	}
	host := request.Host(r)
	return success{in.outcome, http.StatusOK, login.Reply{
		Protocol:  login.Protocol,
		Session:   in.id(),
		Key:       in.session.Key[:],
		Token:     in.grant.Token,
		Events:    cmp.Or(s.cfg.PublicEvents, net.JoinHostPort(host, strconv.Itoa(s.cfg.EventsPort))),
		Feed:      cmp.Or(s.cfg.PublicFeed, net.JoinHostPort(host, strconv.Itoa(s.cfg.FeedPort))),
		TimeoutMS: int(in.session.Timeout.Milliseconds()),
		Login:     in.grant.Login,
		Who:       in.who(),
	}}, nil
}

// loggedIn is a login that succeeded, by HTTPS or on a WebSocket.
type loggedIn struct {
	outcome string
	session wiring.Session
	grant   accounts.Grant
}

func (in loggedIn) id() string { return fmt.Sprintf("%016x", in.session.ID) }

func (in loggedIn) who() login.Who {
	a := in.grant.Account
	return login.Who{Name: a.Name, Character: a.CharacterName, UID: a.Character}
}

func credentials(body login.Request, from netip.Addr) accounts.Credentials {
	return accounts.Credentials{Name: body.Name, Password: body.Password, Token: body.Token, Guest: body.Guest, From: from}
}

func (s *Server) logIn(ctx context.Context, body login.Request, from netip.Addr) (in loggedIn, err error) {
	if body.ReturnTo != 0 && body.Token == "" {
		return in, request.Refuse(http.StatusBadRequest, login.BadRequest, `send "return_to" only with a "token"`)
	}
	began := s.order.Applied()
	asked := accounts.Login{Credentials: credentials(body, from), Character: body.Character, ReturnTo: body.ReturnTo}
	admit := func(g accounts.Grant) error {
		a := g.Account
		return s.order.Admit(ctx, a.ID, began, a.LastChange, func() (err error) {
			in.session, err = s.admit(wiring.Login{Account: a.ID, Character: a.Character, Number: g.Login}, from)
			return err
		})
	}
	switch {
	case body.Token != "":
		in.outcome = "token_login"
	case body.Guest != "":
		in.outcome = "guest_login"
	default:
		in.outcome = "password_login"
	}

	in.grant, err = s.accounts.LogIn(ctx, asked, admit)
	if errors.Is(err, accounts.ErrUnknownGuest) && body.Name != "" {
		_, unregistered := s.makeAccount(ctx, body, from)
		if unregistered == nil {
			s.counts.add("registered")
		}
		// A login with the same secret may have made the account meanwhile.
		if in.grant, err = s.accounts.LogIn(ctx, asked, admit); errors.Is(err, accounts.ErrUnknownGuest) {
			err = cmp.Or(unregistered, err)
		}
	}
	if errors.Is(err, sessions.ErrStale) {
		err = accounts.ErrBusy // the next try reads what the change was
	}
	if err != nil {
		return loggedIn{}, err
	}
	if s.cfg.Wiring.Granted != nil {
		s.cfg.Wiring.Granted(in.session.ID, in.grant.Account.ID, in.grant.Login)
	}
	s.cfg.Log.Debug("logged in", "name", in.grant.Account.Name, "uid", in.grant.Account.Character, "address", from)
	return in, nil
}

// admit asks the gateway for a session, and fails with what the player is to be told.
func (s *Server) admit(l wiring.Login, from netip.Addr) (wiring.Session, error) {
	var source netip.Prefix
	if !from.IsLoopback() {
		source = accounts.Source(from)
	}
	session, err := s.cfg.Wiring.Admit(l, source)
	switch {
	case errors.Is(err, ErrAddressFull):
		s.crowding.write(s.cfg.Log, slog.LevelWarn, "logins from one address are being refused as full",
			fmt.Errorf("%s has its --max-players-per-address: raise that or, if it is a proxy, list it in --trusted-proxies", source))
	case err != nil && !errors.Is(err, ErrFull):
		err = accounts.ErrBusy
	}
	return session, err
}

// TokenHandler gives a game's own backend a login token for an external identity.
// It takes {"identity", "name"} by POST and answers {"token", "expires_at", "uid",
// "name", "account"}. It trusts every caller, so mount it behind authentication.
func (s *Server) TokenHandler() http.Handler {
	return s.handler(func(r *http.Request) (success, error) { return post(r, s.externalToken) })
}

func (s *Server) externalToken(r *http.Request) (success, error) {
	var body struct {
		Identity string `json:"identity"`
		Name     string `json:"name"`
	}
	if err := request.Decode(r.Body, &body); err != nil {
		return success{}, err
	}
	if body.Identity == "" {
		return success{}, request.Missing("identity")
	}
	grant, err := s.accounts.ExternalToken(r.Context(), body.Identity, body.Name)
	if err != nil {
		return success{}, err
	}
	return success{"external_token", http.StatusOK, map[string]any{
		"token":      grant.Token,
		"expires_at": grant.Expires.UTC().Format(time.RFC3339),
		"uid":        grant.Account.Character,
		"name":       grant.Account.CharacterName,
		"account":    grant.Account.ID,
	}}, nil
}

package handshake

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/superserver/superserver/handshake/internal/request"
	"github.com/superserver/superserver/internal/accounts"
	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/internal/websock"
)

const (
	firstMessageTimeout = 10 * time.Second
	// hurriedClose is how long a connection that is evicted has to write its close frame.
	// The write only waits if the client reads nothing.
	hurriedClose = time.Second
)

// play serves GET /v1/play, with or without TLS. Until it has logged in, a
// connection counts among the login port's.
func (s *Server) play(w http.ResponseWriter, r *http.Request) {
	sub, err := s.subprotocol(r)
	if err != nil {
		s.handler(func(*http.Request) (success, error) { return success{}, err }).ServeHTTP(w, r)
		return
	}
	remote, _ := netip.ParseAddrPort(r.RemoteAddr)
	if from := request.Client(r, s.cfg.TrustedProxies); from == request.Address(r.RemoteAddr) {
		remote = netip.AddrPortFrom(from, remote.Port())
	} else {
		remote = netip.AddrPortFrom(from, 0) // a proxy does not tell the port
	}
	c, err := websock.Accept(w, r, sub.Name, remote)
	if err != nil {
		s.counts.add(login.BadRequest) // Accept has answered
		return
	}

	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer s.conns.Hold(c.Hijacked(), cancel)()
	s.greet(ctx, c, sub)
}

// subprotocol picks the first of those offered that the server has.
func (s *Server) subprotocol(r *http.Request) (websock.Subprotocol, error) {
	var names []string
	for _, sub := range s.cfg.Wiring.Play {
		names = append(names, sub.Name)
	}
	for offer := range strings.SplitSeq(strings.Join(r.Header.Values("Sec-WebSocket-Protocol"), ","), ",") {
		if i := slices.Index(names, strings.TrimSpace(offer)); i >= 0 {
			return s.cfg.Wiring.Play[i], nil
		}
	}
	return websock.Subprotocol{}, request.Refuse(http.StatusBadRequest, login.BadRequest,
		"%s is a WebSocket: ask for it with the subprotocol %s", login.PlayPath, strings.Join(names, " or "))
}

// greet reads the first message, and either hands the connection to its
// subprotocol or closes it. ctx ends if the connection is evicted, or the server stops.
func (s *Server) greet(ctx context.Context, c *websock.Conn, sub websock.Subprotocol) {
	socket := c.Socket()
	hurry := func() {
		_ = socket.SetReadDeadline(time.Now())
		_ = socket.SetWriteDeadline(time.Now().Add(hurriedClose))
	}
	late := time.Now().Add(firstMessageTimeout)
	_ = socket.SetReadDeadline(late)
	_ = socket.SetWriteDeadline(late.Add(writeTimeout))
	stopHurry := context.AfterFunc(ctx, hurry)
	defer stopHurry()

	message, text, err := c.ReadUpTo(request.MaxBytes)
	switch {
	case errors.Is(err, websock.ErrTooLarge):
		s.refuse(ctx, c, sub, request.TooLarge())
	case errors.Is(err, websock.ErrMalformed):
		s.counts.add(login.BadRequest)
		c.Close(wire.CloseMalformed, websock.ErrMalformed.Error())
	case ctx.Err() != nil:
		c.Close(wire.CloseTryLater, "the server has no room for this connection: try again later")
	case err != nil:
		s.counts.add("no_login")
		c.Close(wire.CloseNoLogin, "send a login within 10 seconds")
	case !text:
		s.refuse(ctx, c, sub, request.Refuse(http.StatusBadRequest, login.BadRequest, "the first message is binary: send the login as text"))
	default:
		if _ = socket.SetReadDeadline(time.Time{}); ctx.Err() != nil {
			hurry() // again, in case the line above undid it
		}
		handOver, err := s.identify(ctx, c, sub, message)
		if err == nil && !stopHurry() {
			err = websock.ErrTryLater
		}
		if err == nil {
			_ = socket.SetWriteDeadline(time.Time{})
			err = handOver()
		}
		if err != nil {
			s.refuse(ctx, c, sub, err)
		}
	}
}

// identify runs a login, or reads a resume, and returns what hands the connection over.
func (s *Server) identify(ctx context.Context, c *websock.Conn, sub websock.Subprotocol, message []byte) (func() error, error) {
	first, err := request.Play(bytes.NewReader(message))
	if err != nil {
		return nil, err
	}
	if first.Resumes() {
		session, err := strconv.ParseUint(first.Session, 16, 64)
		if err != nil || sub.Resume == nil {
			return nil, websock.ErrNoSession
		}
		return func() error { return sub.Resume(c, session, first.Resume) }, nil
	}

	// A login that its client has given up on must not go on to replace a newer one.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c.Watch(cancel)
	from := c.Remote().Addr()
	var unregistered error
	if first.Register && first.Password != "" {
		// If registering fails, the account may exist already, so the login is tried anyway.
		if _, unregistered = s.makeAccount(ctx, first.Request, from); unregistered == nil {
			s.counts.add("registered")
		}
	}
	in, err := s.logIn(ctx, first.Request, from)
	if unregistered != nil && errors.Is(err, accounts.ErrWrongCredentials) {
		err = unregistered
	}
	if err != nil {
		return nil, err
	}
	reply := login.PlayReply{
		Protocol: login.Protocol, Session: in.id(), Token: in.grant.Token, Login: in.grant.Login, TimeoutMS: int(in.session.Timeout.Milliseconds()),
		Who: in.who(),
	}
	if sub.Typed {
		reply.Type = "login"
	}
	return func() error {
		if sub.Open(c, in.session.ID, reply) != nil {
			return accounts.ErrBusy
		}
		s.counts.add(in.outcome)
		return nil
	}, nil
}

// refuse answers the first message as HTTPS would, and closes.
func (s *Server) refuse(ctx context.Context, c *websock.Conn, sub websock.Subprotocol, err error) {
	if errors.Is(err, websock.ErrTryLater) {
		c.Close(wire.CloseTryLater, err.Error())
		return
	}
	refusal := s.refusal(ctx, err)
	s.counts.add(refusal.Code)
	failure := login.PlayFailure{Failure: refusal.Failure, RetryAfter: retrySeconds(refusal.Status, err)}
	if sub.Typed {
		failure.Type = "error"
	}
	answer, _ := json.Marshal(failure) // strings and a number
	_ = c.WriteText(answer)            // it is closed either way
	code := wire.CloseRefused
	if refusal.Code == login.TooLarge {
		code = wire.CloseTooLarge
	}
	c.Close(code, refusal.Code)
}

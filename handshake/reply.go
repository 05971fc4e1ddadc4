package handshake

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/superserver/superserver/handshake/internal/request"
	"github.com/superserver/superserver/internal/accounts"
	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/websock"
)

// The least waits that clients are told. Each is lengthened at random to at most
// three times as long, so a crowd does not return as one.
const (
	retryBusy = time.Second
	retryFull = 5 * time.Second
)

type success struct {
	outcome string
	status  int
	body    any
}

type route func(*http.Request) (success, error)

// handler writes and counts what a route returns.
func (s *Server) handler(serve route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply, err := serve(r)
		if err != nil {
			refusal := s.refusal(r.Context(), err)
			reply = success{refusal.Code, refusal.Status, refusal.Failure}
		}
		header := w.Header()
		header.Set("Content-Type", "application/json")
		header.Set("Cache-Control", "no-store")
		if seconds := retrySeconds(reply.status, err); seconds > 0 {
			header.Set("Retry-After", strconv.Itoa(seconds))
		}
		if reply.status == http.StatusMethodNotAllowed {
			header.Set("Allow", http.MethodPost)
		}
		if r.Context().Err() != nil {
			header.Set("Connection", "close") // the server is stopping
		}
		s.counts.add(reply.outcome)
		w.WriteHeader(reply.status)
		_ = json.NewEncoder(w).Encode(reply.body) // fails only if the client has gone
	})
}

// retrySeconds is how long to wait after a refusal, or 0 if waiting does not help.
func retrySeconds(status int, err error) int {
	if status != http.StatusTooManyRequests && status != http.StatusServiceUnavailable {
		return 0
	}
	return max(int((retryAfter(err)+time.Second-1)/time.Second), 1)
}

func retryAfter(err error) time.Duration {
	if later, ok := errors.AsType[*accounts.Later](err); ok {
		return later.After
	}
	if errors.Is(err, ErrFull) || errors.Is(err, ErrAddressFull) {
		return retryFull + rand.N(2*retryFull)
	}
	return retryBusy + rand.N(2*retryBusy)
}

func (s *Server) refusal(ctx context.Context, err error) *request.Refusal {
	if refusal, ok := errors.AsType[*request.Refusal](err); ok {
		return refusal
	}
	if invalid, ok := errors.AsType[*accounts.Invalid](err); ok {
		code := login.BadRequest
		switch invalid.Field {
		case "name":
			code = login.BadName
		case "password":
			code = login.BadPassword
		}
		return request.Refuse(http.StatusBadRequest, code, "%v", err)
	}
	for _, known := range []struct {
		err    error
		status int
		code   string
	}{
		{accounts.ErrWrongCredentials, http.StatusUnauthorized, login.WrongCredentials},
		{accounts.ErrBadToken, http.StatusUnauthorized, login.BadToken},
		{accounts.ErrBanned, http.StatusForbidden, login.Banned},
		{accounts.ErrKicked, http.StatusForbidden, login.Kicked},
		{accounts.ErrReplaced, http.StatusConflict, login.Replaced},
		{accounts.ErrNameTaken, http.StatusConflict, login.NameTaken},
		{accounts.ErrNeedsPassword, http.StatusForbidden, login.NeedsPassword},
		{accounts.ErrNoCharacter, http.StatusNotFound, login.NoCharacter},
		{accounts.ErrTooManyCharacters, http.StatusConflict, login.TooManyCharacters},
		{accounts.ErrLastCharacter, http.StatusConflict, login.LastCharacter},
		{accounts.ErrInWorld, http.StatusConflict, login.InWorld},
		{accounts.ErrTooManyAttempts, http.StatusTooManyRequests, login.TooManyAttempts},
		{ErrFull, http.StatusServiceUnavailable, login.Full},
		{ErrAddressFull, http.StatusServiceUnavailable, login.Full},
		{websock.ErrNoSession, http.StatusNotFound, login.NoSession},
		{websock.ErrOutdated, http.StatusBadRequest, login.BadRequest},
		{accounts.ErrBusy, http.StatusServiceUnavailable, login.Busy},
	} {
		if errors.Is(err, known.err) {
			refusal := request.Refuse(known.status, known.code, "%v", err)
			if barred, ok := errors.AsType[*accounts.Barred](err); ok {
				refusal.Reason = barred.Reason
			}
			return refusal
		}
	}
	// Anything else is the server's own trouble, whose details are not for clients.
	if ctx.Err() == nil {
		s.trouble.write(s.cfg.Log, slog.LevelWarn, "logins are being refused as busy", err)
	}
	return request.Refuse(http.StatusServiceUnavailable, login.Busy, "the server cannot take logins just now: wait and try again")
}

package accounts

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/netip"
	"strings"
	"time"

	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/internal/text/names"
)

// Credentials are a Token, or a Guest's secret, or else a Name and a Password.
type Credentials struct {
	Name, Password string
	Token          string
	Guest          string
	From           netip.Addr
}

// proof is credentials that fitted an account when it was read.
type proof struct {
	account Account
	// holds checks that the credentials still fit, given the account as it is once its row is locked.
	holds store.Approve
	// wrong is the error to give if the account has been deleted since.
	wrong error
	// token is set if the credentials were one.
	token   string
	expires time.Time
}

func (s *Service) prove(ctx context.Context, c Credentials) (proof, error) {
	switch {
	case c.Token != "":
		return s.proveToken(ctx, c)
	case c.Guest != "":
		return s.proveGuest(ctx, c.Guest)
	}
	return s.provePassword(ctx, c)
}

// authorize is prove for a request other than a login. It refuses a ban or a revoked token at once.
func (s *Service) authorize(ctx context.Context, c Credentials) (proof, error) {
	p, err := s.prove(ctx, c)
	if err != nil {
		return p, err
	}
	return p, p.holds(p.account)
}

// authorizeOwner is authorize for what a stolen token must not be able to do.
func (s *Service) authorizeOwner(ctx context.Context, c Credentials) (proof, error) {
	if c.Token != "" {
		return proof{}, ErrNeedsPassword
	}
	return s.authorize(ctx, c)
}

// act is query for work on a proven account.
func (s *Service) act(ctx context.Context, p proof, use func(context.Context) error) error {
	err := s.query(ctx, use)
	switch {
	case errors.Is(err, store.ErrNoAccount):
		return p.wrong
	case errors.Is(err, store.ErrAccountExists):
		return ErrNameTaken
	}
	return err
}

func (s *Service) provePassword(ctx context.Context, c Credentials) (proof, error) {
	if _, err := names.Clean(c.Name); err != nil {
		return proof{}, &Invalid{"name", err}
	}
	key := names.Key(c.Name)
	if err := s.attempts.check(key, c.From); err != nil {
		return proof{}, err
	}
	// Only the account's name counts. Failures are limited by name, so characters' names would multiply a guesser's tries.
	a, err := s.lookUp(ctx, s.store.AccountByName, key)
	if err != nil && !errors.Is(err, store.ErrNoAccount) {
		return proof{}, err
	}
	var refusal error
	err = s.pool.run(ctx, Source(c.From), func() {
		refusal = s.attempts.try(key, c.From, func() bool { return s.hasher.matches(c.Password, a.PasswordHash) })
	})
	if err = cmp.Or(err, refusal); err != nil {
		return proof{}, err
	}
	s.attempts.trust(key, c.From)
	return proof{account: a, wrong: ErrWrongCredentials, holds: func(now Account) error {
		if now.PasswordHash != a.PasswordHash {
			return ErrWrongCredentials
		}
		return banned(now)
	}}, nil
}

func (s *Service) proveToken(ctx context.Context, c Credentials) (proof, error) {
	token := strings.TrimSpace(c.Token)
	if len(token) != base64.RawURLEncoding.EncodedLen(tokenBytes) {
		return proof{}, ErrBadToken
	}
	p := proof{wrong: ErrBadToken, token: token}
	var t store.Token
	err := s.act(ctx, p, func(ctx context.Context) (err error) {
		p.account, t, err = s.store.AccountByToken(ctx, sha256.Sum256([]byte(token)))
		return err
	})
	if err != nil {
		return proof{}, err
	}
	if !time.Now().Before(t.Expires) {
		return proof{}, ErrBadToken
	}
	p.expires, p.holds = t.Expires, func(now Account) error {
		if t.Epoch != now.TokenEpoch {
			return cmp.Or(banned(now), ErrBadToken)
		}
		return banned(now)
	}
	return p, nil
}

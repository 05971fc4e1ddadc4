package accounts

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/internal/text/names"
)

const (
	tokenBytes       = 32 // too many to guess, so a plain hash protects them
	maxIdentityBytes = 255
	// externalTokens are kept for one identity, so that a website asking for one
	// does not cost a running game its own.
	externalTokens = 8
)

// Grant is an account's proven right to log in.
type Grant struct {
	Account Account
	Token   string
	Expires time.Time
}

// PasswordLogin checks a password and issues a token that revokes earlier ones.
//
// It calls admit while it holds the account's row, so no ban or new password can
// come between. If admit fails, nothing is issued or revoked.
func (s *Service) PasswordLogin(ctx context.Context, name, password string, from netip.Addr, admit func(Account) error) (Grant, error) {
	if _, err := names.Clean(name); err != nil {
		return Grant{}, &Invalid{"name", err}
	}
	key := names.Key(name)
	if err := s.attempts.check(key, from); err != nil {
		return Grant{}, err
	}
	a, err := s.lookUp(ctx, key)
	if err != nil && !errors.Is(err, store.ErrNoAccount) {
		return Grant{}, err
	}
	var refusal error
	err = s.pool.run(ctx, Source(from), func() {
		refusal = s.attempts.try(key, from, func() bool { return s.hasher.matches(password, a.PasswordHash) })
	})
	if err = cmp.Or(err, refusal); err != nil {
		return Grant{}, err
	}
	s.attempts.trust(key, from)
	return s.issue(ctx, a.ID, 1, func(now Account) error {
		if now.PasswordHash != a.PasswordHash {
			return ErrWrongCredentials
		}
		if err := banned(now); err != nil {
			return err
		}
		return admit(now)
	})
}

// TokenLogin checks a token with one read, and no password hash or write.
func (s *Service) TokenLogin(ctx context.Context, token string, from netip.Addr) (Grant, error) {
	token = strings.TrimSpace(token)
	if len(token) != base64.RawURLEncoding.EncodedLen(tokenBytes) {
		return Grant{}, ErrBadToken
	}
	var a Account
	var t store.Token
	err := s.query(ctx, func(ctx context.Context) (err error) {
		a, t, err = s.store.AccountByToken(ctx, sha256.Sum256([]byte(token)))
		return err
	})
	switch {
	case errors.Is(err, store.ErrNoAccount):
		return Grant{}, ErrBadToken
	case err != nil:
		return Grant{}, err
	case !time.Now().Before(t.Expires):
		return Grant{}, ErrBadToken
	case a.Banned:
		return Grant{}, banned(a)
	case t.Epoch != a.TokenEpoch:
		return Grant{}, ErrBadToken
	}
	s.attempts.trust(a.NameKey, from)
	return Grant{a, token, t.Expires}, nil
}

// ExternalToken issues a token for an identity that the game's own backend
// vouches for. The first use makes an account without a password, and is the only
// one at which the name counts.
func (s *Service) ExternalToken(ctx context.Context, identity, name string) (Grant, error) {
	hidden := func(r rune) bool { return !unicode.IsPrint(r) || r == utf8.RuneError }
	if identity == "" || len(identity) > maxIdentityBytes || identity != strings.TrimSpace(identity) || strings.ContainsFunc(identity, hidden) {
		return Grant{}, &Invalid{"identity", fmt.Errorf(`the identity must be 1 to %d bytes of visible text, such as "steam:76561197960287930"`, maxIdentityBytes)}
	}
	a, err := s.external(ctx, identity, name)
	if err != nil {
		return Grant{}, err
	}
	return s.issue(ctx, a.ID, externalTokens, banned)
}

func (s *Service) external(ctx context.Context, identity, name string) (a Account, err error) {
	find := func(ctx context.Context) (err error) {
		a, err = s.store.AccountByExternalID(ctx, identity)
		return err
	}
	if err = s.query(ctx, find); !errors.Is(err, store.ErrNoAccount) {
		return a, err
	}
	if a, err = newAccount(name, DefaultRole); err != nil {
		return a, err
	}
	a.ExternalID = identity
	if a, err = s.insert(ctx, a); !errors.Is(err, ErrNameTaken) {
		return a, err
	}
	// Either the name is another's, or a request for the same identity came first.
	if err = s.query(ctx, find); errors.Is(err, store.ErrNoAccount) {
		err = ErrNameTaken
	}
	return a, err
}

// issue makes a token and leaves the account with at most keep, unless approve fails.
func (s *Service) issue(ctx context.Context, account uint64, keep int, approve func(Account) error) (Grant, error) {
	secret := make([]byte, tokenBytes)
	_, _ = rand.Read(secret) // never fails
	g := Grant{Token: base64.RawURLEncoding.EncodeToString(secret), Expires: time.Now().Add(tokenLifetime).Truncate(time.Millisecond)}
	err := s.query(ctx, func(ctx context.Context) error {
		return s.store.IssueToken(ctx, account, sha256.Sum256([]byte(g.Token)), g.Expires, keep, func(a Account) error {
			g.Account = a
			return approve(a)
		})
	})
	if err != nil {
		return Grant{}, err
	}
	return g, nil
}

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
	// keptTokens are stored for one account. An external identity's all work, so that
	// a website asking for one does not cost a running game its own. Those that a
	// password login revoked stay so that a returning client learns what happened.
	keptTokens = 8
)

// Grant is an account's proven right to log in.
type Grant struct {
	Account Account
	Token   string
	Expires time.Time
	Login   uint64 // the login's number; 0 from ExternalToken
}

// PasswordLogin checks a password and issues a token that revokes earlier ones.
//
// It calls admit while it holds the account's row, so no ban, new password or other
// login can come between. If admit fails, nothing is issued or revoked.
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
	g := newGrant()
	token := &store.NewToken{Hash: sha256.Sum256([]byte(g.Token)), Expires: g.Expires, Keep: keptTokens}
	return s.logIn(ctx, g, a.ID, token, admit, func(now Account, logins store.Logins) (uint64, error) {
		if now.PasswordHash != a.PasswordHash {
			return 0, ErrWrongCredentials
		}
		if err := banned(now); err != nil {
			return 0, err
		}
		return loginNumber(logins, 0)
	})
}

// TokenLogin checks a token, with no password hash, and calls admit as PasswordLogin
// does. A client that returns by itself gives its login's number as returnTo, and
// then nothing is written. With 0 it is a new login.
func (s *Service) TokenLogin(ctx context.Context, token string, returnTo uint64, from netip.Addr, admit func(Account) error) (Grant, error) {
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
	}
	return s.logIn(ctx, Grant{Token: token, Expires: t.Expires}, a.ID, nil, admit, func(now Account, logins store.Logins) (uint64, error) {
		number, err := loginNumber(logins, returnTo)
		if err = cmp.Or(banned(now), err); err != nil {
			return 0, err
		}
		if t.Epoch != now.TokenEpoch {
			return 0, ErrBadToken
		}
		s.attempts.trust(now.NameKey, from)
		return number, nil
	})
}

// logIn completes a grant, if check gives the login a number and admit agrees.
func (s *Service) logIn(ctx context.Context, g Grant, account uint64, token *store.NewToken,
	admit func(Account) error, check func(Account, store.Logins) (uint64, error),
) (Grant, error) {
	err := s.query(ctx, func(ctx context.Context) error {
		return s.store.LogIn(ctx, account, token, func(a Account, logins store.Logins) (_ uint64, err error) {
			g.Account = a
			if g.Login, err = check(a, logins); err != nil {
				return 0, err
			}
			return g.Login, admit(a)
		})
	})
	if err != nil {
		return Grant{}, err
	}
	return g, nil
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
	g := newGrant()
	err = s.query(ctx, func(ctx context.Context) error {
		return s.store.IssueToken(ctx, a.ID, sha256.Sum256([]byte(g.Token)), g.Expires, keptTokens, func(now Account) error {
			g.Account = now
			return banned(now)
		})
	})
	if err != nil {
		return Grant{}, err
	}
	return g, nil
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

// newGrant makes a token that is not stored yet.
func newGrant() Grant {
	secret := make([]byte, tokenBytes)
	_, _ = rand.Read(secret) // never fails
	return Grant{Token: base64.RawURLEncoding.EncodeToString(secret), Expires: time.Now().Add(tokenLifetime).Truncate(time.Millisecond)}
}

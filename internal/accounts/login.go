package accounts

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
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
	// keptTokens is how many tokens are stored for one account. All of an external identity's stay
	// valid, so a website that asks for a token does not log a running game out. Tokens that a password
	// login revoked are kept so that a returning client can be told what happened.
	keptTokens = 8
)

// Grant is an account's proven right to log in.
type Grant struct {
	Account Account
	Token   string
	Expires time.Time
	Login   uint64 // the login's number; 0 from ExternalToken
}

// Login asks for a session.
type Login struct {
	Credentials
	// Character is the name of the one to play. Without it, or in a return, it is the one last played.
	Character string
	// ReturnTo is the login's number, from a client that returns by itself with its
	// token. Nothing is then written. With 0 it is a new login.
	ReturnTo uint64
}

// LogIn checks the credentials. Unless they are a token, it issues one that revokes earlier ones.
//
// It calls admit while it holds the account's row, so no ban, new password, deletion
// or other login can come between. If admit fails, nothing is issued or revoked.
func (s *Service) LogIn(ctx context.Context, l Login, admit func(Grant) error) (Grant, error) {
	p, err := s.prove(ctx, l.Credentials)
	if err != nil {
		return Grant{}, err
	}
	g := Grant{Token: p.token, Expires: p.expires}
	var token *store.NewToken
	if p.token == "" {
		g = newGrant()
		token = &store.NewToken{Hash: sha256.Sum256([]byte(g.Token)), Expires: g.Expires, Keep: keptTokens}
	}
	character := ""
	if l.ReturnTo == 0 && l.Character != "" {
		character = cmp.Or(names.Key(l.Character), " ") // no name has this key, whereas "" would mean the one last played
	}
	err = s.act(ctx, p, func(ctx context.Context) error {
		return s.store.LogIn(ctx, p.account.ID, character, token, func(now Account, logins store.Logins) (uint64, error) {
			number, noReturn := loginNumber(logins, l.ReturnTo)
			err := p.holds(now)
			switch {
			case noReturn != nil && !errors.Is(err, ErrBanned): // "kicked" or "replaced" says more than "bad token"
				return 0, noReturn
			case err != nil:
				return 0, err
			case now.Character == 0:
				return 0, ErrNoCharacter
			case p.token != "":
				s.attempts.trust(now.NameKey, l.From)
			}
			g.Account, g.Login = now, number
			return number, admit(g)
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
	if errors.Is(err, store.ErrNoAccount) {
		err = ErrBusy // it has just been deleted, so the next try makes another
	}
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

package accounts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"net/netip"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/internal/text/names"
)

// DefaultRole is the role of whoever registers.
const DefaultRole = "player"

const (
	maxRoleBytes   = 32
	maxReasonBytes = 255 // what a CLOSE can carry to the player
	listPage       = 500
)

// Register makes an account for a player at an address.
func (s *Service) Register(ctx context.Context, name, password string, from netip.Addr) (Account, error) {
	a, err := s.create(ctx, name, password, DefaultRole, from, func() error { return s.attempts.register(from) })
	if err == nil {
		s.attempts.trust(a.NameKey, from)
	}
	return a, err
}

// Add makes an account for an operator. An empty role means DefaultRole.
func (s *Service) Add(ctx context.Context, name, password, role string) (Account, error) {
	role, err := cleanRole(cmp.Or(role, DefaultRole))
	if err != nil {
		return Account{}, err
	}
	return s.create(ctx, name, password, role, netip.Addr{}, func() error { return nil })
}

func (s *Service) create(ctx context.Context, name, password, role string, from netip.Addr, allow func() error) (Account, error) {
	a, err := newAccount(name, role)
	if err != nil {
		return Account{}, err
	}
	if err := s.passwords.check(password); err != nil {
		return Account{}, err
	}
	// Looking first spares a hash. The insert is what decides.
	if _, err := s.lookUp(ctx, s.store.AccountByAnyName, a.NameKey); !errors.Is(err, store.ErrNoAccount) {
		return Account{}, cmp.Or(err, ErrNameTaken)
	}
	var refusal error
	err = s.pool.run(ctx, Source(from), func() {
		if refusal = allow(); refusal == nil {
			a.PasswordHash = s.hasher.hash(password)
		}
	})
	if err = cmp.Or(err, refusal); err != nil {
		return Account{}, err
	}
	return s.insert(ctx, a)
}

func newAccount(name, role string) (Account, error) {
	name, key, err := cleanName(name)
	return Account{Name: name, NameKey: key, Role: role, Created: time.Now()}, err
}

// cleanName returns a new name as it is shown and as it is compared.
func cleanName(name string) (shown, key string, err error) {
	if shown, err = names.Clean(name); err != nil {
		return "", "", &Invalid{"name", err}
	}
	return shown, names.Key(shown), nil
}

func (s *Service) insert(ctx context.Context, a Account) (Account, error) {
	err := s.query(ctx, func(ctx context.Context) (err error) {
		a, err = s.store.CreateAccount(ctx, a)
		return err
	})
	if errors.Is(err, store.ErrAccountExists) {
		err = ErrNameTaken
	}
	return a, err
}

func (s *Service) lookUp(ctx context.Context, by func(context.Context, string) (Account, error), key string) (a Account, err error) {
	err = s.query(ctx, func(ctx context.Context) error {
		a, err = by(ctx, key)
		return err
	})
	return a, err
}

// Find returns the account that has a name or a character of that name, or ErrNotFound.
func (s *Service) Find(ctx context.Context, name string) (Account, error) {
	a, err := s.lookUp(ctx, s.store.AccountByAnyName, names.Key(name))
	return a, notFound(err, name)
}

// FindUID returns an account with its character of that number, or ErrNotFound.
func (s *Service) FindUID(ctx context.Context, uid uint64) (Account, error) {
	a, err := s.store.AccountByCharacter(ctx, uid)
	if errors.Is(err, store.ErrNoAccount) {
		err = fmt.Errorf("%w: no character has the uid %d", ErrNotFound, uid)
	}
	return a, err
}

func notFound(err error, name string) error {
	if errors.Is(err, store.ErrNoAccount) {
		return fmt.Errorf("%w as %.64q: see `superserver account list`", ErrNotFound, name)
	}
	return err
}

// List yields every account, oldest first, holding only a page at a time. An error ends it.
func (s *Service) List(ctx context.Context) iter.Seq2[Account, error] {
	return func(yield func(Account, error) bool) {
		for after := uint64(0); ; {
			page, err := s.store.Accounts(ctx, after, listPage)
			if err != nil {
				yield(Account{}, err)
				return
			}
			for _, a := range page {
				if !yield(a, nil) {
					return
				}
				after = a.ID
			}
			if len(page) < listPage {
				return
			}
		}
	}
}

// Ban refuses an account's logins, revokes its tokens and ends its session. The
// player is shown the reason, which may be empty.
func (s *Service) Ban(ctx context.Context, name, reason string) error {
	reason = strings.TrimSpace(reason)
	if len(reason) > maxReasonBytes || !utf8.ValidString(reason) || strings.ContainsFunc(reason, unicode.IsControl) {
		return &Invalid{"reason", fmt.Errorf("the reason must be one line of at most %d bytes of UTF-8", maxReasonBytes)}
	}
	return notFound(s.store.BanAccount(ctx, names.Key(name), reason), name)
}

// Unban lets an account log in again. Its old tokens stay revoked.
func (s *Service) Unban(ctx context.Context, name string) error {
	return notFound(s.store.UnbanAccount(ctx, names.Key(name)), name)
}

// SetPassword replaces a password or a guest's secret, revokes the account's tokens and ends its session.
func (s *Service) SetPassword(ctx context.Context, name, password string) error {
	if err := s.passwords.check(password); err != nil {
		return err
	}
	a, err := s.Find(ctx, name)
	if err != nil {
		return err
	}
	if a.ExternalID != "" {
		return &Invalid{"name", fmt.Errorf("%q has no password: it logs in through your backend as %q", a.Name, a.ExternalID)}
	}
	var hash string
	if err := s.pool.run(ctx, netip.Prefix{}, func() { hash = s.hasher.hash(password) }); err != nil {
		return err
	}
	return notFound(s.store.SetAccountPassword(ctx, a.ID, hash, nil), name)
}

// SetRole gives an account a role. If that is a change, its session ends, and
// its token brings it back in the new role.
func (s *Service) SetRole(ctx context.Context, name, role string) error {
	role, err := cleanRole(role)
	if err != nil {
		return err
	}
	return notFound(s.store.SetAccountRole(ctx, names.Key(name), role), name)
}

func cleanRole(role string) (string, error) {
	role = strings.ToLower(strings.TrimSpace(role))
	if role == "" || len(role) > maxRoleBytes || strings.Trim(role, "abcdefghijklmnopqrstuvwxyz0123456789_-") != "" {
		return "", &Invalid{"role", fmt.Errorf("a role is 1 to %d of a-z, 0-9, _ and -, such as player or admin", maxRoleBytes)}
	}
	return role, nil
}

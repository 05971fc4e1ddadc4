package accounts

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"github.com/superserver/superserver/internal/store"
)

// The length of a guest's secret. The least is that of 128 bits in base64: too many
// to guess, so the secret needs neither a slow hash nor a throttle.
const minGuestSecret, maxGuestSecret = 22, 256

// ErrUnknownGuest is an ErrWrongCredentials.
var ErrUnknownGuest error = unknownGuest{}

type unknownGuest struct{}

func (unknownGuest) Error() string {
	return "no guest has that secret: the account was deleted, has a password now, or is yet to be made"
}
func (unknownGuest) Unwrap() error { return ErrWrongCredentials }

func guestHash(secret string) (string, error) {
	secret = strings.TrimSpace(secret)
	if len(secret) < minGuestSecret || len(secret) > maxGuestSecret || strings.ContainsFunc(secret, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", &Invalid{"guest", fmt.Errorf("a guest's secret is at least 128 random bits, as %d to %d characters of base64 or hex", minGuestSecret, maxGuestSecret)}
	}
	sum := sha256.Sum256([]byte(secret))
	return string(sum[:]), nil
}

func (s *Service) proveGuest(ctx context.Context, secret string) (proof, error) {
	hash, err := guestHash(secret)
	if err != nil {
		return proof{}, err
	}
	a, err := s.lookUp(ctx, s.store.AccountByGuestHash, hash)
	if errors.Is(err, store.ErrNoAccount) {
		err = ErrUnknownGuest
	}
	return proof{account: a, wrong: ErrUnknownGuest, holds: func(now Account) error {
		if now.GuestHash != hash {
			return ErrUnknownGuest
		}
		return banned(now)
	}}, err
}

// RegisterGuest makes an account for a guest's secret and name. If a request with the
// same secret came first, it fails with ErrNameTaken.
func (s *Service) RegisterGuest(ctx context.Context, c Credentials) (Account, error) {
	a, err := newAccount(c.Name, DefaultRole)
	if err != nil {
		return Account{}, err
	}
	if a.GuestHash, err = guestHash(c.Guest); err != nil {
		return Account{}, err
	}
	if err := s.attempts.register(c.From); err != nil {
		return Account{}, err
	}
	return s.insert(ctx, a)
}

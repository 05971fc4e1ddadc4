package accounts

import (
	"context"
)

// ChangePassword is SetPassword for a player, who proves the old password or a guest's secret.
func (s *Service) ChangePassword(ctx context.Context, c Credentials, password string) (Account, error) {
	if err := s.passwords.check(password); err != nil {
		return Account{}, err
	}
	p, err := s.authorizeOwner(ctx, c)
	if err != nil {
		return Account{}, err
	}
	var hash string
	if err := s.pool.run(ctx, Source(c.From), func() { hash = s.hasher.hash(password) }); err != nil {
		return Account{}, err
	}
	s.attempts.trust(p.account.NameKey, c.From)
	return p.account, s.act(ctx, p, func(ctx context.Context) error { return s.store.SetAccountPassword(ctx, p.account.ID, hash, p.holds) })
}

// DeleteOwn is Delete for a player, who proves the password or a guest's secret.
func (s *Service) DeleteOwn(ctx context.Context, c Credentials) (Account, error) {
	p, err := s.authorizeOwner(ctx, c)
	if err != nil {
		return Account{}, err
	}
	return p.account, s.act(ctx, p, func(ctx context.Context) error {
		_, err := s.store.DeleteAccount(ctx, p.account.ID, p.holds)
		return err
	})
}

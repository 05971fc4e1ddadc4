package store_test

import (
	"errors"
	"sync"
	"time"

	"github.com/superserver/superserver/internal/store"
)

func (d accountDB) logIn(a store.Account) error {
	return d.LogIn(d.t.Context(), a.ID, "", nil, func(_ store.Account, l store.Logins) (uint64, error) { return l.Newest + 1, nil })
}

func (d accountDB) expectLogins(a store.Account, want store.Logins) {
	d.t.Helper()
	d.ok(d.LogIn(d.t.Context(), a.ID, "", nil, func(_ store.Account, got store.Logins) (uint64, error) {
		if got != want {
			d.t.Errorf("got %+v, want %+v", got, want)
		}
		return got.Newest, nil
	}))
}

func (d accountDB) loginNumbers() {
	a, other := d.add("numbered"), d.add("unnumbered")
	var logins sync.WaitGroup
	for range 8 {
		logins.Go(func() {
			if err := d.logIn(a); err != nil {
				d.t.Error(err)
			}
		})
	}
	logins.Wait()
	full := errors.New("full")
	token := &store.NewToken{Hash: [32]byte{8}, Expires: time.UnixMilli(2e12), Keep: 1}
	err := d.LogIn(d.t.Context(), a.ID, "", token, func(store.Account, store.Logins) (uint64, error) { return 9, full })
	if _, _, missing := d.AccountByToken(d.t.Context(), token.Hash); !errors.Is(err, full) || !errors.Is(missing, store.ErrNoAccount) {
		d.t.Errorf("a refused login gave %v, and its token %v", err, missing)
	}
	d.expectLogins(a, store.Logins{Newest: 8})
	d.expectLogins(other, store.Logins{})
}

func (d accountDB) kicks() {
	ctx, a := d.t.Context(), d.add("kicked")
	d.ok(errors.Join(d.logIn(a), d.logIn(a), d.RecordKick(ctx, a.ID, 1, "too late")))
	d.expectLogins(a, store.Logins{Newest: 2})
	d.ok(errors.Join(d.RecordKick(ctx, a.ID, 2, "spam 🐢"), d.RecordKick(ctx, a.ID, 2, "again"), d.logIn(a)))
	d.expectLogins(a, store.Logins{Newest: 3, Kicked: 2, KickText: "spam 🐢"})
	d.ok(d.SetAccountRole(ctx, a.NameKey, "gm"))
	d.expectLogins(a, store.Logins{Newest: 3, Kicked: 2})
}

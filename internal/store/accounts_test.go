package store_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/internal/testing/testdb"
)

// accountDB is a store whose calls must succeed.
type accountDB struct {
	*store.Store
	t *testing.T
}

// The subtests share each database, because making one takes longer than they do.
func TestAccounts(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, url string) {
		s, err := store.Open(t.Context(), store.Config{URL: url})
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		for name, test := range map[string]func(accountDB){
			"come back exactly and compare as bytes":  accountDB.exactness,
			"have one winner for a name":              accountDB.oneWinner,
			"lose tokens only when a new one commits": accountDB.revocation,
			"cannot be banned around a token's issue": accountDB.banDuringIssue,
			"show a reader every change in order":     accountDB.changeOrder,
			"are swept of what has expired":           accountDB.sweeping,
			"number their logins in turn":             accountDB.loginNumbers,
			"keep the kick of their newest login":     accountDB.kicks,
		} {
			t.Run(name, func(t *testing.T) { test(accountDB{s, t}) })
		}
	})
}

func (d accountDB) ok(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d accountDB) add(key string) store.Account {
	a, err := d.CreateAccount(d.t.Context(), store.Account{Name: key, NameKey: key, Role: "player", Created: time.UnixMilli(1e12)})
	d.ok(err)
	return a
}

func (d accountDB) issue(a store.Account, token string, expires int64, keep int, verdict error) error {
	return d.IssueToken(d.t.Context(), a.ID, sha256.Sum256([]byte(token)), time.UnixMilli(expires), keep, func(store.Account) error { return verdict })
}

// valid returns those of the tokens that are stored and of their account's epoch.
func (d accountDB) valid(tokens ...string) string {
	var list []string
	for _, token := range tokens {
		a, t, err := d.AccountByToken(d.t.Context(), sha256.Sum256([]byte(token)))
		if errors.Is(err, store.ErrNoAccount) {
			continue
		}
		if d.ok(err); t.Epoch == a.TokenEpoch {
			list = append(list, token)
		}
	}
	return strings.Join(list, " ")
}

func (d accountDB) exactness() {
	ctx := d.t.Context()
	var made []store.Account
	for _, key := range []string{"ana", "Ana", "aná", "ana ", "𠮷'; --", strings.Repeat("k", 255)} {
		want, err := d.CreateAccount(ctx, store.Account{Name: key, NameKey: key, ExternalID: key, PasswordHash: "$h", Role: "gm", Created: time.UnixMilli(1e12)})
		d.ok(err)
		made = append(made, want)
		byName, err := d.AccountByName(ctx, key)
		d.ok(err)
		byIdentity, err := d.AccountByExternalID(ctx, key)
		if d.ok(err); byName != want || byIdentity != want {
			d.t.Errorf("got %+v and %+v, want %+v", byName, byIdentity, want)
		}
	}
	if page, err := d.Accounts(ctx, made[0].ID, 2); err != nil || len(page) != 2 || page[0] != made[1] || page[1] != made[2] {
		d.t.Errorf("the page is %+v, %v", page, err)
	}
	if _, err := d.CreateAccount(ctx, store.Account{NameKey: "other", ExternalID: "ana"}); !errors.Is(err, store.ErrAccountExists) {
		d.t.Errorf("a second account for one identity: %v", err)
	}
	if err := d.BanAccount(ctx, "other", ""); !errors.Is(err, store.ErrNoAccount) {
		d.t.Errorf("banning nobody: %v", err)
	}
}

func (d accountDB) oneWinner() {
	var wins atomic.Int32
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			if _, err := d.CreateAccount(d.t.Context(), store.Account{NameKey: "wanted"}); err == nil {
				wins.Add(1)
			} else if !errors.Is(err, store.ErrAccountExists) {
				d.t.Error(err)
			}
		})
	}
	if wg.Wait(); wins.Load() != 1 {
		d.t.Errorf("%d accounts have the name", wins.Load())
	}
}

func (d accountDB) revocation() {
	ctx, a := d.t.Context(), d.add("holder")
	expect := func(want string, err error) {
		d.t.Helper()
		if d.ok(err); d.valid("a", "b", "c", "d", "e") != want {
			d.t.Fatalf("valid tokens are %q, want %q", d.valid("a", "b", "c", "d", "e"), want)
		}
	}
	expect("a", d.issue(a, "a", 2e12+1, 2, nil))
	expect("a b", d.issue(a, "b", 2e12+2, 2, nil))
	expect("b c", d.issue(a, "c", 2e12+3, 2, nil))
	refused := errors.New("refused")
	if err := d.issue(a, "d", 2e12, 1, refused); !errors.Is(err, refused) {
		d.t.Fatal(err)
	}
	expect("b c", d.SetAccountRole(ctx, "holder", "gm"))
	expect("d", d.issue(a, "d", 2e12, 1, nil))
	expect("", d.SetAccountPassword(ctx, a.ID, "$new", nil))
	expect("e", d.issue(a, "e", 2e12, 1, nil))
	expect("", d.BanAccount(ctx, "holder", "why"))
	expect("", d.UnbanAccount(ctx, "holder"))
	if now, err := d.AccountByName(ctx, "holder"); err != nil || now.Banned || now.BanReason != "" || now.Role != "gm" || now.PasswordHash != "$new" {
		d.t.Errorf("the account is %+v, %v", now, err)
	}
}

func (d accountDB) banDuringIssue() {
	ctx, a := d.t.Context(), d.add("racer")
	for i := range 20 {
		token := fmt.Sprint("race", i)
		banned := make(chan error, 1)
		go func() { banned <- d.BanAccount(ctx, "racer", "") }()
		err := d.IssueToken(ctx, a.ID, sha256.Sum256([]byte(token)), time.UnixMilli(2e12), 1, func(now store.Account) error {
			if now.Banned {
				return errors.ErrUnsupported
			}
			return nil
		})
		if d.ok(<-banned); !errors.Is(err, errors.ErrUnsupported) {
			d.ok(err)
		}
		if d.ok(d.UnbanAccount(ctx, "racer")); d.valid(token) != "" {
			d.t.Fatal("a token outlived a ban")
		}
	}
}

func (d accountDB) changeOrder() {
	const writers, each = 6, 10
	ctx := d.t.Context()
	first, err := d.LastAccountChange(ctx)
	d.ok(err)
	var wg sync.WaitGroup
	defer wg.Wait()
	for w := range writers {
		a := d.add(fmt.Sprint("writer", w))
		wg.Go(func() {
			for range each {
				if err := d.BanAccount(ctx, a.NameKey, "💀"); err != nil {
					d.t.Error(err)
				}
			}
		})
	}
	latest := map[uint64]uint64{}
	for seen := first; seen < first+writers*each && !d.t.Failed(); {
		page, err := d.AccountChanges(ctx, seen, 7)
		d.ok(err)
		for _, c := range page {
			if seen++; c.ID != seen || c.Kind != store.AccountBanned || c.Text != "💀" {
				d.t.Fatalf("change %d is %+v", seen, c)
			}
			latest[c.Character] = c.ID
		}
	}
	if a, err := d.AccountByName(ctx, "writer0"); err != nil || a.LastChange != latest[a.Character] {
		d.t.Errorf("the account is %+v, %v; its last change is %d", a, err, latest[a.Character])
	}
}

func (d accountDB) sweeping() {
	ctx, a := d.t.Context(), d.add("swept")
	d.ok(d.issue(a, "old", 1000, 2, nil))
	d.ok(d.issue(a, "new", 3000, 2, nil))
	if d.ok(d.SweepTokens(ctx, time.UnixMilli(2000))); d.valid("old", "new") != "new" {
		d.t.Errorf("left %q", d.valid("old", "new"))
	}
	d.ok(d.BanAccount(ctx, "swept", ""))
	last, err := d.LastAccountChange(ctx)
	d.ok(err)
	d.ok(d.SweepAccountChanges(ctx, time.Now().Add(time.Hour)))
	d.ok(d.BanAccount(ctx, "swept", ""))
	d.ok(d.SweepAccountChanges(ctx, time.Now().Add(-time.Hour)))
	if page, err := d.AccountChanges(ctx, 0, 10); err != nil || len(page) != 1 || page[0].ID != last+1 {
		d.t.Errorf("after change %d the log is %+v, %v", last, page, err)
	}
}

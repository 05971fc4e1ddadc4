package accounts

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/superserver/superserver/internal/store"
)

const (
	secret   = "correct horse"
	hashTime = 30 * time.Millisecond
)

// fixture is a Service in fake time whose hashes take hashTime and no CPU.
type fixture struct {
	*Service
	t      *testing.T
	hashes atomic.Int32
}

func bubble(t *testing.T, processors int, test func(*testing.T, *fixture)) {
	synctest.Test(t, func(t *testing.T) {
		db, err := store.OpenMemory(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		f := &fixture{t: t}
		f.Service = New(Config{Store: db, Processors: processors, Derive: func(password, salt []byte, _, _ uint32, _ uint8, _ uint32) []byte {
			f.hashes.Add(1)
			time.Sleep(hashTime)
			sum := sha256.Sum256(append(password, salt...))
			return sum[:]
		}})
		f.is(nil)(f.Add(t.Context(), "Ana", secret, ""))
		f.hashes.Store(0)
		test(t, f)
	})
}

func (f *fixture) is(want error) func(any, error) {
	return func(_ any, err error) {
		f.t.Helper()
		if !errors.Is(err, want) {
			f.t.Fatalf("got %v, want %v", err, want)
		}
	}
}

func (f *fixture) login(name, password, from string) (Grant, error) {
	return f.enter(Credentials{Name: name, Password: password, From: netip.MustParseAddr(from)}, "")
}

func (f *fixture) enter(c Credentials, character string) (Grant, error) {
	return f.LogIn(f.t.Context(), Login{Credentials: c, Character: character}, func(Grant) error { return nil })
}

func (f *fixture) token() string {
	g, err := f.login("ana", secret, "192.0.2.1")
	f.is(nil)(g, err)
	return g.Token
}

func (f *fixture) use(token string) (Grant, error) {
	return f.enter(Credentials{Token: token, From: netip.MustParseAddr("192.0.2.1")}, "")
}

// guess makes n wrong logins at once, and returns how many were put to the test.
func (f *fixture) guess(n int, attempt func(i int) (name, from string)) int {
	var tested atomic.Int32
	var wg sync.WaitGroup
	for i := range n {
		wg.Go(func() {
			name, from := attempt(i)
			_, err := f.login(name, "guess", from)
			if errors.Is(err, ErrWrongCredentials) {
				tested.Add(1)
			} else if later, ok := errors.AsType[*Later](err); !ok || later.After <= 0 {
				f.t.Errorf("a guess gave %v", err)
			}
		})
	}
	wg.Wait()
	return int(tested.Load())
}

func TestHashesAreArgon2idInPHCForm(t *testing.T) {
	h := newHasher(nil)
	stored := h.hash("cafe\u0301 noir")
	if !strings.HasPrefix(stored, "$argon2id$v=19$m=19456,t=2,p=1$") || !h.matches("café noir", stored) || h.matches("Café noir", stored) {
		t.Errorf("%s does not match its password alone", stored)
	}
	// From the reference implementation's tests.
	if !h.matches("password", "$argon2id$v=19$m=256,t=2,p=1$c29tZXNhbHQ$nf65EOgLrQMR/uIPnA4rEsF5h7TKyQwu9U1bMCHGi/4") {
		t.Error("a hash with other costs does not match")
	}
	for _, costs := range []string{"m=4000000,t=2,p=1", "m=8,t=0,p=1", "m=8,t=2,p=0", "m=8,t=999,p=1", ""} {
		if _, ok := parsePHC(strings.Replace(stored, "m=19456,t=2,p=1", costs, 1)); ok {
			t.Errorf("%q would be computed", costs)
		}
	}
}

func TestEveryWrongLoginCostsOneHash(t *testing.T) {
	bubble(t, 2, func(t *testing.T, f *fixture) {
		f.is(nil)(f.ExternalToken(t.Context(), "steam:1", "Bo"))
		f.is(nil)(nil, f.Ban(t.Context(), "ana", "a reason that strangers must not learn"))
		for _, name := range []string{"Ana", "Bo", "Nobody"} {
			start := time.Now()
			if f.is(ErrWrongCredentials)(f.login(name, "", "192.0.2.1")); time.Since(start) != hashTime {
				t.Errorf("%s took %v", name, time.Since(start))
			}
		}
	})
}

func TestTokensWorkUntilRevokedOrExpired(t *testing.T) {
	bubble(t, 2, func(t *testing.T, f *fixture) {
		first, second := f.token(), f.token()
		f.is(ErrBadToken)(f.use(first))
		if g, err := f.use(second); err != nil || g.Token != second || g.Account.Name != "Ana" || f.hashes.Load() != 2 {
			t.Errorf("got %+v, %v after %d hashes", g, err, f.hashes.Load())
		}
		f.is(nil)(nil, f.Ban(t.Context(), "ANA", "cheating"))
		f.is(ErrBanned)(f.use(second))
		f.is(ErrBanned)(f.login("ana", secret, "192.0.2.1"))
		f.is(nil)(nil, f.Unban(t.Context(), "ana"))
		f.is(ErrBadToken)(f.use(second))

		third := f.token()
		f.is(nil)(nil, f.SetPassword(t.Context(), "ana", secret))
		f.is(ErrBadToken)(f.use(third))

		fourth := f.token()
		time.Sleep(tokenLifetime - time.Second)
		f.is(nil)(f.use(fourth))
		time.Sleep(time.Second)
		f.is(ErrBadToken)(f.use(fourth))
	})
}

func TestAChangeDuringTheHashStopsTheLogin(t *testing.T) {
	bubble(t, 4, func(t *testing.T, f *fixture) {
		go func() { _ = f.SetPassword(t.Context(), "ana", "another password") }()
		time.Sleep(hashTime / 2)
		f.is(ErrWrongCredentials)(f.login("ana", secret, "192.0.2.1"))

		time.AfterFunc(hashTime/2, func() { _ = f.Ban(t.Context(), "ana", "") })
		f.is(ErrBanned)(f.login("ana", "another password", "192.0.2.1"))
	})
}

func TestExternalIdentitiesHaveTheirOwnAccounts(t *testing.T) {
	bubble(t, 2, func(t *testing.T, f *fixture) {
		ctx := t.Context()
		f.is(ErrNameTaken)(f.ExternalToken(ctx, "steam:1", "ANA"))
		grants := make([]Grant, keptTokens)
		var wg sync.WaitGroup
		for i := range grants {
			wg.Go(func() { grants[i], _ = f.ExternalToken(ctx, "steam:1", "Bo") })
		}
		wg.Wait()
		for _, g := range grants {
			f.is(nil)(f.use(g.Token))
		}
		if g, err := f.ExternalToken(ctx, "steam:1", "😀"); err != nil || g.Account != grants[0].Account {
			t.Errorf("under a new name: %+v, %v", g, err)
		}
		f.is(ErrNameTaken)(f.ExternalToken(ctx, "Steam:1", "Bo"))
		f.is(ErrNameTaken)(f.Add(ctx, "bo", secret, ""))
		if err := f.SetPassword(ctx, "bo", secret); err == nil {
			t.Error("an external identity got a password")
		}
		f.is(nil)(nil, f.Ban(ctx, "bo", ""))
		f.is(ErrBanned)(f.ExternalToken(ctx, "steam:1", "Cy"))
	})
}

func TestOperatorsMistakesAreNamed(t *testing.T) {
	bubble(t, 2, func(t *testing.T, f *fixture) {
		ctx := t.Context()
		for _, err := range []error{f.Ban(ctx, "bo", ""), f.Unban(ctx, "bo"), f.SetRole(ctx, "bo", "gm"), f.SetPassword(ctx, "bo", secret)} {
			f.is(ErrNotFound)(nil, err)
		}
		_, identity := f.ExternalToken(ctx, "steam:1\n", "Bo")
		for field, err := range map[string]error{
			"reason": f.Ban(ctx, "ana", "\x1b[2J"), "role": f.SetRole(ctx, "ana", "game master"),
			"password": f.SetPassword(ctx, "ana", "short"), "identity": identity,
		} {
			if invalid, ok := errors.AsType[*Invalid](err); !ok || invalid.Field != field || !strings.Contains(err.Error(), field) {
				t.Errorf("a bad %s gave %v", field, err)
			}
		}
		f.is(nil)(nil, f.SetRole(ctx, "ana", "Admin"))
		if a, err := f.Find(ctx, "ana"); err != nil || a.Role != "admin" {
			t.Errorf("got %+v, %v", a, err)
		}
	})
}

func TestGuessesInParallelAreLimited(t *testing.T) {
	for name, c := range map[string]struct {
		attempt func(i int) (name, from string)
		want    int
	}{
		"one name from one /64":      {func(i int) (string, string) { return "ana", fmt.Sprintf("2001:db8::%x", i) }, 10},
		"an unknown name":            {func(int) (string, string) { return "nobody", "198.51.100.1" }, 10},
		"many names from an address": {func(i int) (string, string) { return fmt.Sprint("n", i), "198.51.100.1" }, 100},
		"one name from all of a /48": {func(i int) (string, string) { return "ana", fmt.Sprintf("2001:db8:0:%x::1", i) }, 30 + 2},
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, 16, func(t *testing.T, f *fixture) {
				if got := f.guess(150, c.attempt); got != c.want || int(f.hashes.Load()) != c.want {
					t.Errorf("%d guesses were tested with %d hashes, want %d", got, f.hashes.Load(), c.want)
				}
				time.Sleep(time.Minute)
				if f.guess(1, c.attempt) != 1 {
					t.Error("the limit did not pass")
				}
			})
		})
	}
}

func TestStrangersCannotLockTheOwnerOut(t *testing.T) {
	bubble(t, 16, func(t *testing.T, f *fixture) {
		token := f.token()
		f.guess(150, func(i int) (string, string) { return "ana", fmt.Sprint("192.0.2.", i+2) })
		f.guess(150, func(i int) (string, string) { return fmt.Sprint("n", i), "192.0.2.1" })
		f.is(ErrTooManyAttempts)(f.login("ana", "guess", "192.0.2.200"))
		f.is(ErrTooManyAttempts)(f.login("nobody", "guess", "192.0.2.1"))

		f.is(nil)(f.use(token))
		f.is(nil)(f.login("ana", secret, "192.0.2.1"))
		f.is(ErrWrongCredentials)(f.login("ana", "a slip", "203.0.113.1"))
		f.is(nil)(f.login("ana", secret, "203.0.113.1"))
	})
}

func TestAnOfficeThatTriesToLogInBeforeRegisteringIsNotLimited(t *testing.T) {
	bubble(t, 2, func(t *testing.T, f *fixture) {
		for i := range listPage + 10 {
			name := fmt.Sprint("clerk", i)
			f.is(ErrWrongCredentials)(f.login(name, secret, "198.51.100.1"))
			f.is(nil)(f.Register(t.Context(), name, secret, netip.MustParseAddr("198.51.100.1")))
		}
		listed := 0
		for a, err := range f.List(t.Context()) {
			if listed++; err != nil || a.ID != uint64(listed) {
				t.Fatalf("account %d is %+v, %v", listed, a, err)
			}
		}
		if listed != 1+listPage+10 {
			t.Errorf("listed %d", listed)
		}
	})
}

func TestRegistrationsAreLimitedExceptOnLoopback(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newAttempts()
		for from, want := range map[string]int{"198.51.100.1": 5000, "127.0.0.1": 6000} {
			allowed := 0
			for range 6000 {
				if a.register(netip.MustParseAddr(from)) == nil {
					allowed++
				}
			}
			if allowed != want {
				t.Errorf("%s registered %d", from, allowed)
			}
		}
	})
}

func TestRegistrationsFromManyAddressesLeaveFailedPasswordsRemembered(t *testing.T) {
	bubble(t, 2, func(t *testing.T, f *fixture) {
		f.guess(10, func(int) (string, string) { return "ana", "198.51.100.1" })
		for i := range 2 * generation {
			f.is(nil)(nil, f.attempts.register(netip.AddrFrom4([4]byte{10, byte(i >> 16), byte(i >> 8), byte(i)})))
		}
		f.is(ErrTooManyAttempts)(f.login("ana", "guess", "198.51.100.1"))
	})
}

func TestTheMemoryOfAttemptsIsBounded(t *testing.T) {
	var tab table[bool]
	for id := range uint64(3 * generation) {
		tab.put(id, true)
	}
	if n := len(tab.young) + len(tab.old); n > 2*generation || !tab.get(generation) || tab.get(0) {
		t.Errorf("%d entries, and not the latest", n)
	}
}

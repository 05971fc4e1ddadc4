package handshake

import (
	"errors"
	"fmt"
	"net/netip"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/superserver/superserver/internal/accounts"
	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/store"
)

// stranger is an address, behind the fixture's proxy, at which Ana has never been.
const stranger = "203.0.113.1"

func TestALoginThatMustWaitCostsNeitherTokenNorAttempt(t *testing.T) {
	gatewaySays := func(err error) func(*fixture) func() {
		return func(f *fixture) func() {
			f.locked(func() { f.refuse = err })
			return func() { f.locked(func() { f.refuse = nil }) }
		}
	}
	for _, c := range []struct {
		cause, password, token string
		begin                  func(*fixture) (end func())
	}{
		{"full", "503 full", "503 full", gatewaySays(fmt.Errorf("20,000 players: %w", ErrFull))},
		{"address full", "503 full", "503 full", gatewaySays(ErrAddressFull)},
		{"no manager or draining", "503 busy", "503 busy", gatewaySays(errors.New("no manager answers"))},
		{"hashing overloaded", "503 busy", "200", (*fixture).holdHashing},
		{"database silent", "503 busy", "503 busy", (*fixture).holdDatabase},
	} {
		t.Run(c.cause, func(t *testing.T) {
			bubble(t, Config{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("198.51.100.0/24")}}, func(t *testing.T, f *fixture) {
				token := f.join()
				end := c.begin(f)
				// All at once, because an attempt that was charged comes back with time.
				var wg sync.WaitGroup
				for range 12 {
					wg.Go(func() { f.expect(c.password, login.LoginPath, ana, stranger) })
					wg.Go(func() { f.expect(c.token, login.LoginPath, token) })
				}
				wg.Wait()
				end()

				for range 10 { // the whole allowance
					f.expect("401 wrong_credentials", login.LoginPath, `{"name":"Ana","password":"guess"}`, stranger)
				}
				f.expect("429 too_many_attempts", login.LoginPath, ana, stranger)
				f.expect("200", login.LoginPath, token)
				if logged := f.logged("refused as busy") > 0; logged != (c.cause == "database silent") {
					t.Errorf("logged as a fault: %v", logged)
				}
			})
		})
	}
}

func TestASilentDatabaseIsAnsweredForInSeconds(t *testing.T) {
	bubble(t, Config{}, func(t *testing.T, f *fixture) {
		token := f.join()
		release := f.holdDatabase()
		for _, body := range []string{ana, token} {
			began := time.Now()
			if f.expect("503 busy", login.LoginPath, body); time.Since(began) > 3*time.Second {
				t.Errorf("the answer took %v", time.Since(began))
			}
		}
		release()
		if f.expect("200", login.LoginPath, token); f.logged("did not answer") != 1 {
			t.Error("the log does not have the cause once")
		}
	})
}

// holdDatabase takes the in-memory store's one connection.
func (f *fixture) holdDatabase() (release func()) {
	return hold(func(wait func()) {
		_ = f.cfg.Store.IssueToken(f.t.Context(), 1, [32]byte{}, time.Now(), 2, func(store.Account) error {
			wait()
			return errors.New("changing nothing")
		})
	})
}

// holdHashing takes the one worker that hashes passwords.
func (f *fixture) holdHashing() (release func()) {
	return hold(func(wait func()) {
		f.accounts = accounts.New(accounts.Config{Store: f.cfg.Store, Processors: 2,
			Derive: func(password, salt []byte, passes, kib uint32, lanes uint8, size uint32) []byte {
				wait()
				return cheapHash(password, salt, passes, kib, lanes, size)
			}})
		must(f.accounts.Add(f.t.Context(), "Bo", "correct horse", ""))
	})
}

// hold starts work, and returns once that has called wait, which lasts until release.
func hold(work func(wait func())) (release func()) {
	released := make(chan struct{})
	var wg sync.WaitGroup
	wg.Go(func() { work(func() { <-released }) })
	synctest.Wait()
	return func() {
		close(released)
		wg.Wait()
	}
}

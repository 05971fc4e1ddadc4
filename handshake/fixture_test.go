package handshake

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/superserver/superserver/certs"
	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/internal/accounts"
	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/internal/testing/testnet"
)

const (
	ana      = `{"name":"Ana","password":"correct horse"}`
	hashTime = 30 * time.Millisecond
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// cheapHash takes the time of a real one, and no CPU.
func cheapHash(password, salt []byte, _, _ uint32, _ uint8, _ uint32) []byte {
	time.Sleep(hashTime)
	sum := sha256.Sum256(append(password, salt...))
	return sum[:]
}

// fixture is a running Server on an in-memory network, and stands in for its gateway and log.
type fixture struct {
	*Server
	t        *testing.T
	network  *testnet.Network
	trust    *tls.Config
	caFile   string
	client   *http.Client
	operator *accounts.Service // shares only the database, as another process would
	stop     func()

	mu       sync.Mutex
	admitted uint64
	refuse   error
	ended    []string
	log      bytes.Buffer
}

func bubble(t *testing.T, cfg Config, test func(*testing.T, *fixture)) {
	synctest.Test(t, func(t *testing.T) { test(t, start(t, cfg)) })
}

func start(t *testing.T, cfg Config) *fixture {
	dir := t.TempDir()
	f := &fixture{t: t, caFile: filepath.Join(dir, "ca.pem"), network: testnet.New(1)}
	if cfg.Store == nil {
		cfg.Store = must(store.OpenMemory(t.Context()))
	}
	cfg.Listener = must(f.network.Host("192.0.2.1", "game.example").Listen(":9733"))
	cfg.TLS = must(certs.Development(dir, "game.example")).TLSConfig()
	cfg.Admit, cfg.End, cfg.Log = f.admit, f.end, slog.New(slog.NewTextHandler(f, &slog.HandlerOptions{Level: slog.LevelDebug}))
	f.Server = must(New(cfg))
	cheap := accounts.Config{Store: cfg.Store, Processors: 2, Derive: cheapHash}
	f.operator = accounts.New(cheap)
	cheap.MaxCharacters = cfg.MaxCharacters
	cheap.Passwords = must(accounts.NewPasswordRule(cfg.MinPassword, cfg.PasswordBlocklist, slog.New(slog.DiscardHandler)))
	f.accounts = accounts.New(cheap)
	f.trust = &tls.Config{RootCAs: must(certs.Pool(f.caFile)), ServerName: "game.example"}
	f.client = &http.Client{Transport: &http.Transport{DialContext: f.network.Host("198.51.100.1").Dial, TLSClientConfig: f.trust}}

	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- f.Run(ctx) }()
	f.stop = sync.OnceFunc(func() {
		cancel()
		f.ok(<-done)
	})
	t.Cleanup(func() {
		f.stop()
		f.client.CloseIdleConnections()
		f.ok(cfg.Store.Close())
	})
	return f
}

func (f *fixture) ok(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Error(err)
	}
}

func (f *fixture) locked(do func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	do()
}

func (f *fixture) admit(uint64, netip.Prefix) (s Session, err error) {
	f.locked(func() {
		if err = f.refuse; err == nil {
			f.admitted++
			s = Session{ID: f.admitted, Key: [16]byte([]byte(rand.Text())), Timeout: 10 * time.Second}
		}
	})
	return s, err
}

func (f *fixture) end(character uint64, why cryptoudp.Reason, text string) {
	f.locked(func() { f.ended = append(f.ended, fmt.Sprintf("%d %s: %s", character, why, text)) })
}

func (f *fixture) Write(line []byte) (int, error) {
	f.locked(func() { f.log.Write(line) })
	return len(line), nil
}

func (f *fixture) logged(text string) (n int) {
	f.locked(func() { n = strings.Count(f.log.String(), text) })
	return n
}

type answer struct {
	login.Reply
	login.Failure
	status     int
	retryAfter time.Duration
}

func readAnswer(r *http.Response) (a answer, err error) {
	seconds, _ := strconv.Atoi(r.Header.Get("Retry-After"))
	a.status, a.retryAfter = r.StatusCode, time.Duration(seconds)*time.Second
	err = json.NewDecoder(r.Body).Decode(&a)
	return a, err
}

func (f *fixture) send(method, path, body string, forwardedFor ...string) answer {
	r := must(http.NewRequest(method, "https://game.example:9733"+path, strings.NewReader(body)))
	r.Header["X-Forwarded-For"] = forwardedFor
	response, err := f.client.Do(r)
	if err != nil {
		f.t.Error(err)
		return answer{}
	}
	defer response.Body.Close()
	return must(readAnswer(response))
}

// expect posts a body and checks the status and error code, given as "401 bad_token".
func (f *fixture) expect(want, path, body string, forwardedFor ...string) answer {
	f.t.Helper()
	a := f.send(http.MethodPost, path, body, forwardedFor...)
	waits := a.status == http.StatusTooManyRequests || a.status == http.StatusServiceUnavailable
	if got := strings.TrimSpace(fmt.Sprint(a.status, " ", a.Code)); got != want || waits != (a.retryAfter > 0) {
		f.t.Errorf("%s %.60s gave %+v, want %s", path, body, a, want)
	}
	return a
}

// join registers Ana, logs her in, and returns the body of a login with her token.
func (f *fixture) join() string {
	f.t.Helper()
	f.expect("201", login.RegisterPath, ana)
	return `{"token":"` + f.expect("200", login.LoginPath, ana).Token + `"}`
}

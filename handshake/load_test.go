package handshake

import (
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/store"
)

// TLS is left out for speed. BenchmarkCrowd has it, with true hashes.
func TestTwoThousandLoginsAtOnceGetInOrAreToldWhen(t *testing.T) {
	const crowd, players = 2000, 50 // making an account for each would only slow the test
	bubble(t, Config{}, func(t *testing.T, f *fixture) {
		hash := must(f.operator.Add(t.Context(), "Ana", "correct horse", "")).PasswordHash
		for i := range players {
			name := fmt.Sprint("bot", i)
			must(f.cfg.Store.CreateAccount(t.Context(), store.Account{Name: name, NameKey: name, PasswordHash: hash}))
		}
		began, handler := time.Now(), f.handler(f.route)
		var wg sync.WaitGroup
		for i := range crowd {
			wg.Go(func() {
				for {
					w, sent := httptest.NewRecorder(), time.Now()
					handler.ServeHTTP(w, httptest.NewRequest(http.MethodPost, login.LoginPath, strings.NewReader(strings.Replace(ana, "Ana", fmt.Sprint("bot", i%players), 1))))
					a := must(readAnswer(w.Result()))
					if time.Since(sent) > 6*time.Second || a.status != http.StatusOK && (a.Code != login.Busy || a.retryAfter == 0) {
						t.Errorf("after %v: %+v", time.Since(sent), a)
					} else if a.status != http.StatusOK {
						time.Sleep(a.retryAfter)
						continue
					}
					return
				}
			})
		}
		wg.Wait()
		got := f.Stats().Requests
		if got["password_login"] != crowd || got["busy"] > 3*crowd || time.Since(began) > 2*crowd*hashTime {
			t.Errorf("%v in %v", got, time.Since(began))
		}
	})
}

func TestSlowAndIdleConnectionsAreClosed(t *testing.T) {
	bubble(t, Config{}, func(t *testing.T, f *fixture) {
		host := f.network.Host("203.0.113.1")
		const head = "POST /v1/login HTTP/1.1\r\nHost: a\r\nContent-Length: 2\r\n\r\n"
		for _, sent := range []string{"", head[:20], head + "{", head + "{}"} {
			conn, began := must(host.Dial(t.Context(), "tcp", "game.example:9733")), time.Now()
			if sent != "" {
				conn = tls.Client(conn, f.trust)
				must(io.WriteString(conn, sent))
			}
			f.ok(conn.SetReadDeadline(began.Add(time.Hour)))
			if _, _ = io.Copy(io.Discard, conn); time.Since(began) > idleTimeout {
				t.Errorf("after %q the connection lasted %v", sent, time.Since(began))
			}
			conn.Close()
		}
	})
}

func TestAFloodOfConnectionsCostsOnlyItsSender(t *testing.T) {
	bubble(t, Config{}, func(t *testing.T, f *fixture) {
		token, flooder := f.join(), f.network.Host("203.0.113.1")
		bystander := must(f.network.Host("203.0.113.2").Dial(t.Context(), "tcp", "game.example:9733"))
		defer bystander.Close()
		for range maxConnections + 100 {
			defer must(flooder.Dial(t.Context(), "tcp", "game.example:9733")).Close()
			synctest.Wait()
		}
		if s := f.Stats(); s.Connections != maxConnections || s.Evicted != 102 || s.TLSFailures != 102 || f.logged("TLS handshake") != 1 {
			t.Errorf("%+v, with %d lines logged", s, f.logged("TLS handshake"))
		}
		f.ok(tls.Client(bystander, f.trust).Handshake())
		f.client.CloseIdleConnections()
		f.expect("200", login.LoginPath, token)
	})
}

func TestStoppingAnswersThoseWhoWait(t *testing.T) {
	bubble(t, Config{}, func(t *testing.T, f *fixture) {
		f.join()
		var wg sync.WaitGroup
		for range 20 {
			wg.Go(func() { f.expect("503 busy", login.LoginPath, ana) })
		}
		silent := must(f.network.Host("203.0.113.1").Dial(t.Context(), "tcp", "game.example:9733"))
		defer silent.Close()
		time.Sleep(hashTime - time.Millisecond) // all have had their turn at TLS, and none its hash
		began := time.Now()
		if f.stop(); time.Since(began) > hashTime {
			t.Errorf("stopping took %v", time.Since(began))
		}
		wg.Wait()
	})
}

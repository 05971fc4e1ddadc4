package handshake

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/internal/testing/testdb"
)

func TestAPlayerRegistersLogsInAndReturnsWithTheToken(t *testing.T) {
	bubble(t, Config{EventsPort: 7001, PublicFeed: "feed.example:443"}, func(t *testing.T, f *fixture) {
		f.expect("201", login.RegisterPath, "\ufeff"+ana+"\r\n")
		first := f.expect("200", login.LoginPath, `{"name":"ANA","password":"correct horse","protocol":1,"engine":{"v":5}}`)
		if first.Protocol != 1 || first.Session != "0000000000000001" || len(first.Key) != 16 ||
			first.Events != "game.example:7001" || first.Feed != "feed.example:443" || first.TimeoutMS != 10000 {
			t.Errorf("the reply is %+v", first)
		}
		second := f.expect("200", login.LoginPath, `{"token":"`+first.Token+`"}`)
		if second.Token != first.Token || second.Session == first.Session || bytes.Equal(second.Key, first.Key) {
			t.Errorf("after %+v came %+v", first, second)
		}
		if got := f.Stats().Requests; !maps.Equal(got, map[string]uint64{"registered": 1, "password_login": 1, "token_login": 1}) {
			t.Errorf("counted %v", got)
		}
		if f.logged("logged in") != 2 || f.logged("horse")+f.logged(first.Token) != 0 {
			t.Error("the log lacks the logins, or holds a secret")
		}
	})
}

func TestRefusalsHaveTheirStatusAndCode(t *testing.T) {
	bubble(t, Config{}, func(t *testing.T, f *fixture) {
		f.join()
		f.expect("409 name_taken", login.RegisterPath, `{"name":"ａｎａ","password":"12345678"}`)
		f.expect("400 bad_name", login.RegisterPath, `{"name":"B\u200bo","password":"12345678"}`)
		f.expect("400 bad_password", login.RegisterPath, `{"name":"Bo","password":"1234567"}`)
		f.expect("400 bad_request", login.RegisterPath, `{"token":"x"}`)
		f.expect("400 wrong_protocol", login.LoginPath, `{"token":"x","protocol":2}`)
		f.expect("401 bad_token", login.LoginPath, `{"token":"`+strings.Repeat("x", 43)+`"}`)
		f.expect("413 too_large", login.LoginPath, strings.Repeat(" ", 40000))
		f.expect("404 bad_request", "/v1/tokens", `{"identity":"steam:1","name":"Bo"}`)
		wrong := f.expect("401 wrong_credentials", login.LoginPath, `{"name":"Ana","password":"no"}`)
		unknown := f.expect("401 wrong_credentials", login.LoginPath, `{"name":"Bo","password":"no"}`)
		if wrong.Message != unknown.Message {
			t.Errorf("%q differs from %q", wrong.Message, unknown.Message)
		}
		if a := f.send(http.MethodGet, login.LoginPath, ""); a.status != http.StatusMethodNotAllowed || !strings.Contains(a.Message, "use POST") {
			t.Errorf("GET gave %+v", a)
		}
	})
}

func TestClosedRegistrationAdmitsThoseWhomTheOperatorVouchesFor(t *testing.T) {
	bubble(t, Config{CloseRegistration: true}, func(t *testing.T, f *fixture) {
		f.expect("403 registration_closed", login.RegisterPath, ana)
		must(f.operator.Add(t.Context(), "Ana", "correct horse", ""))
		f.expect("200", login.LoginPath, ana)

		ask := func(body string, want int) (reply map[string]any) {
			w := httptest.NewRecorder()
			f.TokenHandler().ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/v1/tokens", strings.NewReader(body)))
			if f.ok(json.Unmarshal(w.Body.Bytes(), &reply)); w.Code != want {
				t.Errorf("%s gave %d %v", body, w.Code, reply)
			}
			return reply
		}
		ask(`{"name":"Bo"}`, http.StatusBadRequest)
		ask(`{"identity":"steam:1"}`, http.StatusBadRequest)
		ask(`{"identity":"steam:1","name":"ana"}`, http.StatusConflict)
		reply := ask(`{"identity":"steam:1","name":"Bo"}`, http.StatusOK)
		if reply["uid"] != 2.0 || reply["name"] != "Bo" || !strings.HasPrefix(fmt.Sprint(reply["expires_at"]), "2000-01-31T") {
			t.Errorf("the reply is %v", reply)
		}
		f.expect("200", login.LoginPath, fmt.Sprintf(`{"token":%q}`, reply["token"]))
	})
}

func TestChangesFromAnotherProcessEndOnlyOlderSessions(t *testing.T) {
	bubble(t, Config{}, func(t *testing.T, f *fixture) {
		ctx, token := t.Context(), f.join()
		ends := func(want string) {
			t.Helper()
			time.Sleep(2 * pollEvery)
			f.locked(func() {
				if got := strings.Join(f.ended, "; "); got != want {
					t.Errorf("ended %q, want %q", got, want)
				}
				f.ended = nil
			})
		}
		f.ok(f.operator.SetRole(ctx, "ana", "player"))
		ends("")
		f.ok(f.operator.SetRole(ctx, "ana", "admin"))
		ends("1 restart: your role was changed")
		f.expect("200", login.LoginPath, token)

		f.ok(f.operator.Ban(ctx, "ana", "cheating"))
		ends("1 banned: cheating")
		if a := f.expect("403 banned", login.LoginPath, token); !strings.Contains(a.Message, "cheating") {
			t.Errorf("the player is told %q", a.Message)
		}

		f.ok(f.operator.Ban(ctx, "ana", "a mistake"))
		f.ok(f.operator.Unban(ctx, "ana"))
		f.expect("200", login.LoginPath, ana)
		ends("")

		f.ok(f.operator.SetPassword(ctx, "ana", "battery staple"))
		ends("1 kicked: the password was changed")
		f.expect("401 wrong_credentials", login.LoginPath, ana)
	})
}

func TestExpiredTokensAreSwept(t *testing.T) {
	bubble(t, Config{}, func(t *testing.T, f *fixture) {
		f.expect("201", login.RegisterPath, ana)
		f.ok(f.cfg.Store.IssueToken(t.Context(), 1, [32]byte{1}, time.Now(), 1, func(store.Account) error { return nil }))
		time.Sleep(sweepEvery)
		if _, _, err := f.cfg.Store.AccountByToken(t.Context(), [32]byte{1}); err == nil {
			t.Error("the token is still stored")
		}
	})
}

func TestClientsBehindAProxyAreLimitedApart(t *testing.T) {
	bubble(t, Config{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("198.51.100.0/24")}}, func(_ *testing.T, f *fixture) {
		f.join()
		for range 10 {
			f.expect("401 wrong_credentials", login.LoginPath, `{"name":"Ana","password":"guess"}`, "203.0.113.1")
		}
		limited := f.expect("429 too_many_attempts", login.LoginPath, ana, "203.0.113.2, 203.0.113.1")
		f.expect("200", login.LoginPath, ana, "203.0.113.2")
		time.Sleep(limited.retryAfter)
		f.expect("200", login.LoginPath, ana, "203.0.113.1")
	})
}

func TestLoginsAndBansOutlastADatabaseCrash(t *testing.T) {
	db := testdb.Start(t, testdb.KindMariaDB)
	f := start(t, Config{Store: must(store.Open(t.Context(), store.Config{URL: db.Database(t)}))})
	until := func(done func() bool) {
		for !done() {
			time.Sleep(10 * time.Millisecond)
		}
	}
	must(f.operator.Add(t.Context(), "Ana", "correct horse", ""))
	db.Kill()
	if a := f.expect("503 busy", login.LoginPath, ana); strings.Contains(a.Message, "127.0.0.1") || f.logged("refused as busy") != 1 {
		t.Errorf("the player is told %q, or the log lacks the cause", a.Message)
	}
	until(func() bool { return f.logged("bans cannot reach") > 0 })
	db.Restart(t)
	f.expect("200", login.LoginPath, ana)
	f.ok(f.operator.Ban(t.Context(), "ana", ""))
	until(func() (ended bool) { f.locked(func() { ended = len(f.ended) > 0 }); return ended })
}

func TestNewRefusesAddressesThatPlayersCannotUse(t *testing.T) {
	bubble(t, Config{}, func(t *testing.T, f *fixture) {
		for _, address := range []string{"game.example", ":9731", "0.0.0.0:9731", "game.example:0", "udp://game.example:9731"} {
			cfg := f.cfg
			cfg.PublicEvents = address
			if _, err := New(cfg); err == nil || !strings.Contains(err.Error(), "host:port") {
				t.Errorf("%q gave %v", address, err)
			}
		}
	})
}

package conformance_test

import (
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/bench/relay"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/server"
)

func threeCharacters(cfg *server.Config, _ *relay.Conditions) { cfg.MaxCharacters = 3 }

func guests(cfg *server.Config, _ *relay.Conditions) { cfg.Guests = true }

// manage gives one of the commands that need no client, and waits for the answer.
func (s *stage) manage(what string, settings ...fields) *call {
	s.t.Helper()
	command := s.config(settings...)
	if command["password"] != nil || what == "change_password" {
		heavyWork.Lock()
		defer heavyWork.Unlock()
	}
	return newPlayer(s.t, s.sdk.driver, "the account").do(what, command).wait()
}

func (s *stage) list(who ...fields) (a account) {
	s.t.Helper()
	s.manage("list_characters", who...).into(&a)
	return a
}

func (s *stage) newGuest(name string) fields {
	s.t.Helper()
	var secret string
	s.manage("new_guest_secret").into(&secret)
	return fields{"guest": secret, "name": name}
}

func text(s string) fields { return fields{"text": s} }

func nameOf(c character) string { return c.Name }

func TestCharactersAreMadeListedPlayedAndDeleted(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana := fields{"token": s.token("ana")}
		var made character
		s.manage("create_character", ana, text("Żofia"), fields{"args": fields{"class": "mage 🧙"}}).into(&made)
		s.manage("create_character", ana, text("Cleo")).ok()

		p := s.begin("connect", "Żofia", ana, fields{"character": "żofia"})
		p.login.ok()
		equal(t, "the character", p.state().Character, character{UID: made.UID, Name: "Żofia"})
		equal(t, "the options", p.play("options", nil), valueOf(fields{"class": "mage 🧙"}))
		summary := fields{"level": 7, "tale": strings.Repeat("é", 1500)} // long enough for the list to come in chunks
		p.play("summarize", summary)
		s.manage("delete_character", ana, text("Żofia")).fails("in_world", "log it off")
		p.do("logoff", nil).ok()

		var a account
		servertest.Eventually(t, "the list has the zone", func() bool { a = s.list(ana); return a.Characters[1].Zone != "" })
		played := a.Characters[1].LastPlayed
		if since := time.Since(time.UnixMilli(int64(played))); since < 0 || since > time.Hour {
			t.Errorf("she was last played %v ago", since)
		}
		equal(t, "the account", a, account{Name: "ana", MaxCharacters: 3, Characters: []character{
			{UID: made.UID - 1, Name: "ana", LastPlayed: a.Characters[0].LastPlayed},
			{UID: made.UID, Name: "Żofia", Zone: "main", LastPlayed: played, Summary: valueOf(summary)},
			{UID: made.UID + 1, Name: "Cleo"},
		}})

		last := s.begin("connect", "the last played", ana)
		last.login.ok()
		equal(t, "the one last played", last.state().Character.Name, "Żofia")
		s.manage("delete_character", ana, text("Cleo")).ok()
		equal(t, "the characters", each(s.list(ana).Characters, nameOf), []string{"ana", "Żofia"})
		last.talk("undisturbed").accepted()
	}, threeCharacters)
}

func TestACharactersErrorsAreOnesThatAGameCanShow(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana := fields{"token": s.token("ana")}
		s.token("ben")
		s.manage("delete_character", ana, text("ana")).fails("last_character", "last")
		s.manage("delete_character", ana, text("ben")).fails("no_character", "no character")
		s.begin("connect", "ben", ana, fields{"character": "ben"}).login.fails("no_character", "no character")
		s.manage("create_character", ana, text("BEN")).fails("name_taken", "taken")
		s.manage("create_character", ana, text("🐢")).fails("bad_name", "name")
		s.manage("create_character", ana, text("Cleo"), fields{"args": fields{"tale": strings.Repeat("x", 5000)}}).fails("bad_request", "4096 bytes")
		s.manage("create_character", ana, text("Cleo")).ok()
		s.manage("create_character", ana, text("Dora")).ok()
		s.manage("create_character", ana, text("Edda")).fails("too_many_characters", "as many")
		s.manage("change_password", ana, text("correct horse")).fails("needs_password", "password")
		s.manage("delete_account", ana).fails("needs_password", "password")
		s.manage("list_characters", fields{"token": "nonsense"}).fails("bad_token", "password")
		s.begin("connect", "a guest", s.newGuest("Gus")).login.fails("no_guests", "guests")
		s.ban("Cleo", "gold selling")
		s.manage("list_characters", ana).fails("banned", "(gold selling)")
	}, threeCharacters)
}

func TestAClientReturnsAsTheSameCharacter(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana := fields{"token": s.token("ana")}
		s.manage("create_character", ana, text("Cleo")).ok()
		p := s.begin("connect", "Cleo", ana, fields{"character": "Cleo"})
		p.login.ok()
		p.next("welcome")
		p.play("count", nil)
		before := p.state().Character
		s.manage("create_character", ana, text("Dora")).ok()

		s.stop()
		s.start()
		equal(t, "the name", p.next("welcome").Self.Name, "Cleo")
		equal(t, "the character", p.state().Character, before)
		equal(t, "her count", p.play("count", nil), "2")
	}, threeCharacters)
}

func TestAGuestComesBackAndKeepsEverythingWithAPassword(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		gus := s.newGuest("Gus")
		s.manage("list_characters", gus).fails("wrong_password", "")
		first := s.begin("connect", "Gus", gus)
		first.login.ok()
		first.play("count", nil)
		s.begin("connect", "a weak secret", fields{"guest": "short", "name": "Wes"}).login.fails("bad_request", "22")
		s.begin("connect", "another guest", s.newGuest("Gus")).login.fails("name_taken", "taken")

		again := s.begin("connect", "Gus again", fields{"guest": gus["guest"]})
		again.login.ok()
		equal(t, "his count", again.play("count", nil), "2")
		equal(t, "a guest", s.list(gus).Guest, true)

		s.manage("change_password", gus, text("short")).fails("bad_password", "password")
		var name string
		s.manage("change_password", gus, text("correct 🐎 battery")).into(&name)
		equal(t, "his session's end", again.next("closed").Reason, "kicked")
		s.manage("list_characters", gus).fails("wrong_password", "")
		owner := s.byPassword(name, "correct 🐎 battery", !registering)
		owner.login.ok()
		equal(t, "his count", owner.play("count", nil), "3")
		equal(t, "a guest", s.list(fields{"token": owner.state().Token}).Guest, false)
	}, guests)
}

func TestASelectionScreenRegistersAndADeletionDoesNot(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana := fields{"name": "ana", "password": "correct horse", "register": true}
		s.manage("delete_account", ana).fails("wrong_password", "password")
		equal(t, "the characters", each(s.list(ana).Characters, nameOf), []string{"ana"})
		s.manage("list_characters", ana, fields{"password": "wrong horse"}).fails("name_taken", "taken")

		p := s.byPassword("ana", "correct horse", !registering)
		p.login.ok()
		token := p.state().Token
		s.manage("delete_account", ana).ok()
		if end := p.next("closed"); end.Reason != "kicked" || !end.Final {
			t.Errorf("the session ended with %v", end)
		}
		s.manage("list_characters", fields{"token": token}).fails("bad_token", "")
	})
}

// impostor serves HTTPS with the suite's certificate, in place of the login.
func impostor(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // or closing would reset the connection
		handler(w, r)
	}))
	server.TLS, server.Config.ErrorLog = &tls.Config{Certificates: []tls.Certificate{keyPair(t, "server")}}, log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.URL
}

func TestAnAccountsCallsFindTheServerThatWorksOrSayWhatIsWrong(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana := fields{"token": s.token("ana")}
		at := func(servers ...string) fields { return fields{"servers": servers} }
		equal(t, "the name", s.list(ana, at(deadAddress(t), silentAddress(t), s.url, proxyAlone(t))).Name, "ana")
		s.manage("create_character", ana, text("Cleo"), at(deadAddress(t), s.url, proxyAlone(t))).ok()
		for _, url := range []string{deadAddress(t), proxyAlone(t), silentAddress(t)} {
			s.manage("list_characters", ana, at(url), fields{"timeout_ms": 1000}).fails("unreachable", "reach")
		}

		for _, stranger := range []http.HandlerFunc{
			func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<h1>Welcome</h1>") },
			func(w http.ResponseWriter, _ *http.Request) {
				fmt.Fprintf(w, `{"name": "%s"}`, strings.Repeat("x", 5<<20))
			},
			func(w http.ResponseWriter, r *http.Request) {
				http.Redirect(w, r, s.url+r.URL.Path, http.StatusTemporaryRedirect)
			},
		} {
			s.manage("delete_character", ana, text("Cleo"), at(impostor(t, stranger))).fails("wrong_protocol", "")
		}
		equal(t, "the characters", each(s.list(ana).Characters, nameOf), []string{"ana", "Cleo"})
	}, threeCharacters)
}

func TestAnAccountsCallTrustsNoOtherAuthority(t *testing.T) {
	eachSDK(t, func(_ *testing.T, s *stage) {
		s.manage("list_characters", fields{"token": s.token("ana")}).fails("untrusted", "certificate")
	}, func(cfg *server.Config, _ *relay.Conditions) { cfg.TLSCert, cfg.TLSKey = "", "" })
}

func TestTheLongestListIsReadAfterABusyServersPause(t *testing.T) {
	listed := fields{"uid": 1 << 40, "name": "ana", "summary": strings.Repeat("<", 4000)}
	list := fields{"name": "ana", "characters": each(make([]int, 100), func(int) fields { return listed })}
	eachSDK(t, func(t *testing.T, s *stage) {
		var asked atomic.Bool
		url := impostor(t, func(w http.ResponseWriter, _ *http.Request) {
			if asked.Swap(true) {
				fmt.Fprint(w, strings.ReplaceAll(string(valueOf(list)), "<", `\u003c`))
				return
			}
			w.Header().Set("Retry-After", "1")
			http.Error(w, `{"error": "busy"}`, http.StatusServiceUnavailable)
		})
		a := s.list(fields{"token": "any", "servers": []string{url}})
		equal(t, "the characters", len(a.Characters), 100)
		equal(t, "the last", a.Characters[99], character{UID: 1 << 40, Name: "ana", Summary: valueOf(listed["summary"])})
	})
}

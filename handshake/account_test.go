package handshake

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/internal/wiring"
)

const (
	list, create, remove = login.ListCharactersPath, login.CreateCharacterPath, login.DeleteCharacterPath
	guest                = `{"guest":"mJ4Xq0v7Zr1cT9bLw2sKfA"}`
)

// with adds fields to a body.
func with(body, fields string) string { return strings.TrimSuffix(body, "}") + "," + fields + "}" }

// several runs a test on a server that allows three characters, and has in its world those in playing.
func several(t *testing.T, test func(t *testing.T, f *fixture, playing map[uint64]bool)) {
	var f *fixture
	playing := map[uint64]bool{}
	bubble(t, Config{MaxCharacters: 3, Guests: true, Wiring: wiring.Handshake{
		Admit: func(l wiring.Login, source netip.Prefix) (wiring.Session, error) {
			session, err := f.admit(l.Character, source)
			return wiring.Session(session), err
		},
		InWorld: func(_ context.Context, character uint64) (bool, error) { return playing[character], nil },
	}}, func(t *testing.T, started *fixture) {
		f = started
		test(t, f, playing)
	})
}

func (f *fixture) text(path, body string) string {
	response, err := f.client.Post("https://game.example:9733"+path, "", strings.NewReader(body))
	if err != nil {
		f.t.Fatal(err)
	}
	defer response.Body.Close()
	return strings.TrimSpace(string(must(io.ReadAll(response.Body))))
}

func (f *fixture) expectAs(character, body string) answer {
	f.t.Helper()
	a := f.expect("200", login.LoginPath, body)
	if a.Character != character {
		f.t.Errorf("%s entered as %q, want %q", body, a.Character, character)
	}
	return a
}

func (f *fixture) expectEnded(want ...string) {
	f.t.Helper()
	time.Sleep(2 * pollEvery)
	f.locked(func() {
		if slices.Sort(f.ended); !slices.Equal(f.ended, want) {
			f.t.Errorf("ended %q, want %q", f.ended, want)
		}
		f.ended = nil
	})
}

func TestAnAccountHasOneCharacterUnlessTheServerAllowsMore(t *testing.T) {
	bubble(t, Config{}, func(_ *testing.T, f *fixture) {
		token := f.join()
		f.expect("409 too_many_characters", create, with(token, `"character":"Bo"`))
		f.expect("409 last_character", remove, with(token, `"character":"Ana"`))
		f.expect("403 no_guests", login.LoginPath, with(guest, `"name":"Bo"`))
	})
}

func TestPlayersMakeChooseAndDeleteCharacters(t *testing.T) {
	several(t, func(t *testing.T, f *fixture, playing map[uint64]bool) {
		token := f.join()
		if got := f.text(create, with(ana, `"character":" Brína ","options":{"class":"<mage>"}`)); got != `{"uid":2,"name":"Brína"}` {
			t.Errorf("created %s", got)
		}
		f.expect("409 name_taken", create, with(token, `"character":"ANA"`))
		f.expect("409 name_taken", login.RegisterPath, `{"name":"brína","password":"correct horse"}`)
		f.expect("201", create, with(token, `"character":"Cy"`))
		f.expect("201", create, with(token, `"character":"Cy"`)) // as after a lost answer
		f.expect("409 too_many_characters", create, with(token, `"character":"Di"`))
		f.locked(func() {
			if f.admitted != 1 {
				t.Errorf("%d sessions were made", f.admitted)
			}
		})

		f.expectAs("Ana", token)
		if a := f.expectAs("Brína", with(token, `"character":"BRÍNA"`)); a.UID != 2 || a.Name != "Ana" {
			t.Errorf("the reply is %+v", a)
		}
		f.expect("404 no_character", login.LoginPath, with(ana, `"character":"Di"`)) // which revokes nothing
		back := with(token, fmt.Sprint(`"character":"Cy","return_to":`, f.expectAs("Brína", token).Login))
		f.expectAs("Brína", back)
		f.expect("401 wrong_credentials", login.LoginPath, `{"name":"Cy","password":"correct horse"}`)

		playing[2] = true
		f.expect("409 in_world", remove, with(token, `"character":"Brína"`))
		playing[2] = false
		f.expect("200", remove, with(token, `"character":"Brína"`))
		f.expectEnded("2 kicked: the character was deleted")
		if a := f.expect("403 kicked", login.LoginPath, back); a.Reason != "the character was deleted" {
			t.Errorf("the return got %+v", a)
		}
		f.expect("404 no_character", remove, with(token, `"character":"Brína"`))
		f.expect("200", remove, with(token, `"character":"Ana"`))
		f.expect("409 last_character", remove, with(token, `"character":"Cy"`))
		f.expectAs("Cy", ana)
	})
}

func TestAnotherAccountsCharacterIsOutOfReach(t *testing.T) {
	several(t, func(_ *testing.T, f *fixture, _ map[uint64]bool) {
		f.expect("201", create, with(f.join(), `"character":"Bo"`))
		f.expectAs("Cy", with(guest, `"name":"Cy"`))
		f.expect("404 no_character", login.LoginPath, with(guest, `"character":"Bo"`))
		f.expect("404 no_character", remove, with(guest, `"character":"Bo"`))
		f.expect("409 name_taken", create, with(guest, `"character":"Ana"`))
	})
}

func TestTheListShowsWhatASelectionScreenNeeds(t *testing.T) {
	several(t, func(t *testing.T, f *fixture, _ map[uint64]bool) {
		ctx, token := t.Context(), f.join()
		f.expect("201", create, with(token, `"character":"Bo","options":{"class": "<mage>", "n": 1e2}`))
		f.expect("201", create, with(token, `"character":"Cy","options":null`))
		lease := must(f.cfg.Store.Acquire(ctx))
		defer lease.Release()
		z, first, second := must(lease.LoadZone(ctx, "town")), must(lease.LoadCharacter(ctx, 1)), must(lease.LoadCharacter(ctx, 2))
		if got := second.Values["$options"]; got != `{"class":"<mage>","n":100}` {
			t.Errorf("the options are %s", got)
		}
		f.ok(lease.Commit(ctx, &store.Commit{Zone: "town", Epoch: z.Epoch, Number: 1, Characters: []store.CharacterChange{
			{ID: 1, Epoch: first.Epoch, Location: store.Location{Zone: "town"}, Values: map[string]string{"$summary": `{"level":7}`}},
			{ID: 2, Epoch: second.Epoch, Values: map[string]string{"$summary": `"` + strings.Repeat("é", store.MaxSummary/2) + `"`}},
		}}))
		now := string(must(json.Marshal(time.Now().UTC().Truncate(time.Second))))
		want := `{"name":"Ana","guest":false,"max_characters":3,"characters":[` +
			`{"uid":1,"name":"Ana","zone":"town","last_played":` + now + `,"summary":{"level":7}},` +
			`{"uid":2,"name":"Bo","zone":"","last_played":` + now + `,"summary":null},` +
			`{"uid":3,"name":"Cy","zone":"","last_played":null,"summary":null}]}`
		if got := f.text(list, token); got != want || f.logged("$summary of uid 2") != 1 {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	})
}

func TestBadRequestsAboutAnAccountAreNamed(t *testing.T) {
	several(t, func(t *testing.T, f *fixture, _ map[uint64]bool) {
		token := f.join()
		options := func(text string) string { return with(token, `"character":"Bo","options":`+text) }
		for _, c := range []struct{ path, body, want, says string }{
			{list, `{}`, "400 bad_request", "missing"},
			{list, with(guest, `"password":"correct horse"`), "400 bad_request", `without "token"`},
			{list, `{"guest":"device-1"}`, "400 bad_request", "128 random bits"},
			{list, guest, "401 wrong_credentials", "no guest"},
			{create, token, "400 bad_request", `"character"`},
			{create, with(token, `"character":7`), "400 bad_request", "must be a string"},
			{create, with(token, `"character":"😀"`), "400 bad_name", ""},
			{create, options(`"mage"`), "400 bad_request", "JSON object"},
			{create, options(`{"n":1e999}`), "400 bad_request", "numbers"},
			{create, options(`{"a":"` + strings.Repeat("x", 4096) + `"}`), "400 bad_request", "4096 bytes"},
			{create, options(`{"a":` + strings.Repeat("[", 16) + strings.Repeat("]", 16) + `}`), "400 bad_request", "depth of 16"},
			{remove, token, "400 bad_request", `"character"`},
			{remove, with(token, `"character":" "`), "404 no_character", ""},
			{login.LoginPath, with(token, `"character":" "`), "404 no_character", ""},
			{login.PasswordPath, ana, "400 bad_request", `"new_password"`},
			{login.PasswordPath, with(ana, `"new_password":"short"`), "400 bad_password", "too short"},
			{login.PasswordPath, with(token, `"new_password":"another horse"`), "403 needs_password", "no proof"},
			{login.DeleteAccountPath, token, "403 needs_password", "no proof"},
		} {
			if a := f.expect(c.want, c.path, c.body); !strings.Contains(a.Message, c.says) {
				t.Errorf("%s %.60s says %q", c.path, c.body, a.Message)
			}
		}
	})
}

func TestEveryCheckOfAPasswordSharesTheThrottle(t *testing.T) {
	several(t, func(_ *testing.T, f *fixture, _ map[uint64]bool) {
		f.join()
		const wrong = `{"name":"Ana","password":"wrong horse","character":"Bo","new_password":"another horse"}`
		paths := []string{list, create, remove, login.PasswordPath, login.DeleteAccountPath}
		for _, path := range slices.Repeat(paths, 2) {
			f.expect("401 wrong_credentials", path, wrong)
		}
		for _, path := range append(paths, login.LoginPath) {
			f.expect("429 too_many_attempts", path, wrong)
		}
	})
}

func TestABanByAnyNameReachesWhicheverCharacterPlays(t *testing.T) {
	several(t, func(t *testing.T, f *fixture, _ map[uint64]bool) {
		token := f.join()
		f.expect("201", create, with(token, `"character":"Bo"`))
		f.ok(f.operator.Ban(t.Context(), "bo", "spam"))
		f.expectEnded("1 banned: spam", "2 banned: spam")
		for _, path := range []string{list, create, remove, login.PasswordPath, login.DeleteAccountPath} {
			f.expect("403 banned", path, with(ana, `"character":"Bo","new_password":"another horse"`))
		}
	})
}

func TestAGuestPlaysAndThenTakesAPassword(t *testing.T) {
	several(t, func(t *testing.T, f *fixture, _ map[uint64]bool) {
		f.join()
		f.expect("401 wrong_credentials", login.LoginPath, guest)
		f.expect("409 name_taken", login.LoginPath, with(guest, `"name":"ana"`))
		var first sync.WaitGroup
		for range 4 {
			first.Go(func() { f.expectAs("Bo", with(guest, `"name":"Bo"`)) })
		}
		first.Wait()
		f.expectAs("Bo", with(guest, `"name":"Other"`))
		token := `{"token":"` + f.expectAs("Bo", guest).Token + `"}`
		if g := must(f.operator.ExternalToken(t.Context(), "mJ4Xq0v7Zr1cT9bLw2sKfA", "Cy")); g.Account.Name != "Cy" {
			t.Errorf("an identity found the guest %+v", g.Account)
		}
		f.expect("201", create, with(guest, `"character":"Di"`))

		if a := f.expect("200", login.PasswordPath, with(guest, `"new_password":"another horse"`)); a.Name != "Bo" {
			t.Errorf("the answer is %+v", a)
		}
		f.expectEnded("2 kicked: the password was changed", "4 kicked: the password was changed")
		f.expect("401 wrong_credentials", login.LoginPath, guest)
		f.expect("401 bad_token", list, token)
		f.expectAs("Di", `{"name":"Bo","password":"another horse","character":"Di"}`)
		if f.logged("mJ4Xq0v7") != 0 {
			t.Error("the secret is in the log")
		}
	})
}

func TestClosedRegistrationTakesNoNewGuests(t *testing.T) {
	bubble(t, Config{Guests: true, CloseRegistration: true}, func(_ *testing.T, f *fixture) {
		f.expect("403 registration_closed", login.LoginPath, with(guest, `"name":"Bo"`))
	})
}

func TestADeletedAccountOpensToNothing(t *testing.T) {
	several(t, func(_ *testing.T, f *fixture, _ map[uint64]bool) {
		token := f.join()
		f.expect("201", create, with(token, `"character":"Bo"`))
		f.expect("200", login.DeleteAccountPath, ana)
		f.expectEnded("1 kicked: the account was deleted", "2 kicked: the account was deleted")
		f.expect("401 bad_token", login.LoginPath, token)
		f.expect("401 wrong_credentials", login.LoginPath, ana)
		f.expect("409 name_taken", login.RegisterPath, ana) // until the manager has erased it
	})
}

func TestADeletionDuringTheHashStopsTheLogin(t *testing.T) {
	bubble(t, Config{}, func(t *testing.T, f *fixture) {
		f.join()
		time.AfterFunc(hashTime/2, func() { must(f.operator.Delete(t.Context(), "Ana")) })
		f.expect("401 wrong_credentials", login.LoginPath, ana)
	})
}

func TestThePasswordRuleBindsNewPasswordsOnly(t *testing.T) {
	file := filepath.Join(t.TempDir(), "common.txt")
	if err := os.WriteFile(file, []byte("correct horse\nlet me in, please\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	bubble(t, Config{MinPassword: 14, PasswordBlocklist: file}, func(t *testing.T, f *fixture) {
		must(f.operator.Add(t.Context(), "Ana", "correct horse", ""))
		f.expect("200", login.LoginPath, ana)
		f.expect("400 bad_password", login.RegisterPath, `{"name":"Bo","password":"thirteen long"}`)
		f.expect("400 bad_password", login.RegisterPath, `{"name":"Bo","password":"Let me in, please"}`)
		f.expect("400 bad_password", login.PasswordPath, with(ana, `"new_password":"let me in, please"`))
		f.expect("200", login.PasswordPath, with(ana, `"new_password":"fourteen long!"`))
	})
}

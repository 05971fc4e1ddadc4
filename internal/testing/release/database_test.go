//go:build unix

package release_test

import (
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/certs"
	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
)

// westValues are those that an encoding or a collation is most likely to spoil.
const (
	eastValues  = `{"weather": "rain"}`
	westValues  = `{"gold": 9007199254740992, "Gold": 0.1, "gold ": false, "bag": {"items": ["🗡", "it's", "a\\b\u0000"], "none": []}}`
	newPassword = "another horse"
)

// written is what a release's server has stored, and the secrets that it gave out.
type written struct {
	*proctest.Server
	world                    string
	token, revoked, external string
	adminToken               string
	ca                       []byte
}

// write has only the release's own server, commands and client touch the database.
// The accounts get the numbers 1 to 5: Ána, bo, cy, di and Steamer.
func (r *release) write(t *testing.T, database string) (w written) {
	w.Server, w.world = newServer(t, "--database", database)
	w.Program = r.binary(t)
	account := func(password string, args ...string) {
		args = append([]string{"account", "--data", w.Data, "--database", database}, args...)
		succeeds(t, proctest.Command{Program: w.Program, Args: args, Env: []string{"SUPERSERVER_PASSWORD=" + password}})
	}
	w.Start()
	adminToken, err := os.ReadFile(filepath.Join(w.Data, "admin.token"))
	noError(t, err)
	w.adminToken = strings.TrimSpace(string(adminToken))
	w.ca, err = os.ReadFile(w.CAFile())
	noError(t, err)

	ana := r.play(t, w.Server, "Ána")
	ana.expect(`{"type": "welcome", "zone": "east"}`)
	account(servertest.Password, "add", "bo")
	account(servertest.Password, "add", "cy")
	account(servertest.Password, "add", "di", "--role", "gm")
	w.external = w.askToken(t, "http://"+w.Admin+"/v1/tokens", `{"identity": "steam:7", "name": "Steamer"}`)

	ana.do("keep", `{"values": `+eastValues+`}`)
	ana.do("mail", `{"to": 2, "text": "first "}`)
	ana.do("mail", `{"to": 2, "text": "second "}`)
	ana.do("note", `{"n": 2, "note": "🗡 it's"}`)
	ana.expect(`{"type": "notice", "name": "notes"}`)
	ana.do("cross", `{}`)
	ana.expect(`{"type": "welcome", "zone": "west"}`)
	ana.send(`{"event": "walk", "x": 7.75, "y": 8.25, "facing": 90, "stop": true}`)
	ana.expect(`{"type": "verdict", "event": "walk", "ok": true}`)
	ana.do("keep", `{"values": `+westValues+`}`) // whose commit holds the position
	ana.logoff()

	login := func(name string) string {
		return w.askToken(t, w.URL()+"/v1/login", `{"name": "`+name+`", "password": "`+servertest.Password+`"}`)
	}
	w.token, w.revoked = login("Ána"), login("di")
	account(newPassword, "password", "di")
	account("", "role", "Ána", "admin")
	account("", "ban", "cy", "--reason", "cheating 🗡")
	return w
}

// askToken speaks plain HTTP, since today's SDK need not suit an old server.
func (w written) askToken(t *testing.T, url, body string) string {
	t.Helper()
	roots, err := certs.Pool(w.CAFile())
	noError(t, err)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body))
	noError(t, err)
	request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + w.adminToken}}
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}
	response, err := (&http.Client{Transport: transport, Timeout: servertest.Patience}).Do(request)
	noError(t, err)
	defer response.Body.Close()
	var answer struct{ Token, Message string }
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil || answer.Token == "" {
		t.Fatalf("%s: %s %s (%v)", url, response.Status, answer.Message, err)
	}
	return answer.Token
}

func TestADatabaseThatAReleaseWroteOpensWhole(t *testing.T) {
	eachRelease(t, func(t *testing.T, r *release) {
		testdb.Each(t, func(t *testing.T, database string) {
			t.Parallel()
			w := r.write(t, database)
			w.Kill() // which also leaves a lease, and SQLite's log
			const later = "ALTER TABLE notes ADD COLUMN stars INT NOT NULL DEFAULT 5;"
			noError(t, os.WriteFile(filepath.Join(w.world, "migrations", "2_stars.sql"), []byte(later), 0o600))
			w.Program = ""
			w.Start()

			w.checkAccounts(t)
			w.checkValues(t)
			w.checkPosts(t)
			w.checkTables(t)
			w.Stop()
		})
	})
}

// Any new process upgrades the tables as it opens them, whoever else is using them.
func TestAReleaseGoesOnServingWhileItsDatabaseIsUpgraded(t *testing.T) {
	eachRelease(t, func(t *testing.T, r *release) {
		testdb.Each(t, func(t *testing.T, database string) {
			t.Parallel()
			s, _ := newServer(t, "--database", database)
			s.Program = r.binary(t)
			s.Start()
			ana, n := r.play(t, s, "ana"), 0
			ana.expect(`{"type": "welcome", "zone": "east"}`)
			write := func() {
				n++
				ana.do("keep", fmt.Sprintf(`{"values": {"n": %d}}`, n))
				ana.do("mail", `{"to": 2, "text": "."}`)
			}
			upgrade := proctest.Command{Args: []string{"migrate", "--database", database}}.Start(t)
			for write(); !upgrade.Exited(); time.Sleep(20 * time.Millisecond) { // within the rate of events
				write()
			}
			if got := upgrade.Wait(); got.Status != 0 {
				t.Fatalf("the upgrade: %+v", got)
			}
			write()
			ana.do("cross", `{}`)
			ana.expect(`{"type": "welcome", "zone": "west"}`)
			r.play(t, s, "bo").expect(`{"type": "notice", "name": "letter"}`)
			if s.Stop(); strings.Contains(s.Stderr(), "ERROR") {
				t.Error("the release logged an error")
			}

			s.Program = ""
			s.Start()
			sameJSON(t, "the values", servertest.Join(t, s.ClientConfig("ana")).Do("kept", nil), fmt.Sprintf(`{"own": {"n": %d}, "zone": {}}`, n))
		})
	})
}

func (w written) checkAccounts(t *testing.T) {
	if ca, err := os.ReadFile(w.CAFile()); string(ca) != string(w.ca) {
		t.Errorf("the CA that players trust has changed (%v)", err)
	}
	password := func(name, password string) client.Config {
		cfg := w.TokenConfig("")
		cfg.Name, cfg.Password = name, password
		return cfg
	}
	// The tokens come first, since later logins push old ones out.
	for _, login := range []struct {
		client.Config
		want string
	}{
		{w.TokenConfig(w.token), `[1, "Ána", "admin"]`},
		{w.TokenConfig(w.external), `[5, "Steamer", "player"]`},
		{w.TokenConfig(w.askToken(t, "http://"+w.Admin+"/v1/tokens", `{"identity": "steam:7", "name": "Other"}`)), `[5, "Steamer", "player"]`},
		{password("áNA", servertest.Password), `[1, "Ána", "admin"]`},
		{password("di", newPassword), `[4, "di", "gm"]`},
		{w.ClientConfig("newcomer"), `[6, "newcomer", "player"]`},
	} {
		p := servertest.Join(t, login.Config)
		sameJSON(t, "the account", p.Do("whoami", nil), login.want)
		noError(t, p.Logoff(t.Context()))
	}
	for _, login := range []struct {
		client.Config
		want error
		says string
	}{
		{w.TokenConfig(w.revoked), client.ErrBadToken, ""},
		{password("di", servertest.Password), client.ErrWrongPassword, ""},
		{password("cy", servertest.Password), client.ErrBanned, "cheating 🗡"},
	} {
		if _, err := client.Connect(t.Context(), login.Config); !errors.Is(err, login.want) || !strings.Contains(err.Error(), login.says) {
			t.Errorf("got %v; want %v %s", err, login.want, login.says)
		}
	}
}

func (w written) checkValues(t *testing.T) {
	ana := servertest.Join(t, w.ClientConfig("Ána"))
	welcome := servertest.Await[client.Welcome](ana, nil)
	if at := (client.Position{X: 7.75, Y: 8.25, Facing: 90}); welcome.Zone != "west" || welcome.Self.Position != at {
		t.Errorf("Ána is in %s at %+v; want west, at %+v", welcome.Zone, welcome.Self.Position, at)
	}
	both := strings.TrimSuffix(eastValues, "}") + "," + strings.TrimPrefix(westValues, "{")
	sameJSON(t, "the values in the west", ana.Do("kept", nil), `{"own": `+both+`, "zone": `+westValues+`}`)
}

func (w written) checkPosts(t *testing.T) {
	// A new post goes behind those that wait, and none comes again at a second login.
	servertest.Join(t, w.ClientConfig("newcomer")).Do("mail", map[string]any{"to": 2, "text": "third"})
	bo := servertest.Join(t, w.ClientConfig("bo"))
	servertest.Await(bo, func(h client.Notice) bool { return h.Data == `"third"` })
	noError(t, bo.Logoff(t.Context()))
	bo = servertest.Join(t, w.ClientConfig("bo"))
	bo.Do("mail", map[string]any{"to": 2, "text": "."})
	servertest.Await(bo, func(h client.Notice) bool { return h.Data == `"."` })
	sameJSON(t, "the values in the east", bo.Do("kept", nil), `{"own": {"letters": "first second third."}, "zone": `+eastValues+`}`)
}

func (w written) checkTables(t *testing.T) {
	p := servertest.Join(t, w.ClientConfig("newcomer"))
	p.Do("note", map[string]any{"n": 3, "note": "today"})
	sameJSON(t, "the game's table", servertest.Await[client.Notice](p, nil).Data,
		`[{"n": 1, "note": "migrated", "stars": 5}, {"n": 2, "note": "🗡 it's", "stars": 5}, {"n": 3, "note": "today", "stars": 5}]`)
	if strings.Contains(w.Stderr(), "a migration changed") {
		t.Error("today's server takes the migration that the release ran for a changed one")
	}
}

func sameJSON(t *testing.T, what, got, want string) {
	t.Helper()
	var gotValue, wantValue any
	noError(t, json.Unmarshal([]byte(want), &wantValue))
	if err := json.Unmarshal([]byte(got), &gotValue); err != nil || !reflect.DeepEqual(gotValue, wantValue) {
		t.Errorf("%s: got %s; want %s", what, got, want)
	}
}

//go:build unix

package acceptance_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
)

func loginFails(t *testing.T, cfg client.Config, want error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), servertest.Patience)
	defer cancel()
	c, err := client.Connect(ctx, cfg)
	if err == nil {
		c.Close()
	}
	if !errors.Is(err, want) {
		t.Fatalf("the login gave %v, not %v", err, want)
	}
}

func staysOut(t *testing.T, p *servertest.Player, reason string) client.Closed {
	t.Helper()
	closed := servertest.Await[client.Closed](p, nil)
	if closed.Reason != reason || !closed.Final {
		t.Fatalf("the session ended as %+v, not for good as %s", closed, reason)
	}
	servertest.Eventually(t, "the client has stopped", func() bool { return isClosed(p.Done()) })
	return closed
}

func TestAccountCommandsActOnALiveServer(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, url string) {
		s := proctest.Serve(t, "--world", bankWorld(t, ""), "--database", url, "--close-registration")
		password := servertest.Password
		account := func(args ...string) proctest.Command {
			return proctest.Command{Args: append(append([]string{"account"}, args...), "--database", url), Env: []string{"SUPERSERVER_PASSWORD=" + password}}
		}
		listed := func(row string) {
			t.Helper()
			if list := succeeds(t, account("list")); !regexp.MustCompile(`(?m)^` + strings.ReplaceAll(row, " ", " +") + `$`).MatchString(list) {
				t.Fatalf("the list lacks %q:\n%s", row, list)
			}
		}
		ana := s.ClientConfig("ZOË")
		loginFails(t, ana, client.ErrRegistrationClosed)
		ana.Register = false
		mentions(t, succeeds(t, account("add", "Zoë", "--role", "builder")), "Added Zoë")
		failsInOneLine(t, account("add", "zoe\u0308").Run(t), 1, "taken")
		failsInOneLine(t, account("ban", "Zoe").Run(t), 1, "Zoe")
		listed("1 builder active Zoë")
		p := servertest.Join(t, ana)
		mentions(t, p.Do("whoami", nil), `"role":"builder"`)

		succeeds(t, account("role", "zoë", "gm"))
		servertest.Await[client.Closed](p, nil)
		servertest.Await[client.Welcome](p, nil)
		mentions(t, p.Do("whoami", nil), `"role":"gm"`)

		succeeds(t, account("ban", "zoë", "--reason", "gold selling"))
		mentions(t, staysOut(t, p, "banned").Detail, "gold selling")
		servertest.Eventually(t, "the avatar is gone", func() bool { return s.Metric(`superserver_players{zone="east"}`) == 0 })
		loginFails(t, ana, client.ErrBanned)
		loginFails(t, s.TokenConfig(p.Token()), client.ErrBanned)
		listed(`1 gm banned Zoë reason "gold selling"`)

		succeeds(t, account("unban", "zoë"))
		loginFails(t, s.TokenConfig(p.Token()), client.ErrBadToken)
		p = servertest.Join(t, ana)

		password = "another long password"
		succeeds(t, account("password", "zoë"))
		staysOut(t, p, "kicked")
		loginFails(t, s.TokenConfig(p.Token()), client.ErrBadToken)
		loginFails(t, ana, client.ErrWrongPassword)
		ana.Password = password
		p = servertest.Join(t, ana)
		p.Do("balance", nil)

		s.Stop()
		for _, secret := range []string{servertest.Password, password, p.Token()} {
			if strings.Contains(s.Stdout()+s.Stderr(), secret) {
				t.Errorf("the server printed the secret %q", secret)
			}
		}
	})
}

func TestMaxPlayersTurnsNewcomersAwayUntilSomeoneLeaves(t *testing.T) {
	t.Parallel()
	s := proctest.Serve(t, "--world", bankWorld(t, ""), "--max-players", "2")
	ana, bo, cy := enrol(t, s, "ana"), enrol(t, s, "bo"), enrol(t, s, "cy")
	ana.join(t, s)
	bo.join(t, s)
	if status, wait := postToLogin(t, s, "/v1/login", `{"token": "`+cy.Token+`"}`); status != http.StatusServiceUnavailable || wait == "" {
		t.Fatalf("a third player gets %d, with Retry-After %q", status, wait)
	}
	again := ana.join(t, s) // replacing one's own session takes no further place
	noError(t, again.Logoff(t.Context()))
	cy.join(t, s).Do("balance", nil)
}

func TestExternalIdentityNeedsTheAdminToken(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, url string) {
		s := proctest.Serve(t, "--world", bankWorld(t, ""), "--database", url, "--close-registration")
		token, err := admin.ReadToken(s.Data)
		noError(t, err)
		const request = `{"identity": "steam:76561197960287930", "name": "Bo"}`
		for _, wrong := range []string{"", token[1:], token + "x"} {
			if status, reply := askAdmin(t, s, "/v1/tokens", wrong, request); status != http.StatusUnauthorized || !strings.Contains(reply, "admin.token") {
				t.Fatalf("without the admin token: %d %s", status, reply)
			}
		}
		if status, _ := postToLogin(t, s, "/v1/tokens", request); status != http.StatusNotFound {
			t.Fatalf("the login port answers %d for /v1/tokens", status)
		}
		if list := succeeds(t, proctest.Command{Args: []string{"account", "list", "--database", url}}); strings.Contains(list, "Bo") {
			t.Fatalf("a refused request made an account:\n%s", list)
		}
		var first, second enrolled
		for _, e := range []*enrolled{&first, &second} {
			_, reply := askAdmin(t, s, "/v1/tokens", token, request)
			noError(t, json.Unmarshal([]byte(reply), e))
		}
		for _, e := range []enrolled{first, second} {
			p := e.join(t, s)
			if mentions(t, p.Do("whoami", nil), fmt.Sprintf(`"uid":%d`, first.UID)); p.Self().Name != "Bo" {
				t.Errorf("the identity plays as %q", p.Self().Name)
			}
		}
	})
}

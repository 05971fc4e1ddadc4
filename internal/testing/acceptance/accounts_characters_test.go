//go:build unix

package acceptance_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
)

// The job notes what each deleted character had been paid, by the payments' ids.
const charactersScript = `
on("login", function(p) p:set("$summary", { class = p:get("$options", {}).class, account = p.account }) end)
job "character_deleted" { run = function(gone)
  local values = characters.read(gone.uid)
  local estate = shared.hold("estate:" .. gone.uid)
  estate:add("runs", 1)
  estate:set("values", values)
end }`

func failsWith(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got %v, want %v", err, want)
	}
}

func playingAs(cfg client.Config, character string) client.Config {
	cfg.Character = character
	return cfg
}

func count(t *testing.T, tables *sql.DB, from string, args ...any) (n int) {
	t.Helper()
	noError(t, tables.QueryRow("SELECT COUNT(*) FROM "+from, args...).Scan(&n))
	return n
}

func TestAGuestGrowsIntoAnAccountWithCharacters(t *testing.T) {
	t.Parallel()
	ctx, s := t.Context(), proctest.Serve(t, "--world", bankWorld(t, charactersScript), "--guests", "--max-characters", "2")
	guest := s.TokenConfig("")
	file := filepath.Join(t.TempDir(), "guest")
	succeeds(t, proctest.Command{Args: []string{"play", "--json", "--server", s.URL(), "--ca", s.CAFile(), "--name", "Ana", "--guest", file}})
	secret, err := os.ReadFile(file)
	noError(t, err)
	guest.Guest = string(secret)
	ana := servertest.Join(t, guest)
	bo, err := client.CreateCharacter(ctx, guest, "Bo", map[string]string{"class": "mage"})
	noError(t, err)
	_, err = client.CreateCharacter(ctx, guest, "Cy", nil)
	failsWith(t, err, client.ErrTooManyCharacters)
	failsWith(t, client.DeleteCharacter(ctx, guest, "Ana"), client.ErrInWorld)

	second := servertest.Join(t, playingAs(guest, "bo"))
	endsAs(t, ana, "replaced", "")
	if second.Do("balance", nil); second.Character() != bo {
		t.Errorf("playing %+v, not %+v", second.Character(), bo)
	}
	s.Stop()
	s.Start()
	servertest.Await[client.Closed](second, nil)
	if back := servertest.Await[client.Welcome](second, nil); back.Self.Name != "Bo" {
		t.Errorf("returned as %s", back.Self.Name)
	}
	saved := s.TokenConfig(second.Token())
	account, err := client.ListCharacters(ctx, saved)
	noError(t, err)
	if c := account.Characters[1]; !account.Guest || account.MaxCharacters != 2 || c.Zone != "east" || c.LastPlayed.IsZero() || c.Summary != `{"account":1,"class":"mage"}` {
		t.Errorf("the account is %+v", account)
	}

	_, err = client.ChangePassword(ctx, saved, servertest.Password)
	failsWith(t, err, client.ErrNeedsPassword)
	name, err := client.ChangePassword(ctx, guest, servertest.Password)
	noError(t, err)
	endsAs(t, second, "kicked", "password")
	owner := s.ClientConfig(name)
	noError(t, client.DeleteCharacter(ctx, owner, "Ana"))
	failsWith(t, client.DeleteCharacter(ctx, owner, "Bo"), client.ErrLastCharacter)
	loginFails(t, playingAs(owner, "Ana"), client.ErrNoCharacter)
	last := servertest.Join(t, owner)
	noError(t, client.DeleteAccount(ctx, owner))
	endsAs(t, last, "kicked", "was deleted")
	s.AwaitLog("erased a deleted character", 2)
	if fresh := servertest.Join(t, owner); fresh.Character().UID != 3 {
		t.Errorf("the new Ana is %+v", fresh.Character())
	}
}

func TestOperatorsRenameExportAndDelete(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, url string) {
		s := proctest.Serve(t, "--world", bankWorld(t, charactersScript), "--database", url, "--max-characters", "3")
		password := []string{"SUPERSERVER_PASSWORD=" + servertest.Password}
		account := func(args ...string) proctest.Command {
			return proctest.Command{Args: append(append([]string{"account"}, args...), "--database", url), Env: password}
		}
		play := func(args ...string) proctest.Command {
			return proctest.Command{Args: append([]string{"play", "--json", "--server", s.URL(), "--ca", s.CAFile(), "--name", "Ana"}, args...), Env: password}
		}
		mentions(t, succeeds(t, play("--register", "--character", "Bo")), `"name":"Bo"`)
		failsInOneLine(t, play("--character", "Cy").Run(t), 1, `choose "Ana" or "Bo"`, "--register")
		mentions(t, succeeds(t, play("--character", "ana")), `"name":"Ana"`)

		bo := servertest.Join(t, playingAs(s.ClientConfig("Ana"), "Bo"))
		mentions(t, succeeds(t, account("rename", "bo", "Bob")), "Renamed the character to Bob")
		servertest.Await(bo, func(h client.Welcome) bool { return h.Self.Name == "Bob" })
		failsInOneLine(t, account("rename", "bob", "ana").Run(t), 1, "taken")
		mentions(t, succeeds(t, account("list")), `Ana  character "Bob"`)
		var export struct {
			Characters []struct {
				Name   string
				Values struct{ Gold int }
			}
		}
		noError(t, json.Unmarshal([]byte(succeeds(t, account("export", "bob"))), &export))
		if got := fmt.Sprint(export); got != "{[{Ana {1000}} {Bob {1000}}]}" {
			t.Errorf("exported %s", got)
		}

		desk := func(args ...string) proctest.Command {
			return proctest.Command{Args: append([]string{"admin", "--admin", s.Admin, "--data", s.Data}, args...)}
		}
		mentions(t, succeeds(t, desk("find", "b")), "Bob")
		mentions(t, succeeds(t, desk("character", "ana")), "Bob (uid 2)")
		mentions(t, succeeds(t, desk("edits", "bob")), `{"name":"Bo"}`, `{"name":"Bob"}`, "superserver account")
		succeeds(t, desk("add", "Bob", "gold", "5", "--reason", "a refund"))
		mentions(t, succeeds(t, desk("export", "Bob")), `"reason": "a refund"`)
		succeeds(t, account("add", "Cy"))
		mentions(t, succeeds(t, desk("rename", "cy", "Di")), "account and its character to Di")

		failsInOneLine(t, account("delete", "bob").Run(t), 1, `a character of the account "Ana"`)
		mentions(t, succeeds(t, account("delete", "bob", "--character")), "Deleted the character Bob (uid 2)")
		endsAs(t, bo, "kicked", "the character was deleted")
		mentions(t, succeeds(t, desk("delete", "di")), "Deleted the account Di (uid 3)")
		s.AwaitLog("erased a deleted character", 2)
		s.Stop()
		mentions(t, succeeds(t, account("delete", "ana")), "Deleted the account Ana (uid 1)")
		failsInOneLine(t, account("export", "ana").Run(t), 1, "no such account")
		s.Start()
		s.AwaitLog("erased a deleted character", 1)
		tables := openTables(t, url)
		if accounts, edits := count(t, tables, "ss_accounts"), count(t, tables, "ss_edits"); accounts != 0 || edits != 3 {
			t.Errorf("%d accounts and %d edits are left; want only the records of three deletions", accounts, edits)
		}
		mentions(t, succeeds(t, desk("edits")), `{"uids":[2]}`, `{"account":2,"uids":[3]}`, `{"account":1,"uids":[1]}`)
	})
}

func TestTheAccountCommandFollowsTheSettingsForPasswords(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	noError(t, os.WriteFile(filepath.Join(dir, "common.txt"), []byte("Correct Horse Battery\r\n"), 0o600))
	noError(t, os.WriteFile(filepath.Join(dir, "s.toml"), []byte("data = 'data'\nmin_password = 12\npassword_blocklist = 'common.txt'\n"), 0o600))
	run := func(command, password string) proctest.Command {
		return proctest.Command{Args: []string{"account", command, "Ana", "--config", filepath.Join(dir, "s.toml")}, Env: []string{"SUPERSERVER_PASSWORD=" + password}}
	}
	failsInOneLine(t, run("add", "eleven long").Run(t), 1, "at least 12")
	succeeds(t, run("add", "twelve long!"))
	failsInOneLine(t, run("password", servertest.Password).Run(t), 1, "too common")
}

// Each round's victim trades, is sent posts and logs in at both gateways while it is deleted.
func TestDeletionInAClusterMeetsTradesPostsAndLogins(t *testing.T) {
	t.Parallel()
	database := testdb.MariaDB(t)
	cluster := proctest.NewCluster(t, database)
	manager := cluster.Manager("--world", bankWorld(t, charactersScript))
	gateways := []*proctest.Server{cluster.Gateway(), cluster.Gateway()}
	tables, payer := openTables(t, database), enrol(t, gateways[0], "payer").join(t, gateways[0])

	for round := range 3 {
		name := fmt.Sprint("victim", round)
		victim := enrol(t, gateways[1], name)
		victim.join(t, gateways[1])
		var ids, accepted atomic.Int64
		var traded []int64 // one goroutine adds to it
		pay := func(event string) func() {
			return func() {
				id := ids.Add(1)
				ticket, err := payer.Send(event, map[string]any{"id": id, "to": victim.UID, "amount": 0})
				if err != nil {
					t.Error(err)
				} else if v, _ := ticket.Wait(t.Context()); v.Accepted && event == "trade" {
					traded = append(traded, id)
					accepted.Add(1)
				}
				idle()
			}
		}
		logIn := func(at *proctest.Server) func() {
			return func() {
				ctx, cancel := context.WithTimeout(t.Context(), servertest.Patience)
				defer cancel()
				if c, err := client.Connect(ctx, at.TokenConfig(victim.Token)); err == nil {
					<-c.Done()
				}
				idle()
			}
		}
		// The first round's victim stays in the world, and the others' sessions keep replacing each other.
		work := []func(){pay("trade"), pay("mail"), logIn(gateways[0]), logIn(gateways[1])}
		stop := repeatAll(t, work[:min(2+2*round, 4)])
		servertest.Eventually(t, "trades are accepted", func() bool { return accepted.Load() >= 3 })
		succeeds(t, proctest.Command{Args: []string{"account", "delete", name, "--database", database}})
		manager.AwaitLog("erased a deleted character", round+1)
		stop()

		var runs int
		var values string
		estate := fmt.Sprint("estate:", victim.UID)
		const query = "SELECT value FROM ss_shared_values WHERE object = ? AND name = ?"
		noError(t, errors.Join(tables.QueryRow(query, estate, "runs").Scan(&runs), tables.QueryRow(query, estate, "values").Scan(&values)))
		for _, id := range traded {
			if !strings.Contains(values, fmt.Sprintf(`"got:%d":`, id)) {
				t.Errorf("the job did not see the confirmed trade %d", id)
			}
		}
		payer.Do("mail", map[string]any{"id": 0, "to": victim.UID, "amount": 0})
		left := count(t, tables, "ss_posts") + count(t, tables, "ss_character_values WHERE character_id = ?", victim.UID) +
			count(t, tables, "ss_tokens WHERE account_id > 1") + count(t, tables, "ss_counters WHERE name LIKE '%:%' AND name NOT LIKE '%:1'")
		if runs != 1 || left != 0 || count(t, tables, "ss_accounts") != 1 {
			t.Errorf("the job ran %d times, and %d rows are left", runs, left)
		}
	}
	if payer.Stats().Sessions != 1 || strings.Contains(manager.Stderr(), "level=ERROR") {
		t.Errorf("the payer has %+v, and the manager logged:\n%s", payer.Stats(), manager.Stderr())
	}
}

func TestAClusterSeatsOneCharacterOfAnAccount(t *testing.T) {
	t.Parallel()
	ctx, database := t.Context(), testdb.MariaDB(t)
	cluster := proctest.NewCluster(t, database)
	cluster.Manager("--world", bankWorld(t, ""))
	here, there := cluster.Gateway("--max-characters", "2").ClientConfig("Ana"), cluster.Gateway("--max-characters", "2").ClientConfig("Ana")
	_, err := client.CreateCharacter(ctx, here, "Bo", nil)
	noError(t, err)
	ana := servertest.Join(t, here)
	failsWith(t, client.DeleteCharacter(ctx, there, "Ana"), client.ErrInWorld)
	bo := servertest.Join(t, playingAs(there, "Bo"))
	endsAs(t, ana, "replaced", "")

	// An older login that enters late gives way to the newer one.
	late, err := client.Login(ctx, playingAs(here, "Ana"))
	noError(t, err)
	defer late.Close()
	newer := servertest.Join(t, playingAs(there, "Bo"))
	endsAs(t, bo, "replaced", "")
	if err := late.Enter(ctx); !errors.Is(err, client.ErrClosed) || !strings.Contains(err.Error(), "elsewhere") {
		t.Errorf("the late login got %v", err)
	}
	newer.Do("balance", nil)
	succeeds(t, proctest.Command{Args: []string{"account", "ban", "Ana", "--reason", "spam", "--database", database}})
	endsAs(t, newer, "banned", "spam")
}

//go:build unix

package acceptance_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
)

// The counters in pulse are plain Lua variables, so reading them waits for no commit.
const backlogScript = `
local pulse = { idles = 0, writes = 0, spawned = 0 }
every(0.05, function() pulse.idles = pulse.idles + 1 end)
event "pulse" { run = function() return pulse end }

event "keep_writing" { run = function()
  every(0.05, function() pulse.writes = zone:add("writes", 1) end)
end }
event "keep_spawning" { run = function()
  zone.state.spawner = every(0.05, function()
    for _ = 1, 2 do
      task(function()
        pulse.spawned = pulse.spawned + 1
        zone:set("spawned" .. pulse.spawned, string.rep("x", 250000))
      end)
    end
  end)
end }
event "stop_spawning" { run = function() zone.state.spawner:cancel() end }

event "hoard" { args = { n = "integer" }, run = function(p, args)
  zone:set("hoard" .. args.n, string.rep("x", 250000))
end }
event "hoarded" { run = function() return { count = #zone:keys("hoard") } end }

event "buy_slowly" { run = function(p)
  p:task(function()
    p:add("gold", -1)
    wait(0.05)
    p:send("told_by_the_task")
    p:say("the task is done")
  end)
end }
event "buy_then_tell" { run = function(p)
  p:add("gold", -1)
  after(0.05, function()
    p:send("told_by_the_timer")
    p:say("the timer is done")
  end)
end }
`

type pulses struct{ Ticks, Idles, Writes, Spawned int }

func readPulses(t *testing.T, p *servertest.Player) (now pulses) {
	t.Helper()
	verdict := p.Verdict(p.Send("pulse", nil))
	noError(t, json.Unmarshal([]byte(verdict.Reply), &now))
	now.Ticks = int(verdict.Tick)
	return now
}

// afterTicks returns the pulses once the zone has run that many more ticks.
func afterTicks(t *testing.T, p *servertest.Player, ticks int) (now pulses) {
	t.Helper()
	goal := readPulses(t, p).Ticks + ticks
	servertest.Eventually(t, "the zone ticks", func() bool {
		now = readPulses(t, p)
		return now.Ticks >= goal
	})
	return now
}

// postToLogin sends a request to the login port, without the SDK's patience.
func postToLogin(t *testing.T, s *proctest.Server, path, body string) (status int, retryAfter string) {
	t.Helper()
	pem, err := os.ReadFile(s.CAFile())
	noError(t, err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(pem)
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}
	response, err := (&http.Client{Transport: transport, Timeout: servertest.Patience}).Post(s.URL()+path, "application/json", strings.NewReader(body))
	noError(t, err)
	defer response.Body.Close()
	return response.StatusCode, response.Header.Get("Retry-After")
}

// outage takes the database away under a flow of trades, fills the backlog, and brings it back.
func outage(t *testing.T, url string, away func() (back func())) {
	b := openBank(t, url, 3, backlogScript)
	walker, hoarder := enrol(t, b.Server, "walker").join(t, b.Server), enrol(t, b.Server, "hoarder").join(t, b.Server)
	servertest.Join(t, b.ClientConfig("latecomer")).Close()
	walker.Do("keep_writing", nil)
	stop := b.flow("trade", b.traders...)
	b.awaitPayments(20)

	back := away()
	const hoards = 80 // of 250 kB: the commit that is stuck, and 8 MiB behind it
	var tickets []*client.Ticket
	for n := range hoards {
		ticket, err := hoarder.Send("hoard", map[string]int{"n": n})
		noError(t, err)
		if tickets = append(tickets, ticket); n == 0 {
			afterTicks(t, walker, 2)
		}
	}
	if last := hoarder.Verdict(tickets[hoards-1], nil); last.Reason != events.ReasonBusy {
		t.Fatalf("with a full backlog a write gets %+v", last)
	}
	before := afterTicks(t, walker, 2)
	servertest.Eventually(t, "a timer that writes nothing goes on", func() bool { return readPulses(t, walker).Idles > before.Idles+10 })
	if after := readPulses(t, walker); after.Writes != before.Writes {
		t.Errorf("a timer went on writing to a full backlog: %+v, then %+v", before, after)
	}
	if read := walker.Verdict(walker.Send("hoarded", nil)); read.Reason != events.ReasonBusy {
		t.Errorf("a reply that would have to join a full backlog gets %+v", read)
	}
	stepAndTalk(walker, hoarder, "is anybody there?")
	if status, wait := postToLogin(t, b.Server, "/v1/login", `{"name": "latecomer", "password": "`+servertest.Password+`"}`); status != http.StatusServiceUnavailable || wait == "" {
		t.Errorf("a login gets %d, with Retry-After %q", status, wait)
	}
	awaitReadiness(t, b.Server, http.StatusServiceUnavailable)
	if status, reply := askAdmin(t, b.Server, "/healthz", "", ""); status != http.StatusOK {
		t.Errorf("/healthz asks for a restart, which cannot help: %s", reply)
	}
	for n, ticket := range tickets {
		if isClosed(ticket.Done()) && hoarder.Verdict(ticket, nil).Accepted {
			t.Fatalf("write %d was accepted while the database was away", n)
		}
	}
	paused := readPulses(t, walker)

	back()
	awaitReadiness(t, b.Server, http.StatusOK)
	kept := 0
	for n, ticket := range tickets {
		var stored int
		verdict := hoarder.Verdict(ticket, nil)
		noError(t, b.tables.QueryRow(fmt.Sprintf("SELECT COUNT(*) FROM ss_zone_values WHERE name = 'hoard%d'", n)).Scan(&stored))
		if kept += stored; verdict.Accepted != (stored == 1) || !verdict.Accepted && verdict.Reason != events.ReasonBusy {
			t.Fatalf("write %d has %d rows and the verdict %+v", n, stored, verdict)
		}
	}
	if got := hoarder.Do("hoarded", nil); kept == 0 || got != fmt.Sprintf(`{"count":%d}`, kept) {
		t.Errorf("%d writes are stored, and the zone has %s", kept, got)
	}
	servertest.Eventually(t, "the timer writes again", func() bool { return readPulses(t, walker).Writes > paused.Writes })
	b.awaitPayments(20)
	stop()
	if n := b.auditLive(); n.unknownStored+n.unknownLost > 0 {
		t.Errorf("sessions were lost: %+v", n)
	}
	servertest.Join(t, b.ClientConfig("latecomer")).Close()
	expectNoFaults(b.t, b.Server)
	b.Stop()
}

func TestPlayGoesOnWhileTheDatabaseIsAway(t *testing.T) {
	t.Parallel()
	t.Run("sqlite/locked", func(t *testing.T) {
		t.Parallel()
		url := testdb.SQLite(t)
		outage(t, url, func() func() { return blockCommits(t, url) })
	})
	for _, kind := range []testdb.Kind{testdb.KindMariaDB, testdb.KindMySQL} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			db := testdb.Start(t, kind)
			t.Run("frozen", func(t *testing.T) {
				outage(t, db.Database(t), func() func() {
					db.Freeze(t)
					return func() { db.Thaw(t) }
				})
			})
			t.Run("killed", func(t *testing.T) {
				db.Thaw(t) // in case the last test failed half-way
				outage(t, db.Database(t), func() func() {
					db.Kill()
					return func() { db.Restart(t) }
				})
			})
		})
	}
}

func TestFreshTasksCannotGrowAFullBacklogForEver(t *testing.T) {
	t.Parallel()
	url := testdb.SQLite(t)
	b := openBank(t, url, 1, backlogScript)
	p := b.traders[0].player.Load()
	release := blockCommits(t, url)
	p.Do("keep_spawning", nil)
	var last pulses
	servertest.Eventually(t, "the tasks pause", func() bool {
		before := last
		if last = afterTicks(t, p, 10); last.Spawned > 160 {
			t.Fatalf("%d writes of 250 kB wait for the database", last.Spawned)
		}
		return last.Spawned == before.Spawned && last.Spawned > 60
	})
	stepAndTalk(p, p, "still here")
	p.Do("stop_spawning", nil)
	release()
	servertest.Eventually(t, "the tasks go on", func() bool { return readPulses(t, p).Idles > last.Idles })
}

func TestTasksTellNothingBeforeTheWritesThatLedToThemAreCommitted(t *testing.T) {
	t.Parallel()
	url := testdb.SQLite(t)
	b := openBank(t, url, 1, backlogScript)
	p := b.traders[0].player.Load()
	release := blockCommits(t, url)
	for event, line := range map[string]string{"buy_slowly": "the task is done", "buy_then_tell": "the timer is done"} {
		_, err := p.Send(event, nil)
		noError(t, err)
		servertest.Await(p, func(said client.Talk) bool { return said.Text == line })
	}
	afterTicks(t, p, 20) // by then, whatever needs no commit has been let past
	stepAndTalk(p, p, "anything for me?")
	for _, seen := range p.Seen {
		if notice, ok := seen.(client.Notice); ok {
			t.Fatalf("%s came before the purchase was committed", notice.Name)
		}
	}
	release()
	servertest.Await[client.Notice](p, nil)
	servertest.Await[client.Notice](p, nil)
}

func TestLostCommitsAndRepliesApplyOnce(t *testing.T) {
	onEachDatabaseServer(t, func(t *testing.T, url string) {
		proxy := testdb.NewProxy(t, url)
		b := openBank(t, proxy.URL(), 3, "")
		b.tables = openTables(t, url)
		stopTrades, stopMail := b.flow("trade", b.traders...), b.flow("mail", b.traders[0])
		for range 8 {
			for _, lose := range []func() <-chan struct{}{proxy.LoseCommitReply, proxy.LoseCommit} {
				lost := lose()
				servertest.Eventually(t, "a COMMIT is lost", func() bool { return isClosed(lost) })
				b.awaitPayments(15)
			}
			proxy.Cut()
			b.awaitPayments(15)
		}
		stopTrades()
		stopMail()
		servertest.Eventually(t, "every post is delivered", func() bool { return len(b.readAccounts(b.tables).posted) == 0 })
		if n := b.auditLive(); n.unknownStored+n.unknownLost > 0 {
			t.Errorf("sessions were lost: %+v", n)
		}
		expectNoFaults(b.t, b.Server)
	})
}

func TestConnectionsThatIdledOutBreakNothing(t *testing.T) {
	onEachDatabaseServer(t, func(t *testing.T, url string) {
		proxy := testdb.NewProxy(t, url)
		b := openBank(t, proxy.URL(), 2, "")
		b.tables, b.mostGold = openTables(t, url), 10
		for i := range 3 {
			// A firewall or MySQL's wait_timeout closes connections like this, without telling the pool.
			proxy.Cut()
			if status, _ := postToLogin(t, b.Server, "/v1/login", `{"token": "`+enrol(t, b.Server, fmt.Sprint("guest", i)).Token+`"}`); status != http.StatusOK {
				t.Fatalf("a login gets %d", status)
			}
			proxy.Cut()
			b.pay(t.Context(), "trade", b.traders[0], b.traders[1])
		}
		if n := b.auditLive(); n.accepted != 3 {
			t.Errorf("of three trades: %+v", n)
		}
		expectNoFaults(b.t, b.Server)
	})
}

func TestRefusedCommitReloadsTheZoneAndPlayersReturn(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, url string) {
		b := openBank(t, url, 3, "")
		bystander := enrol(t, b.Server, "bystander").join(t, b.Server)
		bystander.Do("cross", nil)
		servertest.Await(bystander, func(w client.Welcome) bool { return w.Zone == "west" })
		stop := b.flow("trade", b.traders...)
		b.awaitPayments(20)
		_, err := b.tables.Exec("UPDATE ss_characters SET epoch = epoch + 1 WHERE id = ?", b.traders[0].UID)
		noError(t, err)
		b.AwaitLog("reloading a zone", 1)
		b.awaitReturn()
		b.awaitPayments(20)
		stop()
		if n := b.auditLive(); n.unknownLost == 0 {
			t.Errorf("the refused trades should be unknown, and not stored: %+v", n)
		}
		if bystander.Do("balance", nil); bystander.Stats().Sessions != 1 {
			t.Error("a player in another zone lost their session")
		}
	})
}

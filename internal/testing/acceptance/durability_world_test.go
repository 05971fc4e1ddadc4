//go:build unix

package acceptance_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	_ "github.com/go-sql-driver/mysql"
	_ "modernc.org/sqlite"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
)

const openingGold = 1000

// Each side of a payment leaves a mark under the payment's id. The marks are
// added, so one that is applied twice shows. Writes come before the checks, so
// that every rejection has something to undo.
const bankScript = `
on("login", function(p) p:set("gold", p:get("gold", 1000)) end)
on("join", function(p) p:set("most_avatars", math.max(p:add("avatars", 1), p:get("most_avatars", 0))) end)
on("leave", function(p) p:add("avatars", -1) end)

local payment = { id = "integer", to = "integer", amount = "integer" }
local function debit(p, args)
  p:add("paid:" .. args.id, args.amount)
  if p:add("gold", -args.amount) < 0 then reject("poor") end
end
local function credit(p, args)
  p:add("got:" .. args.id, args.amount)
  p:add("gold", args.amount)
end

event "trade" { args = payment, run = function(p, args)
  debit(p, args)
  for _, other in ipairs(zone:players()) do
    if other.uid == args.to then return credit(other, args) end
  end
  reject("absent")
end }

event "mail" { args = payment, run = function(p, args)
  debit(p, args)
  post(args.to, "gold", args)
end }
on("post", function(p, topic, args) credit(p, args) end)

event "cross" { run = function(p) p:travel(zone.name == "east" and "west" or "east") end }
event "balance" { run = function(p) return { gold = p:get("gold") } end }
event "whoami" { run = function(p) return { role = p.role, uid = p.uid } end }
`

const bankMap = `{"type": "map", "orientation": "orthogonal", "width": 32, "height": 32, "tilewidth": 16, "tileheight": 16, "layers": []}`

// bankWorld has the zones east and west. Players start in east.
func bankWorld(t *testing.T, more string) string {
	return proctest.World(t, map[string]string{"bank.lua": bankScript, "more.lua": more, "zones/east.tmj": bankMap, "zones/west.tmj": bankMap})
}

func onEachDatabase(t *testing.T, test func(t *testing.T, url string)) {
	onEachDatabaseServer(t, test)
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		test(t, testdb.SQLite(t))
	})
}

func onEachDatabaseServer(t *testing.T, test func(t *testing.T, url string)) {
	t.Parallel()
	for name, open := range map[string]func(testing.TB) string{"mariadb": testdb.MariaDB, "mysql": testdb.MySQL} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, open(t))
		})
	}
}

func noError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// openTables reaches a database as an operator would, past the server and its store.
func openTables(t *testing.T, url string) *sql.DB {
	t.Helper()
	driver, source := "sqlite", strings.TrimPrefix(url, "sqlite:")+"?_pragma=busy_timeout(60000)"
	if rest, ok := strings.CutPrefix(url, "mysql://root@"); ok {
		driver, source = "mysql", "root@tcp("+strings.Replace(rest, "/", ")/", 1)
	}
	db, err := sql.Open(driver, source)
	noError(t, err)
	db.SetMaxIdleConns(0) // so that none outlives a killed database
	t.Cleanup(func() { db.Close() })
	return db
}

// blockCommits takes a lock that every commit needs, until release is called.
func blockCommits(t *testing.T, url string) (release func()) {
	t.Helper()
	statements := []string{"BEGIN", "UPDATE ss_zones SET epoch = epoch"}
	if strings.HasPrefix(url, "sqlite:") {
		statements = []string{"BEGIN IMMEDIATE"}
	}
	conn, err := openTables(t, url).Conn(t.Context())
	noError(t, err)
	t.Cleanup(func() { conn.Close() })
	for _, statement := range statements {
		_, err := conn.ExecContext(t.Context(), statement)
		noError(t, err)
	}
	return func() {
		_, err := conn.ExecContext(t.Context(), "ROLLBACK")
		noError(t, err)
	}
}

// askAdmin sends a request to the admin port: a POST if there is a body.
func askAdmin(t testing.TB, s *proctest.Server, path, token, body string) (status int, reply string) {
	t.Helper()
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(t.Context(), method, "http://"+s.Admin+path, strings.NewReader(body))
	noError(t, err)
	if request.Close = true; token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := (&http.Client{Timeout: servertest.Patience}).Do(request)
	noError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	noError(t, err)
	return response.StatusCode, string(text)
}

func awaitReadiness(t *testing.T, s *proctest.Server, want int) {
	t.Helper()
	servertest.Eventually(t, "/readyz answers "+http.StatusText(want), func() bool {
		status, _ := askAdmin(t, s, "/readyz", "", "")
		return status == want
	})
}

type enrolled struct {
	Token string
	UID   int
}

// enrol makes an account by way of the admin port, which costs no password hash.
func enrol(t testing.TB, s *proctest.Server, name string) (e enrolled) {
	t.Helper()
	token, err := admin.ReadToken(s.Data)
	noError(t, err)
	status, reply := askAdmin(t, s, "/v1/tokens", token, `{"identity": "test:`+name+`", "name": "`+name+`"}`)
	if status != http.StatusOK {
		t.Fatalf("enrolling %s: %d %s", name, status, reply)
	}
	noError(t, json.Unmarshal([]byte(reply), &e))
	return e
}

func (e enrolled) join(t *testing.T, s *proctest.Server) *servertest.Player {
	t.Helper()
	p := servertest.Join(t, s.TokenConfig(e.Token))
	t.Cleanup(func() { dropClient(p.Client) })
	return p
}

// dropClient closes a client without waiting for a server that may be gone.
func dropClient(c *client.Client) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	_ = c.Logoff(ctx)
	<-c.Done()
}

// stepAndTalk fails unless a player can walk and be heard.
func stepAndTalk(p, listener *servertest.Player, line string) {
	at := p.Position()
	p.Walk(at.X+0.25, at.Y)
	p.Verdict(p.Talk(line))
	servertest.Await(listener, func(heard client.Talk) bool { return heard.Text == line })
}

func isClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

// idle paces a loop that has to try again.
func idle() { time.Sleep(5 * time.Millisecond) }

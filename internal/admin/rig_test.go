package admin_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
	"github.com/superserver/superserver/server"
)

const (
	hostileName = `<img src=x onerror=alert(1)>`
	rules       = `event "fail" { run = function(_, args)
  error(args.text)
end }
event "save" { run = function(player) for _ = 1, 1000 do end player:add("gold", 1) end }
event "walls" { run = function(_, args) zone:block(0, 0, args.up) zone:block(1, 2, args.up) end }
npc "rat" { name = "<script>alert(2)</script>" }
on("start", function() zone:spawn("rat", 3.5, 0.5) end)
`
	moreRules = `event "enter" { run = function(player, args) player:travel("crypt", nil, { instance = args.key }) end }
event "close" { run = function() zone:close() end }
event "plan" { run = function(_, args) schedule("expire", now(), args) end }
job "expire" { args = { text = "string" }, run = function(args) error(args.text) end }
`
	startProperty = `<property name="start" type="bool" value="true"/>`
	// yard is 4 tiles by 3, with walls at (0, 0) and (1, 2).
	yard = `<map orientation="orthogonal" width="4" height="3" tilewidth="16" tileheight="16">
<properties>` + startProperty + `</properties>
<tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="1" columns="1"/>
<layer name="walls" width="4" height="3"><data encoding="csv">1,0,0,0,0,0,0,0,0,1,0,0</data></layer>
<objectgroup><object id="1" type="spawn" x="40" y="24"><point/></object></objectgroup></map>`
)

// rig is a real server whose world is a folder.
type rig struct {
	*servertest.Server
	t                 *testing.T
	url, token, world string
}

// worldFiles has a script and a start zone, and a crypt that runs as instances.
func worldFiles(script, tmx string) map[string]string {
	const instanced = `<property name="ss_instance" value="temporary"/><property name="ss_linger" value="600"/>`
	return map[string]string{
		"rules/game.lua": script, "rules/more.lua": moreRules, "zones/yard.tmx": tmx,
		"zones/crypt.tmx": strings.Replace(yard, startProperty, instanced, 1),
	}
}

func start(t *testing.T) *rig { return startWith(t, server.Config{}) }

func startWith(t *testing.T, cfg server.Config) *rig {
	world := proctest.World(t, worldFiles(rules, yard))
	cfg.World, cfg.Version = os.DirFS(world), "1.2.3"
	s := servertest.Start(t, cfg)
	return &rig{s, t, "http://" + s.Addrs().Admin.String(), must(admin.ReadToken(s.Config.Data)), world}
}

// startCluster runs a script and a map on a manager and two gateways, which share an admin token.
func startCluster(t *testing.T, script, tmx string) (manager, here, there *servertest.Server) {
	cfg := server.Config{
		NATS: proctest.StartNATS(t, "").URL(), Database: testdb.SQLite(t), Data: t.TempDir(), Role: server.RoleManager,
		World: servertest.World(worldFiles(script, tmx)),
	}
	manager = servertest.Start(t, cfg)
	cfg.Role = server.RoleGateway
	here, there = servertest.Start(t, cfg), servertest.Start(t, cfg)
	servertest.Eventually(t, "both gateways are ready", func() bool { return here.Metric("superserver_ready")+there.Metric("superserver_ready") == 2 })
	return manager, here, there
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (r *rig) rewrite(script string) { r.save("rules/game.lua", script) }

func (r *rig) save(file, content string) {
	if err := os.WriteFile(filepath.Join(r.world, file), []byte(content), 0o600); err != nil {
		r.t.Fatal(err)
	}
}

// ask sends a request such as "GET /metrics", with headers as name, value.
func (r *rig) ask(route, body string, headers ...string) (status int, reply string) {
	method, path, _ := strings.Cut(route, " ")
	request := must(http.NewRequestWithContext(r.t.Context(), method, r.url+path, strings.NewReader(body)))
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	request.Host, request.Close = request.Header.Get("Host"), true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		r.t.Fatal(err)
	}
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

// expect sends a request with the token, and checks its status and a part of its answer.
func (r *rig) expect(route, body string, status int, part string, headers ...string) {
	r.t.Helper()
	got, reply := r.ask(route, body, append(headers, "Authorization", "Bearer "+r.token)...)
	if got != status || !strings.Contains(reply, part) {
		r.t.Errorf("%s %.40s: %d %.300s; want %d with %s", route, body, got, reply, status, part)
	}
}

package admin_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
	"github.com/superserver/superserver/manager"
	"github.com/superserver/superserver/server"
)

const (
	backendToken = "the-backends-own-token"
	idempotency  = "Idempotency-Key"
	shopRules    = `
job "count" { args = { by = { "integer", default = 1 }, note = { "string", optional = true } },
  run = function(args) return shared.hold("till"):add("n", args.by) end }
job "a/b" { run = function() end }
job "refuse" { run = function() reject("sold_out", "try " .. (shared.read("till") or { n = 0 }).n) end }
job "flaky" { run = function()
  local till = shared.hold("till")
  till:add("flaky", 1)
  if not till:get("mended") then error("not mended") end
  return till:get("flaky")
end }
job "call" { run = function(args) return http.request(args.service, args.options) end }
job "many" { run = function(args) for _ = 1, args.n do schedule(args.job, now(), args.args) end end }
event "earn" { run = function(player) return player:add("gold", 1) end }
event "go" { run = function(player, args) player:travel(args.to) end }
event "mail" { run = function(player, args) post(args.to, "gift", args) end }
event "deposit" { waits = true, run = function() return shared.hold("bank"):add("gold", 1) end }
event "call" { waits = true, run = function(_, args) return http.request(args.service, args.options).status end }
on("sync", function(player) player:send("gold", player:get("gold")) end)
`
)

func shopConfig(services map[string]manager.Service) server.Config {
	return server.Config{
		World:    servertest.World(map[string]string{"rules/game.lua": shopRules, "zones/yard.tmx": yard, "zones/zoo.tmx": yard}),
		Services: services, BackendToken: backendToken, BackendJobs: []string{"count"},
	}
}

func rigOn(t *testing.T, s *servertest.Server) *rig {
	return &rig{Server: s, t: t, url: "http://" + s.Config.Admin, token: must(admin.ReadToken(s.Config.Data))}
}

// inBothShapes runs a test on a whole server, and on a cluster's gateway. world is the process that runs the world.
func inBothShapes(t *testing.T, services map[string]manager.Service, test func(t *testing.T, r *rig, world *servertest.Server)) {
	t.Run("serve", func(t *testing.T) {
		s := servertest.Start(t, shopConfig(services))
		test(t, rigOn(t, s), s)
	})
	t.Run("cluster", func(t *testing.T) {
		cfg := shopConfig(services)
		cfg.NATS, cfg.Database, cfg.Role = proctest.StartNATS(t, "").URL(), testdb.SQLite(t), server.RoleManager
		world := servertest.Start(t, cfg)
		cfg.Role = server.RoleGateway
		gateway := servertest.Start(t, cfg)
		servertest.Eventually(t, "the gateway is ready", func() bool { return gateway.Metric("superserver_ready") == 1 })
		test(t, rigOn(t, gateway), world)
	})
}

func TestAKeyRunsItsJobOnce(t *testing.T) {
	t.Parallel()
	inBothShapes(t, nil, func(t *testing.T, r *rig, _ *servertest.Server) {
		var repeats sync.WaitGroup
		for range 20 {
			repeats.Go(func() {
				r.expect("POST /v1/jobs/count", `{"by": 5, "note": "é"}`, 200, `{"ok":true,"reply":5}`, idempotency, "order-1")
			})
		}
		repeats.Wait()
		r.expect("POST /v1/jobs/count", "\ufeff{\"note\":\"\\u00e9\",\r\n\"by\":5.0}", 200, `"reply":5}`, idempotency, "order-1")
		r.expect("POST /v1/jobs/count", `{"by": 6, "note": "é"}`, 409, "key_reused", idempotency, "order-1")
		r.expect("POST /v1/jobs/count", "", 200, `"reply":6}`, idempotency, "ORDER-1")
		r.expect("POST /v1/jobs/a%2Fb", "", 200, `{"ok":true}`, idempotency, "order-1")

		r.expect("POST /v1/jobs/refuse", "", 200, `{"ok":false,"reason":"sold_out","detail":"try 6"}`, idempotency, "order-2")
		r.expect("POST /v1/jobs/count", "", 200, `"reply":7}`)
		r.expect("POST /v1/jobs/count", "", 200, `"reply":8}`)
		r.expect("POST /v1/jobs/refuse", "", 200, `"try 6"`, idempotency, "order-2")

		r.expect("POST /v1/jobs/flaky", "", 500, "rules/game.lua:9: not mended", idempotency, "order-3")
		r.expect("POST /v1/desk/edit", `{"object": "till", "key": "mended", "value": true}`, 200, "")
		r.expect("POST /v1/jobs/flaky", "", 200, `"reply":1}`, idempotency, "order-3")
	})
}

func TestABadRequestForAJobNamesItsCauseAndKeepsItsKey(t *testing.T) {
	t.Parallel()
	inBothShapes(t, nil, func(t *testing.T, r *rig, _ *servertest.Server) {
		r.expect("POST /v1/jobs/cuont", "", 404, `did you mean \"count\"`, idempotency, "k")
		r.expect("POST /v1/jobs/"+strings.Repeat("x", 129), "", 404, "128 bytes", idempotency, "k")
		for body, says := range map[string]string{
			`{"by": "1"}`: "by must be an integer", `{"bi": 1}`: "not an argument", "[1]": "not a JSON object", "null": "not a JSON object",
			"by=1": "invalid character", "{} {}": "invalid character", `{"note": "` + strings.Repeat("x", 30_000) + `"}`: "too large",
		} {
			r.expect("POST /v1/jobs/count", body, 400, says, idempotency, "k")
		}
		for _, key := range []string{"", "é", strings.Repeat("k", 256)} {
			r.expect("POST /v1/jobs/count", "", 400, "1 to 255", idempotency, key)
		}
		r.expect("POST /v1/jobs/count", `{"note": "`+strings.Repeat("x", 29_000)+`"}`, 200, `"reply":1}`, idempotency, "k")
	})
}

func TestTheBackendsTokenOpensOnlyItsJobsAndLogins(t *testing.T) {
	t.Parallel()
	inBothShapes(t, nil, func(t *testing.T, r *rig, _ *servertest.Server) {
		backend := *r
		backend.token = backendToken
		backend.expect("POST /v1/jobs/count", "", 200, `"reply":1`)
		backend.expect("POST /v1/tokens", `{"identity": "shop:1", "name": "Bo"}`, 200, `"token"`)
		backend.expect("POST /v1/jobs/refuse", "", 403, "backend_jobs")
		for _, route := range []string{
			"GET /v1/status", "GET /v1/players", "POST /v1/kick", "POST /v1/reload", "GET /debug/pprof/heap", "GET /v1/jobs/count",
			"GET /v1/desk/characters", "POST /v1/desk/edit", "POST /v1/desk/retry", "POST /v1/accounts/ban", "POST /v1/jobs/count/more",
		} {
			backend.expect(route, "{}", 403, "forbidden")
		}
		backend.expect("GET /metrics", "", 403, "public_name", "Host", "game.example.com")
		backend.token = backendToken + "x"
		backend.expect("POST /v1/jobs/count", "", 401, "unauthorized")
	})
	r := start(t) // with no backend
	r.token = ""
	r.expect("POST /v1/tokens", `{"identity": "shop:1", "name": "Bo"}`, 401, "unauthorized")
}

func TestASlowServiceHoldsUpNothingElse(t *testing.T) {
	t.Parallel()
	var waiting atomic.Int32
	slow := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		waiting.Add(1)
		defer waiting.Add(-1)
		<-r.Context().Done()
	}))
	defer slow.Close()
	quick := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"a": [1]}`) }))
	defer quick.Close()
	services := map[string]manager.Service{"slow": {URL: slow.URL, Timeout: 50e9}, "quick": {URL: quick.URL}}
	inBothShapes(t, services, func(t *testing.T, r *rig, world *servertest.Server) {
		// More than a cluster answers at once, and then more than the jobs that run at once.
		for i := range int32(40) {
			request := must(http.NewRequestWithContext(t.Context(), http.MethodPost, r.url+"/v1/jobs/call", strings.NewReader(`{"service": "slow"}`)))
			request.Header.Set("Authorization", "Bearer "+r.token)
			go func() {
				if response, err := http.DefaultClient.Do(request); err == nil {
					response.Body.Close()
				}
			}()
			servertest.Eventually(t, "the request has reached the service", func() bool { return waiting.Load() > i })
		}
		r.expect("POST /v1/jobs/many", `{"job": "call", "n": 400, "args": {"service": "slow"}}`, 200, "")
		r.expect("POST /v1/jobs/many", `{"job": "count", "n": 1}`, 200, "")
		r.await("GET /v1/desk/shared", `"n":1`)
		r.expect("POST /v1/jobs/call", `{"service": "quick"}`, 200, `"json":{"a":[1]}`)
		ana := r.Join("ana")
		ana.Do("earn", nil)
		if status := ana.Do("call", map[string]any{"service": "quick"}); status != "200" {
			t.Errorf("got %s", status)
		}
		r.expect("GET /v1/desk/jobs", "", 200, `{"name":"call","stored":400,"failing":0}`)
		world.Stop()
		servertest.Eventually(t, "the shutdown has ended the requests", func() bool { return waiting.Load() == 0 })
		if log := world.Log(); strings.Contains(log, "stopping before") || strings.Contains(log, "script error") {
			t.Errorf("the log: %s", log)
		}
	})
}

func TestAServicesSecretsReachNoScriptAndNoLog(t *testing.T) {
	t.Parallel()
	const inURL, inHeader = "url-secret-0123456789", "header-secret"
	var writes atomic.Int32
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			writes.Add(1)
		}
		w.Header().Set("Location", r.URL.Path+"/")
		w.WriteHeader(map[string]int{"": 308, "busy": 429, "broken": 502}[r.URL.Query().Get("be")])
		fmt.Fprintln(w, r.URL, r.Header)
	}))
	defer echo.Close()
	dead := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer dead.Close()
	headers := map[string]string{"Authorization": "Bearer " + inHeader}
	r := rigOn(t, servertest.Start(t, shopConfig(map[string]manager.Service{
		"echo": {URL: echo.URL + "/hook/" + inURL, SecretURL: true, Headers: headers},
		"dead": {URL: dead.URL + "/hook/" + inURL, SecretURL: true, Headers: headers},
	})))
	var seen strings.Builder
	for args, says := range map[string]string{
		`{"service": "echo"}`: `"location":"/(hidden)/"`,
		`{"service": "echo", "options": {"query": {"be": "busy"}}}`:           "429 Too Many",
		`{"service": "echo", "options": {"query": {"be": "broken"}}}`:         "502 Bad Gateway",
		`{"service": "echo", "options": {"headers": {"authorization": "x"}}}`: "a script cannot set",
		`{"service": "dead"}`: "the connection broke",
		`{"service": "ecoh"}`: "did you mean",
	} {
		_, reply := r.ask("POST /v1/jobs/call", args, "Authorization", "Bearer "+r.token)
		if seen.WriteString(reply); !strings.Contains(reply, says) {
			t.Errorf("%s: %s", args, reply)
		}
	}
	ana := r.Join("ana")
	if v := ana.Verdict(ana.Send("call", map[string]any{"service": "echo", "options": map[string]any{"body": "x"}})); v.Accepted || writes.Load() > 0 {
		t.Errorf("a waiting event made a POST: %+v", v)
	}
	r.expect("GET /v1/errors", "", 200, "can only GET")
	if all := seen.String() + r.Log(); strings.Contains(all, inURL) || strings.Contains(all, inHeader) {
		t.Errorf("a secret is in: %s", all)
	}
}

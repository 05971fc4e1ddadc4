package admin_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/servertest"
)

func TestPrivateRoutesNeedTheTokenAndRefuseOtherSites(t *testing.T) {
	t.Parallel()
	r := start(t)
	for _, route := range []string{
		"GET /v1/status", "GET /v1/players", "GET /v1/instances", "GET /v1/errors", "GET /v1/map?zone=yard", "GET /v1/scene?zone=yard",
		"POST /v1/kick", "POST /v1/announce", "POST /v1/reload", "POST /v1/tokens", "GET /debug/pprof/heap",
	} {
		for _, headers := range [][]string{nil, {"Authorization", "Bearer x" + r.token}, {"Host", "rebound.example", "Origin", "http://rebound.example"}} {
			if status, _ := r.ask(route, "", headers...); status != http.StatusUnauthorized {
				t.Errorf("%s with %q: %d", route, headers, status)
			}
		}
		r.expect(route, "", 403, "cross_site", "Origin", "http://other.example")
		r.expect(route, "", 403, "cross_site", "Sec-Fetch-Site", "same-site")
	}
	r.expect("GET /v1/status", "", 200, `"version":"1.2.3"`, "Origin", r.url)
}

func TestUnderAPublicNameMetricsNeedTheToken(t *testing.T) {
	t.Parallel()
	r := start(t)
	for host, want := range map[string]int{
		"localhost:9734": 200, "[::1]:9734": 200, "10.0.0.7": 200, "game1:9734": 200, "Game1.Internal.:9734": 200,
		"rebound.example:9734": 403, "127.0.0.1.rebound.example": 403, "localhost.example": 403,
	} {
		if status, _ := r.ask("GET /metrics", "", "Host", host); status != want {
			t.Errorf("%s: %d", host, status)
		}
		if status, _ := r.ask("GET /readyz", "", "Host", host); status != http.StatusOK {
			t.Errorf("/readyz under %s: %d", host, status)
		}
	}
	r.expect("GET /metrics", "", 200, "superserver_ready 1", "Host", "game.example.com")
}

func TestProfilesAreServedOnTheAdminPortAlone(t *testing.T) {
	r := start(t)
	r.Join("ana") // so that a zone is running
	r.expect("GET /debug/pprof/", "", 200, "/debug/pprof/heap")
	r.expect("GET /debug/pprof/goroutine?debug=1", "", 200, "realm.(*runner).loop")
	r.expect("GET /debug/pprof/profile?seconds=0.01", "", 200, "\x1f\x8b")
	r.expect("GET /debug/pprof/trace?seconds=NaN", "", 400, "at most 300")
	r.expect("GET /debug/pprof/cmdline", "", 404, "")
	if _, pattern := http.DefaultServeMux.Handler(httptest.NewRequest(http.MethodGet, "/debug/pprof/", nil)); pattern != "" {
		t.Errorf("a program that embeds a server would serve %s", pattern)
	}
}

func TestAZoneShowsItsWallsAndWhoIsWhere(t *testing.T) {
	t.Parallel()
	r := start(t)
	r.Join("Ana").Do("walls", map[string]bool{"up": false})
	r.expect("GET /v1/scene?zone=yard", "", 200, `"altered":[0,1,9,1]`)
	r.expect("GET /v1/map?zone=yard", "", 200, `"width":4,"height":3,"walls":"AQI="`) // bits 0 and 9
	r.expect("GET /v1/scene?zone=yard", "", 200, `"name":"Ana","x":2.5,"y":1.5`)
	r.expect("GET /v1/scene?zone=yard", "", 200, `"x":3.5,"y":0.5`)
	r.expect("GET /v1/scene?zone=yrad", "", 404, "no_zone")
	r.expect("GET /v1/map", "", 404, "no_zone")
}

func TestPlayersAreListedToldAndKicked(t *testing.T) {
	t.Parallel()
	r := start(t)
	zoe, ana := r.Join("Zoe"), r.Join("ana")
	r.expect("GET /v1/players?limit=1", "", 200, `{"total":2,"players":[{"uid":2,"name":"ana","zone":"yard"`)
	r.expect("GET /v1/players?find=ZO", "", 200, `{"total":1,"players":[{"uid":1,`)
	r.expect("GET /v1/players?sort=age", "", 400, "sort must be")
	for body, why := range map[string]string{
		`{"text": " "}`: "needs some text", `{"text": "a\u001b[2J"}`: "control characters", `{"txt": "a"}`: "unknown field",
		`{"text": "` + strings.Repeat("a", 1001) + `"}`: "1000 bytes", `{"text": "` + strings.Repeat("a", 20_000) + `"}`: "16 KiB",
	} {
		r.expect("POST /v1/announce", body, 400, why)
	}
	r.expect("POST /v1/announce", "\ufeff"+`{"text": "<b>\"5\" min"}`, 200, `"players":2`)
	for _, p := range []*servertest.Player{zoe, ana} {
		if n := servertest.Await[client.Notice](p, nil); n.Name != "$announcement" || n.Data != `{"text":"<b>\"5\" min"}` {
			t.Errorf("got %+v", n)
		}
	}
	r.expect("POST /v1/kick", `{}`, 400, "name or their uid")
	r.expect("POST /v1/kick", `{"name": "ZOE", "reason": "spam"}`, 200, `"name":"Zoe"`)
	if closed := servertest.Await[client.Closed](zoe, nil); closed.Reason != "kicked" || closed.Detail != "spam" {
		t.Errorf("got %+v", closed)
	}
	r.expect("POST /v1/kick", `{"uid": 1}`, 404, "not_online")
	ana.Do("save", nil)
}

func TestAReloadNamesTheMapsThatItDidNotUseUntilTheyAreAsTheyWere(t *testing.T) {
	t.Parallel()
	r := start(t)
	r.expect("POST /v1/reload", "", 200, "{}")
	r.save("zones/yard.tmx", strings.Replace(yard, "1,0,0", "0,0,0", 1))
	r.save("zones/cave.tmx", strings.Replace(yard, startProperty, "", 1))
	for _, route := range []string{"POST /v1/reload", "POST /v1/reload/here", "GET /v1/status"} {
		r.expect(route, "", 200, `"warnings":["maps are not reloaded; restart the server to use the changes to zones/cave.tmx, zones/yard.tmx"]`)
	}
	r.expect("GET /readyz", "", 200, "ok")
	r.save("zones/yard.tmx", yard)
	if err := os.Remove(filepath.Join(r.world, "zones/cave.tmx")); err != nil {
		t.Fatal(err)
	}
	r.expect("POST /v1/reload", "", 200, "{}")
}

package admin_test

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/superserver/superserver/certs"
	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/bench/relay"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/server"
)

// everyViewIsOld holds when each part of the page with data is faded and tells its age.
const everyViewIsOld = `["#map-stage", "#charts", "#online", "#errors-card"].every(view =>
	document.querySelector(view + ".old > .age")?.innerText.startsWith("Old: from"))`

func TestAnIdlePlayersRoundTripTellsItsAgeAndTheirLossIsSeen(t *testing.T) {
	t.Parallel()
	r := startWith(t, server.Config{SessionTimeout: 5 * time.Minute})
	lossy := relay.New(1, relay.Conditions{Loss: 0.2})
	t.Cleanup(lossy.Close)
	cfg, through := r.ClientConfig("idle"), must(lossy.UDP(r.Config.Events))
	cfg.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		if network == "udp" {
			address = through
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}
	idle := servertest.Join(t, cfg)
	servertest.Eventually(t, "a round trip is measured", func() bool {
		idle.Do("save", nil)
		return r.Metric(`superserver_round_trip_seconds{percentile="50"}`) > 0
	})
	login := &http.Client{Transport: &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{RootCAs: must(certs.Pool(r.CAFile()))}}}
	for _, route := range []string{"/v1/register", "/v1/login"} {
		response, err := login.Post(r.URL()+route, "application/json", strings.NewReader(`{"name": "mute", "password": "sends no datagram"}`))
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
	}

	c := signIn(r)
	c.Shows("#roster .name", "uid 2")
	c.Shows("#roster .round-trip", "–")
	c.Await(`(row => /ms, \d+ s ago/.test(row.querySelector(".round-trip").textContent) && parseFloat(row.querySelector(".loss").textContent) > 5)(document.querySelector("#roster tr:last-child"))`)
	servertest.Eventually(t, "the metric has the loss", func() bool { return r.Metric(`superserver_loss_ratio{percentile="99"}`) > 0.05 })
}

func TestARestartWhileTheTabIsHiddenBringsTheNewMapAndNoNegativeRate(t *testing.T) {
	t.Parallel()
	r := start(t)
	ana := r.Join("ana")
	for range 20 {
		ana.Do("save", nil)
	}
	c := signIn(r)
	walls := c.patch("wall")
	c.Shows("#traffic-out", "out")
	c.hide(true)
	command := must(admin.NewClient(r.Config.Admin, r.Config.Data))
	seen := must(command.Status(t.Context())).Uptime

	ana.Close()
	r.save("zones/yard.tmx", strings.Replace(yard, "1,0,0", "0,0,0", 1))
	r.Restart()
	servertest.Eventually(t, "the uptime does not give the restart away", func() bool { return must(command.Status(t.Context())).Uptime > seen+1 })
	c.run(`window.said = ""; new MutationObserver(() => said += charts.textContent).observe(charts, {subtree: true, childList: true})`)
	c.hide(false)
	c.awaitPatch("wall", "Count > 0 && Count < 0.6 * %g", walls.Count)
	c.Shows("#players-now", "0")
	c.Shows("#traffic-out", "out")
	c.holds(`said.includes("a second") && !/-\d|NaN/.test(said)`)
}

func TestDataIsMarkedAsOldWhileTheServerIsDownAndSignInAndOutStillWork(t *testing.T) {
	t.Parallel()
	r := start(t)
	r.Join("ana")
	c := signIn(r)
	r.Stop()
	c.Shows("#state", "Offline")
	c.Await(everyViewIsOld)
	r.Start()
	c.current()

	r.Stop()
	c.Click("#sign-out")
	c.Shows("#sign-in", "admin.token")
	c.holds(`sessionStorage.length === 0 && !document.querySelector("#roster, #map")`)
	c.Enter("#token", "any token at all")
	c.Shows("#sign-in-error", "does not answer")
	c.holds(`sessionStorage.length === 0 && !document.querySelector("#app")?.checkVisibility()`)

	r.Start()
	c.Enter("#token", "") // what was typed is still there
	c.Shows("#sign-in-error", "not this server")
	c.Enter("#token", r.token)
	c.current()
}

func TestDataIsMarkedAsOldWithoutAManager(t *testing.T) {
	t.Parallel()
	manager, here, _ := startCluster(t, rules, yard)
	c := signIn(rigOn(t, here))
	manager.Stop()
	c.Shows("#manager", "No manager")
	c.Await(everyViewIsOld)
	manager.Start()
	c.current()
}

func TestTheChosenMapStaysWhileAServerStopsItsZones(t *testing.T) {
	t.Parallel()
	r := start(t)
	c := signIn(r)
	c.Shows("#map-note", "yard")
	halfStopped := must(must(admin.NewClient(r.Config.Admin, r.Config.Data)).Status(t.Context()))
	halfStopped.Zones = halfStopped.Zones[:1]
	c.interfere(func(w http.ResponseWriter, request *http.Request, server http.Handler) {
		if request.URL.Path == "/v1/status" {
			_ = json.NewEncoder(w).Encode(halfStopped)
		} else {
			server.ServeHTTP(w, request)
		}
	})
	c.Shows("#charts > .age", "Old")
	c.Shows(`#zones [aria-current="true"]`, "yard")
}

func TestAnAnnouncementWithoutAnAnswerIsNeitherDeniedNorAwaitedForEver(t *testing.T) {
	t.Parallel()
	r := start(t)
	ana := r.Join("ana")
	c := signIn(r)
	c.interfere(func(w http.ResponseWriter, request *http.Request, server http.Handler) {
		if request.Method == http.MethodPost {
			server.ServeHTTP(httptest.NewRecorder(), request)
			panic(http.ErrAbortHandler)
		}
		server.ServeHTTP(w, request)
	})
	c.Enter("#announcement", "Back in five")
	servertest.Await[client.Notice](ana, nil)
	c.Shows("#toast", "may have got the announcement")
	c.Click("#toast-close")

	c.interfere(func(_ http.ResponseWriter, request *http.Request, _ http.Handler) { // as a frozen server
		_, _ = io.Copy(io.Discard, request.Body)
		<-request.Context().Done()
	})
	c.Enter("#announcement", "")
	c.Await(everyViewIsOld + ` && document.querySelector("#state").textContent !== "Ready"`)
	c.Shows("#toast", "may have got the announcement")
	c.holds(`announcement.value === "Back in five" && !document.querySelector("[aria-disabled]")`)

	c.meddle.Store(nil)
	c.run(`announcement.value = " "`)
	c.Enter("#announcement", "")
	c.Shows("#toast", "Not announced: ")
}

func TestAgesDoNotDependOnTheBrowsersClock(t *testing.T) {
	t.Parallel()
	r := start(t)
	ana := r.Join("ana")
	ana.Verdict(ana.Send("fail", map[string]string{"text": "oops"}))
	c := signIn(r, onEveryLoad(fmt.Sprintf(`{ const now = Date.now; Date.now = () => now() + %d }`, (1000*24*time.Hour).Milliseconds())))
	c.Shows("#facts", "certificate good for")
	c.Await(`/^1× · \d+ (s|min) ago$/.test(document.querySelector("#errors .dim").textContent)`)
}

func TestALateRefusalOfAWrongTokenLeavesAGoodOneSignedIn(t *testing.T) {
	t.Parallel()
	r := start(t)
	c := openConsole(r)
	held := make(chan struct{})
	c.interfere(func(w http.ResponseWriter, request *http.Request, server http.Handler) {
		if strings.HasSuffix(request.Header.Get("Authorization"), "wrong") {
			select {
			case <-held:
			case <-request.Context().Done():
			}
		}
		server.ServeHTTP(w, request)
	})
	c.run(`window.refusals = 0; { const json = Response.prototype.json;
		Response.prototype.json = function () { return json.call(this).finally(() => setTimeout(() => refusals += this.status === 401)) } }`)
	c.Enter("#token", "wrong")
	c.Enter("#token", r.token)
	c.Shows("#state", "Ready")
	close(held)
	c.Await("refusals === 1")
	c.holds(`sessionStorage.length === 1 && document.querySelector("#app").checkVisibility()`)

	c.interfere(func(w http.ResponseWriter, request *http.Request, server http.Handler) { // as when the server's token is changed
		request.Header.Set("Authorization", "Bearer outdated")
		server.ServeHTTP(w, request)
	})
	c.Shows("#sign-in-error", "not this server")
}

func TestARefusedKickKeepsItsReason(t *testing.T) {
	t.Parallel()
	r := start(t)
	ana := r.Join("ana")
	c := signIn(r)
	c.Click("#roster .kick")
	tooLong := strings.Repeat("x", 256)
	c.Do(chromedp.SetValue(chromedp.CSS("#kick-reason"), tooLong))
	c.Enter("#kick-reason", "")
	c.Shows("#kick .failure", "Not kicked: a reason is one line of at most 255 bytes")
	c.Enter("#kick-reason", "\b")
	if closed := servertest.Await[client.Closed](ana, nil); closed.Detail != tooLong[1:] {
		t.Errorf("got %+v", closed)
	}
	c.Await(`!kick.open && !roster.children.length && ` + c.focused("#online .scroll"))
}

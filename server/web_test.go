package server_test

import (
	"crypto/tls"
	"encoding/json"
	"io"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/coder/websocket"

	"github.com/superserver/superserver/certs"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
	"github.com/superserver/superserver/internal/testing/testnet"
	"github.com/superserver/superserver/server"
)

const (
	anyWeb     = "127.0.0.1:0"
	sheet      = "\x89PNG\r\n\x1a\n<script>alert(1)</script>"
	paintedMap = `<map width="2" height="1" tilewidth="8" tileheight="8"><tileset firstgid="1"><image source="../art/sheet.png"/></tileset>
<layer name="walls" width="2" height="1"><data encoding="csv">1,0</data></layer></map>`
)

// visitor asks for pages as a browser that trusts the server's CA.
type visitor struct {
	t *testing.T
	*http.Client
}

func visit(t *testing.T, s *servertest.Server, from *testnet.Host) visitor {
	cas, err := certs.Pool(s.CAFile())
	if err != nil {
		t.Fatal(err)
	}
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: cas}, DisableKeepAlives: true}
	if from != nil {
		transport.DialContext = from.Dial
	}
	return visitor{t, &http.Client{Transport: transport}}
}

// get takes headers as name, value.
func (v visitor) get(url string, headers ...string) (status int, body string, header http.Header) {
	v.t.Helper()
	request, _ := http.NewRequest(http.MethodGet, url, nil)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := v.Do(request)
	if err != nil {
		v.t.Fatal(err)
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(content), response.Header
}

func (v visitor) expect(url string, status int, text string, headers ...string) http.Header {
	v.t.Helper()
	got, body, header := v.get(url, headers...)
	if got != status || !strings.Contains(body, text) {
		v.t.Errorf("GET %s %q: %d %.200s; want %d and %.50q", url, headers, got, body, status, text)
	}
	return header
}

// imageOf returns the URL of a map's first image.
func (v visitor) imageOf(site, name string) string {
	v.t.Helper()
	var art struct{ Tilesets []struct{ Image string } }
	if _, body, _ := v.get(site + "/v1/maps/" + name); json.Unmarshal([]byte(body), &art) != nil || len(art.Tilesets) == 0 {
		v.t.Fatalf("the map is %s", body)
	}
	return site + "/v1/maps/" + strings.TrimPrefix(art.Tilesets[0].Image, "./")
}

func webURL(s *servertest.Server) string { return "http://" + s.Addrs().Web.String() }

func TestWithoutWebThereIsNoPageAndNoArt(t *testing.T) {
	s := servertest.Start(t, server.Config{})
	if s.Addrs().Web != nil {
		t.Errorf("it listens on %v", s.Addrs().Web)
	}
	for _, route := range []string{"/", "/v1/maps/town.tmx"} {
		visit(t, s, nil).expect(s.URL()+route, http.StatusNotFound, "no such route")
	}
}

func TestThePageAndItsWebSocketAreOnBothPorts(t *testing.T) {
	s := servertest.Start(t, server.Config{Web: anyWeb})
	v := visit(t, s, nil)
	for _, site := range []string{webURL(s), s.URL()} {
		header := v.expect(site+"/", http.StatusOK, "<title>")
		if policy := header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'; script-src 'self';") ||
			strings.Contains(policy, "unsafe") || header.Get("Content-Type") != "text/html; charset=utf-8" {
			t.Errorf("the page has the headers %v", header)
		}
		v.expect(site+"/../web.go", http.StatusNotFound, "no such route")
		v.expect(v.imageOf(site, "town.tmx"), http.StatusOK, "PNG")

		//nolint:bodyclose // the connection is the body
		c, _, err := websocket.Dial(t.Context(), site+"/v1/play", &websocket.DialOptions{HTTPClient: v.Client, Subprotocols: []string{"superserver.1"}})
		if err != nil {
			t.Fatal(err)
		}
		_ = c.Write(t.Context(), websocket.MessageText, []byte(`{"name":"ana","password":"correct horse","register":true}`))
		if _, answer, err := c.Read(t.Context()); !strings.Contains(string(answer), `"token"`) {
			t.Errorf("%s answered %s, %v", site, answer, err)
		}
		_ = c.CloseNow()
	}
	v.expect(webURL(s)+"/v1/login", http.StatusNotFound, "no such route")
	v.expect(s.URL()+"/v1/login", http.StatusMethodNotAllowed, "use POST")
}

func TestThePlainPortKeepsOutOtherSitesPages(t *testing.T) {
	s := servertest.Start(t, server.Config{Web: anyWeb})
	v := visit(t, s, nil)
	for _, host := range []string{"localhost:1", "LOCALHOST", "[::1]:80", "127.0.0.2"} {
		v.expect(webURL(s), http.StatusOK, "", "Host", host, "Origin", "http://"+host)
	}
	for _, route := range []string{"/", "/v1/play", "/v1/maps/town.tmx", "/v1/register", "/v1/account/delete"} {
		for _, host := range []string{"example.com", "localhost.example.com", "127.0.0.1.example.com", "192.0.2.1:9730"} {
			v.expect(webURL(s)+route, http.StatusForbidden, "only as localhost", "Host", host)
			v.expect(webURL(s)+route, http.StatusForbidden, "only pages from localhost", "Origin", "https://"+host)
		}
		v.expect(webURL(s)+route, http.StatusForbidden, "only pages from localhost", "Origin", "null")
	}
	header := v.expect(s.URL(), http.StatusOK, "", "Host", "example.com;script-src*", "Origin", "https://example.org")
	if policy := header.Get("Content-Security-Policy"); strings.Contains(policy, "*") {
		t.Errorf("the Host got into the policy: %s", policy)
	}
}

func TestOffLoopbackThePlainPortIsForTrustedProxiesAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := testnet.New(1)
		host, proxy, stranger := network.Host("192.0.2.1"), network.Host("192.0.2.2"), network.Host("192.0.2.3")
		cfg := server.Config{Data: t.TempDir()}
		l := &cfg.Listeners
		l.Login, _ = host.Listen("192.0.2.1:0")
		l.Feed, _ = host.Listen("192.0.2.1:0")
		l.Admin, _ = host.Listen("192.0.2.1:0")
		l.Events, _ = host.ListenPacket("192.0.2.1:0")
		l.Web, _ = host.Listen("192.0.2.1:80")
		if _, err := server.New(t.Context(), cfg); err == nil || !strings.Contains(err.Error(), "is not loopback") {
			t.Fatalf("without proxies: %v", err)
		}

		cfg.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("192.0.2.2/32")}
		l.Web, _ = host.Listen("192.0.2.1:80")
		s := servertest.StartOn(t, host, cfg)
		visit(t, s, proxy).expect(webURL(s), http.StatusOK, "<title>", "Host", "play.example.com", "Origin", "https://play.example.com")
		visit(t, s, stranger).expect(webURL(s), http.StatusForbidden, "only the proxies", "Host", "localhost", "X-Forwarded-For", "192.0.2.2")
	})
}

func TestOnlyAMapsOwnImagesCanBeFetchedAndOnlyAsImages(t *testing.T) {
	s := servertest.Start(t, server.Config{Web: anyWeb, World: servertest.World(map[string]string{
		"zones/old yard.tmx": paintedMap, "art/sheet.png": sheet, "art/other.png": sheet + "2", "rules.lua": "",
	})})
	v := visit(t, s, nil)
	header := v.expect(v.imageOf(webURL(s), "old%20yard.tmx"), http.StatusOK, sheet)
	if header.Get("Content-Type") != "image/png" || header.Get("X-Content-Type-Options") != "nosniff" || !strings.Contains(header.Get("Content-Security-Policy"), "sandbox") {
		t.Errorf("the image has the headers %v", header)
	}
	for _, name := range []string{"", "old%20yard", "zones/old%20yard.tmx", "rules.lua", "../rules.lua", "old%20yard.tmx/", "old%20yard.tmx/sheet.png", "old%20yard.tmx/..%2fart%2fother.png"} {
		v.expect(webURL(s)+"/v1/maps/"+name, http.StatusNotFound, `"error":"no_`)
	}
}

func TestAGatewayServesTheManagersArtAndFollowsItsReloads(t *testing.T) {
	dir := proctest.World(t, map[string]string{"zones/yard.tmx": paintedMap, "art/other.png": sheet})
	cfg := server.Config{NATS: proctest.StartNATS(t, "").URL(), Database: testdb.SQLite(t), Role: server.RoleManager, World: os.DirFS(dir), Web: anyWeb}
	manager := servertest.Start(t, cfg)
	cfg.Role, cfg.World = server.RoleGateway, nil
	here, there := servertest.Start(t, cfg), servertest.Start(t, cfg)
	v := visit(t, here, nil)
	becomes := func(s *servertest.Server, text string) {
		t.Helper()
		servertest.Eventually(t, "the map has "+text, func() bool {
			_, body, _ := v.get(webURL(s) + "/v1/maps/yard.tmx")
			return strings.Contains(body, text)
		})
	}
	save := func(file, content string) {
		if err := os.WriteFile(filepath.Join(dir, file), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := manager.Reload(t.Context()); err != nil {
			t.Fatal(err)
		}
	}

	becomes(here, "no_art")
	becomes(here, "no_art")
	if log := here.Log(); strings.Count(log, "there is no such file") != 1 || !strings.Contains(log, "zones/yard.tmx:1: image") {
		t.Errorf("the log should name the missing image once:\n%s", log)
	}

	large := sheet + strings.Repeat("x", 3<<20) // more than a message of NATS holds
	save("art/sheet.png", large)
	becomes(here, "tilesets")
	image := strings.TrimPrefix(v.imageOf(webURL(here), "yard.tmx"), webURL(here))
	v.expect(webURL(there)+image, http.StatusOK, large) // as behind a load balancer

	save("zones/yard.tmx", strings.Replace(paintedMap, "1,0", "0,1", 1))
	becomes(here, "no_art")
	if log := here.Log(); !strings.Contains(log, "its walls or size have changed; restart") {
		t.Errorf("the log is:\n%s", log)
	}
}

//go:build unix

package acceptance_test

import (
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/superserver/superserver/certs"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
)

func TestOneAddressCannotFillTheServer(t *testing.T) {
	t.Parallel()
	s := proctest.Serve(t, "--world", bankWorld(t, ""), "--max-players-per-address", "1", "--trusted-proxies", "127.0.0.1")
	roots, err := certs.Pool(s.CAFile())
	noError(t, err)
	proxy := &http.Client{Timeout: servertest.Patience, Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
	defer proxy.CloseIdleConnections()
	logIn := func(e enrolled, forwardedFor string, want ...string) {
		t.Helper()
		request, err := http.NewRequest(http.MethodPost, s.URL()+"/v1/login", strings.NewReader(`{"token": "`+e.Token+`"}`))
		noError(t, err)
		request.Header.Set("X-Forwarded-For", forwardedFor)
		response, err := proxy.Do(request)
		noError(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		noError(t, err)
		mentions(t, fmt.Sprintf("%s %s", response.Status, body), want...)
	}
	ana, bo, cy, di := enrol(t, s, "ana"), enrol(t, s, "bo"), enrol(t, s, "cy"), enrol(t, s, "di")
	logIn(ana, "2001:db8::1", "200 OK")
	logIn(bo, "2001:db8::2", "503 Service", `"full"`, "your network address")
	logIn(ana, "2001:db8::2", "200 OK")
	logIn(bo, "2001:db8:0:1::1", "200 OK")
	logIn(cy, "", "200 OK") // from loopback
	logIn(di, "", "200 OK")
	s.AwaitLog("2001:db8::/64 has its --max-players-per-address", 1)
}

package java_test

import (
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/server"
)

// loopback gives a check the real server on real sockets.
type loopback struct {
	t      *testing.T
	server *servertest.Server
	// unanswered counts the requests that the faulty login has open.
	unanswered atomic.Int32
}

func (l *loopback) answer(r request) any {
	switch r.Do {
	case "serve":
		return l.serve(r.Text)
	case "stop":
		l.server.Stop()
	case "start":
		l.server.Start()
	case "unanswered":
		return l.unanswered.Load()
	case "ban":
		db, err := store.Open(l.t.Context(), store.Config{Dir: l.server.Config.Data})
		must(l.t, err)
		defer db.Close()
		must(l.t, db.BanAccount(l.t.Context(), r.Who, r.Text))
	default:
		l.t.Fatalf("no such request: %q", r.Do)
	}
	return nil
}

// serve starts the server, with "no UDP" if asked, and a stand-in for logins that go wrong.
func (l *loopback) serve(how string) map[string]string {
	cfg := server.Config{World: world(l.t)}
	if how == "no UDP" {
		cfg.PublicEvents = l.listenUDP().LocalAddr().String()
	}
	l.server = servertest.Start(l.t, cfg)

	faulty := httptest.NewUnstartedServer(http.HandlerFunc(l.misbehave))
	faulty.Config.ErrorLog = log.New(io.Discard, "", 0)
	faulty.StartTLS()
	l.t.Cleanup(faulty.Close)
	l.t.Cleanup(faulty.CloseClientConnections) // or Close would wait for a request that a failed check left open
	both := filepath.Join(l.t.TempDir(), "both.pem")
	itsCA := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: faulty.Certificate().Raw})
	must(l.t, os.WriteFile(both, append(itsCA, read(l.t, l.server.CAFile())...), 0o600))
	return map[string]string{
		"login": l.server.URL(), "admin": l.server.Addrs().Admin.String(), "ca": l.server.CAFile(),
		"faulty": faulty.URL, "both": both,
	}
}

// misbehave answers /STATUS/CODE/… as that refusal, /STATUS/page/… as a proxy, and /hang/… never.
// With /throttled in front, it refuses to register first.
func (l *loopback) misbehave(w http.ResponseWriter, r *http.Request) {
	path := strings.Split(r.URL.Path, "/")
	_, _ = io.Copy(io.Discard, r.Body)
	if path[1] == "throttled" && strings.HasSuffix(r.URL.Path, "/register") {
		path = []string{"", "429", "too_many_attempts"}
	} else if path[1] == "throttled" {
		path = path[1:]
	}
	status, err := strconv.Atoi(path[1])
	if err != nil {
		l.unanswered.Add(1)
		<-r.Context().Done()
		l.unanswered.Add(-1)
		return
	}
	w.Header().Set("Retry-After", "600")
	w.WriteHeader(status)
	body := `{"error": "` + path[2] + `", "message": "two\nlines"}`
	if path[2] == "page" {
		body = "<h1>Sorry</h1>"
	}
	_, _ = io.WriteString(w, body)
}

func (l *loopback) listenUDP() net.PacketConn {
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	must(l.t, err)
	l.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

//go:build unix

package acceptance_test

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/nats-io/nats.go"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
)

func TestPlayersOnTwoGatewaysMeetTradeAndTravel(t *testing.T) {
	s := openSplit(t, 2)
	for _, g := range s.gateways {
		if sessions := g.Metric("superserver_sessions"); sessions != 1 {
			t.Fatalf("a gateway has %v sessions", sessions)
		}
	}
	ana, bo := s.player(0), s.player(1)
	stepAndTalk(ana, bo, "across")
	stepAndTalk(bo, ana, "and back")
	s.survive(nil, func() {})

	bo.Do("cross", nil)
	servertest.Await[client.Leave](ana, nil)
	servertest.Await(bo, func(w client.Welcome) bool { return w.Zone == "west" })
	bo.Do("cross", nil)
	s.awaitNoGhosts()

	// A login at the other gateway replaces the session.
	s.traders[0].player.Store(s.joinAt(s.gateways[1], s.traders[0].enrolled))
	endsAs(t, ana, "replaced", "")
	s.auditLive()
	s.awaitNoGhosts()
	s.neverTwoAvatars()
}

func TestOfTwoLoginsAtOnceAtTwoGatewaysExactlyOneStays(t *testing.T) {
	s := openSplit(t, 0)
	for round := range 10 {
		twin := enrol(t, s.gateways[0], fmt.Sprint("twin", round))
		var clients [2]*client.Client
		var failures [2]error
		var connecting sync.WaitGroup
		for i, g := range s.gateways {
			connecting.Go(func() { clients[i], failures[i] = client.Connect(t.Context(), g.TokenConfig(twin.Token)) })
		}
		connecting.Wait()
		for i, err := range failures {
			if err == nil {
				t.Cleanup(func() { dropClient(clients[i]) })
			} else if !strings.Contains(err.Error(), "logged in elsewhere") {
				t.Fatal(err)
			}
		}
		var loser int
		servertest.Eventually(t, "one is replaced", func() bool {
			loser = slices.IndexFunc(clients[:], func(c *client.Client) bool { return c == nil || isClosed(c.Done()) })
			return loser >= 0
		})
		winner := clients[1-loser]
		if winner == nil {
			t.Fatal("neither stayed")
		}
		ticket, err := winner.Send("balance", nil)
		noError(t, err)
		if verdict, err := ticket.Wait(t.Context()); err != nil || !verdict.Accepted || winner.Stats().Sessions != 1 {
			t.Fatalf("the one that stayed got %+v, %v in its session number %d", verdict, err, winner.Stats().Sessions)
		}
	}
	s.neverTwoAvatars()
}

func TestAnOperatorReachesEveryGatewayFromAnyProcess(t *testing.T) {
	s := openSplit(t, 4)
	standby := s.standby()
	for role, at := range map[string]*proctest.Server{"gateway": s.gateways[0], "manager": s.manager, "standby": standby} {
		if status := s.status(at); status.Role != role || status.Problem != "" || len(status.Gateways) != 2 || status.Sessions != 4 || len(status.Zones) != 2 {
			t.Errorf("the %s says %+v", role, status)
		}
	}
	var list admin.Players
	noError(t, json.Unmarshal([]byte(s.operate(standby, 0, "players", "--json")), &list))
	if p := list.Players; len(p) != 4 || p[0].Gateway == p[1].Gateway || p[0].Gateway != p[2].Gateway || p[1].Zone != "east" {
		t.Errorf("got %+v", list)
	}

	s.operate(s.gateways[0], 0, "announce", "Back soon")
	for i := range s.traders {
		if n := servertest.Await[client.Notice](s.player(i), nil); n.Data != `{"text":"Back soon"}` {
			t.Errorf("got %+v", n)
		}
	}

	script := filepath.Join(s.world, "more.lua")
	noError(t, os.WriteFile(script, []byte(`event "new" { run = function() return { ok = true } end }`), 0o600))
	s.operate(s.gateways[1], 0, "reload")
	s.player(0).Do("new", nil)
	noError(t, os.WriteFile(script, []byte(`event "new" {`), 0o600))
	if said := s.operate(s.gateways[1], 1, "reload"); !strings.Contains(said, "more.lua:") {
		t.Errorf("got %q", said)
	}

	s.operate(s.gateways[1], 0, "reload", "--here")
	if said := s.operate(standby, 1, "reload", "--here"); !strings.Contains(said, "could not take over") {
		t.Errorf("got %q", said)
	}

	s.operate(s.gateways[0], 0, "kick", "trader1", "--reason", "spam")
	endsAs(t, s.player(1), "kicked", "spam")
	for _, name := range []string{"trader2", "trader3"} {
		if got := (proctest.Command{Args: []string{"account", "ban", name, "--reason", "cheating", "--database", s.database}}).Run(t); got.Status != 0 {
			t.Fatalf("got %+v", got)
		}
	}
	endsAs(t, s.player(2), "banned", "cheating")
	endsAs(t, s.player(3), "banned", "cheating")
	s.traders = s.traders[:1]
	s.awaitNoGhosts()
}

func TestADrainedOrStoppedGatewayHandsItsPlayersOver(t *testing.T) {
	s := openSplit(t, 4)
	if said := s.operate(s.manager, 1, "drain"); !strings.Contains(said, "gateway's own admin port") {
		t.Errorf("got %q", said)
	}
	s.survive([]*trader{s.traders[0], s.traders[2]}, func() { s.operate(s.gateways[0], 0, "drain", "--over", "500ms") })
	awaitReadiness(t, s.gateways[0], http.StatusServiceUnavailable)
	if sessions := s.gateways[1].Metric("superserver_sessions"); sessions != 4 {
		t.Errorf("the other gateway has %v sessions", sessions)
	}
	s.operate(s.gateways[0], 0, "resume")
	awaitReadiness(t, s.gateways[0], http.StatusOK)
	s.survive(s.traders, s.gateways[1].Stop)
	s.neverTwoAvatars()
}

// loginsSeen is a proxy in front of a gateway's login, which shows the test each answer.
func loginsSeen(t *testing.T, gateway *proctest.Server) (client.Config, <-chan []byte) {
	ca, err := os.ReadFile(gateway.CAFile())
	noError(t, err)
	roots, answers := x509.NewCertPool(), make(chan []byte, 8)
	roots.AppendCertsFromPEM(ca)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "https", Host: gateway.Login})
	proxy.Transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}
	proxy.ModifyResponse = func(r *http.Response) error {
		body, err := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		answers <- body
		return err
	}
	front := httptest.NewTLSServer(proxy)
	t.Cleanup(front.Close)
	roots.AddCert(front.Certificate())
	return client.Config{Server: front.URL, CAs: roots, PlayoutDelay: client.NoDelay}, answers
}

func TestNATSCarriesNoSecretAndAGatewayGetsOnlyWhatItsPlayersSee(t *testing.T) {
	s := openSplit(t, 0)
	listener, err := nats.Connect(s.cluster.NATS.URL())
	noError(t, err)
	defer listener.Close()
	everything, err := listener.SubscribeSync(">")
	noError(t, err)
	noError(t, listener.Flush())

	cfg, answers := loginsSeen(t, s.gateways[0])
	cfg.Token = enrol(t, s.gateways[0], "ana").Token
	ana, bo := servertest.Join(t, cfg), enrol(t, s.gateways[1], "bo").join(t, s.gateways[1])
	var login struct{ Key []byte }
	noError(t, json.Unmarshal(<-answers, &login))
	stepAndTalk(ana, bo, "heard by both")
	ana.Walk(ana.Position().X+1, ana.Position().Y)
	ana.Do("cross", nil)
	servertest.Await(ana, func(w client.Welcome) bool { return w.Zone == "west" })
	stepAndTalk(ana, ana, "heard by one")
	s.operate(s.gateways[0], 0, "players")

	streams := map[string][]byte{}
	noError(t, listener.Flush())
	for m, err := everything.NextMsg(0); err == nil; m, err = everything.NextMsg(0) {
		streams[m.Subject] = append(streams[m.Subject], m.Data...)
	}
	down := func(text string) (gateways int) {
		for subject, stream := range streams {
			if strings.HasSuffix(subject, ".down") && bytes.Contains(stream, []byte(text)) {
				gateways++
			}
		}
		return gateways
	}
	if both, one := down("heard by both"), down("heard by one"); both != 2 || one != 1 || len(login.Key) != 16 {
		t.Errorf("the lines went to %d and %d gateways, and the key has %d bytes", both, one, len(login.Key))
	}
	for subject, stream := range streams {
		for _, secret := range []string{string(login.Key), hex.EncodeToString(login.Key), base64.RawStdEncoding.EncodeToString(login.Key[:15]), cfg.Token} {
			if bytes.Contains(stream, []byte(secret)) {
				t.Errorf("a secret crossed NATS on %s", subject)
			}
		}
	}
}

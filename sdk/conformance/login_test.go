package conformance_test

import (
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/bench/relay"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/server"
)

const registering = true

// byPassword connects a new client, and returns once that has worked or failed.
func (s *stage) byPassword(name, password string, register bool) *player {
	s.t.Helper()
	heavyWork.Lock()
	defer heavyWork.Unlock()
	p := s.begin("connect", name, fields{"name": name, "password": password, "register": register})
	p.login.wait()
	return p
}

// hurried logs in with a short timeout, so that what follows gives up soon. It
// starts again with a longer one whenever the machine is too busy for that.
func (s *stage) hurried(name string) *player {
	s.t.Helper()
	for timeout := time.Second; ; timeout *= 2 {
		p := s.begin("login", name, fields{"token": s.token(name), "timeout_ms": timeout.Milliseconds()})
		if p.login.wait().Error != "unreachable" || timeout > servertest.Patience {
			return p
		}
	}
}

// deadAddress refuses connections. Its port is taken by the near end of a connection, so that nothing else gets it.
func deadAddress(t *testing.T) string {
	conn, err := net.Dial("tcp", listen(t).Addr().String())
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return "https://" + conn.LocalAddr().String()
}

// silentAddress takes connections, and never answers.
func silentAddress(t *testing.T) string { return "https://" + listen(t).Addr().String() }

// proxyAlone answers as a proxy does whose server is away.
func proxyAlone(t *testing.T) string {
	return impostor(t, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "<h1>Sorry</h1>", http.StatusBadGateway) })
}

// keyPair loads the suite's certificate "ca" or "server".
func keyPair(t *testing.T, name string) tls.Certificate {
	pair, err := tls.LoadX509KeyPair(filepath.Join(scratch, name+".pem"), filepath.Join(scratch, name+"-key.pem"))
	must(t, err)
	return pair
}

func TestARegisteredAccountOpensByPasswordAndByToken(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		var last *player
		for _, register := range []bool{true, true, false} {
			last = s.byPassword("żaneta", "correct 🐎 battery", register)
			last.login.ok()
		}
		saved := s.begin("connect", "żaneta", fields{"token": last.state().Token + "\r\n"})
		saved.login.ok()
		equal(t, "the name", saved.state().World.Self.Name, "żaneta")
		if end := last.next("closed"); end.Reason != "replaced" || !end.Final {
			t.Errorf("the earlier session ended with %v", end)
		}
	})
}

func TestAnAccountsErrorsAreOnesThatAGameCanShow(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		_, err := s.accounts.Add(t.Context(), "ana", "correct horse", "player")
		must(t, err)
		s.byPassword("ana", "wrong horse", !registering).login.fails("wrong_password", "password")
		s.byPassword("ana", "wrong horse", registering).login.fails("name_taken", "taken")
		s.byPassword("🐢", "correct horse", registering).login.fails("bad_name", "name")
		s.byPassword("ben", "short", registering).login.fails("bad_password", "password")
		s.begin("connect", "ana", fields{"token": "nonsense"}).login.fails("bad_token", "password")
		s.ban("ana", "gold selling")
		s.byPassword("ana", "correct horse", registering).login.fails("banned", "this account is banned: ask the server's operator (gold selling)")
	})
}

func TestClosedRegistrationKeepsOutOnlyNewAccounts(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		_, err := s.accounts.Add(t.Context(), "ana", "correct horse", "player")
		must(t, err)
		s.byPassword("ana", "correct horse", registering).login.ok()
		s.byPassword("ben", "correct horse", registering).login.fails("registration_closed", "new accounts")
	}, func(cfg *server.Config, _ *relay.Conditions) { cfg.CloseRegistration = true })
}

func TestAFullServerIsWaitedForUntilTheTimeout(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		// A player who has yet to enter holds a place too, and their logoff frees it.
		ana := s.begin("login", "ana", fields{"token": s.token("ana")})
		ana.login.ok()
		s.hurried("ben").login.fails("full", "full")

		const refusals = `superserver_logins_total{outcome="full"}`
		before := s.server.Metric(refusals)
		ben := s.begin("connect", "ben", fields{"token": s.token("ben")})
		servertest.Eventually(t, "ben is refused", func() bool { return s.server.Metric(refusals) > before })
		ana.do("logoff", nil).ok()
		ben.login.ok()
	}, func(cfg *server.Config, _ *relay.Conditions) { cfg.MaxPlayers = 1 })
}

func TestAServerThatRefusesHangsUpOrIsSilentIsUnreachable(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		s.relay.SetFault(relay.Fault{Refuse: true})
		for _, url := range []string{deadAddress(t), s.url, silentAddress(t)} {
			s.begin("connect", url, fields{"token": s.token("ana"), "servers": []string{url}, "timeout_ms": 1000}).login.fails("unreachable", "reach")
		}
	})
}

func TestACertificateFromAnotherAuthorityIsUntrusted(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		s.begin("connect", "ana", fields{"token": s.token("ana")}).login.fails("untrusted", "certificate")
	}, func(cfg *server.Config, _ *relay.Conditions) { cfg.TLSCert, cfg.TLSKey = "", "" })
}

func TestACertificateForAnotherHostIsUntrusted(t *testing.T) {
	ca, other := keyPair(t, "ca"), *keyPair(t, "server").Leaf
	other.Subject.CommonName, other.RawSubject, other.DNSNames, other.IPAddresses = "other.test", nil, []string{"other.test"}, nil
	signed, err := x509.CreateCertificate(rand.Reader, &other, ca.Leaf, other.PublicKey, ca.PrivateKey)
	must(t, err)
	file := filepath.Join(t.TempDir(), "other.pem")
	must(t, os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}), 0o600))

	eachSDK(t, func(t *testing.T, s *stage) {
		s.begin("connect", "ana", fields{"token": s.token("ana")}).login.fails("untrusted", "certificate")
	}, func(cfg *server.Config, _ *relay.Conditions) { cfg.TLSCert = file })
}

func TestOfSeveralLoginsTheOneThatWorksIsFound(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		// Each client picks its own order, so several are needed to try the bad addresses first.
		servers := []string{deadAddress(t), silentAddress(t), s.url, proxyAlone(t)}
		for _, p := range each([]string{"ana", "ben", "cat", "dan"}, func(name string) *player {
			return s.begin("connect", name, fields{"token": s.token(name), "servers": servers})
		}) {
			p.login.ok()
		}
	})
}

func TestAPlayerMayIdleBeforeAndAfterEntering(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ben := s.join("ben")
		ana := s.begin("login", "ana", fields{"token": s.token("ana")})
		ana.login.ok()
		ana.talk("early").fails("not_in_world", "")
		ana.walkTo(3, 3).fails("not_in_world", "")
		time.Sleep(11 * time.Second) // a silent session would have ended by now
		ana.none()
		if now := ana.state(); now.InWorld || now.ServerTime != 0 || now.Token == "" || ben.state().Newest.named("ana").ID != 0 {
			t.Errorf("before she enters, ben sees ana, or her state is wrong: %+v", now)
		}

		ana.do("enter", nil).ok()
		equal(t, "the zone", ana.state().World.Zone, "main")
		ana.talk("here").accepted()
		ben.sees("ana")
		ana.none("closed")
		ben.none("closed")
	}, usualTimeout)
}

func TestEnteringOutlastsFailedConnections(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana := s.begin("login", "ana", fields{"token": s.token("ana")})
		ana.login.ok()
		s.relay.SetFault(relay.Fault{Refuse: true})
		s.relay.Cut()
		entering := ana.do("enter", nil)
		servertest.Eventually(t, "five connections have failed", func() bool { return s.relay.Refused() >= 5 })
		s.mend()
		entering.ok()
		ana.talk("here").accepted()
	})
}

func TestEnteringFailsAtTheTimeoutAndTheClientKeepsTrying(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana := s.hurried("ana")
		ana.login.ok()
		s.relay.SetFault(outage)
		ana.do("enter", nil).fails("unreachable", "")
		s.mend()
		ana.next("welcome")
		ana.talk("here").accepted()
	})
}
